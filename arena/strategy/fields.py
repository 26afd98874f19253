"""Each field of a view, declared once.

The rows that a bot is sent, `View`, `Views`, each language's view and the site's rules page follow from this.
"""

from collections.abc import Callable, Mapping
from typing import Any, Generic, Literal, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import NO_HAND, Ints, whole_hand
from arena.game.decisions import DECISIONS
from arena.game.hands import Hand
from arena.game.rules import Rules

T = TypeVar("T")
Rows = NDArray[np.void]
FieldKind = Literal["number", "seat", "flag", "hand", "bets"]  # a seat may be none
WorkOut = Callable[[Rows, str, Rules], Ints]  # from the rows of some questions, and their decision


class Unpacked(Generic[T]):
    """An attribute of one record among many. When it is first read, it is unpacked for them all."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: Any, owner: type) -> T:
        if record is None:
            return cast(T, self)
        value: T = record._source[self.name][record._row]
        return value


class ViewField(Unpacked[T]):
    """Unless it is worked out from other fields, it is the engine's array of the same name."""

    def __init__(
        self,
        kind: FieldKind,
        meaning: str,
        *,
        by_seat: bool = False,
        work_out: WorkOut | None = None,
        sent_as: str | Mapping[str, str] | None = None,
    ) -> None:
        """`sent_as` is a smaller type than the usual one, as `struct` writes it, or several arrays' types."""
        self.kind = kind
        self.meaning = self.__doc__ = meaning
        self.by_seat = by_seat
        self.work_out = work_out
        self._sent_as = sent_as or ({} if work_out else "?" if kind == "flag" else "i")

    @property
    def columns(self) -> Mapping[str, str]:
        """That it adds to a row, with their types."""
        return {self.name: self._sent_as} if isinstance(self._sent_as, str) else self._sent_as

    def values(self, rows: Rows, decision: str, rules: Rules) -> Ints:
        """For many questions, in numbers: a hand as its code, and legal bets as how many there are."""
        return self.work_out(rows, decision, rules) if self.work_out else rows[self.name]


def own_chips(rows: Rows) -> Ints:
    return np.asarray(rows["chips"][np.arange(len(rows)), rows["seat"]])


def _is_banker(rows: Rows, decision: str, rules: Rules) -> Ints:
    return np.asarray(rows["seat"] == rows["banker"])


def _own_hand(rows: Rows, decision: str, rules: Rules) -> Ints:
    return rows["hand"] if DECISIONS[decision].with_hand else np.full(len(rows), NO_HAND)


def _legal_bets(rows: Rows, decision: str, rules: Rules) -> Ints:
    if decision != "bet":
        return np.zeros(len(rows), int)
    return np.searchsorted(rules.bet_sizes, own_chips(rows), "right")


def _shown(rows: Rows, decision: str, rules: Rules) -> Ints:
    return np.asarray(whole_hand(rows["shown"], rows["shown_third"].astype(np.int32)))


class ViewFields:
    """Compiled bots depend on this order, so a new one goes last. The engine's arrays are in `Tables`."""

    __slots__ = ()

    seat = ViewField[int]("number", "Your seat. Seats count from 0.", sent_as="h")
    banker = ViewField[int | None](
        "seat", "The banker's seat. Under casino rules there is none between terms.", sent_as="h"
    )
    is_banker = ViewField[bool]("flag", "Whether you hold the bank.", work_out=_is_banker)
    term_left = ViewField[int](
        "number", "Under casino rules, the undealt hands of the banker's term.", sent_as="h"
    )
    hand_number = ViewField[int]("number", "Which hand of the match this is, from 1.", sent_as="h")
    hands_left = ViewField[int](
        "number", "How many hands follow this one, unless more seats drop out.", sent_as="h"
    )
    # None where it has none, but typed for where it is read.
    hand = ViewField[Hand]("hand", "Your two cards, when you are asked about them.", work_out=_own_hand)
    legal_bets = ViewField[tuple[int, ...]](
        "bets", "In bet, the bets that you can afford, from low to high.", work_out=_legal_bets
    )
    chips = ViewField[tuple[int, ...]](
        "number", "Chips at the table. This hand's bets are not yet taken off.", by_seat=True
    )
    balances = ViewField[tuple[int, ...]](
        "number", "Under casino rules, chips that are not at the table.", by_seat=True
    )
    seated = ViewField[tuple[bool, ...]]("flag", "Whether it is still playing.", by_seat=True)
    bets = ViewField[tuple[int, ...]](
        "number", "This hand's bets: 0 for the banker, and for everyone until all have bet.", by_seat=True
    )
    card_counts = ViewField[tuple[int, ...]](
        "number", "How many cards it holds now: 0, 2 or 3.", by_seat=True, sent_as="b"
    )
    shown = ViewField[tuple[Hand | None, ...]](
        "hand",
        "Its hand, if that lies face up, as a Pok does.",
        by_seat=True,
        work_out=_shown,
        sent_as={"shown": "h", "shown_third": "b"},
    )
    caught = ViewField[tuple[bool, ...]](
        "flag", "Whether the banker has settled with it early, where it may catch.", by_seat=True
    )


class PastHandFields:
    """The engine's arrays are those of a `Turn` in its record."""

    __slots__ = ()

    banker = ViewField[int]("number", "Who held the bank.")
    bets = ViewField[tuple[int, ...]]("number", "Its bet.", by_seat=True)
    hands = ViewField[tuple[Hand | None, ...]]("hand", "Its hand, unless it was out.", by_seat=True)
    chips_before = ViewField[tuple[int, ...]]("number", "Its chips before the deal.", by_seat=True)
    chips_after = ViewField[tuple[int, ...]]("number", "Its chips afterwards.", by_seat=True)
    caught = ViewField[tuple[bool, ...]]("flag", "Whether it was settled early.", by_seat=True)


def _fields_of(record: type) -> dict[str, ViewField[Any]]:
    return {name: field for name, field in vars(record).items() if isinstance(field, ViewField)}


VIEW = _fields_of(ViewFields)
PAST_HAND = _fields_of(PastHandFields)
