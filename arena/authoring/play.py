"""Plays an author's own classes in their own process, for notebooks and tuning."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from arena.authoring.classes import named_bots
from arena.game.dealing import SeededDeals, chance
from arena.game.presets import DEFAULT, RulesLike, rules_from
from arena.game.rules import RankBy
from arena.game.tables import Tables
from arena.league.schedule import at_one_table, in_parts, tables_per_bot
from arena.scoring.measures import MEASURES, WINS
from arena.scoring.scores import over_rotations, scores_of
from arena.scoring.standings import OK, Contender, Estimates
from arena.strategy.instances import OwnGenerators
from arena.strategy.local import LocalAgent
from arena.strategy.protocol import Strategy
from arena.strategy.seating import Seating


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
    all_deals = range(1, ceil(matches / seats) + 1)
    parts = []
    with OwnGenerators(int(chance(str(seed), "bots", [0], 1)[0, 0])):
        for numbers in in_parts(all_deals, tables_per_bot(game, seats)):
            deals = SeededDeals(str(seed), numbers, game.turns(seats), seats)
            lineups = at_one_table(str(seed), seats, numbers)
            rotations = []
            for rotation in range(seats):
                agents = [LocalAgent(make, game, seats, len(numbers), rank_by) for make in makers]
                seating = Seating(lineups.seated(rotation), dict(enumerate(agents)))
                rotations.append(
                    scores_of(Tables(game, deals).play(seating.answer), deals, lineups.bots, rotation)
                )
            parts.append(over_rotations(rotations))

    entrants = [Contender(number, str(number), OK, 0, None, None) for number in range(seats)]
    rows = sorted(
        Estimates(lambda _: parts, [seats], seats, WINS).standings(entrants), key=lambda row: row.bot
    )
    return [
        Result(name, *(getattr(row, key) for key in Result._fields[1:])) for name, row in zip(names, rows)
    ]
