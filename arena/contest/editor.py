"""An entrant's own code, to read, download or edit: any version, and any upload that was refused."""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest, Refused
from arena.contest.own_work import version_in_play, visible_versions
from arena.contest.packing import as_one_file
from arena.contest.store import uploads as stored
from arena.entries.code import FROM_NOTEBOOK, MAIN, SOURCES
from arena.entries.starters import starter
from arena.errors import MustConfirm
from arena.store import submissions
from arena.store.entrants import Entrant

MOST_IN_EDITOR = 200_000


class Work(NamedTuple):
    title: str
    file: str  # to download it as
    content: bytes
    files: dict[str, bytes]  # as the arena read it; empty if it could not

    @property
    def text(self) -> str | None:
        """If the editor can hold all of it."""
        [source, *others] = self.files.values() or [None]
        if not all(name.lower().endswith(SOURCES) or "." not in name for name in self.files):
            return None
        if source is None or others or len(source) > MOST_IN_EDITOR or source.startswith(FROM_NOTEBOOK):
            return None
        return source.decode("utf-8-sig", "replace")


class Editor(NamedTuple):
    holds: str  # in words
    text: str
    file: str  # that it is sent as
    latest: int  # their latest upload when it was opened, or 0


def own_version(db: Database, contest: Contest, entrant: Entrant, number: int) -> Work:
    for version in visible_versions(db, contest, entrant):
        if version.version == number:
            code = submissions.code_of(db, version)
            return Work(f"version {number}", *as_one_file(code), code.files)
    raise Refused(404, f"You have no version {number}.")


def own_upload(db: Database, contest: Contest, entrant: Entrant, number: int) -> Work:
    upload = next((own for own in stored.uploads_of(db, contest.id, entrant.id) if own.id == number), None)
    content = upload and stored.content_of(db, upload)
    if upload and not content and upload.version:
        return own_version(db, contest, entrant, upload.version)
    if upload is None or content is None:
        raise Refused(404, "That is not one of your uploads, or it was not kept.")
    title = f"{upload.file}, which is {upload.status}"
    if upload.status == "accepted" and upload.version:
        version = own_version(db, contest, entrant, upload.version)
        return version._replace(file=upload.file, content=content)
    is_source = PurePosixPath(upload.file).suffix.lower() in ("", *SOURCES)
    return Work(title, upload.file, content, {upload.file: content} if is_source else {})


def _newest(db: Database, contest: Contest, entrant: Entrant) -> tuple[int, Work | None]:
    """Their latest upload's number, and that upload or else the version in play."""
    latest = max((upload.id for upload in stored.uploads_of(db, contest.id, entrant.id)), default=0)
    with suppress(Refused):
        if (work := own_upload(db, contest, entrant, latest)).files:
            return latest, work
    version = version_in_play(db, contest, entrant)
    return latest, version and own_version(db, contest, entrant, version.version)


def open_editor(db: Database, contest: Contest, entrant: Entrant, wanted: Work | None = None) -> Editor:
    latest, newest = _newest(db, contest, entrant)
    work = wanted or newest
    if work is None:
        return starter_editor(contest, "python", latest)
    if (text := work.text) is not None:
        return Editor(work.title, text, "bot.js" if work.file.lower().endswith(".js") else MAIN, latest)
    holds = (
        f"nothing: {work.title} is not one small file of code, so download it, edit it and upload it again"
    )
    return Editor(holds, "", MAIN, latest)


def starter_editor(contest: Contest, language: str, latest: int) -> Editor:
    return Editor(
        "the starter", starter(contest.league.rules, language), "bot.js" if language == "js" else MAIN, latest
    )


def require_nothing_lost(db: Database, contest: Contest, entrant: Entrant, seen: int) -> None:
    """Before code from an editor is taken. `seen` is the latest upload that the editor knew of."""
    own = stored.uploads_of(db, contest.id, entrant.id)
    if own and own[-1].id > seen:
        raise MustConfirm(
            f"{own[-1].file} was uploaded after you began this. Replace it with the editor's code?"
        )
    version = version_in_play(db, contest, entrant)
    if version and own_version(db, contest, entrant, version.version).text is None:
        raise MustConfirm(
            f"Version {version.version} is {version.file}, which the editor does not hold. Replace it "
            f"with the editor's code?"
        )
