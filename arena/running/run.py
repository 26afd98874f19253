"""Starts a league's run, or takes up any run that was interrupted."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.code import BotCode
from arena.errors import ArenaError, InputError, Tell, tell_nobody
from arena.league.field import gather, playoff_house_of
from arena.league.file import LeagueFile
from arena.league.league import Entry, Role
from arena.league.seeds import fresh_seed
from arena.league.terms import terms_of
from arena.running.in_play import assignment_of, submitted_entries
from arena.running.league_planner import LeaguePlanner
from arena.running.playoff_planner import PlayoffPlanner
from arena.running.roster import roster_of
from arena.running.runner import KnownTrials, Runner
from arena.running.sealing import dealt_by, require_seal_unspent, seal_for_run
from arena.running.worker_options import WorkerOptions
from arena.store import seals
from arena.store.announced import ask_if_announced
from arena.store.database import exists, files_of, for_reading, for_writing, transaction
from arena.store.entries import mark_withdrawn
from arena.store.runs import (
    LeagueChoice,
    Purpose,
    all_runs,
    find_run,
    holding,
    keep_playoff_house,
    league_before,
    new_run,
    playoff_of,
)
from arena.store.seals import Seal

LOCAL = WorkerOptions()


class Occasion(NamedTuple):
    """What a league is played for."""

    role: Role
    find_seal: Callable[[Database], Seal | None] = lambda _: None  # asked as the run is made
    playoff_house: Sequence[BotCode] = ()
    known_trials: KnownTrials | None = None


@contextmanager
def start(
    database: Path,
    file: LeagueFile,
    seed: str | None = None,
    options: WorkerOptions = LOCAL,
    tell: Tell = tell_nobody,
) -> Iterator[Runner]:
    field = field_of(file, database, tell)
    house = playoff_house_of(file, files_of(database), tell)
    terms = terms_of(file.league, field, house, final=False)
    occasion = Occasion(Role.LEAGUE, lambda db: seal_for_run(db, file, terms, seed, tell), house)
    with start_with(database, file, field, occasion, seed, options, tell) as runner:
        yield runner


@contextmanager
def start_with(
    database: Path,
    file: LeagueFile,
    field: list[Entry],
    occasion: Occasion,
    seed: str | None = None,
    options: WorkerOptions = LOCAL,
    tell: Tell = tell_nobody,
) -> Iterator[Runner]:
    workers = options.workers(database, file.path)
    league = file.league.for_field_of(len(field))
    with for_writing(database, create=True) as db, ExitStack() as stack:
        with transaction(db):
            purpose = Purpose(occasion.role, assignment_of(db, file))
            field = roster_of(db).with_owners(field)
            seal = occasion.find_seal(db)
            if seal:
                league, field, seed = dealt_by(seal, league, field)
            seed = seed or file.seed or fresh_seed(options.number)
            if occasion.role == Role.LEAGUE and league.gauntlet and file.assignment:
                _mention_earlier_scores(db, file, tell)
            run = stack.enter_context(new_run(db, league, purpose, field, seed, options.trusted))
            keep_playoff_house(db, run, occasion.playoff_house)
            mark_withdrawn(db, run)  # since the field was read
            if seal:
                seals.use(db, seal, run)
        with Runner(db, run, LeaguePlanner(), workers, tell, options.clock, occasion.known_trials) as runner:
            yield runner


def _mention_earlier_scores(db: Database, file: LeagueFile, tell: Tell) -> None:
    same = LeagueChoice(file.league.name, file.assignment)
    finished = [run for run in all_runs(db) if run.status == "finished" and same.has(run)]
    if finished and finished[-1].role in (Role.LEAGUE, Role.REMARK) and not finished[-1].assignment.contest:
        tell(
            f"Run {finished[-1].id} has scored {file.assignment} already. This gives everyone a new score. "
            f"To add only late work, stop this or `arena forget` it, and use `arena remark`."
        )


@contextmanager
def resume(
    database: Path,
    number: int | None = None,
    options: WorkerOptions = LOCAL,
    tell: Tell = tell_nobody,
    confirmed: bool = False,
) -> Iterator[Runner]:
    with for_writing(database) as db:
        found = find_run(db, number)
        if found.ended:
            raise ArenaError(f"run {found.id} has ended already, so there is nothing to resume")
        # A database from elsewhere must not be able to lift confinement.
        if found.trusted and not options.trusted:
            raise InputError(f"run {found.id} was started with --trusted; add that to resume it unconfined")
        require_seal_unspent(db, found)
        counting = playoff_of(db, league_before(db, found), finished=True)
        if found.role == Role.PLAYOFF and not (confirmed or (counting and counting.id > found.id)):
            ask_if_announced(db, league_before(db, found))
        workers = options.workers(database)
        planner = PlayoffPlanner() if found.role == Role.PLAYOFF else LeaguePlanner()
        with (
            holding(db, found.id, options.trusted) as run,
            Runner(db, run, planner, workers, tell, options.clock) as runner,
        ):
            yield runner


def field_of(file: LeagueFile, database: Path, tell: Tell, whole: bool = True) -> list[Entry]:
    if not (file.keys.submissions and exists(database)):
        return gather(file, [], files_of(database), tell, whole)
    with for_reading(database) as db:
        return gather(file, submitted_entries(db, assignment_of(db, file)), files_of(database), tell, whole)
