"""Takes an upload into the queue, and later gives it its verdict."""

import io
import shutil
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import PurePosixPath

from sqlite_utils import Database

from arena.contest.contest import Contest, Refused
from arena.contest.own_work import version_in_play, visible_versions
from arena.entries.code import MAIN, clean_name
from arena.entries.finding import MOST_PACKED
from arena.entries.members import MB, Member
from arena.entries.reading import Reading, read_bot
from arena.entries.starters import starter
from arena.store import entrants, groups, submissions
from arena.store import uploads as stored
from arena.store.database import transaction
from arena.store.entrants import Entrant
from arena.store.uploads import Upload
from arena.tasks.running.submit import WITHDRAWN, Intake, record, verdicts
from arena.workers.jobs import Workers

MOST_BYTES = MOST_PACKED
RATES = {"a minute": (timedelta(minutes=1), 12), "a day": (timedelta(days=1), 300)}  # for one entrant
MOST_BYTES_IN_ALL = 300 * MB
LEAST_FREE_DISK = 100 * MB
MOST_IN_EDITOR = 200_000
TOO_LARGE = f"An upload is at most {MOST_BYTES // MB} MB."
DISK_FULL = "The server's disk is full, so this was not stored. Keep your code, and tell the organiser."


def receive(
    db: Database, contest: Contest, entrant: Entrant, file: str, content: bytes, version: int | None = None
) -> int:
    """Gives its number, once it is safely stored. With a `version` it asks to go back to that."""
    if len(content) > MOST_BYTES:
        raise Refused(413, TOO_LARGE)
    if shutil.disk_usage(contest.database.resolve().parent).free < LEAST_FREE_DISK:
        raise Refused(507, DISK_FULL)
    db.execute("pragma synchronous = full")
    with transaction(db):  # so that the final cannot start between the look at the clock and the write
        if contest.closed:
            raise Refused(403, "The deadline has passed, and uploads are closed.")
        if entrant.name in contest.own_bots:
            raise Refused(
                409,
                f"The league has a bot of its own named {entrant.name}. Ask the organiser for another name.",
            )
        if version is not None and version not in (
            own.version for own in visible_versions(db, contest, entrant)
        ):
            raise Refused(404, f"You have no version {version}.")
        earlier = stored.uploads_of(db, contest.id, entrant.id)
        for words, (period, most) in RATES.items():
            if (
                sum(
                    datetime.fromisoformat(upload.received) > datetime.now(UTC) - period for upload in earlier
                )
                >= most
            ):
                raise Refused(429, f"You may upload {most} times {words}. Wait a little.")
        if sum(upload.size for upload in earlier) + len(content) > MOST_BYTES_IN_ALL:
            raise Refused(413, f"Your uploads may come to {MOST_BYTES_IN_ALL // MB} MB in all.")
        groups.note_hand_in(db, contest.assignment, entrant.id)
        file = PurePosixPath(file.replace("\\", "/")).name
        return stored.add(db, contest.id, entrant.id, clean_name(file[-100:]) or MAIN, content, version)


def judge(db: Database, contest: Contest, upload: Upload, workers: Workers) -> None:
    intake = Intake(contest.assignment, contest.league, trusted=False)
    [(_, verdict)] = verdicts(db, {upload.entrant: _reading(db, contest, upload)}, intake, workers)
    with transaction(db):
        if not stored.is_waiting(db, upload):  # it was withdrawn meanwhile
            return
        receipt = record(db, intake, upload.entrant, verdict)
        if receipt.status in ("accepted", "unchanged"):
            settled = upload._replace(status="accepted", detail=receipt.words, version=receipt.version)
        else:
            reason = WITHDRAWN if receipt.status == "withdrawn" else receipt.reason
            settled = upload._replace(status="refused", reason=reason, detail=receipt.detail, version=None)
        stored.settle(db, settled, keep_content=_is_editable(upload))


def _reading(db: Database, contest: Contest, upload: Upload) -> Reading:
    name = entrants.with_id(db, upload.entrant).name
    for old in submissions.versions(db, contest.assignment, upload.entrant):
        if old.version == upload.version:
            return Reading(upload.file, name, submissions.code_of(db, old), file=old.file or MAIN)
    content = stored.content_of(db, upload) or b""
    path = PurePosixPath(upload.file)
    if not path.suffix:
        path = PurePosixPath(MAIN)  # as from curl's standard input
    return read_bot(upload.file, name, lambda: [Member(path, partial(io.BytesIO, content))])


def _is_editable(upload: Upload) -> bool:
    return upload.file.lower().endswith(".py") and upload.size <= MOST_IN_EDITOR


def source_to_edit(db: Database, contest: Contest, entrant: Entrant) -> str:
    """What they last sent, if it is one file of code. Otherwise the version in play, or the starter."""
    for upload in stored.uploads_of(db, contest.id, entrant.id)[-1:]:
        if _is_editable(upload) and (content := stored.content_of(db, upload)):
            return content.decode("utf-8-sig", "replace")
    version = version_in_play(db, contest, entrant)
    code = version and submissions.code_of(db, version)
    simple = code and len(code.files) == 1 and code.size <= MOST_IN_EDITOR
    return (
        code.files[MAIN].decode("utf-8-sig", "replace") if code and simple else starter(contest.league.rules)
    )
