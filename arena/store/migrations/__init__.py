"""Brings any database up to the latest format. Nothing outside this folder knows that there were others."""

import sqlite3

from sqlite_utils import Database, Migrations

from arena.store.migrations.format_3 import format_3
from arena.store.migrations.format_4 import format_4
from arena.store.migrations.released import format_1, format_2

migrations = Migrations("arena")
for _step in (format_1, format_2, format_3, format_4):
    migrations()(_step)

NEVER_CHANGED = ("matches", "blocks", "luck", "files")  # and they are nearly all of a file


def migrated_copy(uri: str) -> sqlite3.Connection:
    """For a reader, who must leave the file as it is. The large tables are read where they are."""
    copy = sqlite3.connect(":memory:", isolation_level=None, uri=True)
    copy.execute("attach ? as file", [uri])
    copy.execute("begin")
    tables = "select name, sql from file.sqlite_master where type = 'table' and name not like 'sqlite%'"
    for name, definition in copy.execute(tables).fetchall():
        if name not in NEVER_CHANGED:
            copy.execute(definition)
            copy.execute(f'insert into main."{name}" select * from file."{name}" order by rowid')
    for [definition] in copy.execute("select sql from file.sqlite_master where type = 'view'").fetchall():
        copy.execute(definition)
    migrations.apply(Database(copy, execute_plugins=False))
    return copy
