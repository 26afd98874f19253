"""Decides when a round is due, and plays it. Rounds are ordinary runs, each with a new secret seed."""

import threading
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest, MustConfirm, Refused
from arena.contest.field import FieldKey, field_key, playing_versions, submissions_in, whole_field
from arena.contest.store import contests, final_seals
from arena.contest.store.rounds import last_round_before, latest_round, prune_practice
from arena.contest.store.setbacks import note_setbacks
from arena.contest.store.trials import PassedTrials
from arena.contest.store.uploads import waiting
from arena.contest.store.versions import any_withdrawn
from arena.entries.faults import Objection
from arena.league.file import LeagueFile
from arena.league.league import Entry, Role
from arena.running import playoff
from arena.running import run as task
from arena.running.referee import RunFailed
from arena.running.runner import Runner
from arena.running.worker_options import WorkerOptions
from arena.store.database import transaction
from arena.store.entries import entries
from arena.store.forgetting import forget
from arena.store.runs import Run, playoff_of

PRACTICE_KEPT = 3
PRACTICE_MINUTES, BOTS_IN_THAT_TIME = 0.35, 30  # so that a slow bot costs matches, and not freshness
SLOW_START_SECONDS = 1.5
MOST_QUICK_ROUNDS = 5  # in a row without the bots that load slowly


def ask_for_round(db: Database, contest: Contest, confirmed: bool = False) -> None:
    with transaction(db):
        state = contests.state(db, contest.id)
        last = latest_round(db, contest.id)
        if not field_key(db, contest):
            raise Refused(409, "Too few bots are in play for a round, so the last one stays up.")
        if state.final_in_hand and not (last and last.status == "failed"):
            raise Refused(409, "The final is being played.")
        if state.final and not confirmed:
            raise MustConfirm("The final has been played. Play it again, and replace its result?")
        contests.change(db, contest.id, round_wanted=True)


class Practised(Enum):
    """How far the field, as it stands now, has got."""

    NOT_YET = auto()
    QUICKLY = auto()  # without the bots that load slowly
    IN_FULL = auto()


class _Playing(NamedTuple):
    runner: Runner
    role: Role
    submissions: set[int]
    field: FieldKey | None  # if it is to give way to any change in that


