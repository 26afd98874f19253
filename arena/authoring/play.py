"""Plays an author's own classes in their own process, for notebooks and tuning."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from arena.authoring.classes import named_bots
from arena.authoring.evaluation import in_parts, over_rotations
from arena.authoring.forking import ForkingWorkers
from arena.entries.limits import IN_PLAY, Limits
from arena.game.dealing import chance
from arena.game.presets import DEFAULT, RulesLike, rules_from
from arena.game.rules import RankBy
from arena.league.batch import Conditions, InProcess, SeatedBlock
from arena.league.driver import play_blocks
from arena.league.in_process import Maker
from arena.league.lineups import shuffled
from arena.league.schedule import Block, Lineups, tables_per_bot
from arena.sandbox.settings import PlaySettings
from arena.scoring.measures import MEASURES, WINS
from arena.scoring.scores import Scores
from arena.scoring.standings import OK, Contender, Estimates
from arena.strategy.instances import OwnGenerators
from arena.strategy.protocol import Strategy


class Result(NamedTuple):
    """One bot's figures, as in the standings. The bounds are None under 30 deals."""

    bot: str
    matches: int
    win_share: float
    win_share_low: float | None
    win_share_high: float | None
    chips: float
    chips_low: float | None
    chips_high: float | None
    raw_win_share: float
    raw_chips: float

    @property
    def name(self) -> str:
        return self.bot

    def __repr__(self) -> str:
        return (
            f"<{self.bot}: {self.win_share:.2%} win share, {self.chips:+z,.1f} chips, {self.matches:,} "
            f"matches>"
        )


def play(
    bots: Sequence[Callable[[], Strategy]] | Mapping[str, Callable[[], Strategy]],
    *,
    matches: int = 6000,
    rules: RulesLike = DEFAULT,
    seed: str | int = 0,
    rank_by: RankBy = "wins",
) -> list[Result]:
    """Seat `bots` at one table for at least `matches` duplicate matches. Gives their results in that order.

    Nothing is confined or timed, and a fault is raised.
    """
    game = rules_from(rules)
    seats = len(bots)
    if not 2 <= seats <= game.most_seats or matches < 1:
        raise ValueError(
            f"play takes 2 to {game.most_seats} bots under {game.preset} rules, and 1 match or more"
        )
    names, makers = named_bots(bots)
    if not all(map(callable, makers)):
        raise TypeError("play makes a bot for each match, so give it classes: Bot, and not Bot()")
    if rank_by not in MEASURES:
        raise ValueError(f"rank_by is {' or '.join(map(repr, MEASURES))}")
    parts = _scores(
        makers, PlaySettings(game, Limits(), True, IN_PLAY, rank_by), str(seed), ceil(matches / seats)
    )
    entrants = [Contender(number, name, OK, 0, None, None) for number, name in enumerate(names)]
    rows = sorted(
        Estimates(lambda _: parts, [seats], seats, WINS).standings(entrants), key=attrgetter("number")
    )
    return [Result._make(getattr(row, key) for key in Result._fields) for row in rows]


def _scores(makers: list[Maker], settings: PlaySettings, seed: str, deals: int) -> list[Scores]:
    """Of each block, over its rotations. With one worker they play in turn, in this process."""
    seats = len(makers)
    generators = OwnGenerators(int(chance(seed, "bots", [0], 1)[0, 0]))
    conditions = Conditions(seed, settings, dict(enumerate(map(InProcess, makers))), generators=generators)
    parts = []
    for some in in_parts(range(1, deals + 1), tables_per_bot(settings.rules, seats)):
        block = Block(number=some.start, seats=seats, deals=some, first_match=1, entrant=None)
        seated = SeatedBlock(block, at_one_table(seed, seats, some))
        parts.append(
            over_rotations(play_blocks(conditions, [seated], ForkingWorkers(1), attrgetter("scores")))
        )
    return parts


def at_one_table(seed: str, seats: int, deals: range) -> Lineups:
    """For as many bots as seats."""
    slots = np.arange(seats)[:, None].repeat(len(deals), axis=1)
    return Lineups(shuffled(seed, slots, deals), range(seats))
