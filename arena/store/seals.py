"""Secrets that deal a run, each with a commitment that can be published beforehand."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlite_utils import Database

from arena.league.league import Entry
from arena.league.seeds import commitment, hashes_of, sealed_seed
from arena.store.assignments import Assignment
from arena.store.database import insert, transaction, update
from arena.store.runs import Run


class Seal(NamedTuple):
    id: int
    secret: str

    @property
    def commitment(self) -> str:
        return commitment(self.secret)


def _scope(league: str, assignment: Assignment, for_final: bool) -> tuple[str, dict[str, Any]]:
    key = {
        "league": league,
        "assignment": assignment.name,
        "contest": assignment.contest if for_final else None,
    }
    return (
        "contest = :contest"
        if for_final
        else "league = :league and assignment = :assignment and contest is null",
        key,
    )


def waiting(db: Database, league: str, assignment: Assignment, for_final: bool = False) -> Seal | None:
    """The one that the league's next run will use. A final's is used again until it has been opened."""
    scope, key = _scope(league, assignment, for_final)
    query = f"select id, secret from seals where {scope} and {'not opened' if for_final else 'seed is null'}"
    return next(map(Seal._make, db.execute(query, key).fetchall()), None)


def draw(db: Database, league: str, assignment: Assignment, for_final: bool = False) -> Seal:
    """If one is waiting it stays, so that nobody can draw until they like the cards."""
    with transaction(db):
        if found := waiting(db, league, assignment, for_final):
            return found
        secret = secrets.token_hex(32)
        return Seal(
            insert(db, "seals", _scope(league, assignment, for_final)[1] | {"secret": secret}), secret
        )


def for_final(db: Database, league: str, assignment: Assignment, field: Sequence[Entry]) -> Seal:
    """An opened one deals only the very field that it dealt before, which then gets the same result."""
    query = "select id, secret, seed from seals where contest = ? order by id desc limit 1"
    for number, secret, seed in db.execute(query, [assignment.contest]).fetchall():
        if seed == sealed_seed(secret, hashes_of(field)):
            return Seal(number, secret)
    return draw(db, league, assignment, for_final=True)


def latest_of_contest(db: Database, contest: int) -> Seal | None:
    query = "select id, secret from seals where contest = ? order by id desc limit 1"
    return next(map(Seal._make, db.execute(query, [contest]).fetchall()), None)


def use(db: Database, seal: Seal, run: Run) -> None:
    update(db, "seals", {"id": seal.id}, seed=run.seed)
    update(db, "runs", {"id": run.id}, seal=seal.id)


def of_run(db: Database, run: Run) -> Seal | None:
    query = "select seals.id, secret from seals join runs on seal = seals.id where runs.id = ?"
    return next(map(Seal._make, db.execute(query, [run.id]).fetchall()), None)


def mark_opened(db: Database, seal: Seal) -> None:
    update(db, "seals", {"id": seal.id}, opened=True)
