"""What a hand of two or three cards is worth."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct

from arena.game.cards import Card

Kind = Literal["pok", "tong", "straight_flush", "straight", "three_courts", "points"]
JACK = 11


class Category(NamedTuple):
    kind: Kind
    points: int
    deng: int
    height: int  # decides between two hands of one kind


class KindInWords(NamedTuple):
    thai: str
    cards: str
    deng: str
    between: str


IN_WORDS: dict[Kind, KindInWords] = {
    "pok": KindInWords(
        "ป๊อก", "the first two make 8 or 9 points", "2 for a pair or one suit, else 1", "9 beats 8"
    ),
    "tong": KindInWords("ตอง", "three of one rank", "5", "the higher rank"),
    "straight_flush": KindInWords("เรียงสี", "three in a row, of one suit", "5", "the higher top card"),
    "straight": KindInWords("เรียง", "three in a row", "3", "the higher top card"),
    "three_courts": KindInWords("สามเหลือง", "any other three of J, Q and K", "3", "a tie"),
    "points": KindInWords(
        "แต้ม",
        "anything else",
        "two cards: 2 for a pair or one suit; three: 3 for one suit; else 1",
        "more points",
    ),
}


@cache
def classify(ranks: tuple[int, ...], one_suit: bool) -> Category:
    """The rule sheet's table of hands, from which a `Judge` is built."""
    points = sum(rank for rank in ranks if rank < 10) % 10
    low = min(ranks)
    top = max(ranks)
    if len(ranks) == 2:
        deng = 2 if one_suit or low == top else 1
        return Category("pok" if points >= 8 else "points", points, deng, points)
    if low == top:
        return Category("tong", points, 5, top)
    if sorted(ranks) == [low, low + 1, low + 2]:
        return (
            Category("straight_flush", points, 5, top) if one_suit else Category("straight", points, 3, top)
        )
    if low >= JACK:
        return Category("three_courts", points, 3, 0)
    return Category("points", points, 3 if one_suit else 1, points)


class Hand(Struct, frozen=True, gc=False):
    """Two or three cards, a drawn card last. Make one with `Hand.parse` or `Hand.of`."""

    cards: tuple[Card, ...]
    kind: Kind
    points: int
    deng: int

    @staticmethod
    def of(cards: Iterable[Card]) -> "Hand":
        held = tuple(cards)
        if len(held) not in (2, 3) or len(set(held)) < len(held):
            raise ValueError(f"a hand is two or three different cards, not {list(held)}")
        found = classify(tuple([card.rank for card in held]), len({card.suit for card in held}) == 1)
        return Hand(held, found.kind, found.points, found.deng)

    @staticmethod
    def parse(text: str) -> "Hand":
        """The hand written as in "9c Jc"."""
        return Hand.of(map(Card.parse, text.replace(",", " ").split()))

    def plus(self, card: Card | str) -> "Hand":
        """This hand after drawing `card`."""
        return Hand.of((*self.cards, Card.parse(card) if isinstance(card, str) else card))

    def __hash__(self) -> int:
        return hash(self.cards)

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))

    def __repr__(self) -> str:
        return f"Hand.parse('{self}')"
