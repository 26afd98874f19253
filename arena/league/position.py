"""What a stage is planned from."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from arena.league.league import League
from arena.league.lineups import Apart
from arena.league.resource_use import ResourceUse
from arena.league.schedule import Schedule
from arena.scoring.voids import Pair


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
