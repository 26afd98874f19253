"""Matches for one bot against varied styles of play, on deals that belong to no league."""

from typing import NamedTuple

import numpy as np

from arena.game.codes import Ints, Mask
from arena.game.dealing import SeededDeals, chance
from arena.game.decisions import DRAW, Decision
from arena.game.rules import Rules
from arena.game.tables import Tables
from arena.strategy.seating import Agent, Seating

SEED = "\0trial"  # no league's seed can hold this character
BET_STYLES, DRAW_STYLES = 5, 4


class TrialGame(NamedTuple):
    rules: Rules
    seats: int
    deals: range

    def play(self, bot: Agent) -> Tables:
        others = np.arange(self.seats)[:, None] != np.array(self.deals) % self.seats
        deals = SeededDeals(SEED, self.deals, self.rules.turns(self.seats), self.seats)
        seating = Seating(others.astype(np.uint16), {0: bot})
        styles = _Styles(self.deals, self.seats)

        def answer(tables: Tables, decision: Decision, who: Mask) -> Ints:
            own = seating.answer(tables, decision, who & ~others)
            return np.where(others, styles.answers(tables, decision) * who, own)

        return Tables(self.rules, deals).play(answer)


class _Styles:
    """Each seat at each table has its own. Arrays are [seat, table]."""

    def __init__(self, deals: range, seats: int) -> None:
        self._style = chance(SEED, "styles", deals, seats).T
        # At some tables everyone plays alike, as they do in a field of copies of the starter.
        self._style = np.where(np.array(deals) % 3 == 0, self._style[0], self._style)
        self._asked = deals.start << 20

    def answers(self, tables: Tables, decision: Decision) -> Ints:
        self._asked += 1
        picks, whims = chance(SEED, "whims", [self._asked], 2 * self._style.size).reshape(
            2, *self._style.shape
        )
        last = len(decision.options) - 1
        at_random = picks % (last + 1)
        if decision.name == "bet":
            behind = tables.chips < tables.chips.max(axis=0)
            return np.choose(self._style % BET_STYLES, [at_random, 0, last, last // 2, last * behind])
        if decision == DRAW:
            low = tables.judge.points.take(tables.hands) <= 4
            return np.choose(self._style % DRAW_STYLES, [at_random, 0, 1, low])
        # Otherwise most make the default move, and so stay on.
        return np.asarray(at_random * ((whims % 10 == 0) | (self._style % 7 == 0)))
