"""Settles the first places of a finished league, as a new run in which the finalists never meet."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.code import BotCode
from arena.errors import InputError, Tell
from arena.league.file import MOST_MATCHES_PER_BOT, USUAL_PLACES
from arena.league.league import Entry, League, Role
from arena.league.seeds import hashes_of, sealed_seed
from arena.running.bots import bundled_bots
from arena.running.run import Runner
from arena.running.worker_options import WorkerOptions
from arena.scoring.playoff import finalists
from arena.store import submissions
from arena.store.database import for_writing
from arena.store.entries import code_of, entries
from arena.store.runs import Purpose, Run, find_run, league_before, new_run, playoff_house, playoff_of
from arena.store.standings import standings

CONTEST_ROLES = (Role.PRACTICE, Role.FINAL)


class Wanted(NamedTuple):
    """What is not given is as the league file had it."""

    places: int | None = None
    house: Sequence[BotCode] = ()
    minutes: float | None = None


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
            closing(Runner(db, run, workers, tell)) as runner,
        ):
            yield runner


def playoff_league(league: League, places: int, minutes: float) -> League:
    return league._replace(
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
    field = {entry.name: entry for entry in entries(db, run) if entry.files}
    if run.role in CONTEST_ROLES:
        field = {name: entry for name, entry in field.items() if entry.submission}
    rows = [row for row in standings(db, run) if row.bot in field]
    chosen = [field[row.bot] for row in finalists(rows, places, run.league.measure, run.league.rules)]
    chosen.sort(key=lambda entry: (submissions.entry_time(db, entry.submission), entry.name))
    code = dict(code_of(db, chosen))
    return [
        Entry(entry.name, code[entry.bot], entrant=entry.entrant, submission=entry.submission)
        for entry in chosen
    ]
