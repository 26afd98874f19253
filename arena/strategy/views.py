"""What a batched bot is given: the view's fields for many questions at once, as read-only arrays."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.game.cards import SUITS
from arena.game.codes import NO_HAND, TWO_CARD_CODES, Ints, Mask
from arena.game.rules import Rules
from arena.strategy.features import action_masks, features, options_for, own_chips
from arena.strategy.history import Histories
from arena.strategy.layout import PUBLIC, PUBLIC_BY_SEAT, Game, Rows

Array = NDArray[Any]
PLAIN = {"match", "seat", *PUBLIC, *PUBLIC_BY_SEAT} - {"shown", "hands_settled"}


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
        hands = self._codes.astype(np.int64)
        cards = np.stack([hands % 52, hands // 52 % 52, hands // TWO_CARD_CODES - 1][: self._cards], axis=-1)
        there = self._held[..., None] & (cards >= 0)
        return Cards(
            _fixed((cards // 4 + 1) * there), _fixed(np.array(["", *SUITS]).take((cards % 4 + 1) * there))
        )


class History(NamedTuple):
    """[question, hand, ...], oldest first. After a match's last hand, `banker` is -1 and all is blank."""

    banker: Array
    bets: Array
    hands: Hands
    chips_before: Array
    chips_after: Array


class Views:
    def __init__(self, decision: str, rows: Rows, game: Game, histories: Histories) -> None:
        self._decision, self._rows, self._game, self._histories = decision, rows, game, histories
        self.rules = game.rules
        self.rank_by = game.rank_by

    def __len__(self) -> int:
        return len(self._rows)

    def __getattr__(self, name: str) -> Array:
        if name not in PLAIN:
            raise AttributeError(f"views have no field {name!r}")
        array = vars(self)[name] = _fixed(self._rows[name])
        return array

    @cached_property
    def is_banker(self) -> Array:
        return _fixed(self._rows["seat"] == self._rows["banker"])

    @cached_property
    def hand(self) -> Hands | None:
        return Hands(self._rows["hand"], self.rules, 2) if self._decision == "draw" else None

    @cached_property
    def shown(self) -> Hands:
        return Hands(self._rows["shown"], self.rules, 2)

    @cached_property
    def legal_bets(self) -> Array:
        """[question, bet]. A seat that cannot afford them all has its largest repeated."""
        bets = np.array(self.rules.bet_sizes if self._decision == "bet" else [], int)
        largest = bets.searchsorted(own_chips(self._rows), "right") - 1
        return _fixed(np.minimum(bets, bets[largest, None]) if len(bets) else np.empty((len(self), 0), int))

    @cached_property
    def history(self) -> History:
        rows = self._histories.as_rows(self._rows["match"], self._rows["hands_settled"])
        return History(
            banker=_fixed(rows["banker"]),
            bets=_fixed(rows["bets"]),
            hands=Hands(rows["hands"], self.rules, 3),
            chips_before=_fixed(rows["chips_before"]),
            chips_after=_fixed(rows["chips_after"]),
        )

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
