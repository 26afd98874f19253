"""Decides when a round is due, and plays it. Rounds are ordinary runs, each with a new secret seed."""

import threading
from hashlib import sha256

from sqlite_utils import Database

from arena.contest.contest import Contest, Refused
from arena.league.field import joined
from arena.league.file import LeagueFile
from arena.league.league import Role
from arena.store import contests, submissions
from arena.store.database import transaction
from arena.store.forgetting import forget, prune_practice
from arena.store.runs import rounds
from arena.store.uploads import waiting
from arena.tasks.running import run as task
from arena.tasks.running.referee import RunFailed

PRACTICE_KEPT = 3
PRACTICE_MINUTES, BOTS_IN_THAT_TIME = 0.35, 30  # so that a slow bot costs matches, and not freshness


def _field(db: Database, contest: Contest) -> list[object]:
    """What tells one field from another. Empty, if too few would play."""
    own = contest.own_bots
    submitted = [
        version.id for version in submissions.in_play(db, contest.assignment) if version.name not in own
    ]
    house = sum(entry.house for entry in contest.own)
    enough = len(submitted) + len(own) - house >= (1 if house else 2)
    return [*own.items(), *submitted] if enough else []


def ask_for_round(db: Database, contest: Contest) -> None:
    if not _field(db, contest):
        raise Refused(409, "Too few bots are in play for a round, so the last one stays up.")
    contests.change(db, contest.id, round_wanted=True)


class Rounds:
    def __init__(self, contest: Contest, stopping: threading.Event) -> None:
        self._contest, self._stopping = contest, stopping
        self._playing: tuple[task.Runner, Role] | None = None

    def interrupt_if_due(self) -> None:
        """From another thread. A practice round gives way at the deadline."""
        if playing := self._playing:
            runner, role = playing
            if self._stopping.is_set() or (role == Role.PRACTICE and self._contest.closed):
                runner.stop()

    def play_next(self, db: Database) -> bool:
        """Gives whether there was one to play."""
        contest = self._contest
        role = Role.FINAL if contest.closed else Role.PRACTICE
        last = next(iter(rounds(db, contest.id, 1)), None)
        if last and last.status == "interrupted":
            if last.role == role:
                with task.resume(contest.database, last.id) as runner:
                    return self._play(db, runner, role)
            forget(db, [last.id])

        field = _field(db, contest)
        digest = sha256(repr((field, contest.league.settings())).encode()).hexdigest()
        state = contests.state(db, contest.id)
        if role == Role.FINAL:
            played = state.final is not None
        else:
            played = bool(last and (state.practice, state.practised) == (last.id, digest))
        if not field or (played and not state.round_wanted):
            return False
        with transaction(db):  # so that no upload is between its look at the clock and its write
            if role == Role.FINAL and waiting(db, contest.id):
                return False

        bots = joined(contest.file, contest.own, submissions.as_entries(db, contest.assignment))
        with task.start_with(contest.database, self._file_for(role, len(bots)), bots, role) as runner:
            number = runner.run.id
            started = {"final": number} if role == Role.FINAL else {"practice": number, "practised": digest}
            contests.change(db, contest.id, round_wanted=False, **started)
            return self._play(db, runner, role)

    def _file_for(self, role: Role, bots: int) -> LeagueFile:
        file, league = self._contest.file, self._contest.league
        if role == Role.FINAL:
            return file
        minutes = PRACTICE_MINUTES * max(bots / BOTS_IN_THAT_TIME, 1)
        return file._replace(league=league._replace(minutes=min(league.minutes or minutes, minutes)))

    def _play(self, db: Database, runner: task.Runner, role: Role) -> bool:
        self._playing = runner, role
        try:
            while runner.advance():
                pass
        except RunFailed:
            pass  # the run keeps the reason, and the next change of field brings another
        finally:
            self._playing = None
        prune_practice(db, self._contest.id, PRACTICE_KEPT)
        return True
