"""What a seat may know at the moment of a decision."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, repeat
from typing import Any, Self, cast

import numpy as np
from msgspec import Struct, defstruct

from arena import products
from arena.game.codes import Ints
from arena.game.hands import Hand
from arena.game.presets import DEFAULT, RulesLike, rules_from
from arena.game.rules import RankBy, Rules
from arena.game.tables import NOBODY
from arena.strategy.fields import VIEW, Rows, Unpacked, ViewField, ViewFields
from arena.strategy.history import Histories, PastHand
from arena.strategy.layout import Game, question_layout

FIELDS = tuple(VIEW)


@lru_cache(300)
def _lowest_bets(sizes: range, count: int) -> tuple[int, ...]:
    return tuple(sizes[:count])


class Questions(dict[str, list[Any]]):
    """One decision, put to a bot for many of its matches at once. It keeps each field that is asked for."""

    def __init__(self, decision: str, data: bytes, game: Game, histories: Histories) -> None:
        self.decision = decision
        self.data = data
        self.game = game
        self.histories = histories
        self._layout = question_layout(game.seats)

    def __missing__(self, name: str) -> list[Any]:
        values = self[name] = list(self.column(name))
        return values

    @property
    def rows(self) -> Rows:
        return self._layout.parse(self.data)

    def numbers(self, name: str) -> memoryview:
        return self._layout.numbers(self.data, name)

    def views(self, ready: tuple[str, ...] = ()) -> Iterator["View"]:
        """The hottest path of a run. The fields that are `ready` are the quickest to read."""
        rows = range(len(self.data) // self._layout.size)
        columns = (self.get(name) or self.column(name) for name in ready)
        return map(_view_with(ready), repeat(self), rows, *columns)

    def views_like_the_first(self) -> Iterator["View"]:
        """Whatever is read from the first is ready in the rest."""
        yield View(self, 0)
        yield from islice(self.views(tuple(sorted(self))), 1, None)

    def column(self, name: str) -> Iterable[Any]:
        """A field's value for each question."""
        rules = self.game.rules
        if name == "rules":
            return [rules] * len(self.numbers("seat"))
        if name == "_history_place":
            return zip(self.numbers("match").tolist(), self.numbers("hands_settled").tolist())
        field = VIEW[name]
        if field.kind == "bets":
            return _legal_bets(field.values(self.rows, self.decision, rules), rules)
        values = self._plain_values(field)
        if name == "hand":
            hands = rules.judge.own_hands  # which is quicker than judging
            return [hands[code] for code in values]
        if field.kind == "hand":
            return _each(rules.judge.hand, values, field.by_seat)
        if field.kind == "seat":
            return _each(_seat_or_none, values, field.by_seat)
        return values

    def _plain_values(self, field: ViewField[Any]) -> Iterable[Any]:
        if field.work_out:
            values = field.work_out(self.rows, self.decision, self.game.rules).tolist()
            return map(tuple, values) if field.by_seat else iter(values)
        if field.by_seat:
            return self._layout.reader[field.name].iter_unpack(self.data)
        return self.numbers(field.name).tolist()


def _each(convert: Callable[[int], Any], values: Iterable[Any], by_seat: bool) -> Iterable[Any]:
    if by_seat:
        return zip(*(map(convert, of_seat) for of_seat in zip(*values)))
    return map(convert, values)


@cache
def _seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else seat


def _legal_bets(counts: Ints, rules: Rules) -> list[tuple[int, ...]]:
    """Nearly every seat can afford the same number of them."""
    most = int(counts.max())
    found = [_lowest_bets(rules.bet_sizes, most)] * len(counts)
    for row in np.flatnonzero(counts < most).tolist():
        found[row] = _lowest_bets(rules.bet_sizes, counts.item(row))
    return found


class View(Struct, ViewFields, frozen=True, eq=False, gc=False):
    """A snapshot that never changes. Its tuples are by seat, and seats count from 0."""

    _source: Questions
    _row: int

    rules = Unpacked[Rules]()
    _history_place = Unpacked[tuple[int, int]]()  # its match, and the hands settled in it

    @property
    def history(self) -> tuple[PastHand, ...]:
        """This match's settled hands, oldest first."""
        return self._source.histories.as_objects(*self._history_place)

    @property
    def rank_by(self) -> RankBy:
        """What the league's standings go by."""
        return self._source.game.rank_by

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _parts(self) -> tuple[str, bytes, Game, list[bytes]]:
        """Its own row and history alone, and not those of the bot's other matches."""
        asked = self._source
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
        asked = self._source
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
