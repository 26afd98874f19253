"""What a bot bets, by where it stands and how many hands are left."""

import numpy as np

from arena.game.codes import Floats
from arena.league.batch import Played

FAR = 3  # by over this many of the largest bet
STANDINGS = ("leading", "behind", "far behind")
STRETCHES = {"6 or more": 6, "2 to 5": 2, "0 or 1": 0}  # of hands left


def bets_by_standing(played: Played) -> Floats:
    """[bets made or their total, standing, hands left] for slot 0, by STANDINGS and STRETCHES."""
    tables = played.tables
    seat = played.batch.rotation
    tally = np.zeros((2, len(STANDINGS), len(STRETCHES)))
    for number, turn in enumerate(tables.record):
        behind = turn.chips_before.max(axis=0) - turn.chips_before[seat]
        bets = turn.bets[seat]
        standing = np.searchsorted([0, FAR * tables.rules.bet_sizes[-1]], behind)
        stretch = sum(len(tables.record) - 1 - number < least for least in STRETCHES.values())
        for row, weights in enumerate((bets > 0, bets)):
            tally[row, :, stretch] += np.bincount(standing, weights, len(STANDINGS))
    return tally
