"""Plans a run's next stage from what has been played, and from nothing else, so that resuming is exact."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.league.footprint import Footprint, tables_in_a_batch
from arena.league.league import League
from arena.league.lineups import Apart
from arena.league.schedule import Schedule, Stage, tables_per_bot
from arena.scoring.voids import Pair

# A stage costs a fresh start of every bot, so a short first one is played only where trouble is likely.
WARY_MATCHES = 1200
FIRST_SPANS = 4
GROWTH = 7


class Field(NamedTuple):
    """The bots that are still playing."""

    entrants: list[int]
    house: list[int]
    apart: list[Pair]
    footprints: Mapping[int, Footprint]

    def largest_table(self, league: League) -> int:
        most = max(league.seats)
        return most if league.gauntlet else Apart(self.entrants, self.apart).largest_table(most)

    def can_part(self, pair: Pair) -> bool:
        """Each must be left somebody to play."""
        return Apart(self.entrants, [*self.apart, pair]).largest_table(2) == 2


def matches_to_play(league: League, played: Mapping[int, int], wary: bool) -> dict[int, int]:
    """In the next stage, for each bot, by table size. `played` is the fewest that count for any bot."""
    wanted = {}
    for seats in league.seats:
        left = league.matches_per_bot - played[seats]
        first = WARY_MATCHES if wary else FIRST_SPANS * seats * tables_per_bot(league.rules, seats)
        step = max(first, GROWTH * played[seats])
        if left > 0:
            # In a gauntlet nobody can spoil another's deals, so there is nothing to look out for.
            wanted[seats] = left if league.gauntlet or left <= 2 * step else step
    return wanted


def plan_stage(league: League, field: Field, matches: dict[int, int], last: Schedule | None) -> Stage:
    def tables(bots: Sequence[int], seats: int) -> int:
        return tables_in_a_batch([field.footprints[bot] for bot in bots], league.rules, league.limits, seats)

    casts = [[bot, *field.house] for bot in field.entrants] if league.gauntlet else [field.entrants]
    sizes = {seats: [tables(cast, seats) for cast in casts] for seats in matches}
    playing = set(field.entrants)
    apart = [pair for pair in field.apart if playing.issuperset(pair)]
    start = (
        (last.stage.number + 1, last.next_block, last.next_deal, last.next_match) if last else (1, 1, 1, 1)
    )
    return Stage(field.entrants, apart, matches, sizes, *start)
