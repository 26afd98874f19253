"""The seal of a contest's final. It is used again for each playing, until its secret has been published."""

from sqlite_utils import Database

from arena.league.league import Entry
from arena.league.seeds import hashes_of, sealed_seed
from arena.store import seals
from arena.store.assignments import Assignment
from arena.store.database import one
from arena.store.seals import Seal


def latest(db: Database, contest: int | None) -> Seal | None:
    return seals.latest(db, "contest = :contest", {"contest": contest})


def unopened(db: Database, league: str, assignment: Assignment) -> Seal:
    """It is drawn if there is none."""
    found = seals.latest(db, "contest = :contest and not opened", assignment.parameters)
    return found or seals.add(db, league, assignment)


def for_field(db: Database, league: str, assignment: Assignment, field: list[Entry]) -> Seal:
    """An opened one deals only the very field that it dealt before, which then gets the same result."""
    if last := latest(db, assignment.contest):
        dealt = one(db, "select seed from seals where id = ?", [last.id])
        if dealt == sealed_seed(last.secret, hashes_of(field)):
            return last
    return unopened(db, league, assignment)
