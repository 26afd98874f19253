"""Submitted bots. A version never changes, and the latest is in play unless it was withdrawn."""

from collections.abc import Iterator
from typing import Any

from sqlite_utils import Database

from arena.entries.code import BotCode
from arena.errors import InputError
from arena.store.database import insert, now, transaction
from arena.store.files import load_code, store_code

IN_PLAY = """
    from submissions as s
    where withdrawn is null and version = (select max(version) from submissions where name = s.name)"""


def listing(db: Database) -> list[dict[str, Any]]:
    return list(db.query(f"select name, version, sha256, submitted {IN_PLAY} order by name"))


def in_play(db: Database) -> Iterator[BotCode]:
    for name, files in db.execute(f"select name, files {IN_PLAY} order by name").fetchall():
        yield load_code(db, name, files)


def find(db: Database, name: str) -> BotCode | None:
    row = db.execute(f"select files {IN_PLAY} and name = ?", [name]).fetchone()
    return load_code(db, name, row[0]) if row else None


def version_of(db: Database, code: BotCode) -> int | None:
    """If this very content is in play under this name."""
    row = db.execute(f"select version {IN_PLAY} and name = ? and sha256 = ?", [code.name, code.sha256])
    return next((version for [version] in row.fetchall()), None)


def add(db: Database, code: BotCode) -> int:
    with transaction(db):
        if version := version_of(db, code):
            return version
        [latest] = db.execute("select max(version) from submissions where name = ?", [code.name]).fetchone()
        version = (latest or 0) + 1
        row = {"name": code.name, "version": version, "sha256": code.sha256, "files": store_code(db, code)}
        insert(db, "submissions", [row | {"submitted": now()}])
        return version


def withdraw(db: Database, name: str) -> None:
    with transaction(db):
        change = "update submissions set withdrawn = ? where name = ? and withdrawn is null"
        if not db.execute(change, [now(), name]).rowcount:
            raise InputError(f"no submitted bot is named {name}; `arena bots` lists them")
