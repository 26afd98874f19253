"""What a seat may know at the moment of a decision."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import Any, Self, cast

import numpy as np
from msgspec import Struct

from arena.game.codes import whole_hand
from arena.game.decisions import DECISIONS
from arena.game.hands import Hand
from arena.game.presets import DEFAULT, RulesLike, rules_from
from arena.game.rules import RankBy, Rules
from arena.game.tables import NOBODY
from arena.strategy.fields import VIEW
from arena.strategy.history import Histories, PastHand
from arena.strategy.layout import Game, Rows, question_layout

FIELDS = tuple(VIEW)


@cache
def _all_bets(rules: Rules) -> tuple[int, ...]:
    return tuple(rules.bet_sizes)


class Questions:
    """One decision, put to a bot for many of its matches at once."""

    def __init__(self, decision: str, data: bytes, game: Game, histories: Histories) -> None:
        self.data, self.game, self.histories = data, game, histories
        layout = question_layout(game.seats)
        self.rows = layout.parse(data)
        self.reader = layout.reader
        self.decision = decision
        self.bets = _all_bets(game.rules) if decision == "bet" else ()

    def views(self) -> Iterator["View"]:
        # The hottest path of a run: what nearly every bot reads is unpacked in bulk, the rest on demand.
        shared = repeat(self), range(0, len(self.data), self.rows.itemsize), self.rows["seat"].tolist()
        if DECISIONS[self.decision].with_hand:
            return map(_DrawView, *shared, self.game.rules.judge.own_hands.take(self.rows["hand"]).tolist())
        return map(_ChipsView, *shared, self.reader["chips"].iter_unpack(self.data))


class View(Struct, frozen=True, eq=False, gc=False):
    """A snapshot that never changes. Its tuples are by seat, and seats count from 0."""

    _asked: Questions
    _offset: int
    seat: int

    def _read(self, name: str) -> tuple[Any, ...]:
        return self._asked.reader[name].unpack_from(self._asked.data, self._offset)

    @property
    def hand(self) -> Hand:
        """None outside `draw`, and typed for the one place where it is read."""
        return cast(Hand, None)

    @property
    def chips(self) -> tuple[int, ...]:
        return self._read("chips")

    @property
    def banker(self) -> int | None:
        """None in casino while no term is running."""
        [banker] = self._read("banker")
        return None if banker == NOBODY else banker

    @property
    def is_banker(self) -> bool:
        return self._read("banker") == (self.seat,)

    @property
    def term_left(self) -> int:
        """In casino, the hands of the banker's term not yet dealt."""
        return int(self._read("term_left")[0])

    @property
    def hand_number(self) -> int:
        """From 1. In `stay` the hand just played, in `rebuy` and `bid` the coming one."""
        return int(self._read("hand_number")[0])

    @property
    def hands_left(self) -> int:
        """Hands to come after this one, if nobody else goes out."""
        return int(self._read("hands_left")[0])

    @property
    def balances(self) -> tuple[int, ...]:
        return self._read("balances")

    @property
    def seated(self) -> tuple[bool, ...]:
        return self._read("seated")

    @property
    def bets(self) -> tuple[int, ...]:
        """All 0 while bets are being made."""
        return self._read("bets")

    @property
    def legal_bets(self) -> tuple[int, ...]:
        """Ascending, and empty outside `bet`."""
        bets = self._asked.bets
        return bets[: bisect_right(bets, self.chips[self.seat])]

    @property
    def card_counts(self) -> tuple[int, ...]:
        return self._read("card_counts")

    @property
    def shown(self) -> tuple[Hand | None, ...]:
        """The Poks that lie face up, and after a catch, the caught hands and the banker's two cards."""
        thirds = self._read("shown_third")
        codes = map(whole_hand, self._read("shown"), thirds) if any(thirds) else self._read("shown")
        return tuple(map(self.rules.judge.hand, codes))

    @property
    def caught(self) -> tuple[bool, ...]:
        return self._read("caught")

    @property
    def history(self) -> tuple[PastHand, ...]:
        """This match's settled hands, oldest first."""
        return self._asked.histories.as_objects(self._read("match")[0], self._read("hands_settled")[0])

    @property
    def rules(self) -> Rules:
        return self._asked.game.rules

    @property
    def rank_by(self) -> RankBy:
        """What the league's standings go by."""
        return self._asked.game.rank_by

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _parts(self) -> tuple[str, bytes, Game, list[bytes]]:
        """Its own row and history alone, and not those of the bot's other matches."""
        asked = self._asked
        row = asked.rows[self._offset // asked.rows.itemsize :][:1].copy()
        past = asked.histories.as_rows(row["match"], row["hands_settled"])[0]
        row["match"] = 0
        return (
            asked.decision,
            _without_padding(row),
            asked.game,
            [_without_padding(hand) for hand in past[:, None]],
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return alone, self._parts()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and (self is other or self._parts() == other._parts())

    def __hash__(self) -> int:
        return hash((self.seat, self.chips, self.hand_number))

    def describe(self) -> str:
        """One line for each field."""
        return "\n".join(f"{name} = {getattr(self, name)!r}" for name in FIELDS)

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in FIELDS)})"

    @staticmethod
    def example(
        *,
        hand: Hand | str | None = None,
        decision: str | None = None,
        seats: int | None = None,
        rules: RulesLike = DEFAULT,
        rank_by: RankBy = "wins",
        history: Sequence[Any] = (),
        **fields: Any,
    ) -> "View":
        """A view for a unit test, with the fields that are given. Raises ValueError if no game gives one.

        It is of `draw` if there is a hand, and else of `bet`, unless `decision` names another.
        """
        from arena.strategy.example import example, seats_of

        if unknown := fields.keys() - FIELDS:
            raise TypeError(f"a view has no field {min(unknown)!r}; it has {', '.join(FIELDS)}")
        chosen = rules_from(rules)
        seats = seats_of(seats, chosen, history, fields)
        return example(decision, hand, Game(chosen.at(seats), seats, rank_by), history, fields)


class _DrawView(View, frozen=True, eq=False, gc=False):
    hand: Hand


class _ChipsView(View, frozen=True, eq=False, gc=False):
    chips: tuple[int, ...]


def _without_padding(rows: Rows) -> bytes:
    """A copy leaves whatever was in memory in the gaps between the fields."""
    clean = np.zeros(rows.shape, rows.dtype)
    for name in rows.dtype.names or ():
        clean[name] = rows[name]
    return clean.tobytes()


def alone(decision: str, row: bytes, game: Game, past: list[bytes]) -> View:
    """A view that shares nothing. `past` has a row for each hand of its history."""
    return next(Questions(decision, row, game, Histories.given(game, 1, past)).views())
