"""What a hand of two or three cards is worth."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct

from arena.game.cards import Card

Kind = Literal["pok", "tong", "straight_flush", "straight", "three_courts", "points"]
JACK = 11


class Worth(NamedTuple):
    kind: Kind
    points: int
    deng: int
    height: int  # decides between two hands of one kind

    def strength(self, kinds: tuple[Kind, ...]) -> int:
        """One number by which the better hand is the greater, given the kinds from best to worst."""
        return (len(kinds) - kinds.index(self.kind)) * 16 + self.height


@cache
def judge(ranks: tuple[int, ...], one_suit: bool) -> Worth:
    """The rule sheet's table of hands. Every other ranking in the arena is built from this."""
    points = sum(rank for rank in ranks if rank < 10) % 10
    low, top = min(ranks), max(ranks)
    if len(ranks) == 2:
        deng = 2 if one_suit or low == top else 1
        return Worth("pok" if points >= 8 else "points", points, deng, points)
    if low == top:
        return Worth("tong", points, 5, top)
    if sorted(ranks) == [low, low + 1, low + 2]:
        return Worth("straight_flush", points, 5, top) if one_suit else Worth("straight", points, 3, top)
    if low >= JACK:
        return Worth("three_courts", points, 3, 0)
    return Worth("points", points, 3 if one_suit else 1, points)


def worth_of(cards: tuple[Card, ...]) -> Worth:
    return judge(tuple([card.rank for card in cards]), len({card.suit for card in cards}) == 1)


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
        return Hand(held, *worth_of(held)[:3])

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
