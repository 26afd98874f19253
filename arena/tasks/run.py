"""Plays a league, or the rest of one."""

import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from arena.entries.code import BotCode
from arena.entries.faults import Conduct
from arena.errors import ArenaError, Tell
from arena.league.batch import Batch
from arena.league.field import gather
from arena.league.file import LeagueFile
from arena.league.league import Entry
from arena.league.schedule import Schedule
from arena.league.trial import Trial, entry_sittings
from arena.sandbox.process import Terms
from arena.store import submissions
from arena.store.conduct import conduct_in
from arena.store.database import files_of, for_reading
from arena.store.recording import played_batches, record_batch, record_trials
from arena.store.runs import Run, StoredEntry, code_of, entries, set_status
from arena.store.standings import finish_run
from arena.workers.jobs import Workers

Progress = Callable[[str, int, int], None]  # what is being counted, how many are done, and of how many


class RunFailed(ArenaError):
    """Resuming would not help."""


def fresh_seed() -> str:
    return secrets.token_hex(16)


def field_of(file: LeagueFile, database: Path, tell: Tell) -> list[Entry]:
    if not (file.submissions and database.exists() and database.stat().st_size):
        return gather(file, [], files_of(database), tell)
    with for_reading(database) as db:
        return gather(file, submissions.in_play(db), files_of(database), tell)


@contextmanager
def noting_the_end(db: Database, run: Run) -> Iterator[None]:
    try:
        yield
    except RunFailed as failure:
        set_status(db, run, "failed", str(failure))
        raise
    except BaseException:
        with suppress(sqlite3.Error):  # on a full disk; readers will find that the runner is gone
            db.conn.rollback()
            set_status(db, run, "interrupted")
        raise


def play_run(db: Database, run: Run, workers: Workers, progress: Progress, tell: Tell) -> None:
    since = time.monotonic()
    code = dict(code_of(db, entries(db, run)))
    if run.planned_matches is None:
        run = _hold_trials(db, run, code, workers, progress, tell)
    field = entries(db, run)
    schedule, done = _schedule(run, field), run.matches
    progress("matches", done, schedule.matches)
    for outcome in workers.results(_batches(run, schedule, code, played_batches(db, run))):
        now = time.monotonic()
        record_batch(db, run, outcome, now - since)
        since, done = now, done + len(outcome.matches)
        progress("matches", done, schedule.matches)

    conduct = conduct_in(db, run)
    for entry in field:
        if entry.house and (reason := conduct[entry.bot].disqualification()):
            raise RunFailed(f"the house bot {entry.name} had {reason}; `arena faults` shows more")
    finish_run(db, run)


def _hold_trials(
    db: Database, run: Run, code: dict[int, BotCode], workers: Workers, progress: Progress, tell: Tell
) -> Run:
    field = entries(db, run)
    league = run.league.for_field_of(max(len(code), 2))
    sittings, numbers = entry_sittings(league.rules, league.seats), {each.name: each.bot for each in field}
    failed: dict[int, Conduct] = {}
    progress("bots tried", 0, len(code))
    trials = (Trial(each, sittings, league.limits, run.trusted) for each in code.values())
    for tried, findings in enumerate(workers.results(trials), 1):
        progress("bots tried", tried, len(code))
        if findings.conduct.fatal:
            bot = numbers[findings.name]
            failed[bot], field[bot] = (
                findings.conduct,
                field[bot]._replace(reason=findings.conduct.objection()),
            )

    if failure := _why_not(field, league.gauntlet):
        record_trials(db, run, failed)
        raise RunFailed(f"{failure}; `arena faults` shows more")
    league = league.for_field_of(sum(not each.reason for each in field))
    if league.seats != run.league.seats:
        tell(f"Only {max(league.seats)} bots were entered, so no table has more seats than that.")
    run = run._replace(league=league)
    run = run._replace(planned_matches=_schedule(run, field).matches)
    record_trials(db, run, failed)
    return run


def _why_not(field: list[StoredEntry], gauntlet: bool) -> str | None:
    out = [each for each in field if each.reason]
    for each in out:
        if each.house:
            return f"the house bot {each.name} cannot play: {each.reason}"
    if sum(not each.house for each in field) - len(out) < (1 if gauntlet else 2):
        return f"too few bots can play ({'; '.join(f'{each.name}: {each.reason}' for each in out[:5])})"
    return None


def _schedule(run: Run, field: list[StoredEntry]) -> Schedule:
    entrants = [each.bot for each in field if not each.house and not each.reason]
    return Schedule(run.league, run.seed, entrants, [each.bot for each in field if each.house])


def _batches(
    run: Run, schedule: Schedule, code: dict[int, BotCode], played: set[tuple[int, int]]
) -> Iterator[Batch]:
    terms = Terms(run.league.rules, run.league.limits, run.trusted)
    for block in schedule.blocks:
        if rotations := [each for each in range(block.seats) if (block.number, each) not in played]:
            lineups = schedule.lineups(block)
            cast = {bot: code[bot] for bot in lineups.cast}
            yield from (Batch(run.seed, terms, block, rotation, lineups, cast) for rotation in rotations)
