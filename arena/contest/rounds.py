"""Decides when a round is due, and plays it. Rounds are ordinary runs, each with a new secret seed."""

import threading
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest import sealing
from arena.contest.contest import Contest
from arena.contest.field import FieldKey, field_key, playing_versions, submissions_in, whole_field
from arena.contest.states import State, count_final, restore_final, state_of
from arena.contest.store import contests
from arena.contest.store.rounds import last_practice, latest_round, prune_practice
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
        """From another thread."""
        playing = self._playing
        if playing and (self._stopping.is_set() or self._gives_way(db, playing)):
            playing.runner.stop()

    def _gives_way(self, db: Database, playing: _Playing) -> bool:
        """A final does so only at the host's word."""
        contest = self._contest
        if playing.role != Role.PRACTICE:
            return bool(contests.facts(db, contest.id).round_wanted)
        outdated = playing.field is not None and playing.field != field_key(db, contest)
        return contest.closed or outdated or any_withdrawn(db, contest.assignment, playing.submissions)

    def play_next(self, db: Database) -> bool:
        """Gives whether there was anything to do."""
        facts = contests.facts(db, self._contest.id)
        last = latest_round(db, self._contest.id)
        if last and last.status == "interrupted" and last.id != facts.final_in_hand:
            forget(db, [last.id])
        state = state_of(self._contest, facts)
        if state is State.OPEN:
            return self._practise(db, facts)
        if state is State.PLAYING:
            return self._go_on_with_final(db, facts)
        return (state is State.CLOSED or bool(facts.round_wanted)) and self._start_final(db)

    def _bots(self, db: Database) -> list[Entry]:
        own = []
        for entry in self._contest.own:
            failure = self._own_failures.get(entry.code.sha256) if entry.code and not entry.house else None
            own.append(entry._replace(objection=entry.objection or failure))
        return whole_field(db, self._contest, own)

    def _practised(self, db: Database, facts: contests.Facts, digest: str) -> Practised:
        last = latest_round(db, self._contest.id)
        stands = last and last.id == facts.practice and facts.practice_digest == digest
        if facts.round_wanted or not stands:
            return Practised.NOT_YET
        return Practised.QUICKLY if facts.practice_was_quick else Practised.IN_FULL

    def _quick_field(self, everyone: list[Entry], trials: PassedTrials) -> list[Entry]:
        """Those that load slowly wait for a quiet moment, so that everyone else's rounds stay fresh.

        Empty if there are no such bots, if they have waited long enough, or if too few others would play.
        """
        quick = [entry for entry in everyone if entry.house or not _loads_slowly(entry, trials)]
        entrants = sum(not (entry.house or entry.objection) for entry in quick)
        if len(quick) == len(everyone) or self._quick_rounds >= MOST_QUICK_ROUNDS or entrants < 2:
            return []
        return quick

    def _practise(self, db: Database, facts: contests.Facts) -> bool:
        contest = self._contest
        key = field_key(db, contest)
        if key is None:
            return False
        digest = key.digest(contest.league)
        practised = self._practised(db, facts, digest)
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
        occasion = task.Occasion(Role.PRACTICE, known_trials=trials)
        file = _for_practice(contest.file, len(bots))
        with task.start_with(contest.database, file, bots, occasion, options=self._options) as runner:
            contests.note_practice(db, contest.id, runner.run.id, digest, is_quick)
            self._play(db, runner, key if is_catching_up else None)
            if runner.run.ended:
                self._quick_rounds = self._quick_rounds + 1 if is_quick else 0
        frozen = facts.frozen_since and last_practice(db, contest.id, facts.frozen_since)
        prune_practice(db, contest.id, PRACTICE_KEPT, frozen.id if frozen else None)
        return True

    def _start_final(self, db: Database) -> bool:
        contest = self._contest
        with transaction(db):  # so that no upload is between its look at the clock and its write
            if waiting(db, contest.id) or not field_key(db, contest):
                return False
        if not contests.facts(db, contest.id).round_wanted and restore_final(db, contest):
            return True
        bots = self._bots(db)
        occasion = task.Occasion(
            Role.FINAL, lambda db: sealing.fit_seal(db, contest, bots), contest.playoff_house
        )
        with task.start_with(contest.database, contest.file, bots, occasion, options=self._options) as runner:
            contests.change(db, contest.id, round_wanted=False, final_in_hand=runner.run.id)
            self._play(db, runner)
        return True

    def _go_on_with_final(self, db: Database, facts: contests.Facts) -> bool:
        """One step: the rest of its league, or its play-off, or making it the result."""
        contest = self._contest
        final = latest_round(db, contest.id)
        if final is None or final.id != facts.final_in_hand:  # it has been forgotten
            return self._play_final_again(db, [])
        last = playoff_of(db, final) or final
        if last.status == "running":  # as by `arena resume`
            return False
        if facts.round_wanted or self._has_fallen_back(db, final):
            return self._play_final_again(db, [last.id, final.id])
        if last.status == "failed":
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
            count_final(db, contest, final)
        return True

    def _play_final_again(self, db: Database, abandoned: list[int]) -> bool:
        forget(db, abandoned)
        contests.change(db, self._contest.id, final_in_hand=None, round_wanted=True)
        return True

    def _has_fallen_back(self, db: Database, final: Run) -> bool:
        """Whether a bot that failed in it has given way to its last good version."""
        failed = {entry.entrant: entry.submission for entry in entries(db, final) if entry.failure}
        return any(
            version.id < (failed.get(version.entrant) or 0) for version in playing_versions(db, self._contest)
        )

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
