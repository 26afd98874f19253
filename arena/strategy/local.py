"""A bot played in the caller's own process, unconfined. Its faults are raised, for a debugger to catch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.game.codes import Ints
from arena.game.rules import RankBy, Rules
from arena.strategy.fields import Rows
from arena.strategy.history import no_past
from arena.strategy.instances import sit
from arena.strategy.layout import Game
from arena.strategy.seating import PastTurns
from arena.strategy.view import View


def _raise(error: BaseException, row: int, view: View) -> int:
    error.add_note(f"asked with {view!r}")
    raise error


class LocalAgent:
    def __init__(
        self, make: Callable[[], Any], rules: Rules, seats: int, matches: int, rank_by: RankBy = "wins"
    ) -> None:
        self._past: PastTurns = no_past
        self._instances = sit(
            make,
            Game(rules, seats, rank_by),
            matches,
            lambda told: [turn.tobytes() for turn in self._past(told)],
        )
        self.methods = self._instances.methods

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        self._past = past
        answers = np.zeros(len(questions), np.uint16)
        self._instances.answer(decision, questions.tobytes(), answers.data, _raise)
        return answers
