"""Submitted bots. A version never changes, and the latest is in play unless it was withdrawn."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlite_utils import Database

from arena.entries.code import BotCode
from arena.errors import InputError
from arena.store.database import insert, now, transaction
from arena.store.files import load_code, store_code

IN_PLAY = """
    from submissions as s
    where withdrawn is null and version = (select max(version) from submissions where name = s.name)"""


class Version(NamedTuple):
    name: str
    version: int
    sha256: str
    files: str
    submitted: str
    withdrawn: str | None
    file: str | None
    late: bool


class Refusal(NamedTuple):
    """A bot's latest hand-in, if that was refused."""

    name: str
    submitted: str
    file: str | None
    late: bool
    reason: str
    detail: str


def listing(db: Database) -> list[dict[str, Any]]:
    return list(db.query(f"select name, version, sha256, submitted {IN_PLAY} order by name"))


def in_play(db: Database) -> Iterator[BotCode]:
    for name, files in db.execute(f"select name, files {IN_PLAY} order by name").fetchall():
        yield load_code(db, name, files)


def find(db: Database, name: str) -> BotCode | None:
    row = db.execute(f"select files {IN_PLAY} and name = ?", [name]).fetchone()
    return load_code(db, name, row[0]) if row else None


def versions(db: Database, name: str) -> list[Version]:
    """Oldest first."""
    query = f"select {', '.join(Version._fields)} from submissions where name = ? order by version"
    return list(map(Version._make, db.execute(query, [name])))


def latest(db: Database, name: str) -> Version | None:
    return next(reversed(versions(db, name)), None)


def names(db: Database) -> set[str]:
    """Of all that were ever handed in."""
    return {name for [name] in db.execute("select name from submissions union select name from refusals")}


def add(db: Database, code: BotCode, file: str | None = None, late: bool = False) -> int:
    with transaction(db):
        clear_refusal(db, code.name)
        last = latest(db, code.name)
        if last and last.sha256 == code.sha256 and not last.withdrawn:
            return last.version
        version = last.version + 1 if last else 1
        row = Version(code.name, version, code.sha256, store_code(db, code), now(), None, file, late)
        insert(db, "submissions", [row._asdict()])
        return version


def refuse(db: Database, refusal: Refusal) -> None:
    insert(db, "refusals", [refusal._asdict()], "replace")


def clear_refusal(db: Database, name: str) -> None:
    db.execute("delete from refusals where name = ?", [name])


def refusal_of(db: Database, name: str) -> Refusal | None:
    row = db.execute(f"select {', '.join(Refusal._fields)} from refusals where name = ?", [name]).fetchone()
    return Refusal._make(row) if row else None


def set_late(db: Database, name: str, version: int, late: bool) -> None:
    db.execute("update submissions set late = ? where name = ? and version = ?", [late, name, version])


def withdraw(db: Database, name: str) -> None:
    """With any uploads that are still waiting to be tried."""
    versions = "update submissions set withdrawn = ? where name = ? and withdrawn is null"
    uploads = """update uploads set status = 'refused', reason = 'the organiser withdrew it', version = null
        where name = ? and status = 'waiting'"""
    with transaction(db):
        if not db.execute(versions, [now(), name]).rowcount + db.execute(uploads, [name]).rowcount:
            raise InputError(f"no submitted bot is named {name}; `arena bots` lists them")
