"""What a contest is, and the ways in which it can say no."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError, InputError, Tell
from arena.league.field import gather
from arena.league.file import LeagueFile
from arena.league.league import Entry, League
from arena.store.database import files_of


class Refused(ArenaError):
    def __init__(self, status: int, message: str) -> None:
        """`status` is HTTP's."""
        super().__init__(message)
        self.status = status


class Contest(NamedTuple):
    database: Path
    file: LeagueFile
    own: list[Entry]  # the bots that the league file names, as they were when the server started

    @property
    def own_bots(self) -> dict[str, str]:
        """Their hashes, by name."""
        return {each.name: each.code.sha256 if each.code else "" for each in self.own}

    @property
    def league(self) -> League:
        return self.file.league

    @property
    def closed(self) -> bool:
        return self.file.deadline is not None and datetime.now(UTC) >= self.file.deadline


def contest_of(database: Path, file: LeagueFile, tell: Tell) -> Contest:
    if file.seed is not None:
        raise InputError(
            f"{file.path}: seed: entrants see their matches, so each round needs a new one; remove it"
        )
    own = gather(file, [], files_of(database), tell, whole=False)
    # Uploads always play, and tables shrink until there are enough of them.
    file = file._replace(submissions=True, given=file.given - {"seats"})
    return Contest(database, file, own)
