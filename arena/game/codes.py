"""A hand as one integer, which is how arrays and messages hold it."""

from functools import cache
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.game.cards import DECK
from arena.game.hands import Hand, Kind, judge

Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Code = TypeVar("Code", int, Ints)

NO_HAND = -1
TWO_CARD_CODES = 52 * 52


def dealt(first: Code, second: Code) -> Code:
    return first + 52 * second


def drawn(code: Code, third: Code) -> Code:
    return code + TWO_CARD_CODES * (third + 1)


def encode(hand: Hand | None) -> int:
    if hand is None:
        return NO_HAND
    first, second, *third = (card.index for card in hand.cards)
    return drawn(dealt(first, second), third[0]) if third else dealt(first, second)


@cache
def decode(code: int) -> Hand | None:
    if code == NO_HAND:
        return None
    a, b = DECK[code % 52], DECK[code // 52 % 52]
    if code < TWO_CARD_CODES:
        kind, points, deng, _ = judge((a.rank, b.rank), a.suit == b.suit)
        return Hand((a, b), kind, points, deng)
    c = DECK[code // TWO_CARD_CODES - 1]
    kind, points, deng, _ = judge((a.rank, b.rank, c.rank), a.suit == b.suit == c.suit)
    return Hand((a, b, c), kind, points, deng)


class Ranking(NamedTuple):
    """Arrays to index with codes. The entry that NO_HAND finds means nothing."""

    strength: Ints
    deng: Ints
    points: Ints
    pok: Mask


@cache
def ranking(kinds: tuple[Kind, ...]) -> Ranking:
    """Every code's worth, given the kinds from best to worst."""
    by_ranks = []  # rank 0 stands for no third card
    for *ranks, one_suit in product(range(14), range(1, 14), range(1, 14), (False, True)):
        worth = judge(tuple(sorted(filter(None, ranks))), bool(one_suit))
        by_ranks.append((worth.strength(kinds), worth.deng, worth.points, worth.kind == "pok"))
    third, second, first = np.ogrid[-1:52, :52, :52]
    suited = (first % 4 == second % 4) & ((third < 0) | (third % 4 == first % 4))
    place = (((third // 4 + 1) * 13 + second // 4) * 13 + first // 4) * 2 + suited
    strength, deng, points, pok = np.array(by_ranks, np.int8).T.take(place.ravel(), axis=1)
    return Ranking(strength, deng, points, pok.astype(bool))
