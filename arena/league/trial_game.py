"""Matches for one bot against varied styles of play, on deals that belong to no league."""

from functools import lru_cache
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

_deals = lru_cache(8)(SeededDeals)  # every bot is tried on the same ones


class TrialGame(NamedTuple):
    rules: Rules
    seats: int
    deals: range

    def play(self, bot: Agent) -> Tables:
        others = np.arange(self.seats)[:, None] != np.array(self.deals) % self.seats
        deals = _deals(SEED, self.deals, self.rules.turns(self.seats), self.seats)
        seating = Seating(others.astype(np.uint16), {0: bot})
        styles = _Styles(self.deals, self.seats)

        def answer(tables: Tables, decision: Decision, who: Mask) -> Ints:
            own = seating.answer(tables, decision, who & ~others)
            return np.where(others, styles.answers(tables, decision) * who, own)

        return Tables(self.rules, deals).play(answer)


class _Styles:
    """Each seat at each table has its own. Arrays are [seat, table]."""

    def __init__(self, deals: range, seats: int) -> None:
        style = chance(SEED, "styles", deals, seats).T
        # At some tables everyone plays alike, as they do in a field of copies of the starter.
        style = np.where(np.array(deals) % 3 == 0, style[0], style)
        self._bets = style % BET_STYLES
        self._draws = style % DRAW_STYLES
        self._restless = style % 7 == 0
        self._deals = deals

    def answers(self, tables: Tables, decision: Decision) -> Ints:
        last = len(decision.options) - 1
        picks, whims = _whims(self._deals, tables.seats, tables.turn, decision.name)
        at_random = picks % (last + 1)
        if decision.name == "bet":
            behind = tables.chips < tables.chips.max(axis=0)
            return np.choose(self._bets, [at_random, 0, last, last // 2, last * behind])
        if decision == DRAW:
            low = tables.judge.points.take(tables.hands) <= 4
            return np.asarray((self._draws == 0) * at_random | (self._draws == 1) | (self._draws == 2) & low)
        # Otherwise most make the default move, and so stay on.
        return np.asarray(at_random * ((whims % 10 == 0) | self._restless))


@lru_cache(300)
def _whims(deals: range, seats: int, turn: int, decision: str) -> Ints:
    """[2, seat, table]. They go by the deal, so it does not matter how a trial is cut into rounds."""
    return chance(SEED, f"{decision} {turn}", deals, 2 * seats).T.reshape(2, seats, -1)
