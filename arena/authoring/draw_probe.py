"""Finds out how a bot draws, by dealing it every situation as the first hand of a real match."""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from arena.authoring.solver.payoffs import HIGH, LOW
from arena.entries.code import BotCode
from arena.entries.faults import BotStats
from arena.game.codes import TWO_CARD_CODES, Ints
from arena.game.decisions import DRAW
from arena.game.hands import Hand
from arena.game.tables import Tables
from arena.sandbox.agent import SandboxedBot
from arena.sandbox.handle import Launcher
from arena.sandbox.settings import PlaySettings
from arena.strategy.fields import Rows
from arena.strategy.seating import PastTurns, Seating

DEEP_STACKS = 1_000_000
NO_POK = [card.index for card in Hand.parse("7c Kd").cards]


class _Stacked(NamedTuple):
    cards: Ints
    lots: Ints


class _Opponent:
    """Bets the least, and draws as it is told to."""

    methods = (DRAW.name,)

    def __init__(self, draws: Ints) -> None:
        self._draws = draws

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        return self._draws.take(questions["match"])


class Answers(NamedTuple):
    probe: "DrawProbe"
    drew: Ints
    stats: BotStats


class DrawProbe(NamedTuple):
    """One table for each entry of the arrays."""

    code: BotCode
    settings: PlaySettings
    random_seed: int
    situations: Ints
    hands: Ints
    swapped: Ints  # 1 to deal the higher card first
    megabytes: float  # that the bot may take

    def run(self, launcher: Launcher) -> Answers:
        seat = (self.situations == 0).astype(int)
        table = np.arange(len(self.hands))
        # The bot sees neither the opponent's cards nor a third, so those need not come from the same deck.
        cards = np.zeros((1, 2, 3, len(table)), np.uint8)
        cards[0, :, :2] = np.array(NO_POK)[:, None]
        cards[0, seat, self.swapped, table] = LOW[self.hands]
        cards[0, seat, 1 - self.swapped, table] = HIGH[self.hands]

        rules = self.settings.rules
        rules = structs.replace(rules, chips=max(DEEP_STACKS, rules.starting_score))
        settings = self.settings._replace(rules=rules)
        lineups = (seat != [[0], [1]]).astype(int)
        bot = SandboxedBot(launcher, self.code, settings, 2, len(table), self.random_seed)
        bot.sit(table)
        bot.seated()
        seating = Seating(lineups, {0: bot, 1: _Opponent((self.situations == 2).astype(int))})
        tables = Tables(rules, _Stacked(cards, cards[:, :, 0])).play(seating.answer, turns=1)
        bot.close()
        drew = (tables.record[0].hands[seat, table] >= TWO_CARD_CODES).astype(int)
        return Answers(self, drew, bot.stats)
