"""A live contest: who may upload, the queue of uploads, and the notes that its processes leave each other."""

from typing import Any, NamedTuple

import msgspec
from sqlite_utils import Database

from arena.scoring.standings import Standing
from arena.store.database import insert, now
from arena.store.runs import Run


class Upload(NamedTuple):
    id: int
    name: str
    received: str
    file: str
    size: int
    status: str  # waiting, accepted or refused
    reason: str | None
    detail: str | None
    version: int | None  # that it became; while it waits, one to go back to


UPLOAD = ", ".join(Upload._fields)


def note(db: Database, key: str) -> Any:
    row = db.execute("select value from contest where key = ?", [key]).fetchone()
    return row and msgspec.json.decode(row[0])


def set_note(db: Database, key: str, value: object) -> None:
    if value is None:
        db.execute("delete from contest where key = ?", [key])
    else:
        insert(db, "contest", [{"key": key, "value": msgspec.json.encode(value).decode()}], "replace")


def notes_like(db: Database, pattern: str) -> list[str]:
    """Their keys, oldest first."""
    return [key for [key] in db.execute("select key from contest where key like ? order by rowid", [pattern])]


def set_token(db: Database, name: str, digest: str, joined: bool = False) -> None:
    db.execute(
        """insert into tokens (name, hash, issued, joined) values (?, ?, ?, ?)
        on conflict (name) do update set hash = excluded.hash, issued = excluded.issued""",
        [name, digest, now(), joined],
    )


def holder_of(db: Database, digest: str) -> str | None:
    return next(
        (name for [name] in db.execute("select name from tokens where hash = ?", [digest]).fetchall()), None
    )


def invited(db: Database) -> list[str]:
    return [name for [name] in db.execute("select name from tokens order by name")]


def joined(db: Database) -> set[str]:
    """Those who came in by the join code, and so chose their own names."""
    return {name for [name] in db.execute("select name from tokens where joined")}


def add_upload(db: Database, name: str, file: str, content: bytes, version: int | None) -> int:
    row = {"name": name, "received": now(), "file": file, "size": len(content), "status": "waiting"}
    insert(db, "uploads", [row | {"version": version, "content": content}])
    return int(db.execute("select last_insert_rowid()").fetchone()[0])


def uploads_of(db: Database, name: str) -> list[Upload]:
    """Oldest first."""
    return list(
        map(Upload._make, db.execute(f"select {UPLOAD} from uploads where name = ? order by id", [name]))
    )


def content_of(db: Database, upload: Upload) -> bytes | None:
    content: bytes | None = db.execute("select content from uploads where id = ?", [upload.id]).fetchone()[0]
    return content


def waiting(db: Database) -> list[Upload]:
    """Each entrant's oldest. Whoever has gone longest without a verdict comes first."""
    firsts = "select min(id) from uploads where status = 'waiting' group by name"
    judged = "select max(id) from uploads where name = u.name and id < u.id"
    query = f"select {UPLOAD} from uploads as u where id in ({firsts}) order by ({judged}), id"
    return list(map(Upload._make, db.execute(query)))


def is_waiting(db: Database, upload: Upload) -> bool:
    return bool(db.execute("select status = 'waiting' from uploads where id = ?", [upload.id]).fetchone()[0])


def settle_upload(db: Database, upload: Upload, keep_content: bool) -> None:
    """Only an entrant's latest can keep its content, for their editor."""
    db.execute(
        """update uploads set status = :status, reason = :reason, detail = :detail, version = :version
        where id = :id""",
        upload._asdict(),
    )
    forget = "update uploads set content = null where name = ? and id < ? and content is not null"
    db.execute(forget, [upload.name, upload.id + (not keep_content)])


def mark_round(db: Database, run: Run, kind: str) -> None:
    db.execute("update runs set round = ? where id = ?", [kind, run.id])


def latest_standings(db: Database, bot: str) -> dict[str | None, tuple[int, Standing]]:
    """By the hash of each version that has played: the last round that it was in, and how it did."""
    fits = "bot = ? and run in (select id from runs where round is not null)"
    query = f"select run, {', '.join(Standing._fields)} from standings where {fits} order by run"
    rows = ((run, Standing._make(row)) for run, *row in db.execute(query, [bot]))
    return {row.sha256: (run, row) for run, row in rows}
