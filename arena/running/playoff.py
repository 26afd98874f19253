"""Settles the first places of a finished league, as a new run in which the finalists never meet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.errors import InputError, Tell
from arena.league.keys import MOST_MATCHES_PER_BOT, USUAL_PLACES
from arena.league.league import Entry, League, Role
from arena.league.position import Field, Position
from arena.league.schedule import Schedule, Stage
from arena.league.seeds import hashes_of, sealed_seed
from arena.league.stages import playoff_matches
from arena.running.contests import contests_of
from arena.running.planner import store_plan
from arena.running.runner import Runner
from arena.running.worker_options import WorkerOptions
from arena.scoring.playoff import finalists
from arena.store import submissions
from arena.store.database import for_writing
from arena.store.entries import StoredEntry, code_of, entries
from arena.store.runs import Purpose, Run, find_run, league_before, new_run, playoff_house, playoff_of
from arena.store.standings import estimates, playoff_so_far, standings

CONTEST_ROLES = (Role.PRACTICE, Role.FINAL)
TO_FINISH_SECONDS = 1


class Wanted(NamedTuple):
    """What is not given is as the league file had it."""

    places: int | None = None
    house: Sequence[BotCode] = ()
    minutes: float | None = None


class PlayoffPlanner:
    """Its minutes are a promise, so they include the trials, and can end a stage."""

    def plan_first(self, db: Database, run: Run, field: Field, now: Position, tell: Tell) -> None:
        store_plan(db, run, field, now, playoff_matches(run.league, field, now))

    def plan_next(self, db: Database, run: Run, field: Field, last: Schedule, tell: Tell) -> bool:
        """For the finalists whose places are still open."""
        if run.matches != run.planned_matches:  # its time ran out, and only a last stage may have gaps
            return False
        found = estimates(db, run)
        field = field._replace(entrants=playoff_so_far(db, run, found).unsettled)
        if not field.entrants:
            return False
        played = {seats: seats * int(found.over(found.rank_by, seats).deals.max()) for seats in found.sizes}
        now = Position(played, run.seconds, last=last)
        return store_plan(db, run, field, now, playoff_matches(run.league, field, now))

    def cuts_short(self, run: Run, stage: Stage) -> bool:
        return stage.number > 1 and run.seconds > 60 * (run.league.minutes or inf) - TO_FINISH_SECONDS


def is_due(db: Database, run: Run) -> bool:
    """Whether its league file asks for one, which has not been started."""
    asked = run.league.places and run.role in (Role.LEAGUE, Role.FINAL) and run.status == "finished"
    return bool(asked and not playoff_of(db, run) and _finalists(db, run, run.league.places))


@contextmanager
def start(
    database: Path, number: int | None, wanted: Wanted, options: WorkerOptions, tell: Tell
) -> Iterator[Runner]:
    workers = options.workers(database)
    with for_writing(database) as db:
        earlier = league_before(db, find_run(db, number))
        if earlier.status != "finished" or earlier.role == Role.PLAYOFF:
            raise InputError(f"run {earlier.id} is not a finished league, so it has no places to settle")
        places = wanted.places or earlier.league.places or USUAL_PLACES
        field = _finalists(db, earlier, places)
        if not field:
            raise InputError(f"run {earlier.id} has no ranked bot that can be a finalist")
        taken = {entry.name for entry in field}
        for code in wanted.house or playoff_house(db, earlier) or bundled_bots():
            name = code.name
            while name in taken:
                name += " (house)"
            taken.add(name)
            field.append(Entry(name, code._replace(name=name), house=True))
        league = playoff_league(earlier.league, places, wanted.minutes or earlier.league.playoff_minutes)
        purpose = Purpose(Role.PLAYOFF, earlier.assignment, earlier.id)
        seed = sealed_seed(earlier.seed, hashes_of(field))  # fresh deals, which a seal covers too
        tell(
            f"A play-off for the top {places} of run {earlier.id}, among "
            f"{sum(not entry.house for entry in field)} finalists."
        )
        with (
            new_run(db, league, purpose, field, seed, options.trusted) as run,
            Runner(db, run, PlayoffPlanner(), workers, tell, options.clock) as runner,
        ):
            yield runner


def playoff_league(league: League, places: int, minutes: float) -> League:
    return league.changed(
        gauntlet=True,
        matches_per_bot=MOST_MATCHES_PER_BOT,
        precision=None,
        minutes=minutes,
        places=places,
        correct_luck=True,
        void_deals=True,
    )


def _finalists(db: Database, run: Run, places: int) -> list[Entry]:
    """In the order that they were submitted, and then the league's own files by name."""
    field = {entry.bot: entry for entry in entries(db, run) if entry.files}
    if run.role in CONTEST_ROLES:
        field = {bot: entry for bot, entry in field.items() if entry.submission}
    rows = [row for row in standings(db, run) if row.number in field]
    chosen = [field[row.number] for row in finalists(rows, places, run.league.measure, run.league.rules)]
    chosen.sort(key=lambda entry: (_entry_time(db, entry), entry.name))
    code = dict(code_of(db, chosen))
    return [
        Entry(entry.name, code[entry.bot], entrant=entry.entrant, submission=entry.submission)
        for entry in chosen
    ]


def _entry_time(db: Database, entry: StoredEntry) -> tuple[str, int]:
    if entry.submission is None:
        return "never", 0  # which sorts after any date
    return contests_of(db).entry_time(submissions.with_id(db, entry.submission))
