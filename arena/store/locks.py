"""Says whether anyone is playing a run, by a lock that the system frees when its holder dies.

A process's id and start time would not do: clocks step, and containers number processes in their own way.
The lock is SQLite's, on an empty file beside the database, so it works wherever the database does.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from arena.errors import ArenaError
from arena.store.database import connect, path_of

PATIENCE_SECONDS = 0.5  # with readers, who hold it for an instant


def _file(db: Database, name: str) -> Path:
    return Path(f"{path_of(db)}-{name}.lock")


@contextmanager
def holding(db: Database, name: str, if_taken: str) -> Iterator[None]:
    path = _file(db, name)
    with closing(connect(path, "mode=rwc", PATIENCE_SECONDS)) as lock:
        try:
            lock.execute("pragma journal_mode = off")
            lock.execute("begin exclusive")
        except sqlite3.OperationalError as error:
            raise ArenaError(if_taken) if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else error from None
        try:
            yield
        finally:
            lock.close()
            with suppress(OSError):
                path.unlink()


def is_held(db: Database, name: str) -> bool:
    try:
        with closing(connect(_file(db, name), "mode=ro", 0)) as lock:
            lock.execute("pragma schema_version")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
