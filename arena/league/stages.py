"""Plans a run's next stage from what has been played, and from nothing else, so that resuming is exact."""

from collections.abc import Mapping, Sequence
from math import ceil, inf
from typing import NamedTuple

from arena.league.league import MOST_MATCHES, League
from arena.league.lineups import Apart
from arena.league.resource_use import PROCESS_SECONDS, ResourceUse, tables_in_a_batch
from arena.league.schedule import Schedule, Stage, tables_per_bot
from arena.scoring.estimates import LEAST_DEALS
from arena.scoring.voids import Pair

# A stage costs a fresh start of every bot, so a short first one is played only where trouble is likely.
WARY_MATCHES = 1200
FIRST_SPANS = 4
GROWTH = 7
LEAST_TABLES = 500  # for a bot in a batch; with fewer, starting it takes longer than its play

FIRST_LOOK, TO_SPARE = 1500, 1.06  # for `precision`: matches, and a little more than seems to be needed
FIRST_PLAYOFF_MATCHES, PLAYOFF_GROWTH = 1200, 0.8  # each later stage adds this share of what has been played
TO_END_IN_TIME = 0.9
MOST_STARTING = 0.75  # the share of a stage's time that is ever put down to starting its bots
CLOSE_ENOUGH, LEAST_STAGE_SECONDS, ENGINE_SECONDS = 0.04, 2, 2e-6  # for `minutes`; the last is for a decision


class Field(NamedTuple):
    """The bots that are still playing."""

    entrants: list[int]
    house: list[int]
    apart: list[Pair]
    resource_use: Mapping[int, ResourceUse]

    def largest_table(self, league: League) -> int:
        most = max(league.seats)
        return most if league.gauntlet else Apart(self.entrants, self.apart).largest_table(most)

    def can_part(self, pair: Pair) -> bool:
        """Each must be left somebody to play."""
        return Apart(self.entrants, [*self.apart, pair]).largest_table(2) == 2


class Position(NamedTuple):
    """Where a run stands between stages."""

    played: Mapping[int, int]  # by table size, the fewest matches that count for any bot
    seconds: float = 0
    margin: float = inf  # the widest of the intervals, in the units of `precision`
    last: Schedule | None = None
    wary: bool = False
    pace_known: bool = True  # whether the last stage shows how fast the next will go


def matches_to_play(league: League, field: Field, now: Position) -> dict[int, int]:
    """In the next stage, for each bot, by table size."""
    room = MOST_MATCHES // (len(league.seats) * len(field.entrants) or 1) * (1 if league.gauntlet else 2)
    in_time = _in_the_time_left(league, field, now)
    wanted = {}
    for seats, played in now.played.items():
        target: float = league.matches_per_bot
        if league.precision or league.minutes:
            target = min(target, room, _for_precision(league, now, seats), played + max(in_time, not played))
        left = ceil(target - played)
        first = WARY_MATCHES if now.wary else FIRST_SPANS * seats * tables_per_bot(league.rules, seats)
        step = max(first, GROWTH * played)
        if left > 0:
            # In a gauntlet nobody can spoil another's deals, so there is nothing to look out for.
            wanted[seats] = left if league.gauntlet or left <= 2 * step else step
    return wanted


def playoff_matches(league: League, field: Field, now: Position) -> dict[int, int]:
    """As `matches_to_play`, for the finalists whose places are still open. `played` is the most by any."""
    sizes = len(league.seats)
    in_time = _in_the_time_left(league, field, now)
    if now.last:  # fewer may be left than played the last stage
        in_time *= TO_END_IN_TIME * len(now.last.stage.field) / len(field.entrants)
    wanted = {}
    for seats, played in now.played.items():
        step = max(FIRST_PLAYOFF_MATCHES / sizes, played * (2 if played < 10_000 else PLAYOFF_GROWTH))
        least = LEAST_DEALS * seats
        if not played or in_time >= least:
            wanted[seats] = int(max(min(step, in_time), least))
    return wanted if len(wanted) == sizes else {}


def _for_precision(league: League, now: Position, seats: int) -> float:
    if league.precision is None:
        return inf
    if now.played[seats] < FIRST_LOOK:  # fewer would give a margin that is itself mostly luck
        return FIRST_LOOK
    if now.margin <= league.precision:
        return 0
    return now.played[seats] * (now.margin / league.precision) ** 2 * TO_SPARE


def _in_the_time_left(league: League, field: Field, now: Position) -> float:
    """Matches for each bot at each size."""
    if league.minutes is None:
        return inf
    left = 60 * league.minutes - now.seconds
    # Guesses in CPU seconds, on the safe side: for starting the bots of a stage, and for a match each.
    starting = PROCESS_SECONDS * len(field.entrants) * sum(league.seats)
    house = max((field.resource_use[bot].decision_seconds for bot in field.house), default=0)
    thinking = sum(
        max(field.resource_use[bot].decision_seconds, house) + ENGINE_SECONDS for bot in field.entrants
    )
    each = thinking * sum(
        2 * league.rules.turns(seats) * (seats if league.gauntlet else 1) for seats in league.seats
    )
    if now.last is None or not now.pace_known:
        return max(left / 10, min(starting, left * 2 / 3)) / each

    took = now.seconds - now.last.stage.seconds
    matches = max(now.last.stage.matches.values())
    if left < 60 * league.minutes * CLOSE_ENOUGH or left <= min(took, LEAST_STAGE_SECONDS):
        return 0
    # In a large field most of a short stage goes on starting the bots, which a longer one does no more often.
    share = min(starting / (starting + each * matches), MOST_STARTING)
    to_start = min(share * took, starting / 2)  # guessed low, or the stage would overrun
    # A long stretch is taken in halves, in case the machine gets busy.
    to_play = (left / 2 if left > 120 else left) - to_start
    return max(matches * to_play / (took - to_start), 0)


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
