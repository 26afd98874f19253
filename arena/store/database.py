"""Opens a database, having made sure that it is the arena's and of a format that this version knows."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.store.schema import APPLICATION_ID, migrations

BUSY_SECONDS = 60


def files_of(path: Path) -> list[Path]:
    return [Path(f"{path}{ending}") for ending in ("", "-wal", "-shm", "-journal")]


@contextmanager
def for_reading(path: Path) -> Iterator[Database]:
    """One snapshot, however a run goes on meanwhile."""
    with _opened(path, create=False) as db:
        _migrate(db)
        db.execute("begin")
        yield db


@contextmanager
def for_writing(path: Path, create: bool = False) -> Iterator[Database]:
    with _opened(path, create) as db:
        if db.execute("pragma quick_check(1)").fetchone() != ("ok",):
            raise _damaged(path)
        _migrate(db)
        _use_write_ahead_log(db)
        db.execute("pragma synchronous = normal")  # sound after a power cut, less its last batches
        db.execute("pragma foreign_keys = on")
        yield db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Takes the write lock first, as a plain BEGIN fails if another run writes after its first read."""
    db.execute("begin immediate")
    with db.conn:
        yield


@contextmanager
def _opened(path: Path, create: bool) -> Iterator[Database]:
    _check_header(path, create)
    try:
        address = f"{path.resolve().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, uri=True)) as connection:
            db = Database(connection, execute_plugins=False)
            known = {each.name for each in migrations._migrations}
            if any(each.name not in known for each in migrations.applied(db)):
                raise InputError(f"{path} was written by a newer version of the arena; upgrade to read it")
            yield db
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(path) from None
        raise ArenaError(f"{path}: {error}") from None


def _check_header(path: Path, create: bool) -> None:
    """Before SQLite opens it, which could rewrite another program's file."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file; name a database with --db")
    if not path.exists() or path.stat().st_size == 0:
        if not create:
            raise InputError(f"there is no database at {path}; `arena run` makes one, and --db names another")
        if not path.parent.is_dir():
            raise InputError(f"there is no folder {path.parent} to make the database in")
        path.touch(0o600)  # it will hold the seed
        return os.chmod(path, 0o600)
    with path.open("rb") as file:
        header = file.read(72)
    if not header.startswith(b"SQLite format 3\0") or int.from_bytes(header[68:]) != APPLICATION_ID:
        raise InputError(f"{path} is not an arena database, or is damaged; name another with --db")


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged; restore a copy of it, or name another database with --db")


def _migrate(db: Database) -> None:
    if migrations.pending(db):
        with transaction(db):
            migrations.apply(db)


def _use_write_ahead_log(db: Database) -> None:
    """So that readers and a run never block each other. SQLite does not wait for the lock this takes."""
    for _ in range(BUSY_SECONDS * 20):
        try:
            db.execute("pragma journal_mode = wal")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.05)
