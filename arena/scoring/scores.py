"""Some deals' scores, added up over their rotations. All statistics start from these."""

from typing import NamedTuple

import numpy as np

from arena.game.codes import Ints, Mask
from arena.game.dealing import SeededDeals
from arena.game.tables import Tables
from arena.scoring.estimates import Samples
from arena.scoring.luck import luck_of
from arena.scoring.measures import FINE, MEASURES, Measure, results_of


class Scores(NamedTuple):
    """A place is a position in a deal's line-up, which each rotation moves one seat on."""

    seats: int
    bots: Ints  # [place, deal], or [place, 1] if it is the same bots at every deal
    totals: Ints  # [each measure's result, then each one's luck if it was worked out; place, deal]

    def plus(self, other: "Scores") -> "Scores":
        """With another rotation of the same deals."""
        return self._replace(totals=self.totals + other.totals)

    def minus(self, other: "Scores") -> "Scores":
        return self._replace(totals=self.totals - other.totals)

    def of_places(self, places: slice) -> "Scores":
        return Scores(self.seats, self.bots[places], self.totals[:, places])

    def of_deals(self, deals: Mask) -> "Scores":
        return Scores(self.seats, self.bots[:, deals], self.totals[:, :, deals])

    def samples(self, measure: Measure) -> Samples:
        """Once all the rotations are in."""
        results, *luck = self.totals[list(MEASURES).index(measure.name) :: len(MEASURES)]
        return Samples(self.bots, results, self.seats * measure.whole, luck[0] / FINE if luck else None)


def scores_of(tables: Tables, deals: SeededDeals | None, lineups: Ints, rotation: int) -> Scores:
    """`lineups` [place, deal] has the bots as they sit in rotation 0. Without `deals` there is no luck."""
    totals = np.concatenate([results_of(tables), luck_of(tables, deals)]) if deals else results_of(tables)
    return Scores(tables.seats, lineups, np.roll(totals, -rotation, axis=1))


def end_to_end(parts: list[Scores]) -> Scores:
    """One bot's deals, from several parts."""
    totals = np.concatenate([part.totals for part in parts], axis=2)
    return Scores(parts[0].seats, parts[0].bots[:, :1], totals)


def side_by_side(parts: list[Scores]) -> Scores:
    """Several bots, each of which played the same deals without meeting the others."""
    bots = np.concatenate([part.bots for part in parts])
    return Scores(parts[0].seats, bots, np.concatenate([part.totals for part in parts], axis=1))
