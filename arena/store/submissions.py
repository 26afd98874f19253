"""Submitted bots. Each is a version of an entrant's bot within an assignment, and never changes."""

import json
from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.code import BotCode
from arena.entries.reading import Reading
from arena.store.assignments import ASSIGNMENT_NAME, SAME_ASSIGNMENT, WITHIN, Assignment, assignment_columns
from arena.store.database import insert, now, one, transaction, update
from arena.store.files import load_code, store_code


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
    taken_out: bool  # by itself, so that the one before it plays
    set_aside: bool  # likewise, as the last download had an earlier one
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
        select submissions.id, entrant, name, :assignment, {", ".join(Version._fields[4:-1])}, exists (
            select 1 from withdrawals
            where entrant = submissions.entrant and version >= submissions.version and {WITHIN})
        from submissions join entrants on entrants.id = entrant where {WITHIN} and {condition}
        order by name, version"""
    return list(map(Version._make, db.execute(query, assignment.parameters | values)))


def with_id(db: Database, number: int) -> Version | None:
    """None if it has been taken back."""
    rows = db.execute(f"select {ASSIGNMENT_NAME}, contest from submissions where id = ?", [number]).fetchall()
    found = (_select(db, Assignment._make(row), "submissions.id = :id", id=number) for row in rows)
    return next(chain.from_iterable(found), None)


def versions(db: Database, assignment: Assignment, entrant: int) -> list[Version]:
    """Oldest first."""
    return _select(db, assignment, "entrant = :entrant", entrant=entrant)


def all_versions(db: Database, assignment: Assignment) -> list[Version]:
    return _select(db, assignment, "1")


def latest(
    db: Database, assignment: Assignment, passed_over: Collection[int], entrant: int | None
) -> list[Version]:
    """Each entrant's, or one's, in order of name. `passed_over` has the ids of some that do not count."""
    newest = f"""select max(id) from submissions where {WITHIN} and {"entrant = :entrant" if entrant else "1"}
        and taken_out is null and not set_aside
        and id not in (select value from json_each(:passed_over)) group by entrant"""
    condition = f"submissions.id in ({newest})"
    return _select(db, assignment, condition, entrant=entrant, passed_over=json.dumps(list(passed_over)))


def assignments(db: Database) -> list[Assignment]:
    """Those that have work in them."""
    query = """select distinct name, iif(name = '', contest, null)
        from submissions join assignments on assignments.id = assignment
        where entrant is not null order by 1, 2"""
    return list(map(Assignment._make, db.execute(query)))


def code_of(db: Database, version: Version) -> BotCode:
    return load_code(db, version.name, version.files)


def keep(db: Database, assignment: Assignment, read: Reading, collected: bool = False) -> int:
    """Gives its id. It is nobody's version yet."""
    assert read.code
    row = {
        "collected": collected,
        "sha256": read.code.sha256,
        "files": store_code(db, read.code),
        "submitted": now(),
        "file": read.file,
    }
    return insert(db, "submissions", assignment_columns(db, assignment) | row)


def add(db: Database, assignment: Assignment, entrant: int, read: Reading) -> int:
    """An entrant's own upload. Gives its version."""
    with transaction(db):
        clear_refusal(db, assignment, entrant)
        version = last_version(db, assignment, entrant) + 1
        update(db, "submissions", {"id": keep(db, assignment, read)}, entrant=entrant, version=version)
        return version


def take_back(db: Database, number: int) -> bool:
    """Gives whether it had played. Then it keeps an empty row, or its entries would pass for files."""
    if was_played := bool(one(db, "select 1 from entries where submission = ? limit 1", [number])):
        update(db, "submissions", {"id": number}, entrant=None, version=None, files="{}", file=None)
    else:
        db.execute("delete from submissions where id = ?", [number])
    return was_played


def last_version(db: Database, assignment: Assignment, entrant: int) -> int:
    query = f"select max(version) from submissions where entrant = :entrant and {SAME_ASSIGNMENT}"
    return one(db, query, assignment.parameters | {"entrant": entrant}) or 0


def refuse(db: Database, assignment: Assignment, entrant: int, refusal: Refusal) -> None:
    clear_refusal(db, assignment, entrant)
    insert(db, "refusals", {"entrant": entrant, **assignment_columns(db, assignment), **refusal._asdict()})


def clear_refusal(db: Database, assignment: Assignment, entrant: int) -> None:
    same = f"entrant = :entrant and {SAME_ASSIGNMENT} and contest is :contest"
    db.execute(f"delete from refusals where {same}", assignment.parameters | {"entrant": entrant})


def refusals(db: Database, assignment: Assignment) -> dict[int, Refusal]:
    """By entrant, unless something of theirs has been accepted since."""
    accepted = (
        f"select 1 from submissions where entrant = refusals.entrant "
        f"and submitted > refusals.submitted and taken_out is null and {WITHIN}"
    )
    query = (
        f"select entrant, {', '.join(Refusal._fields)} from refusals where {WITHIN} "
        f"and not exists ({accepted}) order by rowid"
    )
    return {entrant: Refusal(*rest) for entrant, *rest in db.execute(query, assignment.parameters)}


def withdraw(db: Database, assignment: Assignment, entrant: int, change: int | None = None) -> None:
    """All their versions so far. Each has a row that follows it, as new groups may part them."""
    query = f"select id, version from submissions where entrant = :entrant and {SAME_ASSIGNMENT}"
    versions = db.execute(query, assignment.parameters | {"entrant": entrant}).fetchall()
    for submission, version in versions or [(None, 0)]:
        _withdraw(db, assignment, change, entrant=entrant, version=version, submission=submission)


def withdraw_version(db: Database, assignment: Assignment, version: Version, change: int) -> None:
    """And so those before it, but only for as long as it is a version."""
    _withdraw(db, assignment, change, entrant=version.entrant, version=version.version, submission=version.id)


def _withdraw(db: Database, assignment: Assignment, change: int | None, **which: int | None) -> None:
    insert(
        db, "withdrawals", assignment_columns(db, assignment) | which | {"withdrawn": now(), "change": change}
    )


def withdrawn_since(db: Database, assignment: Assignment, change: int) -> list[int]:
    """The entrants whom the organiser has withdrawn since that change."""
    query = f"select distinct entrant from withdrawals where change > :change and {SAME_ASSIGNMENT}"
    return [entrant for [entrant] in db.execute(query, assignment.parameters | {"change": change})]


def tie_to_person(db: Database, change: int, own: int) -> None:
    """The withdrawal then means that person's bot, whatever their group turns out to have been."""
    db.execute(
        """update withdrawals set sender = ?, last_submission = (select max(id) from submissions)
        where change = ?""",
        [own, change],
    )


def take_out(db: Database, version: Version, change: int) -> None:
    update(db, "submissions", {"id": version.id}, taken_out=change)


def taken_out(db: Database) -> set[int]:
    return {number for [number] in db.execute("select id from submissions where taken_out")}


def withdrawn_by(db: Database, change: int) -> list[int]:
    """The entrants."""
    query = """select entrant from withdrawals where change = :id
        union select entrant from submissions where taken_out = :id and entrant is not null"""
    return [entrant for [entrant] in db.execute(query, {"id": change})]
