"""Which deals count for nobody."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from arena.game.codes import Ints, Mask

Pair = tuple[int, int]


class Voids(NamedTuple):
    sizes: Collection[int]  # of the tables that are still played
    disqualified: Collection[int] = ()
    apart: Collection[Pair] = ()

    def among(self, seats: int, bots: Ints) -> Mask:
        """[deal], for line-ups [place, deal]."""
        void = np.full(bots.shape[1], seats not in self.sizes)
        void |= np.isin(bots, list(self.disqualified)).any(axis=0)
        if self.apart:
            meetings = bots.astype(np.int64)[:, None] << 16 | bots
            void |= np.isin(meetings, [first << 16 | second for first, second in self.apart]).any(axis=(0, 1))
        return void
