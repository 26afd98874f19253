"""Everything that one seat decided in one turn, packed into one small integer. Part of the database's format.

Each decision is a digit, the first the lowest: the option's index, or one past the last for a fault.
"""

from itertools import accumulate
from operator import mul

import numpy as np

from arena.game.codes import Ints
from arena.game.decisions import Decision
from arena.game.rules import Rules


class Moves:
    """The moves of many matches, as `packed` [turn, seat, table]."""

    def __init__(self, rules: Rules, seats: int, tables: int) -> None:
        *places, span = accumulate(
            (len(decision.options) + 1 for decision in rules.decisions), mul, initial=1
        )
        self._places = {decision.name: place for decision, place in zip(rules.decisions, places)}
        dtype = np.min_scalar_type(span).newbyteorder("<")
        self.packed: Ints = np.zeros((rules.turns(seats), seats, tables), dtype)

    def write(self, turn: int, decision: Decision, digits: Ints) -> None:
        self.packed[turn] += digits.astype(self.packed.dtype) * self._places[decision.name]

    def read(self, turn: int, decision: Decision) -> Ints:
        return self.digits(self.packed[turn], decision)

    def digits(self, packed: Ints, decision: Decision) -> Ints:
        digits: Ints = packed // self._places[decision.name] % (len(decision.options) + 1)
        return digits

    def dump(self) -> list[bytes]:
        """One string of bytes for each table."""
        data = self.packed.transpose(2, 0, 1).tobytes()
        size = len(data) // self.packed.shape[2]
        return [data[start : start + size] for start in range(0, len(data), size)]

    def load(self, dumped: list[bytes]) -> None:
        turns, seats, tables = self.packed.shape
        by_table = np.frombuffer(b"".join(dumped), self.packed.dtype).reshape(tables, turns, seats)
        self.packed[:] = by_table.transpose(1, 2, 0)
