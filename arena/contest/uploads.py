"""Takes an upload into the queue, and later gives it its verdict."""

import io
import shutil
from datetime import UTC, datetime, timedelta
from functools import partial
from math import ceil
from pathlib import PurePosixPath
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.admission import owner_of
from arena.contest.conflicts import Seen, require_no_conflict
from arena.contest.contest import Contest, Refused
from arena.contest.editor import require_editor_could_hold
from arena.contest.own_work import visible_versions
from arena.contest.store import uploads as stored
from arena.contest.store.trials import PassedTrials
from arena.contest.store.uploads import Upload
from arena.contest.store.versions import size_of
from arena.entries.code import MAIN, BotCode, clean_name
from arena.entries.members import MB, Member
from arena.entries.reading import Reading, read_bot
from arena.errors import Stopped
from arena.league.field import MOST_CODE, MOST_IN_LEAGUE
from arena.report.text import counted
from arena.running.in_play import current_versions, in_play
from arena.running.roster import roster_of
from arena.running.submit import Intake, Receipt, if_unchanged, try_bots, with_what_plays
from arena.store import entrants, submissions
from arena.store.database import now, transaction
from arena.store.entrants import Entrant
from arena.workers.jobs import Workers

UPLOADS_A_MINUTE = 12
GOING_BACK_A_DAY = 300
UPLOADS_KEPT = 30  # an entrant has room for this many of the largest size, counted as sent and as unpacked
MOST_ATTEMPTS = 5
# Any bot up to this size always has room in the field. Larger ones share half of it.
SMALL_BOT = MOST_CODE // 2 // MOST_IN_LEAGUE


def most_bytes(contest: Contest) -> int:
    return round(contest.file.keys.upload_mb * MB)


def too_large(contest: Contest) -> str:
    return f"An upload is at most {contest.file.keys.upload_mb:g} MB."


def disk_is_full(contest: Contest) -> bool:
    return shutil.disk_usage(contest.database.resolve().parent).free < LEAST_FREE_DISK


class Sent(NamedTuple):
    file: str
    content: bytes
    token: str = ""  # which says which member of a group sent it
    seen: Seen | None = None  # without it, it replaces whatever is there
    goes_back_to: int | None = None  # a version, in place of any content
    from_editor: bool = False  # and not yet confirmed


def receive(db: Database, contest: Contest, entrant: Entrant, sent: Sent) -> int:
    """Gives its number, once it is safely stored."""
    if len(sent.content) > most_bytes(contest):
        raise Refused(413, too_large(contest))
    if disk_is_full(contest):
        raise Refused(507, DISK_FULL)
    db.execute("pragma synchronous = full")
    # So that neither the final nor a teammate can come between the checks and the write.
    with transaction(db):
        if contest.closed:
            raise Refused(403, "The deadline has passed, and uploads are closed.")
        if entrant.name in contest.own_bots:
            raise Refused(
                409,
                f"The league has a bot of its own named {entrant.name}. Ask the organiser for another name.",
            )
        versions = [own.version for own in visible_versions(db, contest, entrant)]
        if sent.goes_back_to not in (None, *versions):
            raise Refused(404, f"You have no version {sent.goes_back_to}.")
        _check_quotas(db, contest, entrant, sent)
        if sent.seen:
            require_no_conflict(db, contest, entrant, sent.seen)
        if sent.from_editor:
            require_editor_could_hold(db, contest, entrant)
        roster_of(db).note_upload(contest.assignment, entrant.id)
        owner = owner_of(db, sent.token) or entrant
        sender = None if owner.group_name else owner.id
        file = PurePosixPath(sent.file.replace("\\", "/")).name
        file = clean_name(file[-100:]) or MAIN
        return stored.add(
            db, contest.id, entrant.id, sender, file, sent.content, sent.goes_back_to, bool(sent.seen)
        )


def _check_quotas(db: Database, contest: Contest, entrant: Entrant, sent: Sent) -> None:
    """Going back has an allowance of its own, so that a bad last upload can always be undone."""
    goes_back = sent.goes_back_to is not None
    earlier = (each for each in stored.uploads_of(db, contest.id, entrant.id) if each.goes_back == goes_back)
    ages = [datetime.now(UTC) - datetime.fromisoformat(upload.received) for upload in earlier]
    for words, period, most in (
        ("a day", timedelta(days=1), GOING_BACK_A_DAY if goes_back else contest.file.keys.uploads_per_day),
        ("a minute", timedelta(minutes=1), UPLOADS_A_MINUTE),
    ):
        recent = [age for age in ages if age < period]
        if len(recent) >= most:
            doing = "go back" if goes_back else "upload"
            again = _when_again(contest, period - sorted(recent)[most - 1])
            otherwise = "" if goes_back else " You can still go back to an earlier version."
            raise Refused(429, f"You may {doing} {counted(most, 'time')} {words}. {again}{otherwise}")
    if not goes_back and len(sent.content) > _room(db, contest, entrant.id):
        raise Refused(
            413,
            f"Your uploads may come to {UPLOADS_KEPT * contest.file.keys.upload_mb:g} MB in all, unpacked.",
        )


def _when_again(contest: Contest, wait: timedelta) -> str:
    deadline = contest.file.keys.deadline
    if deadline and datetime.now(UTC) + wait >= deadline:
        return "That leaves none before the deadline."
    minutes = ceil(wait / timedelta(minutes=1))
    words = counted(minutes, "minute") if minutes <= 90 else counted(ceil(minutes / 60), "hour")
    return f"Try again in {words}."


