"""Submitted bots. A version never changes, and the latest is in play unless it was withdrawn."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.store.setbacks import setbacks
from arena.course.store.groups import superseded
from arena.entries.code import BotCode
from arena.entries.reading import Reading
from arena.league.league import Entry
from arena.store.assignments import WITHIN, Assignment
from arena.store.database import insert, now, one, transaction, update
from arena.store.files import load_code, store_code

FAILED = "select submission from setbacks where contest = :contest"
# In a contest, a version that has failed does so to an earlier one that has not, and was not withdrawn.
GIVES_WAY = f"""id in ({FAILED}) and exists (
    select 1 from submissions as earlier
    where entrant = submissions.entrant and version < submissions.version and {WITHIN}
    and id not in ({FAILED})
    and not exists (select 1 from withdrawals where entrant = earlier.entrant and {WITHIN}
        and version >= earlier.version))"""


class Version(NamedTuple):
    id: int
    entrant: int
    name: str  # its entrant's
    assignment: str
    contest: int | None  # that it was uploaded to
    collected: bool
    version: int
    sha256: str
    files: str
    submitted: str
    file: str | None
    late: bool
    withdrawn: bool


class Refusal(NamedTuple):
    """An entrant's latest hand-in, if that was refused."""

    submitted: str
    file: str | None
    late: bool
    reason: str
    detail: str


def _select(db: Database, assignment: Assignment, condition: str, **values: object) -> list[Version]:
    query = f"""
        select submissions.id, entrant, name, {", ".join(Version._fields[3:-1])}, exists (
            select 1 from withdrawals
            where entrant = submissions.entrant and version >= submissions.version and {WITHIN})
        from submissions join entrants on entrants.id = entrant where {WITHIN} and {condition}
        order by name, version"""
    return list(map(Version._make, db.execute(query, assignment.parameters | values)))


def with_id(db: Database, number: int) -> Version:
    row = db.execute("select assignment, contest from submissions where id = ?", [number]).fetchone()
    [version] = _select(db, Assignment._make(row), "submissions.id = :id", id=number)
    return version


def versions(db: Database, assignment: Assignment, entrant: int) -> list[Version]:
    """Oldest first."""
    return _select(db, assignment, "entrant = :entrant", entrant=entrant)


def current(db: Database, assignment: Assignment, entrant: int | None = None) -> dict[int, Version]:
    """By entrant, the version that plays unless it is withdrawn.

    It is the latest, except that coursework does not displace an upload to a contest that is not for it.
    """
    newest = f"""select coalesce(max(id) filter (where not collected and uploaded), max(id)) from (
        select id, entrant, collected,
            :assignment = '' and max(contest) over (partition by entrant) as uploaded
        from submissions where {WITHIN} and {"entrant = :entrant" if entrant else "1"} and not ({GIVES_WAY})
    ) group by entrant"""
    found = _select(db, assignment, f"submissions.id in ({newest})", entrant=entrant)
    left_out = superseded(db, assignment)
    return {version.entrant: version for version in found if version.entrant not in left_out}


def in_play(db: Database, assignment: Assignment) -> list[Version]:
    """In order of name."""
    return [version for version in current(db, assignment).values() if not version.withdrawn]


def in_play_anywhere(db: Database) -> list[Version]:
    found = {version.id: version for assignment in assignments(db) for version in in_play(db, assignment)}
    return sorted(found.values(), key=lambda version: (version.assignment, version.name, version.version))


def assignments(db: Database) -> list[Assignment]:
    """Those that have work in them."""
    query = "select distinct assignment, iif(assignment = '', contest, null) from submissions order by 1, 2"
    return list(map(Assignment._make, db.execute(query)))


def entry_time(db: Database, submission: int | None) -> tuple[str, int]:
    """When it reached the arena, and not when it was judged, to sort by. A league's own file comes last."""
    query = """select coalesce(min(received), submitted), coalesce(min(uploads.id), submissions.id)
        from submissions left join uploads using (contest, entrant, version) where submissions.id = ?"""
    time, number = db.execute(query, [submission]).fetchone()
    return time or "never", number or 0


def code_of(db: Database, version: Version) -> BotCode:
    return load_code(db, version.name, version.files)


def as_entries(db: Database, assignment: Assignment) -> Iterator[Entry]:
    failed = setbacks(db, assignment.contest)
    for version in in_play(db, assignment):
        objection = failed[version.id].objection if version.id in failed else None
        yield Entry(
            version.name,
            code_of(db, version),
            objection=objection,
            entrant=version.entrant,
            submission=version.id,
        )


def add(db: Database, assignment: Assignment, entrant: int, read: Reading, collected: bool = False) -> int:
    """Gives its version."""
    assert read.code
    with transaction(db):
        clear_refusal(db, assignment, entrant)
        version = _last_version(db, assignment, entrant) + 1
        row = {
            "entrant": entrant,
            "collected": collected,
            "version": version,
            "sha256": read.code.sha256,
            "files": store_code(db, read.code),
            "submitted": now(),
            "file": read.file,
            "late": read.late,
        }
        insert(db, "submissions", assignment.parameters | row)
        return version


def _last_version(db: Database, assignment: Assignment, entrant: int) -> int:
    query = "select max(version) from submissions where entrant = ? and assignment = ?"
    return one(db, query, [entrant, assignment.name]) or 0


def set_late(db: Database, version: Version, late: bool) -> None:
    update(db, "submissions", {"id": version.id}, late=late)


def refuse(db: Database, assignment: Assignment, entrant: int, refusal: Refusal) -> None:
    clear_refusal(db, assignment, entrant)
    insert(db, "refusals", {"entrant": entrant, **assignment.parameters, **refusal._asdict()})


def clear_refusal(db: Database, assignment: Assignment, entrant: int) -> None:
    same = "entrant = :entrant and assignment = :assignment and contest is :contest"
    db.execute(f"delete from refusals where {same}", assignment.parameters | {"entrant": entrant})


def refusals(db: Database, assignment: Assignment) -> dict[int, Refusal]:
    """By entrant, unless something of theirs has been accepted since."""
    accepted = (
        f"select 1 from submissions where entrant = refusals.entrant "
        f"and submitted > refusals.submitted and {WITHIN}"
    )
    query = (
        f"select entrant, {', '.join(Refusal._fields)} from refusals where {WITHIN} "
        f"and not exists ({accepted}) order by rowid"
    )
    return {entrant: Refusal(*rest) for entrant, *rest in db.execute(query, assignment.parameters)}


def withdraw(db: Database, assignment: Assignment, entrant: int) -> None:
    """With any uploads that are still waiting to be tried."""
    with transaction(db):
        row = {"entrant": entrant, "version": _last_version(db, assignment, entrant), "withdrawn": now()}
        insert(db, "withdrawals", assignment.parameters | row)
        db.execute(
            """update uploads set status = 'refused', reason = 'the organiser withdrew it', version = null
            where entrant = :entrant and status = 'waiting' and contest in (
                select id from contests where assignment = :assignment and id = coalesce(:contest, id))""",
            assignment.parameters | {"entrant": entrant},
        )


def reinstate(db: Database, assignment: Assignment, entrant: int) -> None:
    """Undoes the withdrawal of their latest version."""
    key = assignment.parameters | {"entrant": entrant, "version": _last_version(db, assignment, entrant)}
    db.execute(f"delete from withdrawals where entrant = :entrant and version = :version and {WITHIN}", key)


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
