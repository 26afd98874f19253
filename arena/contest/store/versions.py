"""What a contest does with submitted versions, beyond what any league does."""

import json
from collections.abc import Collection

from sqlite_utils import Database

from arena.store.assignments import WITHIN, Assignment
from arena.store.database import one
from arena.store.runs import Run
from arena.store.submissions import Version, last_version

FAILED = "select submission from setbacks where contest = :contest"


def passed_over(db: Database, assignment: Assignment) -> set[int]:
    """The submissions that give way to an earlier one.

    One that has failed does so to any that has not, and was not withdrawn. And coursework does not displace
    an upload to a contest that is not for it.
    """
    query = f"""
        with work as (
            select id, entrant, version, contest, collected from submissions
            where {WITHIN} and taken_out is null and not set_aside),
        sound as (
            select entrant, min(version) as version from work where id not in ({FAILED}) and not exists (
                select 1 from withdrawals
                where entrant = work.entrant and version >= work.version and {WITHIN})
            group by entrant),
        replaced as (
            select id from work join sound using (entrant)
            where id in ({FAILED}) and work.version > sound.version)
        select id from replaced
        union select id from work where :assignment = '' and collected and entrant in (
            select entrant from work where contest is not null and id not in replaced)"""
    return {submission for [submission] in db.execute(query, assignment.parameters)}


def reinstate(db: Database, assignment: Assignment, entrant: int, shown: Run | None) -> None:
    """Undoes the withdrawal of their latest version, and of the one in the round that is shown."""
    played = """select version from entries join submissions on id = submission
        where run = :run and entries.entrant = :entrant"""
    key = {"entrant": entrant, "run": shown and shown.id, "last": last_version(db, assignment, entrant)}
    since = f"entrant = :entrant and version >= coalesce(({played}), :last)"
    same = "entrant, assignment, withdrawn, coalesce(change, 0), coalesce(contest, 0)"  # in each one's rows
    undone = f"select {same} from withdrawals where {since} and {WITHIN}"
    db.execute(f"delete from withdrawals where ({same}) in ({undone})", assignment.parameters | key)
    db.execute(  # which `arena undo` would offer to take back again
        """delete from changes where command = 'withdraw'
        and not exists (select 1 from withdrawals where change = changes.id)
        and not exists (select 1 from submissions where taken_out = changes.id)"""
    )


def size_of(db: Database, version: Version) -> int:
    return (
        one(db, "select sum(length(content)) from json_each(?) join files on sha256 = value", [version.files])
        or 0
    )


def any_withdrawn(db: Database, assignment: Assignment, numbers: Collection[int]) -> bool:
    query = f"""select 1 from (select entrant, version from withdrawals where {WITHIN}) as gone
        join submissions using (entrant)
        where gone.version >= submissions.version and id in (select value from json_each(:numbers))"""
    return bool(one(db, query, assignment.parameters | {"numbers": json.dumps(list(numbers))}))
