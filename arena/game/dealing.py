"""All the chance in a run, derived from its seed with SHAKE-256.

A database stores decisions and no cards, so this file is part of its format: it must never deal differently.
"""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256, shake_256
from typing import Protocol

import numpy as np

from arena.game.codes import Ints

SPARES = 8


def chance(seed: str, purpose: str, numbers: Sequence[int], count: int) -> Ints:
    """[number, count] uniform 32-bit words. Knowing some tells nothing of the seed or of the others."""
    key = sha256(seed.encode()).digest() + purpose.encode()
    streams = [shake_256(b"%b %d" % (key, number)).digest(4 * count) for number in numbers]
    return np.frombuffer(b"".join(streams), "<u4").reshape(len(numbers), count)


class Deals(Protocol):
    """One deal for each table. Every seat has a third card waiting, so that a draw shifts no other card."""

    @property
    def cards(self) -> Ints:
        """[turn, seat, first/second/third, table]"""

    @property
    def lots(self) -> Ints:
        """[turn, seat, table]: in a draw by lot, the highest among those taking part wins."""


class SeededDeals:
    def __init__(self, seed: str, numbers: Sequence[int], turns: int, seats: int) -> None:
        self._seed, self._numbers, self._turns, self._seats = seed, numbers, turns, seats

    def _words(self, purpose: str, each_turn: int) -> Ints:
        words = chance(self._seed, purpose, self._numbers, self._turns * each_turn)
        return words.T.reshape(self._turns, each_turn, -1)

    @cached_property
    def cards(self) -> Ints:
        return self._tops[:, : 3 * self._seats].reshape(self._turns, self._seats, 3, -1)

    @cached_property
    def lots(self) -> Ints:
        return self._words("lots", self._seats)

    @property
    def spares(self) -> Ints:
        """[turn, card, table]: the next cards of each deck, which nobody is dealt."""
        return self._tops[:, 3 * self._seats :]

    @cached_property
    def _tops(self) -> Ints:
        words = zip(self._words("cards", 3 * self._seats), self._words("spares", SPARES))
        return np.array([_shuffle(np.concatenate(turn)) for turn in words])

    def others(self, count: int) -> Ints:
        """As `cards`, for this many turns that might have been dealt in place of any of the real ones."""
        words = chance(self._seed, "others", self._numbers, count * 3 * self._seats).T
        tops = [_shuffle(turn) for turn in words.reshape(count, 3 * self._seats, -1)]
        return np.array(tops).reshape(count, self._seats, 3, -1)


class SomeOf:
    """Some of the tables of other deals, in any order."""

    def __init__(self, deals: Deals, tables: Ints) -> None:
        self._deals = deals
        self._tables = tables

    @cached_property
    def cards(self) -> Ints:
        return self._deals.cards.take(self._tables, axis=-1)

    @cached_property
    def lots(self) -> Ints:
        return self._deals.lots.take(self._tables, axis=-1)


def _shuffle(words: Ints) -> Ints:
    """The top of one fresh deck for each column of words [card, table], by Fisher and Yates's method."""
    count, tables = words.shape
    decks = np.arange(52, dtype=np.uint8).repeat(tables).reshape(52, tables)
    columns = np.arange(tables)
    top = np.empty((count, tables), np.uint8)
    for card, word in enumerate(np.ascontiguousarray(words)):
        rest = decks[card:].reshape(-1)
        picked = (word.astype(np.int64) * (52 - card) >> 32) * tables + columns
        top[card] = rest[picked]
        rest[picked] = decks[card].copy()
    return top
