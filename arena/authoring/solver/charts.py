"""The 13-by-13 chart of starting hands, and the names of its cells."""

from collections.abc import Sequence

import numpy as np

from arena.authoring.solver.payoffs import CODES, JUDGE, KIND, KINDS, POK
from arena.game.cards import RANKS
from arena.game.codes import Floats

HANDS_OF_KIND = np.bincount(KIND)


def by_kind(by_hand: Floats) -> Floats:
    """The mean over each kind's hands."""
    return np.asarray(np.bincount(KIND, by_hand) / HANDS_OF_KIND)


def kind_name(kind: int) -> str:
    row, column = divmod(kind, 13)
    low = RANKS[min(row, column)]
    high = RANKS[max(row, column)]
    return f"{low}-{high}" + ("" if row == column else " suited" if row < column else " offsuit")


def kind_points(kind: int) -> int:
    return int(JUDGE.points[CODES[kind == KIND][0]])


def chart(draws: Floats, marked: Sequence[int] = ()) -> list[str]:
    """D draws, s stands, ? does either, and - is a Pok. A cell that is marked has a * after it."""
    chances = by_kind(draws)
    pok = by_kind(POK.astype(float))
    letters = np.select([pok > 0, chances > 1 - 1e-9, chances < 1e-9], ["-", "D", "s"], "?")
    cells = [f"{letters[kind]}{'*' if kind in marked else ' '}" for kind in range(KINDS)]
    rows = [f"{rank} {''.join(cells[13 * row : 13 * row + 13])}" for row, rank in enumerate(RANKS)]
    return [f"  {' '.join(RANKS)} ", *rows]
