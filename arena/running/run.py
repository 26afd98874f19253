"""A run that any caller can start, advance and stop.

    with start(database, read_league_file(path)) as runner:
        while progress := runner.advance():
            ...

Each step is saved as it is taken. Leaving the block early interrupts the run, and `resume` takes it up again.
"""

import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from math import inf
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.store import trials
from arena.contest.store.contests import assignment_of
from arena.entries.code import BotCode
from arena.entries.faults import BotStats, Cause
from arena.entries.limits import AT_ENTRY
from arena.errors import ArenaError, InputError, Stopped, Tell
from arena.league.batch import Batch
from arena.league.field import gather
from arena.league.file import LeagueFile
from arena.league.league import Entry, League, Role
from arena.league.schedule import Schedule
from arena.league.seeds import fresh_seed, hashes_of, sealed_seed
from arena.league.trial import TrialResult, entry_trials, hold_trials
from arena.running import referee
from arena.running.audit import slow_bots
from arena.running.bots import bundled_bots
from arena.running.worker_options import WorkerOptions
from arena.scoring.standings import NOT_ENTERED
from arena.store import seals, submissions
from arena.store.database import exists, files_of, for_reading, for_writing, transaction
from arena.store.entries import code_of, entries, resource_use
from arena.store.recording import played_batches, record_batch
from arena.store.runs import Purpose, Run, end_run, find_run, holding, keep_playoff_house, new_run
from arena.store.seals import Seal
from arena.store.stages import schedules
from arena.store.standings import finish_run
from arena.workers.jobs import Workers

LOCAL = WorkerOptions()
TO_FINISH_SECONDS = 1


class Progress(NamedTuple):
    what: str  # is being counted
    done: int
    total: int | None


def _nobody(message: str) -> None:
    pass


@contextmanager
def start(
    database: Path,
    file: LeagueFile,
    seed: str | None = None,
    options: WorkerOptions = LOCAL,
    tell: Tell = _nobody,
) -> Iterator["Runner"]:
    field = field_of(file, database, tell)
    with start_with(database, file, field, Role.LEAGUE, seed, options, tell) as runner:
        yield runner


@contextmanager
def start_with(
    database: Path,
    file: LeagueFile,
    field: list[Entry],
    role: Role,
    seed: str | None = None,
    options: WorkerOptions = LOCAL,
    tell: Tell = _nobody,
) -> Iterator["Runner"]:
    workers = options.workers(database, file.path)
    league = file.league.for_field_of(len(field))
    house = playoff_house_of(file, database, tell) if league.places else []
    with for_writing(database, create=True) as db, ExitStack() as stack:
        with transaction(db):
            purpose = Purpose(role, assignment_of(db, file))
            seal = _seal_for(db, league, purpose, field)
            if seal and (seed or file.seed):
                raise InputError(
                    f"the next run of {league.name} is sealed, so it cannot be given a seed; remove that"
                )
            if seal:
                seed = sealed_seed(seal.secret, hashes_of(field))
            seed = seed or file.seed or fresh_seed(options.number)
            run = stack.enter_context(new_run(db, league, purpose, field, seed, options.trusted))
            keep_playoff_house(db, run, house)
            if seal:
                seals.use(db, seal, run)
        yield stack.enter_context(closing(Runner(db, run, workers, tell)))


def _seal_for(db: Database, league: League, purpose: Purpose, field: list[Entry]) -> Seal | None:
    if purpose.role == Role.FINAL:
        return seals.for_final(db, league.name, purpose.assignment, field)
    return seals.waiting(db, league.name, purpose.assignment) if purpose.role == Role.LEAGUE else None


def playoff_house_of(file: LeagueFile, database: Path, tell: Tell) -> list[BotCode]:
    only_house = file._replace(bots=[], house=file.playoff_house)
    found = gather(only_house, [], files_of(database), tell, whole=False)
    return [entry.code for entry in found if entry.code] or bundled_bots()


@contextmanager
def resume(
    database: Path, number: int | None = None, options: WorkerOptions = LOCAL, tell: Tell = _nobody
) -> Iterator["Runner"]:
    with for_writing(database) as db:
        found = find_run(db, number)
        if found.ended:
            raise ArenaError(f"run {found.id} has ended already, so there is nothing to resume")
        if (
            found.trusted and not options.trusted
        ):  # a database from elsewhere must not be able to lift confinement
            raise InputError(f"run {found.id} was started with --trusted; add that to resume it unconfined")
        workers = options.workers(database)
        with holding(db, found.id, options.trusted) as run, closing(Runner(db, run, workers, tell)) as runner:
            yield runner


def field_of(file: LeagueFile, database: Path, tell: Tell, whole: bool = True) -> list[Entry]:
    if not (file.submissions and exists(database)):
        return gather(file, [], files_of(database), tell, whole)
    with for_reading(database) as db:
        return gather(
            file, submissions.as_entries(db, assignment_of(db, file)), files_of(database), tell, whole
        )


