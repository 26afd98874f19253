"""Each uploaded version, compared with the one before it."""

import json
from typing import Any, NamedTuple

from sqlite_utils import Database


class Compared(NamedTuple):
    previous: int  # that one's version
    result: dict[str, Any] | None
    problem: str | None


def next_wanted(db: Database, contest: int) -> tuple[int, int] | None:
    """Two submissions. Everyone's newest comes before anyone's older ones."""
    query = """select new.id, max(old.id) from submissions as new join submissions as old
            on (old.entrant, old.assignment) = (new.entrant, new.assignment) and old.version < new.version
            and (old.contest = new.contest or (old.contest is null and not joined))
        join entrants on entrants.id = new.entrant
        where new.contest = ? and new.id not in (select submission from comparisons) group by new.id
        order by new.id != (select max(id) from submissions where entrant = new.entrant), new.id limit 1"""
    return next(iter(db.execute(query, [contest]).fetchall()), None)


def save(db: Database, submission: int, compared: Compared) -> None:
    db.execute(
        "insert or replace into comparisons select id, ?, ?, ? from submissions where id = ?",
        [compared.previous, compared.result and json.dumps(compared.result), compared.problem, submission],
    )


def of_entrant(db: Database, entrant: int) -> dict[int, Compared]:
    """By submission."""
    query = (
        "select id, previous, result, problem from comparisons join submissions on id = submission where "
        "entrant = ?"
    )
    return {
        number: Compared(previous, result and json.loads(result), problem)
        for number, previous, result, problem in db.execute(query, [entrant])
    }
