"""What a hand of two or three cards is worth."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct

from arena.game.cards import Card

if TYPE_CHECKING:
    from arena.game.presets import RulesLike

Kind = Literal["pok", "tong", "straight_flush", "straight", "three_courts", "points"]
Aces = Literal["low", "high", "both"]
JACK, HIGH_ACE = 11, 14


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
def classify(ranks: tuple[int, ...], one_suit: bool, aces: Aces = "low") -> Category:
    """The rule sheet's table of hands, from which a `Judge` is built."""
    points = sum(rank for rank in ranks if rank < 10) % 10
    low = min(ranks)
    top = max(ranks)
    if len(ranks) == 2:
        deng = 2 if one_suit or low == top else 1
        return Category("pok" if points >= 8 else "points", points, deng, points)
    if low == top:
        return Category("tong", points, 5, HIGH_ACE if top == 1 and aces != "low" else top)
    for ace in {"low": [1], "high": [HIGH_ACE], "both": [1, HIGH_ACE]}[aces]:
        first, second, third = sorted(ace if rank == 1 else rank for rank in ranks)
        if (second, third) == (first + 1, first + 2):
            return (
                Category("straight_flush", points, 5, third)
                if one_suit
                else Category("straight", points, 3, third)
            )
    if low >= JACK:
        return Category("three_courts", points, 3, 0)
    return Category("points", points, 3 if one_suit else 1, points)


class Hand(Struct, frozen=True, eq=False, gc=False):
    """Two or three cards, a drawn card last. Make one with `Hand.parse` or `Hand.of`."""

    cards: tuple[Card, ...]
    kind: Kind
    points: int
    deng: int
    _aces: Aces = "low"  # so that a card that is added is judged by the same rules

    @staticmethod
    def of(cards: Iterable[Card], rules: "RulesLike | None" = None) -> "Hand":
        """As those rules judge it, or else the classic ones."""
        if rules is None:
            return _judged(tuple(cards), "low")
        from arena.game.presets import rules_from

        return _judged(tuple(cards), rules_from(rules).judge.aces)

    @staticmethod
    def parse(text: str, rules: "RulesLike | None" = None) -> "Hand":
        """The hand written as in "9c Jc"."""
        return Hand.of(map(Card.parse, text.replace(",", " ").split()), rules)

    def plus(self, card: Card | str) -> "Hand":
        """This hand after drawing `card`."""
        return _judged((*self.cards, Card.parse(card) if isinstance(card, str) else card), self._aces)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and self.cards == other.cards and self.kind == other.kind

    def __hash__(self) -> int:
        return hash(self.cards)

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))

    def __repr__(self) -> str:
        rules = "" if self.kind == _judged(self.cards, "low").kind else f", {{'aces': '{self._aces}'}}"
        return f"Hand.parse('{self}'{rules})"


def _judged(held: tuple[Card, ...], aces: Aces) -> Hand:
    if len(held) not in (2, 3) or len(set(held)) < len(held):
        raise ValueError(f"a hand is two or three different cards, not {list(held)}")
    found = classify(tuple([card.rank for card in held]), len({card.suit for card in held}) == 1, aces)
    return Hand(held, found.kind, found.points, found.deng, aces)
