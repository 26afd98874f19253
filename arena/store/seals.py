"""Secrets that deal a run, each with a commitment that can be published beforehand."""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from arena.league.file import LeagueFile
from arena.league.seeds import commitment
from arena.league.signing import public_key_of
from arena.league.terms import Terms
from arena.store.assignments import ASSIGNMENT_NAME, Assignment, assignment_columns
from arena.store.database import insert, update
from arena.store.runs import Run

OF_THE_LEAGUE = "contest is null and (league = :league or path = :path)"


class Seal(NamedTuple):
    id: int
    secret: str
    opened: bool
    spent: bool
    league: str
    path: str | None
    assignment: str
    private_key: str | None  # a seal that 0.3.0 drew has no path, and none of these three
    public_key: str | None
    terms: Terms | None

    @property
    def commitment(self) -> str:
        return commitment(self.secret, self.public_key, self.terms)

    def changes(self, now: Terms) -> str:
        """Empty if it can deal a run on these terms."""
        return "; ".join(self.terms.changes(now) if self.terms else [])


def select(db: Database, condition: str, values: Mapping[str, object]) -> list[Seal]:
    """Newest first."""
    columns = f"id, secret, opened, spent, league, path, {ASSIGNMENT_NAME}, private_key, public_key, terms"
    rows = db.execute(f"select {columns} from seals where {condition} order by id desc", dict(values))
    return [Seal._make([*rest, terms and msgspec.json.decode(terms, type=Terms)]) for *rest, terms in rows]


def of_league(db: Database, file: LeagueFile) -> list[Seal]:
    """For any assignment, newest first. A league keeps its seals if either its name or its file stays."""
    return select(db, OF_THE_LEAGUE, {"league": file.league.name, "path": str(file.path.resolve())})


def waiting(db: Database, file: LeagueFile) -> Seal | None:
    """The one that the league's next run will use."""
    latest = next((seal for seal in of_league(db, file) if seal.assignment == file.assignment), None)
    return None if latest and latest.spent else latest


def all_waiting(db: Database) -> list[Seal]:
    return select(db, "contest is null and not spent", {})


def add(db: Database, file: LeagueFile, assignment: Assignment, terms: Terms) -> Seal:
    private_key = secrets.token_hex(32)
    row = {
        "league": file.league.name,
        "path": str(file.path.resolve()),
        "secret": secrets.token_hex(32),
        "private_key": private_key,
        "public_key": public_key_of(private_key),
        "terms": terms.text,
    }
    [seal] = select(db, "id = :id", {"id": insert(db, "seals", row | assignment_columns(db, assignment))})
    return seal


def use(db: Database, seal: Seal, run: Run) -> None:
    update(db, "runs", {"id": run.id}, seal=seal.id)


def of_run(db: Database, run: Run) -> Seal | None:
    return next(iter(select(db, "id = (select seal from runs where id = :run)", {"run": run.id})), None)


def spend(db: Database, run: Run) -> None:
    db.execute("update seals set spent = 1 where id = (select seal from runs where id = ?)", [run.id])


def retire(db: Database, seal: Seal) -> None:
    update(db, "seals", {"id": seal.id}, spent=True)


def mark_opened(db: Database, seal: Seal) -> None:
    update(db, "seals", {"id": seal.id}, opened=True, spent=True)


def give_to_contest(db: Database, seal: Seal, contest: int) -> None:
    update(db, "seals", {"id": seal.id}, contest=contest)