def _room(db: Database, contest: Contest, entrant: int) -> int:
    return UPLOADS_KEPT * most_bytes(contest) - stored.bytes_stored(db, contest.id, entrant)


def judge(db: Database, contest: Contest, upload: Upload, workers: Workers) -> None:
    """One that fails again and again, for whatever reason, is refused, so that it cannot hold up the
    final."""
    if stored.count_attempt(db, upload) > MOST_ATTEMPTS:
        failed = "the arena failed each time that it tried this; send it again, and tell the organiser"
        return stored.settle(db, upload._replace(status="refused", reason=failed, version=None))
    intake = Intake(contest.assignment, contest.league, trusted=False)
    read = _reading(db, contest, upload)
    if read.code and (problem := _why_no_room(db, contest, upload, read.code)):
        read = read._replace(code=None, problem=problem)
    current = current_versions(db, contest.assignment, upload.entrant).get(upload.entrant)
    # One that may be taken back, or leave with another sender, cannot stand for this upload.
    may_go = current and (not current.contest or stored.is_from_another(db, upload, current))
    if current and may_go and not current.withdrawn:
        current = None
    try:
        verdict = (
            if_unchanged(current, read, intake) or try_bots({upload.id: read}, intake, workers)[upload.id]
        )
    except Stopped:
        stored.count_attempt(db, upload, -1)
        raise
    with transaction(db):
        if not stored.is_waiting(db, upload):  # it was withdrawn or moved meanwhile
            return
        receipt = _record(db, contest, upload.entrant, verdict)
        if read.code and receipt.needs:
            PassedTrials(db, contest.league).remember(read.code, receipt.needs)
        if receipt.status == "unchanged":
            receipt = _as_when_it_was_tried(db, contest, upload, receipt)
        if receipt.status in ("accepted", "unchanged"):
            detail = f"{receipt.words}\n{receipt.detail}".strip()
            settled = upload._replace(status="accepted", detail=detail, version=receipt.version)
        else:
            settled = upload._replace(
                status="refused", reason=receipt.reason, detail=receipt.detail, version=None
            )
        is_new = read.code and receipt.status == "accepted" and upload.version is None
        stored.settle(
            db,
            settled._replace(printed=receipt.printed or None, faults=receipt.faults or None),
            read.code.size if read.code and is_new else 0,
        )


def _as_when_it_was_tried(db: Database, contest: Contest, upload: Upload, receipt: Receipt) -> Receipt:
    """Code that is sent again is not tried again, but still has its faults."""
    for tried in stored.uploads_of(db, contest.id, upload.entrant):
        if (tried.status, tried.version) == ("accepted", receipt.version):
            return receipt._replace(
                detail=tried.traceback, printed=tried.printed or "", faults=tried.faults or ""
            )
    return receipt


def _record(db: Database, contest: Contest, entrant: int, verdict: Receipt) -> Receipt:
    """Stores it, and fills in the version that is then in play."""
    read, assignment = verdict.read, contest.assignment
    if verdict.status == "accepted":
        return verdict._replace(version=submissions.add(db, assignment, entrant, read))
    if verdict.status == "unchanged":
        submissions.clear_refusal(db, assignment, entrant)
    if verdict.status == "refused":
        refusal = submissions.Refusal(now(), read.file, read.late, verdict.reason or "", verdict.detail)
        submissions.refuse(db, assignment, entrant, refusal)
        return with_what_plays(verdict, current_versions(db, assignment, entrant).get(entrant))
    return verdict


def _why_no_room(db: Database, contest: Contest, upload: Upload, code: BotCode) -> str | None:
    most_mb = contest.file.keys.upload_mb
    if "upload_mb" in contest.file.given and code.size > most_bytes(contest):
        return f"it unpacks to {code.size / MB:.1f} MB, and an upload is at most {most_mb:g} MB"
    if upload.version is None and code.size > _room(db, contest, upload.entrant):
        return (
            f"unpacked, it takes your uploads past {UPLOADS_KEPT * contest.file.keys.upload_mb:g} MB in all"
        )
    if code.size > SMALL_BOT:
        others = (version for version in in_play(db, contest.assignment) if version.entrant != upload.entrant)
        large = (size for version in others if (size := size_of(db, version)) > SMALL_BOT)
        if code.size + sum(large) > MOST_CODE // 2:
            return f"the contest has no room for another large bot; one of {SMALL_BOT // 1000} KB always fits"
    return None


LEAST_FREE_DISK = 100 * MB
DISK_FULL = "The server's disk is full, so this was not stored. Keep your code, and tell the organiser."


def _reading(db: Database, contest: Contest, upload: Upload) -> Reading:
    name = entrants.with_id(db, upload.entrant).name
    for old in submissions.versions(db, contest.assignment, upload.entrant):
        if old.version == upload.version:
            return Reading(upload.file, name, submissions.code_of(db, old), file=old.file or MAIN)
    content = stored.content_of(db, upload) or b""
    path = PurePosixPath(upload.file)
    if not path.suffix:
        path = PurePosixPath(MAIN)  # as from curl's standard input
    return read_bot(upload.file, name, [Member(path, partial(io.BytesIO, content))])
