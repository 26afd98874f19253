"""Versions that failed in a contest's round, and play there no more."""

from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.faults import Failure, Objection
from arena.store.runs import Run


class Setback(NamedTuple):
    round: int
    objection: Objection


def setbacks(db: Database, contest: int | None) -> dict[int, Setback]:
    """By submission."""
    rows = db.execute("select submission, round, failure, reason from setbacks where contest = ?", [contest])
    return {
        number: Setback(run, Objection(Failure(failure), reason)) for number, run, failure, reason in rows
    }


def note_setbacks(db: Database, run: Run) -> None:
    db.execute(
        """insert or ignore into setbacks (contest, submission, round, failure, reason)
        select ?, submission, run, failure, reason from entries
        where run = ? and submission is not null and failure is not null and files is not null""",
        [run.assignment.contest, run.id],
    )
