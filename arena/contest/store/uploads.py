"""A contest's queue of uploads, and their verdicts."""

import json
from typing import NamedTuple

from sqlite_utils import Database

from arena.store.assignments import SAME_ASSIGNMENT, Assignment
from arena.store.database import insert, now, one, update
from arena.store.submissions import Version


class Upload(NamedTuple):
    id: int
    entrant: int
    received: str
    file: str
    size: int
    status: str  # waiting, accepted or refused
    reason: str | None
    detail: str | None  # any traceback, after a line about the version if it was accepted
    version: int | None  # that it became; while it waits, one to go back to
    printed: str | None  # the end of its output in its trial
    goes_back: bool
    faults: str | None  # in words, if it was accepted with some
    checked: bool  # whether its sender said what it replaces

    @property
    def words(self) -> str:
        return self.reason or (self.detail or "").partition("\n")[0]

    @property
    def traceback(self) -> str:
        detail = self.detail or ""
        return detail.partition("\n")[2] if self.status == "accepted" else detail


ITS_CONTESTS = f"select id from contests where {SAME_ASSIGNMENT} and id = coalesce(:contest, id)"
SELECT = f"select {', '.join(Upload._fields)} from uploads"


def add(
    db: Database,
    contest: int,
    entrant: int,
    sender: int | None,
    file: str,
    content: bytes,
    version: int | None,
    checked: bool,
) -> int:
    row = {
        "contest": contest,
        "entrant": entrant,
        "sender": sender,
        "received": now(),
        "file": file,
        "size": len(content),
        "status": "waiting",
        "version": version,
        "goes_back": version is not None,
        "checked": checked,
        "content": content,
    }
    return insert(db, "uploads", row)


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


def waiting_entrants(db: Database, assignment: Assignment) -> set[int]:
    query = f"select entrant from uploads where status = 'waiting' and contest in ({ITS_CONTESTS})"
    return {entrant for [entrant] in db.execute(query, assignment.parameters)}


def refuse_waiting(db: Database, assignment: Assignment, entrant: int, change: int | None) -> None:
    db.execute(
        f"""update uploads set status = 'refused', reason = :reason, version = null, withdrawn_by = :change
        where entrant = :entrant and status = 'waiting' and contest in ({ITS_CONTESTS})""",
        assignment.parameters | {"entrant": entrant, "reason": "the organiser withdrew it", "change": change},
    )


def wait_again(db: Database, change: int) -> None:
    """Those that the change refused, unless their authors have sent another since."""
    later = """select 1 from uploads as later where (contest, entrant) = (uploads.contest, uploads.entrant)
        and id > uploads.id and status != 'refused' and withdrawn_by is not :change"""
    db.execute(
        f"""update uploads set status = 'waiting', reason = null
        where withdrawn_by = :change and length(content) and not exists ({later})""",
        {"change": change},
    )


def arrival(db: Database, version: Version) -> tuple[str, int] | None:
    """The time and number of the upload that made it, if one did."""
    query = "select received, id from uploads where contest = ? and entrant = ? and version = ? order by id"
    return next(iter(db.execute(query, [version.contest, version.entrant, version.version]).fetchall()), None)


def is_waiting(db: Database, upload: Upload) -> bool:
    """And is still the same entrant's."""
    query = "select status = 'waiting' from uploads where id = ? and entrant = ?"
    return bool(one(db, query, [upload.id, upload.entrant]))


def is_from_another(db: Database, upload: Upload, version: Version) -> bool:
    """Whether this was sent for a group, and another of its members may have sent that version."""
    query = """select 1 from uploads as ours where id = ? and sender != entrant
        and not exists (select 1 from uploads where submission = ? and sender = ours.sender)"""
    return bool(one(db, query, [upload.id, version.id]))


def follow_versions(db: Database, changed: list[int]) -> None:
    """These submissions may have other numbers now, and other versions before them."""
    among = "submission in (select value from json_each(?))"
    version = "select version from submissions where id = submission"
    db.execute(f"update uploads set version = ({version}) where {among}", [json.dumps(changed)])
    db.execute(f"delete from comparisons where {among}", [json.dumps(changed)])


def settle(db: Database, upload: Upload, unpacked: int = 0) -> None:
    fields = ("status", "reason", "detail", "version", "printed", "faults")
    verdict = {name: getattr(upload, name) for name in fields}
    update(db, "uploads", {"id": upload.id}, unpacked=unpacked, **verdict)
    its_own = """select id from submissions
        where (contest, entrant, version) = (uploads.contest, uploads.entrant, uploads.version)"""
    db.execute(
        f"update uploads set submission = ({its_own}), first_version = version where id = ?", [upload.id]
    )


def count_attempt(db: Database, upload: Upload, step: int = 1) -> int:
    db.execute("update uploads set attempts = attempts + ? where id = ?", [step, upload.id])
    return one(db, "select attempts from uploads where id = ?", [upload.id]) or 0


def bytes_stored(db: Database, contest: int, entrant: int) -> int:
    return (
        one(
            db,
            "select sum(size + unpacked) from uploads where contest = ? and entrant = ?",
            [contest, entrant],
        )
        or 0
    )


def latest_of_each(db: Database, contest: int) -> dict[int, tuple[int, Upload]]:
    """By entrant, how many they have made besides going back, and the last."""
    query = f"""select count, {", ".join(Upload._fields)} from uploads
        join (select max(id) as id, sum(not goes_back) as count from uploads
            where contest = ? group by entrant)
        using (id)"""
    found = ((count, Upload._make(row)) for count, *row in db.execute(query, [contest]))
    return {upload.entrant: (count, upload) for count, upload in found}
