"""The settled hands of a bot's matches, unpacked only as far as the bot reads them."""

import struct
import threading
from collections.abc import Callable
from functools import cached_property
from itertools import repeat
from typing import Any, Self

import numpy as np
from msgspec import Struct

from arena.game.codes import NO_HAND, Ints
from arena.game.hands import Hand
from arena.game.judge import Judge
from arena.game.tables import NOBODY
from arena.strategy.fields import PAST_HAND, PastHandFields, Rows
from arena.strategy.layout import Game, past_layout

Fetch = Callable[[int], list[bytes]]  # gives the settled turns from this one on


def no_past(told: int) -> list[Any]:
    return []


class _Turn(dict[str, Any]):
    """One turn of all the bot's matches. It keeps each field that is asked for, by match."""

    def __init__(self, rows: bytes, game: Game) -> None:
        self._rows = rows
        self._game = game
        self._layout = past_layout(game.seats)

    def __missing__(self, name: str) -> Any:
        field = PAST_HAND[name]
        if field.kind == "hand":
            self[name] = _Hands(self._rows, self._layout.reader[name], self._game.rules.judge)
        elif field.by_seat:
            self[name] = list(self._layout.reader[name].iter_unpack(self._rows))
        else:
            self[name] = self._layout.numbers(self._rows, name).tolist()
        return self[name]

    def only(self, match: int) -> "_Turn":
        return _Turn(self._layout.parse(self._rows)[match].tobytes(), self._game)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Turn, (self._rows, self._game)


class _Hands(dict[int, tuple[Hand | None, ...]]):
    """Unpacked one match at a time, as a hand of three cards is slow to make."""

    def __init__(self, rows: bytes, reader: struct.Struct, judge: Judge) -> None:
        self._rows = rows
        self._reader = reader
        self._judge = judge

    def __missing__(self, match: int) -> tuple[Hand | None, ...]:
        codes = self._reader.unpack_from(self._rows, match * self._reader.size)
        hands = self[match] = tuple(map(self._judge.hand, codes))
        return hands


class PastHand(Struct, PastHandFields, frozen=True, eq=False, gc=False):
    """A settled hand. Its tuples are by seat."""

    _source: _Turn
    _row: int
    banker: int  # held here, as it is known already

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return PastHand, (self._source.only(self._row), 0, self.banker)

    def __repr__(self) -> str:
        return f"PastHand({', '.join(f'{name}={getattr(self, name)}' for name in PAST_HAND)})"


class Histories:
    """Of all of a bot's matches. They are fetched when first read, and then shown as objects or as arrays."""

    def __init__(self, game: Game, matches: int, fetch: Fetch) -> None:
        self._game, self._fetch = game, fetch
        self._updating = threading.Lock()  # any of the bot's threads may read a history
        self._turns: list[bytes] = []
        self._counts = np.zeros(matches, int)  # of each match's hands in those
        self._objects: list[tuple[PastHand, ...]] = [()] * matches
        self._turns_as_objects = self._turns_as_rows = 0

    @classmethod
    def given(cls, game: Game, matches: int, turns: list[bytes]) -> Self:
        return cls(game, matches, lambda told: turns[told:])

    def _fetch_up_to(self, matches: Ints | int, hands: Ints | int) -> None:
        if (self._counts[matches] < hands).any():
            for turn in self._fetch(len(self._turns)):
                self._turns.append(turn)
                self._counts += past_layout(self._game.seats).parse(turn)["banker"] != NOBODY

    def as_turns(self, matches: Ints, hands: Ints) -> list[bytes]:
        """As they were sent: enough for the first `hands` of each of `matches`."""
        self._fetch_up_to(matches, hands)
        return self._turns

    def as_objects(self, match: int, hands: int) -> tuple[PastHand, ...]:
        """The first hands of a match: a view that was kept must not see those settled since."""
        if len(self._objects[match]) < hands:
            with self._updating:
                self._fetch_up_to(match, hands)
                for rows in self._turns[self._turns_as_objects :]:
                    self._add_objects(_Turn(rows, self._game))
                self._turns_as_objects = len(self._turns)
        return self._objects[match][:hands]

    def _add_objects(self, turn: _Turn) -> None:
        latest = map(PastHand, repeat(turn), range(len(self._objects)), turn["banker"])
        self._objects = [
            past if hand.banker == NOBODY else (*past, hand) for past, hand in zip(self._objects, latest)
        ]

    def as_rows(self, matches: Ints, hands: Ints) -> Rows:
        """[question, hand]: the first `hands` of each of `matches`, and then blanks."""
        with self._updating:
            self._fetch_up_to(matches, hands)
            by_match, counts = self._rows
            for turn in map(past_layout(self._game.seats).parse, self._turns[self._turns_as_rows :]):
                played = np.flatnonzero(turn["banker"] != NOBODY)
                by_match[played, counts[played]] = turn[played]
                counts[played] += 1
            self._turns_as_rows = len(self._turns)
        rows = by_match[matches, : hands.max()]
        later = np.arange(rows.shape[1]) >= hands[:, None]
        for name, field in PAST_HAND.items():
            rows[name][later] = NO_HAND if name == "banker" or field.kind == "hand" else 0
        return rows

    @cached_property
    def _rows(self) -> tuple[Rows, Ints]:
        """[match, hand], and how many each match has."""
        rules, seats, _ = self._game
        matches = len(self._counts)
        blank = past_layout(seats).blank(matches * rules.turns(seats))
        return blank.reshape(matches, -1), np.zeros(matches, int)