class Runner:
    def __init__(self, db: Database, run: Run, workers: Workers, tell: Tell) -> None:
        self.db, self._started, self._workers, self._tell = db, run, workers, tell
        self._code = dict(
            code_of(
                db,
                [entry for entry in entries(db, run) if not entry.played_in and entry.status != NOT_ENTERED],
            )
        )
        self._in_process = self._bundled_house()
        self._steps = self._play()
        self._since = time.monotonic()

    @property
    def run(self) -> Run:
        """As it stands now."""
        return find_run(self.db, self._started.id)

    def advance(self) -> Progress | None:
        """Wait for the next step. Gives None once the run has finished, or has been stopped."""
        try:
            return next(self._steps, None)
        except Stopped:
            return None
        except referee.RunFailed as failure:
            end_run(self.db, self._started, "failed", str(failure))
            raise

    def stop(self) -> None:
        """Safe from any thread."""
        self._workers.stopping.set()

    def close(self) -> None:
        self._steps.close()

    def _bundled_house(self) -> dict[int, BotCode]:
        """House bots that are the arena's own, byte for byte, need no sandbox and keep no deal in mind."""
        ours = [code.files for code in bundled_bots()]
        house = [entry.bot for entry in entries(self.db, self._started) if entry.house]
        return {bot: code for bot, code in self._code.items() if bot in house and code.files in ours}

    def _lap(self) -> float:
        before = self._since
        self._since = time.monotonic()
        return self._since - before

    def _play(self) -> Generator[Progress, None, None]:
        with self._workers:
            if self.run.planned_matches is None:
                yield from self._hold_trials()
            while self.run.planned_matches:
                schedule = schedules(self.db, self.run)[-1]
                yield from self._play_stage(schedule)
                if not referee.review(self.db, self.run, schedule, self._tell):
                    break
        finish_run(self.db, self.run)
        if slow := slow_bots(self.db, self.run):
            self._tell(f"Most of the bots' time went to {', '.join(slow)}.")

    def _hold_trials(self) -> Iterator[Progress]:
        run = self.run
        league = run.league.for_field_of(max(len(self._code), 2))
        settings = league.play_settings(run.trusted, AT_ENTRY)
        tried: dict[int, TrialResult] = {}
        for bot, code in self._code.items() if run.role == Role.PRACTICE else ():
            if needs := trials.passed(self.db, code, league):
                tried[bot] = TrialResult(BotStats(decisions=1), needs)
        untried = [(bot, code) for bot, code in self._code.items() if bot not in tried]
        jobs = ((bot, entry_trials(code, settings, league.seats)) for bot, code in untried)
        yield Progress("bots tried", 0, len(self._code))
        for bot, result in hold_trials(self._workers, jobs):
            tried[bot] = result
            if run.role == Role.PRACTICE and not (result.stats.fatal or result.stats.faults):
                trials.remember(self.db, self._code[bot], league, result.resource_use)
            yield Progress("bots tried", len(tried), len(self._code))
        referee.enter(self.db, run, tried, self._lap(), self._tell)

    def _play_stage(self, schedule: Schedule) -> Iterator[Progress]:
        run = self.run
        done = run.matches
        code = {bot: its for bot, its in self._code.items() if bot not in self._in_process}
        yield Progress("matches", done, run.planned_matches)
        for outcome in self._workers.results(self._batches(run, schedule, code)):
            record_batch(self.db, run, outcome, self._lap())
            for bot, stats in outcome.stats.items():
                # It will be retired. Sparing the wait for it makes its rivals' `random` depend on timing.
                if stats.fatal and stats.fatal.cause == Cause.TIME:
                    code.pop(bot, None)
            if run.role == Role.PLAYOFF and schedule.stage.number > 1 and self._is_out_of_time():
                return
            done += len(outcome.matches)
            yield Progress("matches", done, run.planned_matches)

    def _is_out_of_time(self) -> bool:
        run = self.run
        return run.seconds > 60 * (run.league.minutes or inf) - TO_FINISH_SECONDS

    def _batches(self, run: Run, schedule: Schedule, code: dict[int, BotCode]) -> Iterator[Batch]:
        settings = run.league.play_settings(run.trusted)
        played = played_batches(self.db, run)
        needs = resource_use(self.db, run)
        for block in schedule.blocks:
            left = {rotation for rotation in range(block.seats) if (block.number, rotation) not in played}
            if left:
                lineups = schedule.lineups(block)
                batch = Batch(
                    run.seed, settings, block, lineups, code, needs, run.league.correct_luck, self._in_process
                )
                yield from (job for job in batch.rotations() if job.rotation in left)
