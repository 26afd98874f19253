"""A hand as one integer, which is how arrays and messages hold it."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.game.cards import DECK, Card
from arena.game.hands import Hand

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


def whole_hand(two: Any, third: Any) -> Any:
    """From the code of its first two cards, and one more than its third card or else 0."""
    return two + TWO_CARD_CODES * third


def encode(hand: Hand | None) -> int:
    if hand is None:
        return NO_HAND
    first, second, *third = (card.index for card in hand.cards)
    return drawn(dealt(first, second), third[0]) if third else dealt(first, second)


def cards_of(code: int) -> tuple[Card, ...]:
    two = DECK[code % 52], DECK[code // 52 % 52]
    return two if code < TWO_CARD_CODES else (*two, DECK[code // TWO_CARD_CODES - 1])


def card_indexes(codes: Ints) -> Ints:
    """[..., card]: each one's place in DECK, or -1 for a third card that was not drawn."""
    codes = codes.astype(np.int64)
    return np.stack([codes % 52, codes // 52 % 52, codes // TWO_CARD_CODES - 1], axis=-1)
