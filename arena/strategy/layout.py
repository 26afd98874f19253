"""The rows that a bot is sent. Nothing about a game reaches a bot in any other way."""

import struct
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from arena.game.rules import RankBy, Rules
from arena.strategy.fields import PAST_HAND, VIEW, Rows, ViewField


def _columns(fields: Mapping[str, ViewField[Any]], by_seat: bool) -> dict[str, str]:
    chosen = (field for field in fields.values() if field.by_seat == by_seat)
    return {name: kind for field in chosen for name, kind in field.columns.items()}


# Each column's type, as `struct` writes it. `match` numbers the bot's own matches from 0.
PRIVATE = {"match": "H", "seat": "h", "hand": "h"}
# These are the attributes of `Tables` with the same names,
PUBLIC = {name: kind for name, kind in sorted(_columns(VIEW, False).items()) if name not in PRIVATE}
PUBLIC["hands_settled"] = "h"
PUBLIC_BY_SEAT = _columns(VIEW, True)
# and these of a `Turn` in its record.
PAST = _columns(PAST_HAND, False)
PAST_BY_SEAT = _columns(PAST_HAND, True)


class Layout:
    def __init__(self, single: Mapping[str, str], by_seat: Mapping[str, str], seats: int) -> None:
        fields: list[Any] = [*single.items(), *((name, kind, seats) for name, kind in by_seat.items())]
        self.dtype = np.dtype(fields, align=True)
        self.size = self.dtype.itemsize
        # Each spans a whole row and picks out one field, so it can read one row or iterate over all.
        self.reader = dict[str, struct.Struct]()
        self._strides = dict[str, tuple[Any, slice]]()
        kinds = {**single, **by_seat}
        for name, (field, start, *_) in (self.dtype.fields or {}).items():
            count = seats if name in by_seat else 1
            rest = self.size - start - field.itemsize
            self.reader[name] = struct.Struct(f"={start}x{count}{kinds[name]}{rest}x")
            step = field.base.itemsize
            self._strides[name] = kinds[name], slice(start // step, None, self.size // step)

    def numbers(self, data: bytes, name: str) -> memoryview:
        """A field that is one number. In a process that has just woken, NumPy takes far longer over this."""
        kind, places = self._strides[name]
        return memoryview(data).cast(kind)[places]

    def blank(self, count: int) -> Rows:
        return np.zeros(count, self.dtype)

    def parse(self, data: bytes) -> Rows:
        return np.frombuffer(data, self.dtype)


@cache
def question_layout(seats: int) -> Layout:
    return Layout(PRIVATE | PUBLIC, PUBLIC_BY_SEAT, seats)


@cache
def past_layout(seats: int) -> Layout:
    return Layout(PAST, PAST_BY_SEAT, seats)


class Game(NamedTuple):
    """What is the same in every view of a bot's matches."""

    rules: Rules
    seats: int
    rank_by: RankBy
