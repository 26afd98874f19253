"""Bots that play in the worker's own process: the bundled ones, and classes that an author gives in
Python."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from arena.entries.code import MAIN, BotCode
from arena.game.codes import Ints
from arena.game.rules import Rules
from arena.strategy.fields import Rows
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Agent, PastTurns

Maker = Callable[[], Any]


def maker_of(bot: BotCode | Maker) -> Maker:
    return _class_of(bot.files[MAIN]) if isinstance(bot, BotCode) else bot


@cache
def _class_of(source: bytes) -> Maker:
    names: dict[str, Any] = {}
    exec(source, names)
    make: Maker = names["Bot"]
    return make


class Advised:
    """A bot with one of its decisions made by another."""

    def __init__(self, bot: Agent, adviser: Agent, decision: str, rules: Rules) -> None:
        self._bot = bot
        self._adviser = adviser
        self._names = [known.name for known in rules.decisions]
        self._decision = decision
        self.methods = {*bot.methods, decision}

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        name = self._names[decision]
        overruled = name == self._decision
        # Each is asked even where it is not heeded, as it may keep notes. A bundled adviser keeps none.
        own: Ints = np.zeros(len(questions), np.uint16)
        advice = own
        if name in self._bot.methods:
            own = self._bot.ask(decision, questions, past)
        if name in self._adviser.methods and (overruled or not isinstance(self._adviser, LocalAgent)):
            advice = self._adviser.ask(decision, questions, past)
        return advice if overruled else own
