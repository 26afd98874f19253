"""How much of a match's result the cards gave it, in a way that averages to nothing whatever the bots do.

It is a control variate, in the manner of AIVAT (Burch and others, 2018). A hand's luck has two parts:

- The deal's: what it is worth if everyone draws on 4 or less, less the same for other deals, with the same
  scores and bets. No bet is made with sight of the cards, so any deal was as likely as the real one.
- The third cards', where someone drew otherwise: what that changed, less what it would have changed with
  other cards from the undealt deck. Only cards that were unseen when a choice was made are changed for it:
  a banker who has caught those who drew has seen their third cards.

Worth is chips, or the chance of winning. The other cards depend on the deal alone, so they are the same in
every rotation. Arrays here are by position, in which the banker comes first, and not by seat.
"""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from arena.game import codes
from arena.game.codes import NO_HAND, TWO_CARD_CODES, Ints, Mask
from arena.game.dealing import SPARES, SeededDeals
from arena.game.judge import Judge, Worth
from arena.game.rules import Rules
from arena.game.tables import Tables
from arena.scoring.measures import FINE, WHOLE_WIN
from arena.scoring.win_model import Reals, WinModel, over_seats, trajectory_of

LAST_OUTCOMES, FEWEST_OUTCOMES = 96, 12  # of other deals, for the last hand and for early ones
CACHED = 150_000  # numbers that are worked on at once, so that they stay in the processor's cache


