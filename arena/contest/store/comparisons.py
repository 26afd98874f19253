"""Each uploaded version, compared with the one before it."""

import json
from typing import Any, NamedTuple

from sqlite_utils import Database


class Compared(NamedTuple):
    previous: int  # that one's version
    result: dict[str, Any] | None
    problem: str | None


class Wanted(NamedTuple):
    new: int  # a submission
    old: int
    is_retry: bool  # of an attempt that ran out of time
    seed: str | None  # of that attempt, if it was kept


def next_wanted(db: Database, contest: int) -> Wanted | None:
    """First attempts come first. Everyone's newest comes before anyone's older ones."""
    query = """select new.id, max(old.id), submission is not null, seed
        from submissions as new join submissions as old
            on (old.entrant, old.assignment) = (new.entrant, new.assignment) and old.version < new.version
            and (old.contest = new.contest or (old.contest is null and not joined))
        join entrants on entrants.id = new.entrant
        left join comparisons on submission = new.id
        where new.contest = ? and (submission is null or
            (json_extract(result, '$.verdict'), json_extract(result, '$.stopped')) = ('undecided', 'minutes'))
        group by new.id
        order by submission is not null,
            new.id != (select max(id) from submissions where entrant = new.entrant), new.id limit 1"""
    return next(map(Wanted._make, db.execute(query, [contest]).fetchall()), None)


def save(db: Database, submission: int, compared: Compared, seed: str) -> None:
    previous, result, problem = compared
    db.execute(
        "insert or replace into comparisons select id, ?, ?, ?, ? from submissions where id = ?",
        [previous, result and json.dumps(result), problem, seed, submission],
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
