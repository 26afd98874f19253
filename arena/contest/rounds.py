"""Decides when a round is due, and plays it. Rounds are ordinary runs, each with a new secret seed."""

import threading
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest, MustConfirm, Refused
from arena.contest.store import contests, trials
from arena.contest.store.setbacks import note_setbacks, setbacks
from arena.contest.store.uploads import waiting
from arena.entries.code import BotCode
from arena.entries.faults import Objection
from arena.league.field import MOST_IN_GAUNTLET, MOST_IN_LEAGUE, joined
from arena.league.league import Entry, Role
from arena.running import playoff
from arena.running import run as task
from arena.running.referee import RunFailed
from arena.running.worker_options import WorkerOptions
from arena.store import submissions
from arena.store.database import transaction
from arena.store.entries import entries
from arena.store.forgetting import forget, prune_practice
from arena.store.runs import Run, last_round_before, playoff_of, rounds

PRACTICE_KEPT = 3
PRACTICE_MINUTES, BOTS_IN_THAT_TIME = 0.35, 30  # so that a slow bot costs matches, and not freshness
SLOW_START_SECONDS = 1.5
MOST_QUICK_ROUNDS = 5  # in a row without the bots that load slowly


def _field(db: Database, contest: Contest) -> list[object]:
    """What tells one field from another. Empty, if too few would play."""
    own = contest.own_bots
    failed = setbacks(db, contest.id)
    playing = submissions.in_play(db, contest.assignment)
    submitted = [version.id for version in playing if version.name not in own and version.id not in failed]
    house = sum(entry.house for entry in contest.own)
    enough = len(submitted) + len(own) - house >= (1 if house else 2)
    return [*own.items(), *submitted] if enough else []


def ask_for_round(db: Database, contest: Contest, confirmed: bool = False) -> None:
    with transaction(db):
        state = contests.state(db, contest.id)
        if not _field(db, contest):
            raise Refused(409, "Too few bots are in play for a round, so the last one stays up.")
        if state.final_in_hand and not any(run.status == "failed" for run in rounds(db, contest.id, 1)):
            raise Refused(409, "The final is being played.")
        if state.final and not confirmed:
            raise MustConfirm("The final has been played. Play it again, and replace its result?")
        contests.change(db, contest.id, round_wanted=True)


class _Playing(NamedTuple):
    runner: task.Runner
    role: Role
    submissions: set[int]
    field: list[object] | None  # if it is to give way to any change in that


