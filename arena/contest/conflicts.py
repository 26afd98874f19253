"""Stops an upload from replacing work that its sender has not seen, such as a teammate's."""

from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest
from arena.contest.own_work import visible_versions
from arena.contest.store.uploads import Upload, uploads_of
from arena.errors import MustConfirm
from arena.store.entrants import Entrant


class Seen(NamedTuple):
    """The newest of an entrant's work that a sender knows of. Each is 0 if there was none."""

    replaces: int  # a version
    upload: int = 0  # which may have become a later version since

    def as_query(self) -> dict[str, int]:
        return {"replaces": self.replaces, "seen": self.upload}


class Conflict(MustConfirm):
    def __init__(self, question: str, seen: Seen) -> None:
        """To say yes is to send it again with `seen`, so whatever comes meanwhile is asked about too."""
        super().__init__(question)
        self.seen = seen


def all_there_is(db: Database, contest: Contest, entrant: Entrant) -> Seen:
    return Seen(
        replaces=max((version.version for version in visible_versions(db, contest, entrant)), default=0),
        upload=max((upload.id for upload in uploads_of(db, contest.id, entrant.id)), default=0),
    )


def require_no_conflict(db: Database, contest: Contest, entrant: Entrant, seen: Seen) -> None:
    """Call it in the transaction that stores the upload."""
    uploads = uploads_of(db, contest.id, entrant.id)
    versions = visible_versions(db, contest, entrant)
    # One that there never was is a slip, or another bot's, and shows nothing of what they have seen.
    named = seen.replaces if any(each.version >= seen.replaces for each in versions) else 0
    known = max(named, *_versions_known(uploads, seen.upload), 0)
    unseen = [
        f"version {version.version}, from {version.file or 'a file'}"
        for version in versions
        if version.version > known
    ]
    unseen += [
        f"{upload.file}, which is waiting"
        for upload in uploads
        if upload.id > seen.upload and upload.status == "waiting"
    ]
    if unseen:
        question = f"This would replace {unseen[-1]}. That may be a teammate's work. Go on?"
        raise Conflict(question, all_there_is(db, contest, entrant))


def _versions_known(uploads: list[Upload], number: int) -> list[int]:
    """To whoever starts from that upload. One that was refused has replaced nothing, and may be stale."""
    if any(each.id == number and each.status == "refused" and not each.checked for each in uploads):
        return []
    return [each.version or 0 for each in uploads if each.id <= number and each.status == "accepted"]
