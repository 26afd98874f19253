"""The rows that a bot is sent. Nothing about a game reaches a bot in any other way."""

import struct
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import Ints, whole_hand
from arena.game.rules import RankBy, Rules

Rows = NDArray[np.void]

# Each field's type, as `struct` writes it. `match` numbers the bot's own matches from 0.
PRIVATE = {"match": "H", "seat": "h", "hand": "h"}
# These are the attributes of `Tables` with the same names,
PUBLIC = dict.fromkeys(("banker", "hand_number", "hands_left", "term_left", "hands_settled"), "h")
PUBLIC_BY_SEAT = {
    "chips": "i",
    "balances": "i",
    "seated": "?",
    "bets": "i",
    "card_counts": "b",
    "shown": "h",
    "shown_third": "b",
    "caught": "?",
}
# and these of a `Turn` in its record.
PAST = {"banker": "i"}
PAST_BY_SEAT = dict.fromkeys(("bets", "hands", "chips_before", "chips_after"), "i") | {"caught": "?"}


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


def shown_in(rows: Rows) -> Ints:
    """[question, seat]: the code of each hand that lies face up."""
    codes: Ints = whole_hand(rows["shown"], rows["shown_third"].astype(np.int32))
    return codes


class Game(NamedTuple):
    """What is the same in every view of a bot's matches."""

    rules: Rules
    seats: int
    rank_by: RankBy
