"""How many matches fit into what is left of a league's `minutes`.

A stage's time has two parts: starting its bots, which a longer stage does no more often, and then playing.
The first stage goes by the trials' measurements. Each later one goes by how long the last really took.
"""

from math import inf
from typing import NamedTuple

from arena.league.league import League
from arena.league.position import Field, Position
from arena.league.resource_use import PROCESS_SECONDS

ENGINE_SECONDS = 2e-6  # the arena's own, for a decision
DECISIONS_A_HAND = 2
FIRST_SHARE = 1 / 10  # of the time left, to spend on finding out the pace
MOST_FIRST_SHARE = 2 / 3  # in a large field, where a shorter stage would be all starting
CLOSE_ENOUGH = 0.04  # the share of `minutes` that is not worth another stage
LEAST_STAGE_SECONDS = 2
MOST_STARTING = 0.75  # the share of a stage's time that is ever put down to starting its bots
LONG_SECONDS = 120


class Guess(NamedTuple):
    """In CPU seconds, and on the slow side."""

    starting: float  # all the bots of a stage
    playing: float  # one match for each bot at each table size


def matches_in_time(league: League, field: Field, now: Position) -> float:
    """For each bot at each table size."""
    if league.minutes is None:
        return inf
    allowed = 60 * league.minutes
    left = allowed - now.seconds
    guess = _guess(league, field)
    if now.last is None or not now.pace_known:
        return _to_find_the_pace(guess, left)
    took = now.seconds - now.last.stage.seconds
    if left < allowed * CLOSE_ENOUGH or left <= min(took, LEAST_STAGE_SECONDS):
        return 0
    return _at_the_last_pace(guess, left, max(now.last.stage.matches.values()), took)


def _guess(league: League, field: Field) -> Guess:
    seconds = {bot: needs.decision_seconds for bot, needs in field.resource_use.items()}
    slowest_house = max((seconds[bot] for bot in field.house), default=0)
    one_decision_each = sum(max(seconds[bot], slowest_house) + ENGINE_SECONDS for bot in field.entrants)
    # In a gauntlet each entrant's match also takes the house's time, at all the other seats.
    hands = sum(league.rules.turns(seats) * (seats if league.gauntlet else 1) for seats in league.seats)
    batches = sum(league.seats)  # one for each seat
    return Guess(
        starting=PROCESS_SECONDS * len(field.entrants) * batches,
        playing=one_decision_each * (DECISIONS_A_HAND * hands),
    )


def _to_find_the_pace(guess: Guess, left: float) -> float:
    """A short stage, but one that plays for as long as it takes to start, if there is time."""
    worth_starting = min(guess.starting, left * MOST_FIRST_SHARE)
    return max(left * FIRST_SHARE, worth_starting) / guess.playing


def _at_the_last_pace(guess: Guess, left: float, matches: int, took: float) -> float:
    """The last stage played `matches` in `took` seconds."""
    share_starting = min(guess.starting / (guess.starting + guess.playing * matches), MOST_STARTING)
    # If starting were put too high, play would seem too quick, and the next stage would overrun.
    starting = min(share_starting * took, guess.starting / 2)
    matches_a_second = matches / (took - starting)
    # A long stretch is taken in halves, in case the machine gets busy.
    stretch = left / 2 if left > LONG_SECONDS else left
    return max(matches_a_second * (stretch - starting), 0)
