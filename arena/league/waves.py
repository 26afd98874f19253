"""Plays a batch a few tables at a time, where some bot has no room for all its matches at once."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from arena.game.codes import Ints


def waves_of(slots: Ints, at_once: Mapping[int, int]) -> list[Ints]:
    """The tables of each wave, for line-ups [seat, table]. Those with no such slot are all in the first."""
    limited = np.isin(slots, list(at_once)).any(axis=0)
    waves: list[list[int]] = [np.flatnonzero(~limited).tolist(), []]
    seated = Counter[int]()
    for table in np.flatnonzero(limited).tolist():
        there = [slot for slot in slots[:, table].tolist() if slot in at_once]
        if any(seated[slot] == at_once[slot] for slot in there):
            waves.append([])
            seated.clear()
        waves[-1].append(table)
        seated.update(there)
    return [np.array(wave) for wave in waves if wave]
