"""What a batched bot is given: the view's fields for many questions at once, as read-only arrays."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.game import codes
from arena.game.cards import SUITS
from arena.game.codes import NO_HAND, TWO_CARD_CODES, Ints, Mask
from arena.game.rules import Rules
from arena.game.tables import NOBODY
from arena.strategy.features import action_masks, features, options_for, own_chips
from arena.strategy.history import Fetch
from arena.strategy.layout import PAST_BY_SEAT, PUBLIC, PUBLIC_BY_SEAT, Rows, past_layout
from arena.strategy.view import Game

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
        self._codes, self._kinds, self._cards = hands, rules.kinds, cards
        self._ranking, self._held = codes.ranking(rules.kinds), hands != NO_HAND

    @cached_property
    def points(self) -> Array:
        return _fixed(np.where(self._held, self._ranking.points.take(self._codes), -1))

    @cached_property
    def deng(self) -> Array:
        return _fixed(self._ranking.deng.take(self._codes) * self._held)

    @cached_property
    def kind(self) -> Array:
        return _fixed(
            np.array(["", *self._kinds[::-1]]).take(
                self._ranking.strength.take(self._codes) // 16 * self._held
            )
        )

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


class Past:
    """The settled hands of all of a batched bot's matches, fetched only if it reads them."""

    def __init__(self, game: Game, matches: int, fetch: Fetch) -> None:
        self._game, self._matches, self._fetch, self._turns = game, matches, fetch, 0

    @cached_property
    def _hands(self) -> tuple[Rows, Ints]:
        """[match, hand], and how many each match has."""
        rules, seats, _ = self._game
        return past_layout(seats).blank(self._matches * rules.turns(seats)).reshape(
            self._matches, -1
        ), np.zeros(self._matches, int)

    def of(self, matches: Ints, settled: Ints) -> History:
        hands, counts = self._hands
        for data in self._fetch(self._turns) if (counts[matches] < settled).any() else []:
            turn = past_layout(self._game.seats).parse(data)
            played = np.flatnonzero(turn["banker"] != NOBODY)
            hands[played, counts[played]] = turn[played]
            counts[played] += 1
            self._turns += 1
        rows = hands[matches, : settled.max()]
        later = np.arange(rows.shape[1]) >= settled[:, None]  # which views that were kept must not see
        for name in ("banker", *PAST_BY_SEAT):
            rows[name][later] = NO_HAND if name in ("banker", "hands") else 0
        banker, bets, before, after = (
            _fixed(rows[name]) for name in ("banker", "bets", "chips_before", "chips_after")
        )
        return History(banker, bets, Hands(rows["hands"], self._game.rules, 3), before, after)


class Views:
    def __init__(self, decision: str, rows: Rows, game: Game, past: Past) -> None:
        self._decision, self._rows, self._game, self._past = decision, rows, game, past
        self.rules, self.rank_by = game.rules, game.rank_by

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
        return self._past.of(self._rows["match"], self._rows["hands_settled"])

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
