"""What a contest is, and the ways in which it can say no."""

import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.errors import ArenaError, InputError, Tell
from arena.league.field import gather
from arena.league.file import LeagueFile
from arena.league.keys import USUAL_PLACES
from arena.league.league import Entry, League
from arena.league.terms import Terms, terms_of
from arena.scoring.standings import CannotWin
from arena.store.assignments import Assignment
from arena.store.database import files_of

MOST_ABOUT_BYTES = 200_000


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
    playoff_house: list[BotCode]  # likewise

    @property
    def own_bots(self) -> dict[str, str]:
        """Their hashes, by name."""
        return {entry.name: entry.code.sha256 if entry.code else "" for entry in self.own}

    @property
    def league(self) -> League:
        return self.file.league

    @property
    def practice_opponents(self) -> list[BotCode]:
        """The host's bots if they fill a table, or else the bundled ones. They are never a rival's."""
        own = [entry.code for entry in self.own if entry.code and entry.house == self.league.gauntlet]
        return own if self.league.gauntlet or len(own) >= max(self.league.seats) else bundled_bots()

    @property
    def assignment(self) -> Assignment:
        return Assignment(self.file.assignment, self.id)

    @property
    def terms(self) -> Terms:
        return terms_of(self.league, self.own, self.playoff_house, final=True)

    @property
    def closed(self) -> bool:
        return self.file.keys.deadline is not None and datetime.now(UTC) >= self.file.keys.deadline


def own_bots_of(database: Path, file: LeagueFile, tell: Tell) -> list[Entry]:
    """Raises unless the league can be served."""
    if file.seed is not None:
        raise InputError(
            f"{file.path}: seed: entrants see their matches, so each round needs a new one; remove it"
        )
    deadline, freeze = file.keys.deadline, file.keys.freeze
    if deadline and freeze and freeze > deadline:
        raise InputError(
            f"{file.path}: freeze: is after the deadline, so it would hide nothing; "
            f"to hide only the final, make the two the same"
        )
    read_about(file)
    own = gather(file, [], files_of(database), tell, whole=False)
    return [entry if entry.house else entry._replace(cannot_win=CannotWin.HOSTS) for entry in own]


def read_about(file: LeagueFile) -> str:
    if file.keys.about is None:
        return ""
    path = file.path.parent / file.keys.about
    if not path.is_file():
        raise InputError(f"{file.path}: about: there is no file {path}")
    if path.stat().st_size > MOST_ABOUT_BYTES:
        raise InputError(f"{file.path}: about: {path} has over {MOST_ABOUT_BYTES:,} bytes")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from None


def as_served(file: LeagueFile) -> LeagueFile:
    """Tables shrink until there are enough uploads, and a play-off is usual."""
    league = file.league if "playoff" in file.given else file.league.changed(places=USUAL_PLACES)
    return file._replace(league=league, given=file.given - {"seats"})


def new_token() -> str:
    return secrets.token_hex(20)
