"""The conditions that bots play under."""

from typing import NamedTuple

from arena.entries.limits import IN_PLAY, Limits, Margin
from arena.game.rules import RankBy, Rules


class PlaySettings(NamedTuple):
    rules: Rules
    limits: Limits
    trusted: bool
    margin: Margin = IN_PLAY
    rank_by: RankBy = "wins"
    rehearsal: bool = False  # whether a trusted bot is to fail where a confined one would
