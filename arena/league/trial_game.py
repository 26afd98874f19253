"""Matches for one bot against random play, on deals that belong to no league."""

from typing import NamedTuple

import numpy as np

from arena.game.codes import Ints
from arena.game.dealing import SeededDeals, chance
from arena.game.decisions import REQUIRED
from arena.game.rules import Rules
from arena.game.tables import Tables
from arena.strategy.layout import Rows
from arena.strategy.seating import Agent, PastTurns, Seating

SEED = "\0trial"  # no league's seed can hold this character


class TrialGame(NamedTuple):
    rules: Rules
    seats: int
    deals: range

    def play(self, bot: Agent) -> Tables:
        others = np.arange(self.seats)[:, None] != np.array(self.deals) % self.seats
        seating = Seating(others.astype(np.uint16), {0: bot, 1: _RandomPlayer(self.rules, self.deals.start)})
        deals = SeededDeals(SEED, self.deals, self.rules.turns(self.seats), self.seats)
        return Tables(self.rules, deals).play(seating.answer)


class _RandomPlayer:
    """Bets and draws at random. In its other decisions it mostly makes the default move, and so stays on."""

    def __init__(self, rules: Rules, first_deal: int) -> None:
        self._decisions = rules.decisions
        self._asked = first_deal << 20
        self.methods = [decision.name for decision in rules.decisions]

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        self._asked += 1
        name, options = self._decisions[decision]
        picks, whims = chance(SEED, "sparring", [self._asked], 2 * len(questions)).reshape(2, -1)
        answers: Ints = picks % len(options) * (name in REQUIRED or whims % 10 == 0)
        return answers
