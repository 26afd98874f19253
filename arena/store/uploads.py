"""A contest's queue of uploads, and their verdicts."""

from typing import NamedTuple

from sqlite_utils import Database

from arena.store.database import insert, now, one, update


class Upload(NamedTuple):
    id: int
    entrant: int
    received: str
    file: str
    size: int
    status: str  # waiting, accepted or refused
    reason: str | None
    detail: str | None
    version: int | None  # that it became; while it waits, one to go back to


SELECT = f"select {', '.join(Upload._fields)} from uploads"


def add(db: Database, contest: int, entrant: int, file: str, content: bytes, version: int | None) -> int:
    row = {"contest": contest, "entrant": entrant, "received": now(), "file": file, "size": len(content)}
    return insert(db, "uploads", row | {"status": "waiting", "version": version, "content": content})


def uploads_of(db: Database, contest: int, entrant: int) -> list[Upload]:
    """Oldest first."""
    rows = db.execute(f"{SELECT} where contest = ? and entrant = ? order by id", [contest, entrant])
    return list(map(Upload._make, rows))


def content_of(db: Database, upload: Upload) -> bytes | None:
    content: bytes | None = one(db, "select content from uploads where id = ?", [upload.id])
    return content


def waiting(db: Database, contest: int) -> list[Upload]:
    """Each entrant's oldest. Whoever has gone longest without a verdict comes first."""
    firsts = "select min(id) from uploads where status = 'waiting' and contest = ? group by entrant"
    judged = "select max(id) from uploads where entrant = queued.entrant and id < queued.id"
    query = f"{SELECT} as queued where id in ({firsts}) order by ({judged}), id"
    return list(map(Upload._make, db.execute(query, [contest])))


def waiting_assignments(db: Database, entrant: int) -> set[str]:
    query = (
        "select assignment from uploads join contests on contests.id = contest where entrant = ? "
        "and status = 'waiting'"
    )
    return {name for [name] in db.execute(query, [entrant])}


def is_waiting(db: Database, upload: Upload) -> bool:
    return bool(one(db, "select status = 'waiting' from uploads where id = ?", [upload.id]))


def settle(db: Database, upload: Upload, keep_content: bool) -> None:
    """Only an entrant's latest can keep its content, for their editor."""
    verdict = {name: getattr(upload, name) for name in ("status", "reason", "detail", "version")}
    update(db, "uploads", {"id": upload.id}, **verdict)
    forget = "update uploads set content = null where entrant = ? and id < ? and status != 'waiting'"
    db.execute(forget, [upload.entrant, upload.id + (not keep_content)])
