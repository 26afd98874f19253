"""Finds out how a bot draws, by dealing it every situation as the first hand of a real match."""

from typing import NamedTuple

import numpy as np

from arena.entries.code import BotCode
from arena.entries.faults import Conduct
from arena.entries.limits import Limits
from arena.game.codes import Ints
from arena.game.hands import Hand
from arena.game.presets.classic import Classic
from arena.game.rules import DRAW
from arena.game.tables import Tables
from arena.sandbox.agent import SandboxedBot, at_the_table
from arena.sandbox.handle import Launcher
from arena.sandbox.terms import Terms
from arena.solver.payoffs import HIGH, LOW
from arena.strategy.layout import Rows
from arena.strategy.seating import Past, Seating

DEEP_STACKS = Classic(chips=1_000_000)
NO_POK = [card.index for card in Hand.parse("Kc Kd").cards]


class _Stacked(NamedTuple):
    cards: Ints
    lots: Ints


class _Opponent:
    """Bets the least, and draws as it is told to."""

    methods = (DRAW.name,)

    def __init__(self, draws: Ints) -> None:
        self._draws = draws

    def ask(self, decision: int, questions: Rows, past: Past) -> Ints:
        return self._draws.take(questions["match"])


class Answers(NamedTuple):
    interview: "Interview"
    drew: Ints
    conduct: Conduct


class Interview(NamedTuple):
    """One table for each entry of the arrays."""

    code: BotCode
    trusted: bool
    random_seed: int
    situations: Ints
    hands: Ints
    swapped: Ints  # 1 to deal the higher card first
    megabytes: float  # that the bot may take

    def run(self, launcher: Launcher) -> Answers:
        seat, table = (self.situations == 0).astype(int), np.arange(len(self.hands))
        # The bot sees neither the opponent's cards nor a third, so those need not come from the same deck.
        cards = np.zeros((1, 2, 3, len(table)), np.uint8)
        cards[0, :, :2] = np.array(NO_POK)[:, None]
        cards[0, seat, self.swapped, table] = LOW[self.hands]
        cards[0, seat, 1 - self.swapped, table] = HIGH[self.hands]

        terms, lineups = Terms(DEEP_STACKS, Limits(), self.trusted), (seat != [[0], [1]]).astype(int)
        bot = SandboxedBot(launcher, self.code, terms, 2, len(table), self.random_seed)
        with at_the_table([bot]):
            seating = Seating(lineups, {0: bot, 1: _Opponent((self.situations == 2).astype(int))})
            tables = Tables(DEEP_STACKS, _Stacked(cards, cards[:, :, 0])).play(seating.answer, turns=1)
        drew = (tables.moves.read(0, DRAW)[seat, table] == 1).astype(int)
        return Answers(self, drew, bot.conduct)
