"""Plays an author's own classes in their own process, for notebooks and tuning."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from arena.game.dealing import SeededDeals, chance
from arena.game.presets import DEFAULT, RulesLike, rules_from
from arena.game.tables import Tables
from arena.league.batch import WHOLE_WIN, results_of
from arena.league.schedule import at_one_table
from arena.scoring.estimates import Sheet, estimate
from arena.strategy.instances import seed_generators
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


def play(
    bots: Sequence[Callable[[], Strategy]],
    *,
    matches: int = 6000,
    rules: RulesLike = DEFAULT,
    seed: str | int = 0,
) -> list[Result]:
    """Seat `bots` at one table for at least `matches` duplicate matches. Gives their results in that order.

    Nothing is confined or timed, and a fault is raised.
    """
    game, seats = rules_from(rules), len(bots)
    if not 2 <= seats <= game.most_seats or matches < 1:
        raise ValueError(
            f"play takes 2 to {game.most_seats} bots under {game.preset} rules, and 1 match or more"
        )
    if not all(map(callable, bots)):
        raise TypeError("play makes a bot for each match, so give it classes: Bot, and not Bot()")
    all_deals = range(1, ceil(matches / seats) + 1)
    wins, chips = [], []
    with _seeded(str(seed)):
        for numbers, slots in at_one_table(str(seed), game, seats, all_deals):
            deals = SeededDeals(str(seed), numbers, game.turns(seats), seats)
            totals = np.zeros((2, *slots.shape), np.int64)
            for rotation in range(seats):
                agents = {slot: LocalAgent(make, game, seats, len(numbers)) for slot, make in enumerate(bots)}
                tables = Tables(game, deals).play(Seating(np.roll(slots, rotation, axis=0), agents).answer)
                totals += np.roll(results_of(tables), -rotation, axis=1)
            chips.append(Sheet(slots, totals[0], seats))
            wins.append(Sheet(slots, totals[1], seats * WHOLE_WIN))

    names = [getattr(make, "__name__", repr(make)) for make in bots]
    figures = zip(names, _figures(wins, seats), _figures(chips, seats))
    return [Result(name, len(all_deals) * seats, *won, *gained) for name, won, gained in figures]


def _figures(sheets: list[Sheet], bots: int) -> list[Any]:
    return estimate(lambda: sheets, bots, paired=False).figures()


@contextmanager
def _seeded(seed: str) -> Iterator[None]:
    """The caller's own random numbers carry on afterwards as if nothing had happened."""
    python, numpy = random.getstate(), np.random.get_state()
    seed_generators(int(chance(seed, "bots", [0], 1)[0, 0]))
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
