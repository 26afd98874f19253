"""Secrets that deal a run, each with a commitment that can be published beforehand."""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

from sqlite_utils import Database

from arena.league.seeds import commitment
from arena.store.assignments import SAME_ASSIGNMENT, Assignment, assignment_columns
from arena.store.database import insert, transaction, update
from arena.store.runs import Run


class Seal(NamedTuple):
    id: int
    secret: str

    @property
    def commitment(self) -> str:
        return commitment(self.secret)


def waiting(db: Database, league: str, assignment: str) -> Seal | None:
    """The one that the league's next run will use."""
    unused = f"league = :league and {SAME_ASSIGNMENT} and contest is null and seed is null"
    return latest(db, unused, {"league": league, "assignment": assignment})


def draw(db: Database, league: str, assignment: str) -> Seal:
    """If one is waiting it stays, so that nobody can draw until they like the cards."""
    with transaction(db):
        return waiting(db, league, assignment) or add(db, league, Assignment(assignment))


def add(db: Database, league: str, assignment: Assignment) -> Seal:
    secret = secrets.token_hex(32)
    row = {"league": league, "secret": secret, **assignment_columns(db, assignment)}
    return Seal(insert(db, "seals", row), secret)


def latest(db: Database, condition: str, values: Mapping[str, object]) -> Seal | None:
    query = f"select id, secret from seals where {condition} order by id desc limit 1"
    return next(map(Seal._make, db.execute(query, dict(values)).fetchall()), None)


def use(db: Database, seal: Seal, run: Run) -> None:
    update(db, "seals", {"id": seal.id}, seed=run.seed)
    update(db, "runs", {"id": run.id}, seal=seal.id)


def of_run(db: Database, run: Run) -> Seal | None:
    return latest(db, "id = (select seal from runs where id = :run)", {"run": run.id})


def mark_opened(db: Database, seal: Seal) -> None:
    update(db, "seals", {"id": seal.id}, opened=True)
