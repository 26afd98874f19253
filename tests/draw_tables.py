"""The table in bots/closer.py, worked out from the judge."""

import numpy as np

from arena.authoring.solver.payoffs import CODES, HIGH, JUDGE, KIND, LOW, POK
from arena.game import codes
from arena.game.presets.classic import Classic


def closers_table():
    """[kind of hand, 13]: in ten-thousandths, against others who draw on 4 or less."""
    class_of, pays = Classic().judge.payoff_table()
    cards = np.arange(52)[:, None]
    free = (cards != LOW) & (cards != HIGH)
    final = class_of[np.vstack([CODES, codes.drawn(CODES, cards)])]
    low = JUDGE.points[CODES] <= 4
    stood = np.bincount(final[0], ~POK & ~low, len(pays))
    drew = np.bincount(final[1:].ravel(), (free * low / 50).ravel(), len(pays))
    payoffs = np.arange(-5, 6)

    def change(other):
        chances = np.stack([(pays == payoff) @ other / other.sum() for payoff in payoffs], axis=1)[final]
        return (chances[1:] * free[..., None]).sum(axis=0) / 50 - chances[0]

    table = np.column_stack([change(stood + drew), change(stood) @ payoffs, change(drew) @ payoffs])
    return np.rint(10_000 * table[np.unique(KIND, return_index=True)[1]]).astype("<i2")
