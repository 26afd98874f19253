"""An entrant's own code, to read, download or edit: any version, and any upload that was refused."""

import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.conflicts import Seen, all_there_is
from arena.contest.contest import Contest, Refused
from arena.contest.own_work import version_in_play, visible_versions
from arena.contest.packing import as_one_file
from arena.contest.store import uploads as stored
from arena.entries.code import FROM_NOTEBOOK
from arena.entries.file_types import JAVASCRIPT
from arena.entries.starters import starter
from arena.errors import MustConfirm
from arena.store import submissions
from arena.store.entrants import Entrant

MOST_IN_EDITOR = 200_000
LANGUAGES = {"": "python", ".py": "python"} | dict.fromkeys(JAVASCRIPT, "js")  # by a file's ending
FILES = {"python": "bot.py", "js": "bot.js"}  # that the editor's code is sent as


def _language_of(file: str) -> str | None:
    return LANGUAGES.get(PurePosixPath(file).suffix.lower())


class Work(NamedTuple):
    title: str
    file: str  # to download it as
    content: bytes
    files: dict[str, bytes]  # as the arena read it; empty if it could not
    seen: Seen  # the newest work that whoever starts from it can be taken to know of
    is_refused: bool = False

    @property
    def language(self) -> str | None:
        """If it is one file of code."""
        return _language_of(*self.files) if len(self.files) == 1 else None

    @property
    def text(self) -> str | None:
        """If the editor can hold all of it."""
        if not self.language:
            return None
        [source] = self.files.values()
        if len(source) > MOST_IN_EDITOR or source.startswith(FROM_NOTEBOOK):
            return None
        return source.decode("utf-8-sig", "replace")


class Editor(NamedTuple):
    holds: str  # in words
    text: str
    language: str
    seen: Seen  # what its code may replace without a question


def own_version(db: Database, contest: Contest, entrant: Entrant, number: int) -> Work:
    for version in visible_versions(db, contest, entrant):
        if version.version == number:
            code = submissions.code_of(db, version)
            return Work(f"version {number}", *as_one_file(code), code.files, Seen(number))
    raise Refused(404, f"You have no version {number}.")


def own_upload(db: Database, contest: Contest, entrant: Entrant, number: int) -> Work:
    upload = next((own for own in stored.uploads_of(db, contest.id, entrant.id) if own.id == number), None)
    content = upload and stored.content_of(db, upload)
    if upload and not content and upload.version:
        return own_version(db, contest, entrant, upload.version)._replace(seen=Seen(0, upload.id))
    if upload is None or content is None:
        raise Refused(404, "That is not one of your uploads, or it was not kept.")
    if upload.status == "accepted" and upload.version:
        version = own_version(db, contest, entrant, upload.version)
        return version._replace(file=upload.file, content=content, seen=Seen(0, upload.id))
    files = {upload.file: content} if _language_of(upload.file) else {}
    title = f"{upload.file}, which is {upload.status}"
    return Work(title, upload.file, content, files, Seen(0, upload.id), upload.status == "refused")


def _newest(db: Database, contest: Contest, entrant: Entrant, statuses: tuple[str, ...]) -> Work | None:
    """The version in play, unless their latest upload came after it and has one of those statuses."""
    version = version_in_play(db, contest, entrant)
    if uploads := stored.uploads_of(db, contest.id, entrant.id):
        upload = uploads[-1]
        is_overtaken = version and not version.contest and version.submitted > upload.received
        if upload.status in statuses and not is_overtaken:
            with suppress(Refused):
                work = own_upload(db, contest, entrant, upload.id)
                if work.files or upload.status == "waiting":
                    return work
    return version and own_version(db, contest, entrant, version.version)


def open_editor(db: Database, contest: Contest, entrant: Entrant) -> Editor:
    """With their newest work."""
    seen = all_there_is(db, contest, entrant)  # first, so that it has nothing newer than the code
    work = _newest(db, contest, entrant, ("waiting", "refused", "accepted"))
    if work and work.is_refused:
        return editor_with(work)
    return (editor_with(work) if work else starter_editor(contest, "python"))._replace(seen=seen)


def editor_with(work: Work) -> Editor:
    if work.language and (text := work.text) is not None:
        return Editor(work.title, text, work.language, work.seen)
    holds = (
        f"nothing: {work.title} is not one small file of code, so download it, edit it and upload it again"
    )
    return Editor(holds, "", "python", work.seen)


def starter_editor(contest: Contest, language: str) -> Editor:
    code = re.sub(
        "After each change: .*`", "After each change, press Try it", starter(contest.league.rules, language)
    )
    return Editor("the starter", code, language, Seen(0))


def require_editor_could_hold(db: Database, contest: Contest, entrant: Entrant) -> None:
    """Before code from the editor replaces work that it cannot have been made from."""
    work = _newest(db, contest, entrant, ("waiting",))
    if work and work.text is None:
        raise MustConfirm(
            f"Your bot is now {work.file}, which the editor does not hold. Replace it with the editor's code?"
        )