class Rounds:
    def __init__(self, contest: Contest, stopping: threading.Event) -> None:
        self._contest = contest
        self._stopping = stopping
        self._playing: _Playing | None = None
        self._quick_rounds = 0
        self._own_failures: dict[str, Objection] = {}

    def interrupt_if_due(self, db: Database) -> None:
        """From another thread. A practice round gives way at the deadline, and any round to a withdrawal."""
        if playing := self._playing:
            overdue = playing.role == Role.PRACTICE and self._contest.closed
            outdated = playing.field is not None and playing.field != _field(db, self._contest)
            if (
                self._stopping.is_set()
                or overdue
                or outdated
                or submissions.any_withdrawn(db, self._contest.assignment, playing.submissions)
            ):
                playing.runner.stop()

    def play_next(self, db: Database) -> bool:
        """Gives whether there was anything to do."""
        state = contests.state(db, self._contest.id)
        self._drop_abandoned(db, state)
        if not self._contest.closed:
            return self._practise(db, state)
        if state.final_in_hand:
            return self._go_on_with_final(db, state, state.final_in_hand)
        return (not state.final or bool(state.round_wanted)) and self._start_final(db)

    def _drop_abandoned(self, db: Database, state: contests.State) -> None:
        for run in rounds(db, self._contest.id, 1):
            if run.status == "interrupted" and run.id != state.final_in_hand:
                forget(db, [run.id])

    def _bots(self, db: Database) -> list[Entry]:
        contest = self._contest
        own = [
            entry._replace(objection=entry.objection or self._own_failures.get(entry.name))
            for entry in contest.own
        ]
        most = MOST_IN_GAUNTLET if contest.league.gauntlet else MOST_IN_LEAGUE
        return joined(own, submissions.as_entries(db, contest.assignment), most)

    def _practise(self, db: Database, state: contests.State) -> bool:
        contest = self._contest
        field = _field(db, contest)
        last = next(iter(rounds(db, contest.id, 1)), None)
        practised = state.practised if last and last.id == state.practice and not state.round_wanted else None
        digest = sha256(repr((field, contest.league.settings())).encode()).hexdigest()
        if not field or practised == digest:
            return False
        # Those that load slowly wait for a quiet moment, so that everyone else's rounds stay fresh.
        everyone = self._bots(db)
        quick = [entry for entry in everyone if entry.house or not loads_slowly(db, contest, entry.code)]
        can_hurry = sum(not (entry.house or entry.objection) for entry in quick) > 1 and len(quick) < len(
            everyone
        )
        can_hurry &= self._quick_rounds < MOST_QUICK_ROUNDS
        hurries = can_hurry and practised != f"quick {digest}"
        bots = quick if hurries else everyone
        minutes = PRACTICE_MINUTES * max(len(bots) / BOTS_IN_THAT_TIME, 1)
        league = contest.league._replace(minutes=min(contest.league.minutes or minutes, minutes))
        with task.start_with(
            contest.database, contest.file._replace(league=league), bots, Role.PRACTICE
        ) as runner:
            played = f"quick {digest}" if hurries else digest
            contests.change(db, contest.id, round_wanted=False, practice=runner.run.id, practised=played)
            self._play(db, runner, field if can_hurry and not hurries else None)
            if runner.run.ended:
                self._quick_rounds = self._quick_rounds + 1 if hurries else 0
        frozen = last_round_before(db, contest.id, contest.file.freeze) if contest.frozen_at(state) else None
        prune_practice(db, contest.id, PRACTICE_KEPT, frozen and frozen.id)
        return True

    def _start_final(self, db: Database) -> bool:
        contest = self._contest
        with transaction(db):  # so that no upload is between its look at the clock and its write
            if waiting(db, contest.id) or not _field(db, contest):
                return False
        with task.start_with(contest.database, contest.file, self._bots(db), Role.FINAL) as runner:
            contests.change(db, contest.id, round_wanted=False, final_in_hand=runner.run.id)
            self._play(db, runner)
        return True

    def _go_on_with_final(self, db: Database, state: contests.State, number: int) -> bool:
        """One step: the rest of its league, or its play-off, or announcing it."""
        contest = self._contest
        final = next((run for run in rounds(db, contest.id, 1) if run.id == number), None)
        last = final and (playoff_of(db, final) or final)
        if (
            not (final and last)
            or self._has_another_field(db, final)
            or (last.status == "failed" and state.round_wanted)
        ):
            forget(db, [run.id for run in (last, final) if run])
            contests.change(db, contest.id, final_in_hand=None, round_wanted=True)
        elif last.status in ("failed", "running"):
            return False
        elif last.status == "interrupted":
            with task.resume(contest.database, last.id) as runner:
                self._play(db, runner)
        elif playoff.is_due(db, final):
            with playoff.start(
                contest.database, final.id, playoff.Wanted(), WorkerOptions(), lambda _: None
            ) as runner:
                self._play(db, runner)
        else:
            contests.change(db, contest.id, final=final.id, final_in_hand=None, round_wanted=False)
        return True

    def _has_another_field(self, db: Database, final: Run) -> bool:
        """As when a bot has been withdrawn, or has given way to its last good version."""
        playing = submissions.in_play(db, self._contest.assignment)
        now = {version.id for version in playing if version.name not in self._contest.own_bots}
        return now != _submissions_in(db, final)

    def _play(self, db: Database, runner: task.Runner, field: list[object] | None = None) -> None:
        self._playing = _Playing(runner, runner.run.role, _submissions_in(db, runner.run), field)
        try:
            with suppress(RunFailed):  # the run keeps the reason
                while runner.advance():
                    pass
        finally:
            self._playing = None
        if runner.run.ended and runner.run.role != Role.PLAYOFF:
            note_setbacks(db, runner.run)
            own = (entry for entry in entries(db, runner.run) if not (entry.submission or entry.house))
            self._own_failures |= {entry.name: entry.objection for entry in own if entry.objection}


def _submissions_in(db: Database, run: Run) -> set[int]:
    return {entry.submission for entry in entries(db, run) if entry.submission}


def loads_slowly(db: Database, contest: Contest, code: BotCode | None) -> bool:
    needs = code and trials.passed(db, code, contest.league)
    return bool(needs and needs.start_seconds > SLOW_START_SECONDS)
