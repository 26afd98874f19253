"""Plays a stored run, which has its field and its seed, in the stages that a planner gives it.

    with Runner(db, run, planner, workers, tell) as runner:
        while progress := runner.advance():
            ...

Each step is saved as it is taken. Leaving the block early interrupts the run, and a new Runner takes it up.
"""

import time
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple, Self

from sqlite_utils import Database

from arena.entries.bundled import unedited_bots
from arena.entries.code import BotCode
from arena.entries.faults import BotStats, Cause
from arena.entries.limits import AT_ENTRY
from arena.errors import Stopped, Tell
from arena.league.batch import Conditions, Confined, InProcess, Player, SeatedBlock
from arena.league.driver import play_blocks
from arena.league.outcome import outcome_of
from arena.league.resource_use import ResourceUse
from arena.league.schedule import Schedule
from arena.league.trial import TrialResult, entry_trials, hold_trials
from arena.running import referee
from arena.running.planner import Planner
from arena.running.slow_bots import slow_bots
from arena.scoring.standings import NOT_ENTERED
from arena.store.entries import code_of, entries, resource_use
from arena.store.recording import played_batches, record_batch
from arena.store.runs import Run, end_run, find_run
from arena.store.stages import schedules
from arena.store.standings import finish_run
from arena.workers.jobs import Workers

Clock = Callable[[], float]  # in seconds


class Progress(NamedTuple):
    what: str  # is being counted
    done: int
    total: int | None


class KnownTrials:
    """Those that need not be held again. This one remembers none."""

    def needs_of(self, code: BotCode) -> ResourceUse | None:
        return None

    def remember(self, code: BotCode, needs: ResourceUse) -> None:
        pass


def player_of(code: BotCode, house: bool, needs: ResourceUse) -> Player:
    """House bots that are the arena's own, byte for byte, need no sandbox and keep no deal in mind."""
    is_ours = house and any(code.files == ours.files for ours in unedited_bots())
    return InProcess(code) if is_ours else Confined(code, needs)


class Runner:
    def __init__(
        self,
        db: Database,
        run: Run,
        planner: Planner,
        workers: Workers,
        tell: Tell,
        clock: Clock = time.monotonic,
        known_trials: KnownTrials | None = None,
    ) -> None:
        self.db = db
        self._number = run.id
        self._planner = planner
        self._workers = workers
        self._tell = tell
        self._clock = clock
        self._known_trials = known_trials or KnownTrials()
        field = [entry for entry in entries(db, run) if not entry.played_in and entry.status != NOT_ENTERED]
        self._code = dict(code_of(db, field))
        self._house = {entry.bot for entry in field if entry.house}
        self._steps = self._play()
        self._since = clock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._steps.close()

    @property
    def run(self) -> Run:
        """As it stands now."""
        return find_run(self.db, self._number)

    def advance(self) -> Progress | None:
        """Wait for the next step. Gives None once the run has finished, or has been stopped."""
        try:
            return next(self._steps, None)
        except Stopped:
            return None
        except referee.RunFailed as failure:
            end_run(self.db, self.run, "failed", str(failure))
            raise

    def stop(self) -> None:
        """Safe from any thread."""
        self._workers.stopping.set()

    def _lap(self) -> float:
        before = self._since
        self._since = self._clock()
        return self._since - before

    def _play(self) -> Generator[Progress, None, None]:
        with self._workers:
            if self.run.planned_matches is None:
                yield from self._hold_trials()
            while self.run.planned_matches:
                schedule = schedules(self.db, self.run)[-1]
                yield from self._play_stage(schedule)
                if not referee.review(self.db, self.run, self._planner, schedule, self._tell):
                    break
        finish_run(self.db, self.run)
        if slow := slow_bots(self.db, self.run):
            self._tell(f"Most of the bots' time went to {', '.join(slow)}.")

    def _hold_trials(self) -> Iterator[Progress]:
        run = self.run
        league = run.league.for_field_of(max(len(self._code), 2))
        settings = league.play_settings(run.trusted, AT_ENTRY)
        tried: dict[int, TrialResult] = {}
        for bot, code in self._code.items():
            if needs := self._known_trials.needs_of(code):
                tried[bot] = TrialResult(BotStats(decisions=1), needs)
        untried = [(bot, code) for bot, code in self._code.items() if bot not in tried]
        jobs = ((bot, entry_trials(code, settings, league.seats)) for bot, code in untried)
        yield Progress("bots tried", 0, len(self._code))
        for bot, result in hold_trials(self._workers, jobs):
            tried[bot] = result
            if not (result.stats.fatal or result.stats.faults):
                self._known_trials.remember(self._code[bot], result.resource_use)
            yield Progress("bots tried", len(tried), len(self._code))
        referee.enter(self.db, run, self._planner, tried, self._lap(), self._tell)

    def _players(self) -> dict[int, Player]:
        needs = resource_use(self.db, self.run)
        return {bot: player_of(code, bot in self._house, needs[bot]) for bot, code in self._code.items()}

    def _play_stage(self, schedule: Schedule) -> Iterator[Progress]:
        run = self.run
        done = run.matches
        players = self._players()
        conditions = Conditions(
            run.seed, run.league.play_settings(run.trusted), players, run.league.correct_luck
        )
        blocks = (SeatedBlock(block, schedule.lineups(block)) for block in schedule.blocks)
        yield Progress("matches", done, run.planned_matches)
        for outcome in play_blocks(
            conditions, blocks, self._workers, outcome_of, played_batches(self.db, run)
        ):
            record_batch(self.db, run, outcome, self._lap())
            for bot, stats in outcome.stats.items():
                # It will be retired. Sparing the wait for it makes its rivals' `random` depend on timing.
                if stats.fatal and stats.fatal.cause == Cause.TIME:
                    players.pop(bot, None)
            if self._planner.cuts_short(self.run, schedule.stage):
                return
            done += len(outcome.matches)
            yield Progress("matches", done, run.planned_matches)
