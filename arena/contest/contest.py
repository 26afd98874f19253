"""What a contest is, and the ways in which it can say no."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.errors import ArenaError, InputError, Tell
from arena.league.field import gather
from arena.league.file import LeagueFile
from arena.league.league import Entry, League
from arena.store import contests
from arena.store.assignments import Assignment
from arena.store.database import files_of


class Refused(ArenaError):
    def __init__(self, status: int, message: str) -> None:
        """`status` is HTTP's."""
        super().__init__(message)
        self.status = status


class Contest(NamedTuple):
    id: int
    database: Path
    file: LeagueFile
    own: list[Entry]  # the bots that the league file names, as they were when the server started

    @property
    def own_bots(self) -> dict[str, str]:
        """Their hashes, by name."""
        return {entry.name: entry.code.sha256 if entry.code else "" for entry in self.own}

    @property
    def league(self) -> League:
        return self.file.league

    @property
    def assignment(self) -> Assignment:
        return Assignment(self.file.assignment, self.id)

    @property
    def closed(self) -> bool:
        return self.file.deadline is not None and datetime.now(UTC) >= self.file.deadline


def own_bots_of(database: Path, file: LeagueFile, tell: Tell) -> list[Entry]:
    """Raises unless the league can be served."""
    if file.seed is not None:
        raise InputError(
            f"{file.path}: seed: entrants see their matches, so each round needs a new one; remove it"
        )
    return gather(file, [], files_of(database), tell, whole=False)


def open_contest(db: Database, database: Path, file: LeagueFile, own: list[Entry]) -> Contest:
    number = contests.open_contest(db, file, (entry.name for entry in own))
    # Uploads always play, and tables shrink until there are enough of them.
    contest = Contest(number, database, file._replace(submissions=True, given=file.given - {"seats"}), own)
    if not contest.closed:  # as when the deadline has been extended
        contests.change(db, number, final=None)
    return contest
