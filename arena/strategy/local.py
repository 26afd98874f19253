"""A bot played in the caller's own process, unconfined. Its faults are raised, for a debugger to catch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.game.codes import Ints
from arena.game.rules import Rules
from arena.strategy.agent import Agent
from arena.strategy.history import no_past
from arena.strategy.layout import Rows
from arena.strategy.seating import Past
from arena.strategy.view import View


def _raise(error: BaseException, row: int, view: View) -> int:
    error.add_note(f"asked with {view!r}")
    raise error


class LocalPlayer:
    def __init__(self, make: Callable[[], Any], rules: Rules, seats: int, matches: int) -> None:
        self._past: Past = no_past
        self._agent = Agent(make, rules, seats, matches, lambda: [turn.tobytes() for turn in self._past()])
        self.methods = self._agent.methods

    def ask(self, decision: int, questions: Rows, past: Past) -> Ints:
        self._past, answers = past, [0] * len(questions)
        self._agent.answer(decision, questions.tobytes(), answers, _raise)
        return np.array(answers, np.uint16)
