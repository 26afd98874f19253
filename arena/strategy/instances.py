"""The bot's side: puts questions to the instances of its class, and turns their answers into numbers."""

import random
import reprlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from arena.strategy.history import Fetch, Histories
from arena.strategy.protocol import REQUIRED
from arena.strategy.view import Game, Questions, View

# What to do about a fault, given its row: raise, or give the number to answer with.
OnFault = Callable[[BaseException, int, View], int]


class IllegalAnswer(Exception):
    """Its arguments are the decision and the answer."""

    def __str__(self) -> str:
        decision, answer = self.args
        hint = " (is a return missing?)" if answer is None else ""
        shown = "a huge number"
        with suppress(ValueError):  # Python will not print one
            shown = reprlib.repr(answer)
        return f"{decision.name} returned {shown}{hint}; allowed: {decision.allowed()}"


class Incomplete(Exception):
    """The class Bot, or one of its methods, is missing."""

    def __init__(self, name: str, instead: Sequence[str] = ()) -> None:
        super().__init__(f"the bot has no {name}")
        self.name, self.instead = name, instead


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


class Instances:
    def __init__(self, make: Callable[[], Any], game: Game, matches: int, fetch: Fetch) -> None:
        rules, seats, _ = game
        self._make, self._game = make, game._replace(rules=rules.at(seats))
        self._bots: list[Any] = [None] * matches
        self._histories = Histories(seats, [()] * matches, fetch)
        self._decisions = rules.decisions
        self._indexes = [{option: index for index, option in enumerate(d.options)} for d in self._decisions]
        first = self._bots[0] = make()
        for name in REQUIRED:
            if not callable(getattr(first, name, None)):
                raise Incomplete(name)
        self.methods = [each.name for each in self._decisions if callable(getattr(first, each.name, None))]

    def answer(self, number: int, rows: bytes, answers: list[int] | memoryview, on_fault: OnFault) -> None:
        """Fill `answers` in order, with the index of the option chosen for each row."""
        decision, index_of, bots = self._decisions[number], self._indexes[number], self._bots
        name, betting, drawing = decision.name, decision.name == "bet", decision.name == "draw"
        asked = Questions(name, rows, self._game, self._histories)
        for row, match, view in zip(range(len(answers)), asked.rows["match"].tolist(), asked.views()):
            try:
                bot = bots[match]
                if bot is None:
                    bot = bots[match] = self._make()
                # Named outright, the two usual calls are a tenth faster.
                answer = bot.bet(view) if betting else bot.draw(view) if drawing else getattr(bot, name)(view)
                try:
                    answers[row] = index_of[answer]  # by equality, so 50.0 and NumPy's scalars count
                except (KeyError, TypeError):
                    raise IllegalAnswer(decision, answer) from None
            except BaseException as error:
                answers[row] = on_fault(error, row, view)
