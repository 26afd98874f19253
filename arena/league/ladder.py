"""The fixed stages of a play-off, and of a sealed league that has `minutes`.

Nobody can check a clock afterwards. So it chooses only whether the next stage is played, and never its deals.
"""

from math import ceil

from arena.league.league import League
from arena.league.position import Field, Position
from arena.scoring.playoff import LEAST_PLAYOFF_DEALS, LOOKS

FIRST_LEAGUE_MATCHES = 600
EARLY_MATCHES = 10_000
EARLY_GROWTH = 2  # a stage adds this many times what has been played
LATE_GROWTH = 0.8
TO_END_IN_TIME = 0.9  # the share of the time left that a stage may seem to need


def next_step(played: int, first: int) -> int:
    """In matches for each bot, at one table size."""
    if played < first:
        return first - played
    return int(played * (EARLY_GROWTH if played < EARLY_MATCHES else LATE_GROWTH))


def _first_of_playoff(league: League, seats: int) -> int:
    return seats * ceil(LEAST_PLAYOFF_DEALS / len(league.seats))


def playoff_matches(league: League, field: Field, now: Position) -> dict[int, int]:
    """For each finalist whose place is still open, by table size. `played` is the most by any."""
    if now.last and now.last.stage.number >= LOOKS:
        return {}
    return {
        seats: next_step(played, _first_of_playoff(league, seats)) for seats, played in now.played.items()
    }


def may_stop(league: League, now: Position) -> bool:
    """Whether a lack of time may end it here: not before its first stage, nor with void deals to make up."""
    return bool(league.minutes and league.fixed_stages and now.last and now.pace_known)


def is_out_of_time(league: League, field: Field, now: Position, matches: dict[int, int]) -> bool:
    """Whether a stage of so many would overrun, at the pace of the last."""
    if not (league.minutes and now.last):
        return False
    last = now.last.stage
    growth = sum(matches.values()) * len(field.entrants) / (sum(last.matches.values()) * len(last.field))
    needed = (now.seconds - last.seconds) * growth
    return needed > TO_END_IN_TIME * (60 * league.minutes - now.seconds)
