"""Where a way of drawing differs from perfect play, and what each difference costs against it."""

from typing import NamedTuple

import numpy as np

from arena.authoring.solver.charts import HANDS_OF_KIND, by_kind, kind_name, kind_points
from arena.authoring.solver.equilibrium import SITUATIONS, banker_gains, player_gains, solve
from arena.authoring.solver.payoffs import KIND
from arena.game.codes import Floats
from arena.game.rules import Rules

ROUNDING = 1e-12


class Mistake(NamedTuple):
    situation: str
    hand: str
    points: int
    draws: float  # how often it draws there
    best: str  # draw or stand
    cost: float  # percent of the bet, over all hands in that role
    kind: int


def mistakes(draws: Floats, rules: Rules) -> list[Mistake]:
    """Costliest first. `draws` is [situation, hand]."""
    perfect = solve(rules).draws
    gains = np.concatenate([player_gains(perfect, rules)[None], banker_gains(perfect, rules)])
    found = []
    for situation, (if_standing, if_drawing), chances in zip(SITUATIONS, gains, draws):
        edge = np.bincount(KIND, if_drawing - if_standing) / HANDS_OF_KIND
        drawn = by_kind(chances)
        costs = HANDS_OF_KIND * np.where(edge > 0, edge * (1 - drawn), -edge * drawn)
        for kind in np.flatnonzero(costs > ROUNDING).tolist():
            best = "draw" if edge[kind] > 0 else "stand"
            name = kind_name(kind)
            points = kind_points(kind)
            found.append(
                Mistake(situation, name, points, float(drawn[kind]), best, float(100 * costs[kind]), kind)
            )
    return sorted(found, key=lambda mistake: -round(mistake.cost, 12))
