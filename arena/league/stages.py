"""Plans a run's next stage from what has been played, and from nothing else, so that resuming is exact."""

from collections.abc import Sequence
from math import ceil, inf

from arena.league.ladder import FIRST_LEAGUE_MATCHES, next_step
from arena.league.league import MOST_MATCHES, League
from arena.league.pace import matches_in_time
from arena.league.position import Field, Position
from arena.league.resource_use import tables_in_a_batch
from arena.league.schedule import Stage, tables_per_bot

# A stage costs a fresh start of every bot, so a short first one is played only where trouble is likely.
WARY_MATCHES = 1200
FIRST_BATCHES = 4  # of full size, for each seat, in any other first stage
GROWTH = 7  # a later stage adds this many times what has been played
LEAST_TABLES = 500  # for a bot in a batch; with fewer, starting it takes longer than its play

FIRST_LOOK = 1500  # matches; fewer would give a margin that is itself mostly luck
TO_SPARE = 1.06  # times what a precision seems to need


def matches_to_play(league: League, field: Field, now: Position) -> dict[int, int]:
    """In the next stage, for each bot, by table size."""
    wanted = {}
    for seats, played in now.played.items():
        left = ceil(_target(league, field, now, seats) - played)
        full_batches = FIRST_BATCHES * seats * tables_per_bot(league.rules, seats)
        first = WARY_MATCHES if now.wary and not league.fixed_stages else full_batches
        step = max(first, GROWTH * played)
        if left > 0:
            # In a gauntlet nobody can spoil another's deals, so there is nothing to look out for.
            wanted[seats] = left if league.gauntlet or left <= 2 * step else step
    return wanted


def _target(league: League, field: Field, now: Position, seats: int) -> float:
    """The matches that each bot should have in all at one table size, as things look now."""
    if not (league.precision or league.minutes):
        return league.matches_per_bot
    played = now.played[seats]
    entrants_in_a_match = 1 if league.gauntlet else 2  # at the least
    room = MOST_MATCHES // (len(league.seats) * len(field.entrants)) * entrants_in_a_match
    on_ladder = league.minutes and league.fixed_stages
    more = next_step(played, FIRST_LEAGUE_MATCHES) if on_ladder else matches_in_time(league, field, now)
    in_time = max(played + more, played, 1)  # even with no time, one is played
    return min(league.matches_per_bot, room, _for_precision(league, now, seats), in_time)


def _for_precision(league: League, now: Position, seats: int) -> float:
    if league.precision is None:
        return inf
    if now.played[seats] < FIRST_LOOK:
        return FIRST_LOOK
    if now.margin <= league.precision:
        return 0
    return now.played[seats] * (now.margin / league.precision) ** 2 * TO_SPARE


def plan_stage(
    league: League, field: Field, matches: dict[int, int], now: Position, workers: int | None
) -> Stage:
    """With `workers`, in as many batches as can play at once. More would only start each bot more often."""
    together = [[bot, *field.house] for bot in field.entrants] if league.gauntlet else [field.entrants]
    fewest_batches = sum(matches)
    # A gauntlet has batches for each entrant already, and their size must not depend on who else entered.
    parts = 1 if league.gauntlet else max((workers or 0) // fewest_batches, 1)

    def tables(bots: Sequence[int], seats: int) -> int:
        needs = [field.resource_use[bot] for bot in bots]
        most = tables_in_a_batch(needs, league.rules, league.limits, seats)
        shared_out = max(matches[seats] // (seats * parts) + seats, LEAST_TABLES)
        return min(most, shared_out) if parts > 1 else most

    playing = set(field.entrants)
    last = now.last
    return Stage(
        field=field.entrants,
        matches=matches,
        apart=[pair for pair in field.apart if playing.issuperset(pair)],
        tables={seats: [tables(bots, seats) for bots in together] for seats in matches},
        number=last.stage.number + 1 if last else 1,
        first_block=last.next_block if last else 1,
        first_deal=last.next_deal if last else 1,
        first_match=last.next_match if last else 1,
        seconds=now.seconds if league.minutes or league.precision else 0,
        double_spans=workers is not None and workers <= fewest_batches,
    )
