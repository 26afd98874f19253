"""What a contest is, and the ways in which it can say no."""

import secrets
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.store import contests, final_seals
from arena.errors import ArenaError, InputError, Tell
from arena.league.field import gather
from arena.league.file import LeagueFile
from arena.league.keys import USUAL_PLACES
from arena.league.league import Entry, League
from arena.running.run import playoff_house_of
from arena.store.assignments import Assignment
from arena.store.database import files_of, transaction

MOST_ABOUT_BYTES = 200_000


class Refused(ArenaError):
    def __init__(self, status: int, message: str) -> None:
        """`status` is HTTP's."""
        super().__init__(message)
        self.status = status


class MustConfirm(Refused):
    """It can be done, if the answer to this question is yes."""

    def __init__(self, question: str) -> None:
        super().__init__(409, question)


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
        return self.file.keys.deadline is not None and datetime.now(UTC) >= self.file.keys.deadline

    def frozen_at(self, state: contests.State) -> datetime | None:
        """If the board is frozen now, since when."""
        freeze = self.file.keys.freeze
        return freeze if freeze and datetime.now(UTC) >= freeze and not state.revealed else None


def own_bots_of(database: Path, file: LeagueFile, tell: Tell) -> list[Entry]:
    """Raises unless the league can be served."""
    if file.seed is not None:
        raise InputError(
            f"{file.path}: seed: entrants see their matches, so each round needs a new one; remove it"
        )
    playoff_house_of(file, database, tell)  # so that a mistake in it shows now, and not at the deadline
    read_about(file)
    return gather(file, [], files_of(database), tell, whole=False)


def read_about(file: LeagueFile) -> str:
    if file.keys.about is None:
        return ""
    path = file.path.parent / file.keys.about
    if not path.is_file() or path.stat().st_size > MOST_ABOUT_BYTES:
        raise InputError(f"{file.path}: about: {path} is not a file of at most {MOST_ABOUT_BYTES:,} bytes")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from None


def open_contest(db: Database, database: Path, file: LeagueFile, own: list[Entry]) -> Contest:
    league = file.league if "playoff" in file.given else file.league.changed(places=USUAL_PLACES)
    with transaction(db):
        number = contests.open_contest(db, file, (entry.name for entry in own))
        # Uploads always play, and tables shrink until there are enough of them.
        served = file.with_keys(submissions=True)._replace(league=league, given=file.given - {"seats"})
        contest = Contest(number, database, served, own)
        state = contests.state(db, number)
        settings = sha256(
            repr((league.rules.settings(), league.limits, league.seats, league.rank_by)).encode()
        ).hexdigest()
        if state.settings not in (None, settings):
            contests.forget_verdicts(db, number)
        contests.change(db, number, settings=settings, organiser_token=state.organiser_token or new_token())
        if not contest.closed:  # as when the deadline has been extended
            contests.change(db, number, final=None, final_in_hand=None)
            if file.keys.deadline:
                final_seals.unopened(db, league.name, contest.assignment)
        if file.keys.freeze and datetime.now(UTC) < file.keys.freeze:
            contests.change(db, number, revealed=False)
    return contest


def new_token() -> str:
    return secrets.token_hex(20)
