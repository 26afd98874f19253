"""The rows of 32-bit integers that a bot is sent. Nothing about a game reaches a bot in any other way."""

import struct
from collections.abc import Sequence
from functools import cache

# `match` numbers the bot's own matches from 0. The rest are the attributes of `Tables` with those names.
PRIVATE = ("match", "seat", "hand")
PUBLIC = ("banker", "hand_number", "hands_left", "term_left", "hands_settled")
PUBLIC_BY_SEAT = ("chips", "balances", "seated", "bets", "card_counts", "shown")
PAST_BY_SEAT = ("bets", "hands", "chips_before", "chips_after")


class Layout:
    """Where each field lies in a row: first those of one number, then those with a number for each seat."""

    def __init__(self, single: Sequence[str], by_seat: Sequence[str], seats: int) -> None:
        self.start = {name: place for place, name in enumerate(single)}
        self.start |= {name: len(single) + place * seats for place, name in enumerate(by_seat)}
        self.width = len(single) + len(by_seat) * seats
        self.size = 4 * self.width
        # Each spans a whole row and picks out one field, so it can read one row or iterate over all.
        self.reader = {}
        for name, start in self.start.items():
            count = seats if name in by_seat else 1
            self.reader[name] = struct.Struct(f"={4 * start}x{count}i{4 * (self.width - start - count)}x")

    def column(self, rows: bytes, name: str) -> list[int]:
        return memoryview(rows).cast("i")[self.start[name] :: self.width].tolist()


@cache
def question_layout(seats: int) -> Layout:
    return Layout(PRIVATE + PUBLIC, PUBLIC_BY_SEAT, seats)


@cache
def past_layout(seats: int) -> Layout:
    return Layout(("banker",), PAST_BY_SEAT, seats)
