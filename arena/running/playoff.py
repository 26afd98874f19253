"""Settles the first places of a finished league, as a new run in which the finalists never meet."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.errors import InputError, Tell
from arena.league.keys import MOST_MATCHES_PER_BOT, USUAL_PLACES
from arena.league.league import CONTEST_ROLES, Entry, League, Role
from arena.league.seeds import playoff_seed
from arena.running.finalists import bar_those_who_left, finalists_in_order
from arena.running.playoff_planner import PlayoffPlanner
from arena.running.runner import Runner
from arena.running.worker_options import WorkerOptions
from arena.store import seals
from arena.store.announced import ask_if_announced
from arena.store.database import for_writing, transaction
from arena.store.result import ResultState, result_of
from arena.store.runs import Purpose, Run, find_run, league_before, new_run, playoff_house, playoff_of


class Wanted(NamedTuple):
    """What is not given is as the league file had it."""

    places: int | None = None
    house: Sequence[BotCode] = ()
    minutes: float | None = None
    confirmed: bool = False  # that it may replace a published result

    def or_as_in(self, db: Database, run: Run) -> tuple[int, list[BotCode], float]:
        house = self.house or playoff_house(db, run) or bundled_bots()
        return (
            self.places or run.league.places or USUAL_PLACES,
            sorted(house, key=lambda code: code.sha256),  # so that the seating owes nothing to their names
            self.minutes or run.league.playoff_minutes,
        )


def is_due(db: Database, run: Run) -> bool:
    """Whether its league file asks for one, which has not been started."""
    awaited = run.promises_playoff and result_of(db, run).state is ResultState.AWAITS_PLAYOFF
    return awaited and not playoff_of(db, run)


@contextmanager
def start(
    database: Path, number: int | None, wanted: Wanted, options: WorkerOptions, tell: Tell
) -> Iterator[Runner]:
    workers = options.workers(database)
    with for_writing(database) as db, ExitStack() as stack:
        with transaction(db):
            earlier = league_before(db, find_run(db, number))
            _require_allowed(db, earlier, wanted, tell)
            places, house, minutes = wanted.or_as_in(db, earlier)
            bar_those_who_left(db, earlier)
            finalists = finalists_in_order(db, earlier, places)
            if not finalists:
                raise InputError(f"run {earlier.id} has no ranked bot that can be a finalist")
            league = playoff_league(earlier.league, places, minutes)
            purpose = Purpose(Role.PLAYOFF, earlier.assignment, earlier.id)
            field = _with_house(finalists, house)
            opening = new_run(db, league, purpose, field, playoff_seed(earlier.seed), options.trusted)
            run = stack.enter_context(opening)
        among = f"{len(finalists)} finalists" if len(finalists) > 1 else "1 finalist"
        tell(f"A play-off for the top {places} of run {earlier.id}, with {among}.")
        with Runner(db, run, PlayoffPlanner(), workers, tell, options.clock) as runner:
            yield runner


def _require_allowed(db: Database, earlier: Run, wanted: Wanted, tell: Tell) -> None:
    if earlier.status != "finished" or earlier.role == Role.PLAYOFF:
        raise InputError(f"run {earlier.id} is not a finished league, so it has no places to settle")
    changes = _changes(db, earlier, wanted)
    if earlier.role in CONTEST_ROLES and (changes or not is_due(db, earlier)):
        raise InputError(
            f"run {earlier.id} is a contest's, and a contest plays its own play-off after its deadline. "
            f"For another result, press Play the final again on the host's page"
        )
    seal = seals.of_run(db, earlier)
    if seal and seal.terms and earlier.league.places and changes:
        raise InputError(
            f"the seal of run {earlier.id} covers its play-off; leave out {' and '.join(changes)}. "
            f"For another play-off, change the league file, seal it again, and play the league again"
        )
    if not wanted.confirmed:
        ask_if_announced(db, earlier)
    if seal and not earlier.league.places:
        tell("The seal promised no play-off, so it does not cover this one.")


def _changes(db: Database, earlier: Run, wanted: Wanted) -> list[str]:
    """The options that differ from the league file."""
    given, usual = (
        (places, [code.sha256 for code in house], minutes)
        for places, house, minutes in (wanted.or_as_in(db, earlier), Wanted().or_as_in(db, earlier))
    )
    return [
        option
        for option, one, other in zip(("--places", "--house", "--minutes"), given, usual)
        if one != other
    ]


def _with_house(finalists: list[Entry], house: list[BotCode]) -> list[Entry]:
    field = list(finalists)
    taken = {entry.name for entry in field}
    for code in house:
        name = code.name
        while name in taken:
            name += " (house)"
        taken.add(name)
        field.append(Entry(name, code._replace(name=name), house=True))
    return field


def playoff_league(league: League, places: int, minutes: float) -> League:
    return league.changed(
        gauntlet=True,
        matches_per_bot=MOST_MATCHES_PER_BOT,
        precision=None,
        minutes=minutes,
        places=places,
        correct_luck=True,
        void_deals=True,
        fixed_stages=True,
    )
