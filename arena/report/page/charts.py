"""Figures turned into positions on the page."""

from math import ceil, floor, log10

import numpy as np

from arena.game.codes import Floats
from arena.report.board import Board
from arena.scoring.measures import WINS, Measure
from arena.store.snapshot import POINTS


class Axis:
    def __init__(self, span: tuple[float, float], measure: Measure) -> None:
        padding = (span[1] - span[0]) * 0.06 or 0.01
        self._least = span[0] - padding
        self._most = span[1] + padding
        self._measure = measure

    def at(self, value: float) -> float:
        """In percent of its length."""
        return round(100 * (value - self._least) / (self._most - self._least), 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """A few round numbers."""
        rough = (self._most - self._least) / 5
        step = next(
            step for multiple in (1, 2, 5, 10) if (step := multiple * 10 ** floor(log10(rough))) >= rough
        )
        values = [
            step * multiple for multiple in range(ceil(self._least / step), floor(self._most / step) + 1)
        ]
        return [
            (self.at(value), f"{100 * value:g}%" if self._measure == WINS else f"{value:,g}")
            for value in values
        ]


def curves(means: Floats, board: Board) -> tuple[Axis, list[str]]:
    """The axis, and the points of a line for each bot."""
    axis = Axis((min(means.min(), board.even), max(means.max(), board.even)), board.measure)
    across = np.arange(1, POINTS + 1) * 100 / POINTS
    return axis, [" ".join(f"{x:.1f},{100 - axis.at(y):.1f}" for x, y in zip(across, row)) for row in means]
