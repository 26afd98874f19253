"""Opens a database, having made sure that it is the arena's and of a format that this version knows."""

import glob
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from arena.errors import ArenaError, DiskFull, InputError
from arena.scratch import scratch_folder
from arena.store.migrations import migrated_copy, migrations
from arena.store.migrations.released import APPLICATION_ID

BUSY_SECONDS = 60
OLDEST_SQLITE = (3, 34)


def files_of(path: Path) -> list[Path]:
    """With SQLite's side files, and the locks."""
    locks = path.parent.glob(f"{glob.escape(path.name)}-*.lock")
    return [*(Path(f"{path}{ending}") for ending in ("", "-wal", "-shm", "-journal")), *locks]


def exists(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def path_of(db: Database) -> Path:
    """A migrated copy has its file attached."""
    return next(Path(file) for _, _, file in db.execute("pragma database_list").fetchall() if file)


@contextmanager
def for_reading(path: Path) -> Iterator[Database]:
    """One snapshot, however a run goes on meanwhile."""
    _check(path, create=False)
    access = _reading_access(path)
    with _opened(path, access) as db:
        db.execute("pragma temp_store = memory")
        if migrations.pending(db):
            with closing(migrated_copy(_uri(path, access))) as copy:
                yield Database(copy, execute_plugins=False)
        else:
            db.execute("begin")
            yield db


@contextmanager
def for_writing(path: Path, create: bool = False) -> Iterator[Database]:
    _check(path, create)
    if not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)):
        raise InputError(f"{path} or its folder is read-only, and this command has to write to both")
    with _opened(path, "mode=rw") as db:
        if migrations.pending(db):
            db.execute("pragma auto_vacuum = incremental")  # takes only in a new file
            with transaction(db):
                migrations.apply(db)
        _use_write_ahead_log(db)
        db.execute("pragma synchronous = normal")  # sound after a power cut, less its last batches
        db.execute("pragma foreign_keys = on")
        db.execute("pragma cache_size = -64000")  # in KB; a batch's matches lie among those of other batches
        yield db


@contextmanager
def for_changing(
    path: Path, dry_run: bool, create: bool = True, with_code: bool = False
) -> Iterator[Database]:
    """A dry run gets a copy in memory, so that it cannot store anything. Code is large, and seldom needed."""
    if not dry_run:
        with for_writing(path, create) as db:
            yield db
        return
    if exists(path) or not create:
        with for_reading(path):
            copy = migrated_copy(_uri(path, _reading_access(path)))
        copy.execute("create table main.files (sha256 text primary key, content blob)")
        if with_code:
            copy.execute("insert into main.files select * from file.files")
        copy.execute("commit")
    else:
        copy = sqlite3.connect(":memory:", isolation_level=None)
    with closing(copy):
        db = Database(copy, execute_plugins=False)
        migrations.apply(db)
        db.execute("pragma foreign_keys = on")
        yield db


def back_up(path: Path, copy: Path) -> None:
    """One snapshot, in the format that the file has, whatever is being written meanwhile."""
    _check(path, create=False)
    if os.path.lexists(copy):
        raise InputError(f"{copy} exists already; name a new file, such as one with today's date")
    copy.parent.mkdir(parents=True, exist_ok=True)
    with _opened(path, _reading_access(path)) as db, scratch_folder(copy.parent) as folder:
        unfinished = Path(folder, "unfinished.db").resolve()
        unfinished.touch(0o600)
        db.execute("vacuum into ?", [str(unfinished)])
        unfinished.replace(copy)


def _reading_access(path: Path) -> str:
    if os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK):
        return "mode=rw"  # so that SQLite clears its side files away
    # With no log there is no writer. SQLite would make side files that fail, or that block one later.
    return "mode=ro" if Path(f"{path.resolve()}-wal").exists() else "immutable=1"


def now() -> str:
    return as_stored(datetime.now(UTC))


def as_stored(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def insert(db: Database, table: str, row: Mapping[str, Any], how: str = "insert") -> int:
    """Gives the row's id. Unlike sqlite-utils' own, it never commits."""
    statement = f"{how} into {table} ({', '.join(row)}) values (:{', :'.join(row)})"
    return db.execute(statement, dict(row)).lastrowid or 0


def update(db: Database, table: str, key: Mapping[str, Any], **values: Any) -> None:
    changes = ", ".join(f"{column} = ?" for column in values)
    where = " and ".join(f"{column} = ?" for column in key)
    db.execute(f"update {table} set {changes} where {where}", [*values.values(), *key.values()])


def one(db: Database, query: str, parameters: Any = ()) -> Any:
    """The first value that a query gives, or None."""
    rows = db.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Takes the write lock first, as a plain BEGIN fails if another run writes after its first read."""
    if db.conn.in_transaction:
        yield
        return
    db.execute("begin immediate")
    with db.conn:
        yield


@contextmanager
def rolled_back(db: Database) -> Iterator[None]:
    """A transaction that only finds out what would happen."""
    db.execute("begin immediate")
    try:
        yield
    finally:
        db.conn.rollback()


def connect(path: Path, access: str, patience: float = BUSY_SECONDS) -> sqlite3.Connection:
    return sqlite3.connect(_uri(path, access), patience, isolation_level=None, uri=True)


def _uri(path: Path, access: str) -> str:
    return f"{path.resolve().as_uri()}?{access}"


@contextmanager
def _opened(path: Path, access: str) -> Iterator[Database]:
    try:
        with closing(connect(path, access)) as connection:
            if not _is_ours(connection):
                raise _foreign(path)
            db = Database(connection, execute_plugins=False)
            known = {migration.name for migration in migrations._migrations}
            if any(migration.name not in known for migration in migrations.applied(db)):
                raise InputError(f"{path} was written by a newer version of the arena; upgrade to read it")
            yield db
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(path) from None
        kind = DiskFull if is_disk_full(error) else ArenaError
        raise kind(f"{path}: {error}") from None


def is_disk_full(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def _check(path: Path, create: bool) -> None:
    """Only SQLite may open the file: closing it any other way drops all of this process's locks on it."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        raise ArenaError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and the arena needs {oldest} or later"
        )
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file; name a database with --db")
    if exists(path):
        return _require_ours(path)
    if not create:
        raise InputError(f"there is no database at {path}; `arena run` makes one, and --db names another")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent} to make the database in")
    with suppress(FileExistsError):
        path.resolve().touch(0o600, exist_ok=False)
    os.chmod(path, 0o600)  # it will hold the seed


def _require_ours(path: Path) -> None:
    """Looks without locking or recovering, which could change another program's file."""
    try:
        with closing(connect(path, "immutable=1")) as connection:
            ours = _is_ours(connection)
    except sqlite3.Error as error:
        # Any other trouble may be a write in progress, and if it is not, it shows again under a lock.
        ours = error.sqlite_errorcode != sqlite3.SQLITE_NOTADB
    if not ours:
        raise _foreign(path)


def _is_ours(connection: sqlite3.Connection) -> bool:
    """Or is still empty, as while another command is making it."""
    query = "select application_id = ? or not exists (select 1 from sqlite_master) from pragma_application_id"
    return bool(connection.execute(query, [APPLICATION_ID]).fetchone()[0])


def _foreign(path: Path) -> InputError:
    return InputError(f"{path} is not an arena database, or is damaged; name another with --db")


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged; restore a copy of it, or name another database with --db")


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
