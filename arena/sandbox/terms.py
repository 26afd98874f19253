"""The conditions that bots play under."""

from typing import NamedTuple

from arena.entries.limits import IN_PLAY, Leeway, Limits
from arena.game.rules import RankBy, Rules


class Terms(NamedTuple):
    rules: Rules
    limits: Limits
    trusted: bool
    leeway: Leeway = IN_PLAY
    rank_by: RankBy = "wins"
