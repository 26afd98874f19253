"""Seats apart the pairs that are found to collude."""

from collections.abc import Iterator

from sqlite_utils import Database

from arena.errors import Tell
from arena.league.position import Field
from arena.scoring.collusion.by_decisions import favours
from arena.scoring.collusion.by_draws import Evidence, find_feeding
from arena.scoring.collusion.by_results import suspects
from arena.store import stages
from arena.store.matches import matches_of_pairs
from arena.store.runs import Run
from arena.store.standings import estimates

DEALS_TO_READ = 200  # of a suspect's, with its rival and without


def part_colluders(db: Database, run: Run, field: Field, tell: Tell) -> int:
    """Adds them to `field`. It looks again after each find, as a large gift can hide a smaller one."""
    sums = stages.gifts_in(db, run)
    before = len(field.apart)
    while len(field.entrants) > 2:
        known = len(field.apart)
        for evidence in find_feeding(sums, field.entrants, field.apart, run.league.rules):
            _part(db, run, field, evidence)
        if len(field.apart) == known:
            break
    if len(field.entrants) > 2:
        for evidence in _found_by_results(db, run):
            _part(db, run, field, evidence)
    if len(field.apart) > before:
        tell(
            "Some bots are seated apart from here on, and the deals they shared are void. See `arena audit`."
        )
    return len(field.apart) - before


def _found_by_results(db: Database, run: Run) -> Iterator[Evidence]:
    found = estimates(db, run)
    for seats in run.league.seats:
        if odd := suspects(found, seats, run.league.rules):
            pairs = [(suspect.giver, suspect.taker) for suspect in odd]
            yield from favours(
                *matches_of_pairs(db, run, seats, pairs, DEALS_TO_READ), odd, run.league.measure
            )


def _part(db: Database, run: Run, field: Field, evidence: Evidence) -> None:
    pair = evidence.giver, evidence.taker
    if pair not in field.apart and pair[::-1] not in field.apart and field.can_part(pair):
        stages.keep_apart(db, run, evidence)
        field.apart.append(pair)
