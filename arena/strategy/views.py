"""What a batched bot is given: the view's fields for many questions at once, as read-only arrays."""

from collections import namedtuple
from collections.abc import Iterable
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.game.cards import SUITS
from arena.game.codes import NO_HAND, Ints, Mask, card_indexes
from arena.game.rules import Rules
from arena.game.tables import NOBODY
from arena.strategy.features import action_masks, features, options_for
from arena.strategy.fields import PAST_HAND, VIEW, Rows, ViewField
from arena.strategy.history import Histories
from arena.strategy.layout import Game, past_layout, question_layout
from arena.strategy.view import Questions, View

Array = NDArray[Any]


MOST_SHOWN = 3


def _fixed(values: Array) -> Array:
    """Whole numbers are widened, so that a bot's arithmetic cannot overflow.

    They are stored seat by seat, which makes a sum or a maximum over the seats many times quicker.
    """
    array = values.astype(np.int64, order="F") if values.dtype.kind in "iu" else values
    array.flags.writeable = False
    return array


class Cards(NamedTuple):
    """[..., card]. Where there is no card, the rank is 0 and the suit is empty."""

    rank: Array
    suit: Array


class Hands:
    """Where there is no hand, `points` is -1, `deng` is 0 and `kind` is empty."""

    def __init__(self, hands: Ints, rules: Rules, cards: int) -> None:
        self._codes, self._cards = hands, cards
        self._judge = rules.judge
        self._held = hands != NO_HAND

    def __repr__(self) -> str:
        hands = np.vectorize(lambda code: str(self._judge.hand(code)), otypes=[object])(self._codes)
        return f"Hands({np.array2string(hands, separator=', ', threshold=50)})"

    @cached_property
    def points(self) -> Array:
        return _fixed(np.where(self._held, self._judge.points.take(self._codes), -1))

    @cached_property
    def deng(self) -> Array:
        return _fixed(self._judge.deng.take(self._codes) * self._held)

    @cached_property
    def kind(self) -> Array:
        kinds = np.array(["", *self._judge.kinds])
        return _fixed(kinds.take((self._judge.kind.take(self._codes) + 1) * self._held))

    @cached_property
    def cards(self) -> Cards:
        cards = card_indexes(self._codes)[..., : self._cards]
        there = self._held[..., None] & (cards >= 0)
        return Cards(
            _fixed((cards // 4 + 1) * there), _fixed(np.array(["", *SUITS]).take((cards % 4 + 1) * there))
        )


if TYPE_CHECKING:

    class History:
        hands: Hands

        def __init__(self, *fields: Array | Hands) -> None: ...

        def __getattr__(self, name: str) -> Array: ...

else:
    History = namedtuple("History", PAST_HAND)


class Views:
    """It has each field of a View. Those that are hands are Hands, and the rest are arrays."""

    hand: Hands
    shown: Hands

    def __init__(self, decision: str, rows: Rows, game: Game, histories: Histories) -> None:
        self._decision = decision
        self._rows = rows
        self._game = game
        self._histories = histories
        self.rules = game.rules
        self.rank_by = game.rank_by

    @staticmethod
    def of(views: Iterable[View]) -> "Views":
        """Some views of one decision, as a batched bot is given them. Each is of a match of its own."""
        parts = [view._parts() for view in views]
        if len({(decision, game) for decision, _, game, _ in parts}) != 1:
            raise ValueError("give one view or more, all of one decision, rules, rank_by and number of seats")
        decisions, rows, games, pasts = zip(*parts)
        layout = past_layout(games[0].seats)
        sat_out = layout.blank(1)
        sat_out["banker"] = NOBODY
        turns = [b"".join(hands) for hands in zip_longest(*pasts, fillvalue=sat_out.tobytes())]
        asked = question_layout(games[0].seats).parse(b"".join(rows)).copy()
        asked["match"] = range(len(asked))
        return Views(decisions[0], asked, games[0], Histories.given(games[0], len(asked), turns))

    def __getitem__(self, row: int) -> View:
        """One of them, as an ordinary bot is given it."""
        return next(
            Questions(self._decision, self._rows[[row]].tobytes(), self._game, self._histories).views()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Views.of, ([self[row] for row in range(len(self))],)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __dir__(self) -> list[str]:
        return sorted({"match", *VIEW, *(name for name in super().__dir__() if not name.startswith("_"))})

    def __repr__(self) -> str:
        shown = [f"  {self[row]!r}," for row in range(min(len(self), MOST_SHOWN))]
        more = [f"  and {len(self) - MOST_SHOWN:,} more"] * (len(self) > MOST_SHOWN)
        return "\n".join([f"<{len(self):,} views of {self._decision}:", *shown, *more]) + ">"

    def __len__(self) -> int:
        return len(self._rows)

    def __getattr__(self, name: str) -> Array:
        """A field. It is worked out when it is first read."""
        if name == "match":
            found: Array | Hands = _fixed(self._rows["match"])
        elif name in VIEW:
            found = self._arrays_of(VIEW[name])
        else:
            raise AttributeError(f"views have no field {name!r}")
        vars(self)[name] = found
        return cast(Array, found)

    def _arrays_of(self, field: ViewField[Any]) -> Array | Hands:
        values = field.values(self._rows, self._decision, self.rules)
        if field.kind == "hand":
            return Hands(values, self.rules, 3 if field.by_seat and self.rules.asks("catch") else 2)
        if field.kind == "bets":
            return _fixed(self._bets(values))
        return _fixed(values)

    def _bets(self, counts: Ints) -> Array:
        """[question, bet]. A seat that cannot afford them all has its largest repeated."""
        if self._decision != "bet":
            return np.empty((len(self), 0), int)
        bets = np.array(self.rules.bet_sizes)
        return np.asarray(np.minimum(bets, bets[counts - 1, None]))

    @cached_property
    def history(self) -> History:
        """[question, hand, ...], oldest first. After a match's last hand, `banker` is -1 and all is blank."""
        rows = self._histories.as_rows(self._rows["match"], self._rows["hands_settled"])
        fields = (
            Hands(rows[name], self.rules, 3) if field.kind == "hand" else _fixed(rows[name])
            for name, field in PAST_HAND.items()
        )
        return History(*fields)

    @cached_property
    def features(self) -> NDArray[np.float32]:
        return _fixed(features(self._decision, self._rows, self._game))

    def action_masks(self) -> Mask:
        """As the environments give."""
        return action_masks(self._decision, self._rows, self.rules)

    def answers_for(self, actions: ArrayLike) -> Array:
        """What to return, to make the environments' `actions`."""
        options = np.array(dict(self.rules.decisions)[self._decision])
        return np.asarray(options.take(options_for(actions, len(self), self._decision, self.rules)))
