"""Decides when a round is due, and plays it. Rounds are ordinary runs, each with a new secret seed."""

import threading
from contextlib import AbstractContextManager
from hashlib import sha256

from sqlite_utils import Database

from arena.contest.contest import Contest, Refused
from arena.league.field import joined
from arena.store import contest as stored
from arena.store import submissions
from arena.store.database import transaction
from arena.store.forgetting import forget, prune_practice
from arena.store.runs import rounds
from arena.tasks.running import run as task
from arena.tasks.running.referee import RunFailed

PRACTICE, FINAL = "practice", "final"
PRACTICE_KEPT = 3
PRACTICE_MINUTES, BOTS_IN_THAT_TIME = 0.35, 30  # so that a slow bot costs matches, and not freshness


def _hashes(db: Database, contest: Contest) -> dict[str, str]:
    """Of those who would play, by name. Empty, if they are too few."""
    house = {each.name for each in contest.own if each.house}
    field = {each["name"]: each["sha256"] for each in submissions.listing(db)} | contest.own_bots
    return field if len(field.keys() - house) >= (1 if house else 2) else {}


def ask_for_round(db: Database, contest: Contest) -> None:
    if not _hashes(db, contest):
        raise Refused(409, "Too few bots are in play for a round, so the last one stays up.")
    stored.set_note(db, "round wanted", True)


class Rounds:
    def __init__(self, contest: Contest, stopping: threading.Event) -> None:
        self._contest, self._stopping = contest, stopping
        self._playing: tuple[task.Runner, str] | None = None

    def interrupt_if_due(self) -> None:
        """From another thread. A practice round gives way at the deadline."""
        if (playing := self._playing) and (
            self._stopping.is_set() or (playing[1] == PRACTICE and self._contest.closed)
        ):
            playing[0].stop()

    def play_next(self, db: Database) -> bool:
        """Gives whether there was one to play."""
        contest, kind = self._contest, FINAL if self._contest.closed else PRACTICE
        for last in rounds(db, 1):
            if last.status == "interrupted" and last.round == kind:
                return self._play(db, task.resume(contest.database, last.id), kind, None)
            if last.status == "interrupted":
                forget(db, [last.id])

        field = _hashes(db, contest)
        # Once the final is played, only the organiser or a new deadline brings another round.
        cause = (
            (kind, contest.file.deadline)
            if kind == FINAL
            else (sorted(field.items()), contest.league.settings())
        )
        mark = sha256(repr(cause).encode()).hexdigest()
        played = any(stored.note(db, "last round") == [mark, last.id] for last in rounds(db, 1))
        if not field or (played and not stored.note(db, "round wanted")):
            return False
        with transaction(db):  # so that no upload is between its look at the clock and its write
            if kind == FINAL and stored.waiting(db):
                return False
        league = contest.league
        if kind == PRACTICE:
            minutes = PRACTICE_MINUTES * max(len(field) / BOTS_IN_THAT_TIME, 1)
            league = league._replace(minutes=min(league.minutes or minutes, minutes))
        file = contest.file._replace(league=league)
        bots = joined(file, contest.own, submissions.in_play(db))
        return self._play(db, task.start(contest.database, file, field=bots), kind, mark)

    def _play(
        self, db: Database, opening: AbstractContextManager[task.Runner], kind: str, mark: str | None
    ) -> bool:
        with opening as runner:
            if mark:
                with transaction(db):
                    stored.mark_round(db, runner.run, kind)
                    stored.set_note(db, "last round", [mark, runner.run.id])
                    stored.set_note(db, "round wanted", None)
            self._playing = runner, kind
            try:
                while runner.advance():
                    pass
            except RunFailed:
                pass  # the run keeps the reason, and the next change of field brings another
            finally:
                self._playing = None
        prune_practice(db, PRACTICE_KEPT)
        return True
