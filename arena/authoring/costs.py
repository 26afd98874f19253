"""Lets a review put a price on one decision."""

import numpy as np

from arena.game.codes import Ints
from arena.game.rules import Rules
from arena.strategy.fields import Rows
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Agent, PastTurns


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
