"""What a seat may know at the moment of a decision."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, repeat
from operator import eq
from typing import Any, Generic, Self, TypeVar, cast

import numpy as np
from msgspec import Struct, defstruct

from arena import products
from arena.game.codes import Ints
from arena.game.decisions import DECISIONS
from arena.game.hands import Hand
from arena.game.presets import DEFAULT, RulesLike, rules_from
from arena.game.rules import RankBy, Rules
from arena.game.tables import NOBODY
from arena.strategy.fields import VIEW, values_of
from arena.strategy.history import Histories, PastHand
from arena.strategy.layout import Game, Rows, question_layout, shown_in

FIELDS = tuple(VIEW)
T = TypeVar("T")


@lru_cache(300)
def _lowest_bets(sizes: range, count: int) -> tuple[int, ...]:
    return tuple(sizes[:count])


class Questions:
    """One decision, put to a bot for many of its matches at once."""

    def __init__(self, decision: str, data: bytes, game: Game, histories: Histories) -> None:
        self.decision = decision
        self.data = data
        self.game = game
        self.histories = histories
        self._layout = question_layout(game.seats)
        self.unpacked: dict[str, list[Any]] = {}  # the fields that views have had to ask for

    @property
    def rows(self) -> Rows:
        return self._layout.parse(self.data)

    def numbers(self, name: str) -> memoryview:
        return self._layout.numbers(self.data, name)

    def views(self, ready: tuple[str, ...] = ()) -> Iterator["View"]:
        """The hottest path of a run. The fields that are `ready` are the quickest to read."""
        rows = range(len(self.data) // self._layout.size)
        columns = (self.unpacked.get(name) or self.column(name) for name in ready)
        return map(_view_with(ready), repeat(self), rows, *columns)

    def views_like_the_first(self) -> Iterator["View"]:
        """Whatever is read from the first is ready in the rest."""
        yield View(self, 0)
        yield from islice(self.views(tuple(sorted(self.unpacked))), 1, None)

    def column(self, name: str) -> Iterable[Any]:
        """A field's value for each question."""
        rules = self.game.rules
        match name:
            case "hand" if DECISIONS[self.decision].with_hand:
                hands = rules.judge.own_hands
                return [hands[code] for code in self.numbers("hand").tolist()]
            case "hand":
                return [None] * len(self.rows)
            case "is_banker":
                return map(eq, self.numbers("seat").tolist(), self.numbers("banker").tolist())
            case "banker":
                return [None if seat == NOBODY else seat for seat in self.numbers("banker").tolist()]
            case "legal_bets":
                return _legal_bets(values_of(name, self.decision, self.rows, rules), rules)
            case "shown":
                return zip(*(map(rules.judge.hand, codes) for codes in shown_in(self.rows).T.tolist()))
            case "rules":
                return [rules] * len(self.numbers("seat"))
            case "_history_place":
                return zip(self.numbers("match").tolist(), self.numbers("hands_settled").tolist())
        if VIEW[name].by_seat:
            return self._layout.reader[name].iter_unpack(self.data)
        return self.numbers(name).tolist()


def _legal_bets(counts: Ints, rules: Rules) -> list[tuple[int, ...]]:
    """Nearly every seat can afford the same number of them."""
    most = int(counts.max())
    found = [_lowest_bets(rules.bet_sizes, most)] * len(counts)
    for row in np.flatnonzero(counts < most).tolist():
        found[row] = _lowest_bets(rules.bet_sizes, counts.item(row))
    return found


class _Field(Generic[T]):
    """When one view is asked for it, it is unpacked for all that came with that one."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name
        self.__doc__ = VIEW[name].meaning if name in VIEW else None

    def __get__(self, view: "View | None", owner: type) -> T:
        if view is None:
            return cast(T, self)
        unpacked = view._asked.unpacked
        if self._name not in unpacked:
            unpacked[self._name] = list(view._asked.column(self._name))
        value: T = unpacked[self._name][view._row]
        return value


class View(Struct, frozen=True, eq=False, gc=False):
    """A snapshot that never changes. Its tuples are by seat, and seats count from 0."""

    _asked: Questions
    _row: int

    seat = _Field[int]()
    banker = _Field[int | None]()
    is_banker = _Field[bool]()
    term_left = _Field[int]()
    hand_number = _Field[int]()
    hands_left = _Field[int]()
    hand = _Field[Hand]()  # None where it has none, but typed for where it is read
    legal_bets = _Field[tuple[int, ...]]()
    chips = _Field[tuple[int, ...]]()
    balances = _Field[tuple[int, ...]]()
    seated = _Field[tuple[bool, ...]]()
    bets = _Field[tuple[int, ...]]()
    card_counts = _Field[tuple[int, ...]]()
    shown = _Field[tuple[Hand | None, ...]]()
    caught = _Field[tuple[bool, ...]]()
    rules = _Field[Rules]()
    _history_place = _Field[tuple[int, int]]()  # its match, and the hands settled in it

    @property
    def history(self) -> tuple[PastHand, ...]:
        """This match's settled hands, oldest first."""
        return self._asked.histories.as_objects(*self._history_place)

    @property
    def rank_by(self) -> RankBy:
        """What the league's standings go by."""
        return self._asked.game.rank_by

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _parts(self) -> tuple[str, bytes, Game, list[bytes]]:
        """Its own row and history alone, and not those of the bot's other matches."""
        asked = self._asked
        row = asked.rows[self._row :][:1].copy()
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

    def _fields(self) -> dict[str, Any]:
        """Read from a copy, or printing one view would have every later one hold all its fields."""
        asked = self._asked
        copy = alone(asked.decision, asked.rows[self._row].tobytes(), asked.game, [])
        return {name: getattr(copy, name) for name in FIELDS}

    def describe(self) -> str:
        """One line for each field."""
        return "\n".join(f"{name} = {value!r}" for name, value in self._fields().items())

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={value!r}' for name, value in self._fields().items())})"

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
        example = products.load("authoring.example").example
        view: View = example(hand, decision, seats, rules_from(rules), rank_by, history, fields)
        return view


@cache
def _view_with(ready: tuple[str, ...]) -> Callable[..., View]:
    """A kind of view that holds these fields itself."""
    made = defstruct("View", ready, bases=(View,), frozen=True, eq=False, gc=False)
    return cast(type[View], made)


def _without_padding(rows: Rows) -> bytes:
    """A copy leaves whatever was in memory in the gaps between the fields."""
    clean = np.zeros(rows.shape, rows.dtype)
    for name in rows.dtype.names or ():
        clean[name] = rows[name]
    return clean.tobytes()


def alone(decision: str, row: bytes, game: Game, past: list[bytes]) -> View:
    """A view that shares nothing. `past` has a row for each hand of its history."""
    return next(Questions(decision, row, game, Histories.given(game, 1, past)).views())
