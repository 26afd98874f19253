"""The settled hands of a bot's matches, unpacked only as far as the bot reads them."""

import threading
from collections.abc import Callable
from functools import cached_property
from itertools import repeat
from typing import Any, Self

from msgspec import Struct

from arena.game.codes import decode
from arena.game.hands import Hand
from arena.game.tables import NOBODY
from arena.strategy.layout import PAST_BY_SEAT, past_layout

Fetch = Callable[[int], list[bytes]]  # gives the settled turns from this one on


def no_past(told: int) -> list[Any]:
    return []


class _Turn:
    """One turn of all the bot's matches. Each attribute is a list by match."""

    def __init__(self, rows: bytes, seats: int) -> None:
        self._rows, self._seats, self._layout = rows, seats, past_layout(seats)
        self.banker = self._layout.parse(rows)["banker"].tolist()

    def only(self, match: int) -> "_Turn":
        return _Turn(self._layout.parse(self._rows)[match].tobytes(), self._seats)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Turn, (self._rows, self._seats)

    def _unpack(self, name: str) -> list[tuple[int, ...]]:
        return list(self._layout.reader[name].iter_unpack(self._rows))

    @cached_property
    def bets(self) -> list[tuple[int, ...]]:
        return self._unpack("bets")

    @cached_property
    def chips_before(self) -> list[tuple[int, ...]]:
        return self._unpack("chips_before")

    @cached_property
    def chips_after(self) -> list[tuple[int, ...]]:
        return self._unpack("chips_after")

    @cached_property
    def hands(self) -> list[tuple[Hand | None, ...]]:
        by_seat = self._layout.parse(self._rows)["hands"].T.tolist()
        return list(zip(*(map(decode, column) for column in by_seat)))


class PastHand(Struct, frozen=True, eq=False, gc=False):
    """A settled hand. Its tuples are by seat."""

    _turn: _Turn
    _match: int
    banker: int

    @property
    def bets(self) -> tuple[int, ...]:
        return self._turn.bets[self._match]

    @property
    def hands(self) -> tuple[Hand | None, ...]:
        """None for a seat that was out."""
        return self._turn.hands[self._match]

    @property
    def chips_before(self) -> tuple[int, ...]:
        return self._turn.chips_before[self._match]

    @property
    def chips_after(self) -> tuple[int, ...]:
        return self._turn.chips_after[self._match]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return PastHand, (self._turn.only(self._match), 0, self.banker)

    def __repr__(self) -> str:
        return f"PastHand({', '.join(f'{name}={getattr(self, name)}' for name in ('banker', *PAST_BY_SEAT))})"


class Histories:
    def __init__(self, seats: int, by_match: list[tuple[PastHand, ...]], fetch: Fetch = no_past) -> None:
        self._seats, self._by_match, self._fetch = seats, by_match, fetch
        self._updating, self._turns = threading.Lock(), 0

    def of(self, match: int, hands: int) -> tuple[PastHand, ...]:
        """The first hands of a match: a view that was kept must not see those settled since."""
        if len(self._by_match[match]) < hands:
            with self._updating:
                stale = len(self._by_match[match]) < hands  # another thread may have fetched them
                for rows in self._fetch(self._turns) if stale else []:
                    self._add(_Turn(rows, self._seats))
        return self._by_match[match][:hands]

    def _add(self, turn: _Turn) -> None:
        self._turns += 1
        latest = map(PastHand, repeat(turn), range(len(self._by_match)), turn.banker)
        self._by_match = [
            past if hand.banker == NOBODY else (*past, hand) for past, hand in zip(self._by_match, latest)
        ]
