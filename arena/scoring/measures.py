"""The two things that a league can rank by, and how a match is scored in each."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from arena.game.codes import Ints
from arena.game.rules import RankBy, Rules
from arena.game.tables import Tables

WHOLE_WIN = 840  # divides evenly among any number of equal leaders, so that sums are exact
FINE = 256  # luck is kept as whole numbers too, in this many parts of a result's unit


class Measure(NamedTuple):
    name: RankBy
    column: str  # in standings
    heading: str
    words: str
    unit: str  # of a difference
    par: str  # what an ordinary bot scores
    whole: int  # what a score of 1 is stored as
    points: int  # what a difference of 1 is shown as
    pattern: str  # shows a score
    decimals: int
    least: float
    most: float

    def point(self, rules: Rules) -> float:
        """A point of win share, or a gain in chips that is about as hard to come by."""
        return 0.01 if self.name == "wins" else 0.025 * rules.bet_sizes[-1]

    def even(self, sizes: Sequence[int]) -> float:
        """The score of a bot that is no better or worse than its table."""
        return sum(1 / seats for seats in sizes) / len(sizes) if self.name == "wins" else 0


WINS = Measure(
    name="wins",
    column="win_share",
    heading="Win share",
    words="win share",
    unit="points of win share",
    par="an even share",
    whole=WHOLE_WIN,
    points=100,
    pattern="{:z.2%}",
    decimals=2,
    least=0,
    most=1,
)
CHIPS = Measure(
    name="chips",
    column="chips",
    heading="Chips",
    words="chips a match",
    unit="chips a match",
    par="breaking even",
    whole=1,
    points=1,
    pattern="{:+z,.1f}",
    decimals=1,
    least=-inf,
    most=inf,
)
MEASURES = {measure.name: measure for measure in (WINS, CHIPS)}


def results_of(tables: Tables) -> Ints:
    """[measure, seat, table]: the share of the win, and the chips gained."""
    scores = tables.scores.astype(np.int64)
    leads = scores == scores.max(axis=0)
    return np.array([leads * (WHOLE_WIN // leads.sum(axis=0)), scores - tables.rules.starting_score])