class Rounds:
    def __init__(
        self, contest: Contest, stopping: threading.Event, options: WorkerOptions = task.LOCAL
    ) -> None:
        self._contest = contest
        self._stopping = stopping
        self._options = options
        self._playing: _Playing | None = None
        self._quick_rounds = 0
        self._own_failures: dict[str | None, Objection] = {}  # by the hash of the code

    def interrupt_if_due(self, db: Database) -> None:
        """From another thread. A practice round gives way at the deadline, and any round to a withdrawal."""
        if playing := self._playing:
            overdue = playing.role == Role.PRACTICE and self._contest.closed
            outdated = playing.field is not None and playing.field != field_key(db, self._contest)
            withdrawn = any_withdrawn(db, self._contest.assignment, playing.submissions)
            if self._stopping.is_set() or overdue or outdated or withdrawn:
                playing.runner.stop()

    def play_next(self, db: Database) -> bool:
        """Gives whether there was anything to do."""
        state = contests.state(db, self._contest.id)
        last = latest_round(db, self._contest.id)
        if last and last.status == "interrupted" and last.id != state.final_in_hand:
            forget(db, [last.id])
        if not self._contest.closed:
            return self._practise(db, state)
        if state.final_in_hand:
            return self._go_on_with_final(db, state)
        return (not state.final or bool(state.round_wanted)) and self._start_final(db)

    def _bots(self, db: Database) -> list[Entry]:
        own = []
        for entry in self._contest.own:
            failure = self._own_failures.get(entry.code.sha256) if entry.code and not entry.house else None
            own.append(entry._replace(objection=entry.objection or failure))
        return whole_field(db, self._contest, own)

    def _practised(self, db: Database, state: contests.State, digest: str) -> Practised:
        last = latest_round(db, self._contest.id)
        stands = last and last.id == state.practice and state.practice_digest == digest
        if state.round_wanted or not stands:
            return Practised.NOT_YET
        return Practised.QUICKLY if state.practice_was_quick else Practised.IN_FULL

    def _quick_field(self, everyone: list[Entry], trials: PassedTrials) -> list[Entry]:
        """Those that load slowly wait for a quiet moment, so that everyone else's rounds stay fresh.

        Empty if there are no such bots, if they have waited long enough, or if too few others would play.
        """
        quick = [entry for entry in everyone if entry.house or not _loads_slowly(entry, trials)]
        entrants = sum(not (entry.house or entry.objection) for entry in quick)
        if len(quick) == len(everyone) or self._quick_rounds >= MOST_QUICK_ROUNDS or entrants < 2:
            return []
        return quick

    def _practise(self, db: Database, state: contests.State) -> bool:
        contest = self._contest
        key = field_key(db, contest)
        if key is None:
            return False
        digest = key.digest(contest.league)
        practised = self._practised(db, state, digest)
        if practised is Practised.IN_FULL:
            return False
        trials = PassedTrials(db, contest.league)
        everyone = self._bots(db)
        quick_field = self._quick_field(everyone, trials)
        is_quick = bool(quick_field) and practised is Practised.NOT_YET
        is_catching_up = (
            bool(quick_field) and practised is Practised.QUICKLY
        )  # it gives way to any new upload
        bots = quick_field if is_quick else everyone
        occasion = task.Occasion(Role.PRACTICE, find_seal=task.no_seal, known_trials=trials)
        file = _for_practice(contest.file, len(bots))
        with task.start_with(contest.database, file, bots, occasion, options=self._options) as runner:
            contests.note_practice(db, contest.id, runner.run.id, digest, is_quick)
            self._play(db, runner, key if is_catching_up else None)
            if runner.run.ended:
                self._quick_rounds = self._quick_rounds + 1 if is_quick else 0
        freeze = contest.frozen_at(state)
        frozen = freeze and last_round_before(db, contest.id, freeze)
        prune_practice(db, contest.id, PRACTICE_KEPT, frozen.id if frozen else None)
        return True

    def _start_final(self, db: Database) -> bool:
        contest = self._contest
        with transaction(db):  # so that no upload is between its look at the clock and its write
            if waiting(db, contest.id) or not field_key(db, contest):
                return False
        occasion = task.Occasion(Role.FINAL, find_seal=final_seals.for_field)
        bots = self._bots(db)
        with task.start_with(contest.database, contest.file, bots, occasion, options=self._options) as runner:
            contests.change(db, contest.id, round_wanted=False, final_in_hand=runner.run.id)
            self._play(db, runner)
        return True

    def _go_on_with_final(self, db: Database, state: contests.State) -> bool:
        """One step: the rest of its league, or its play-off, or announcing it."""
        contest = self._contest
        final = latest_round(db, contest.id)
        if final is None or final.id != state.final_in_hand:  # it has been forgotten
            return self._play_final_again(db, [])
        last = playoff_of(db, final) or final
        if self._has_another_field(db, final) or (last.status == "failed" and state.round_wanted):
            return self._play_final_again(db, [last.id, final.id])
        if last.status in ("failed", "running"):
            return False
        if last.status == "interrupted":
            with task.resume(contest.database, last.id, self._options) as runner:
                self._play(db, runner)
        elif playoff.is_due(db, final):
            with playoff.start(
                contest.database, final.id, playoff.Wanted(), self._options, lambda _: None
            ) as runner:
                self._play(db, runner)
        else:
            contests.change(db, contest.id, final=final.id, final_in_hand=None, round_wanted=False)
        return True

    def _play_final_again(self, db: Database, abandoned: list[int]) -> bool:
        forget(db, abandoned)
        contests.change(db, self._contest.id, final_in_hand=None, round_wanted=True)
        return True

    def _has_another_field(self, db: Database, final: Run) -> bool:
        """As when a bot has been withdrawn, or has given way to its last good version."""
        return {version.id for version in playing_versions(db, self._contest)} != submissions_in(db, final)

    def _play(self, db: Database, runner: Runner, field: FieldKey | None = None) -> None:
        self._playing = _Playing(runner, runner.run.role, submissions_in(db, runner.run), field)
        try:
            with suppress(RunFailed):  # the run keeps the reason
                while runner.advance():
                    pass
        finally:
            self._playing = None
        if runner.run.ended and runner.run.role != Role.PLAYOFF:
            note_setbacks(db, runner.run)
            own = (entry for entry in entries(db, runner.run) if not (entry.submission or entry.house))
            self._own_failures |= {entry.sha256: entry.objection for entry in own if entry.objection}


def _for_practice(file: LeagueFile, bots: int) -> LeagueFile:
    minutes = PRACTICE_MINUTES * max(bots / BOTS_IN_THAT_TIME, 1)
    return file._replace(league=file.league.changed(minutes=min(file.league.minutes or minutes, minutes)))


def _loads_slowly(entry: Entry, trials: PassedTrials) -> bool:
    needs = entry.code and trials.needs_of(entry.code)
    return bool(needs and needs.start_seconds > SLOW_START_SECONDS)