class _Stakes(NamedTuple):
    """One hand at many tables, as it stood before the deal. Each is [position, table]."""

    scores: Reals
    bets: Reals
    steepness: Reals
    weight: Reals

    def at(self, tables: Ints | slice) -> "_Stakes":
        return _Stakes._make(np.ascontiguousarray(array[:, tables]) for array in self)

    def worth(self, payoffs: Ints) -> Reals:
        """[measure, position, table]: the mean over `payoffs` [outcome, position, table]."""
        wins = np.empty_like(self.bets)
        step = max(CACHED // payoffs[..., 0].size, 1)
        for part in (slice(start, start + step) for start in range(0, payoffs.shape[-1], step)):
            some = self.at(part)
            scores = some.gains(payoffs[..., part])
            scores += some.scores
            wins[:, part] = WinModel(some.steepness, some.weight).chances(scores).sum(axis=0)
        return np.array([wins, self.gains(payoffs.sum(axis=0, dtype=np.int16))]) / np.float32(len(payoffs))

    def gains(self, payoffs: Ints) -> Reals:
        """As if nobody ran short and there were no rake. That costs some precision, and no accuracy."""
        gains = payoffs.astype(np.float32)
        gains *= self.bets
        gains[..., :1, :] = -over_seats(gains)
        return gains


def luck_of(tables: Tables, deals: SeededDeals) -> Ints:
    """[measure, seat, table], in units that are FINE times finer than those of a result."""
    rules = tables.rules
    seats = tables.seats
    trajectory = trajectory_of(tables)
    others = _other_outcomes(rules, deals, seats)
    spare_for = (np.arange(SPARES)[:, None] + np.arange(seats)) % SPARES  # [outcome, position]
    luck = np.zeros((2, seats * tables.count))
    table = np.arange(tables.count)
    catching = rules.asks("catch")
    # [position or seat, banker]: where its row starts in a flattened array by seat, or by position.
    to_seat, to_position = ((tables.seat + way * np.arange(seats)) % seats * tables.count for way in (1, -1))
    for number, turn in enumerate(tables.record):
        places, back = (array.take(turn.banker.clip(0), axis=1) + table for array in (to_seat, to_position))
        stakes = _Stakes._make(
            array[number].take(places) for array in (trajectory.before, trajectory.bets, *trajectory.model)
        )
        first, second, third = (
            card.take(places).astype(np.intp) for card in deals.cards[number].swapaxes(0, 1)
        )
        held = codes.dealt(first, second)
        hands = turn.hands.take(places)
        usual = _usual_draws(rules, held)
        drew = np.where(hands == NO_HAND, usual, hands >= TWO_CARD_CODES)

        caught = turn.caught.take(places) if catching else None
        real = _with_and_without(rules.judge, held, third[None])
        found = stakes.worth(_payoffs(rules.judge, *real, drew, caught))
        found -= stakes.worth(_share(others, number, len(tables.record) - 1 - number))
        spares = deals.spares[number].astype(np.intp)
        unusual = drew != usual
        blind = drew  # the draws, but for any that was chosen with sight of a third card
        if caught is not None:
            saw = (caught & drew).any(axis=0) & unusual[0]
            blind = np.vstack([drew[:1] ^ saw, drew[1:]])
            unusual = (blind != usual) | caught
            if len(odd := np.flatnonzero(saw)):
                thirds = np.where(caught[:, odd], third[:, odd], spares.take(odd, axis=1)[spare_for])
                found[:, :, odd] += _cost(
                    rules.judge, stakes, held, thirds, odd, (blind, caught), (drew, caught)
                )
        if len(odd := np.flatnonzero(unusual.any(axis=0))):
            thirds = spares.take(odd, axis=1)[spare_for]
            found[:, :, odd] += _cost(rules.judge, stakes, held, thirds, odd, (usual, None), (blind, caught))
        luck += found.reshape(2, -1).take(back.ravel(), axis=1)
    return np.asarray(np.rint(luck * FINE * [[WHOLE_WIN], [1]]), np.int64).reshape(2, seats, -1)


def _cost(
    judge: Judge, stakes: _Stakes, held: Ints, thirds: Ints, tables: Ints, *plays: tuple[Mask, Mask | None]
) -> Reals:
    """At those tables, over `thirds`: the worth of one way to draw and catch, less that of another."""
    worths = _with_and_without(judge, held.take(tables, axis=1), thirds)
    some = stakes.at(tables)
    first, second = (
        some.worth(
            _payoffs(
                judge,
                *worths,
                draws.take(tables, axis=1),
                None if caught is None else caught.take(tables, axis=1),
            )
        )
        for draws, caught in plays
    )
    return first - second


def _usual_draws(rules: Rules, held: Ints) -> Mask:
    enders = held if rules.any_pok_ends_the_hand else held[..., :1, :]
    ended = rules.judge.pok.take(enders).any(axis=-2, keepdims=True)
    return np.asarray((rules.judge.points.take(held) < max(5, rules.forced_below)) & ~ended)


def _payoffs(judge: Judge, stood: Worth, drawn: Worth, draws: Mask, caught: Mask | None = None) -> Ints:
    """[outcome, position, table]: each position's gain from the first, in bets."""
    drew = draws.view(np.int8)
    final = Worth(*(without + (with_card - without) * drew for without, with_card in zip(stood, drawn)))
    banker = final.at(np.s_[:, :1])
    if caught is not None:
        early = caught.view(np.int8)
        banker = Worth(*(last + (two[:, :1] - last) * early for two, last in zip(stood, banker)))
    return judge.pays(final, banker)


def _with_and_without(judge: Judge, held: Ints, thirds: Ints) -> tuple[Worth, Worth]:
    """The worths of hands that stand, and of those that draw each of `thirds` [outcome, position, table]."""
    return judge.worth(held[None]), judge.worth(codes.drawn(held, thirds))


@lru_cache(1)  # a worker often gets the next rotation of the same deals
def _other_outcomes(rules: Rules, deals: SeededDeals, seats: int) -> Ints:
    """[other deal, outcome, position, table]. Each hand in turn is the bank's, with the rest both ways round.

    So over one deal's outcomes every position's payoffs add up to just 0, which takes most of the noise away.
    """
    position = np.arange(seats)
    outcomes = []
    orders = np.concatenate([position[:, None] + position, position[:, None] - position]) % seats
    for cards in deals.others(ceil(LAST_OUTCOMES / len(orders))):
        first, second, third = cards.astype(np.intp).swapaxes(0, 1)
        held = codes.dealt(first, second)
        stood, drawn = (worth.at((0, orders)) for worth in _with_and_without(rules.judge, held, third[None]))
        outcomes.append(_payoffs(rules.judge, stood, drawn, _usual_draws(rules, held[orders])))
    return np.array(outcomes)


def _share(others: Ints, turn: int, turns_left: int) -> Ints:
    """[outcome, position, table]: more for later hands, which decide more, and others for each hand."""
    count = max(len(others) // (turns_left + 1), ceil(FEWEST_OUTCOMES / others.shape[1]))
    start = turn * count % (len(others) - count + 1)
    return others[start : start + count].reshape(-1, *others.shape[2:])
