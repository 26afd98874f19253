"""The 52 cards."""

from msgspec import Struct

RANKS = "A23456789TJQK"
SUITS = "cdhs"
SYMBOLS = "♣♦♥♠"
_LETTERS = str.maketrans(SYMBOLS, SUITS)


class Card(Struct, frozen=True, order=True, gc=False):
    """`rank` runs from ace 1 to king 13, and `suit` is one of c, d, h and s."""

    rank: int
    suit: str

    def __post_init__(self) -> None:
        if self.rank not in range(1, 14) or self.suit not in tuple(SUITS):
            raise ValueError(f"a card has a rank from 1 to 13 and one of the suits {SUITS}")

    @staticmethod
    def parse(text: str) -> "Card":
        rank = text[:-1].upper().replace("10", "T")
        suit = text[-1:].lower().translate(_LETTERS)
        if len(rank) != 1 or rank not in RANKS or suit not in SUITS:
            raise ValueError(f"{text!r} is not a card: write a rank ({RANKS}) and a suit ({SUITS}), as in 9c")
        return Card(RANKS.index(rank) + 1, suit)

    @property
    def index(self) -> int:
        """The card's place in DECK, which is how arrays hold it."""
        return (self.rank - 1) * 4 + SUITS.index(self.suit)

    def __hash__(self) -> int:
        # A Struct's own hash varies from process to process, and with it the order of a set.
        return self.index

    def __repr__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


DECK = tuple(Card(rank, suit) for rank in range(1, 14) for suit in SUITS)
