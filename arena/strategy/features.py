"""A view as a row of numbers, and a move as one number, for policies that are learned.

Trained bots depend on this layout, so it is as fixed as the view's own fields.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.game.codes import TWO_CARD_CODES, Ints, Mask, card_indexes
from arena.game.decisions import DECISIONS
from arena.game.hands import JACK
from arena.game.rules import Rules
from arena.strategy.fields import Rows, own_chips
from arena.strategy.layout import Game

MOST_SEATS, BOUND = 8, 10
BETS_IN_A_UNIT = 5  # chips are counted in this many of the largest bet
HAND = (
    *(f"points {points}" for points in range(8)),
    "one suit",
    "pair",
    "adjacent",
    "one gap",
    "courts",
    "ace",
)
TABLE = (
    "by chips",
    "seats",
    "hands left",
    "nearness of the end",
    "term left",
    "lead",
    "rivals ahead",
    "stood",
    "drew",
)
BY_SEAT = ("seated", "banker", "gain", "chips", "bet", "drew", "pok")
FLAGS = ("bet", "draw", "bid", "rebuy", "stay")
OF_CATCHING = ("catch", *(f"caught {place}" for place in range(MOST_SEATS)))  # only where there is any
NAMES = (*FLAGS, *HAND, *TABLE, *(f"{name} {place}" for name in BY_SEAT for place in range(MOST_SEATS)))


def names_of(rules: Rules) -> tuple[str, ...]:
    return NAMES + OF_CATCHING if rules.asks("catch") else NAMES


@cache
def _of_hands(rules: Rules) -> NDArray[np.float32]:
    """[two-card code, feature]"""
    first, second, _ = card_indexes(np.arange(TWO_CARD_CODES)).T
    low, high = np.sort([first // 4 + 1, second // 4 + 1], axis=0)
    points = rules.judge.points[:TWO_CARD_CODES] == np.arange(8)[:, None]
    others = first % 4 == second % 4, *(high - low == gap for gap in range(3)), low >= JACK, low == 1
    return np.array([*points, *others], np.float32).T.copy()


def features(decision: str | None, rows: Rows, game: Game) -> NDArray[np.float32]:
    """[question, feature]. With no decision it is what a seat sees while others decide."""
    rules, seats, rank_by = game
    count = len(rows)
    largest = np.float32(rules.bet_sizes[-1])
    found = np.zeros((len(names_of(rules)), count), np.float32)
    sizes = len(FLAGS), len(HAND), len(TABLE), len(BY_SEAT) * MOST_SEATS
    flags, hand, table, by_seat, catching = np.split(found, np.cumsum(sizes))
    if decision in FLAGS:
        flags[FLAGS.index(decision)] = 1
    if decision and DECISIONS[decision].with_hand:
        hand[:] = _of_hands(rules).take(rows["hand"], axis=0).T

    order = (rows["seat"] + np.arange(seats)[:, None]) % seats  # [place, question], from its own seat round
    places = order + np.arange(count) * seats
    seated, chips, balances, bets, cards, shown = (
        np.ascontiguousarray(rows[name]).take(places)
        for name in ("seated", "chips", "balances", "bets", "card_counts", "shown")
    )
    unit = BETS_IN_A_UNIT * largest
    banking = order == rows["banker"]
    gains = (chips + balances - rules.starting_score).astype(np.float32) / unit
    stakes = bets.astype(np.float32) / largest
    pok = shown >= 0
    if len(catching):
        catching[0] = decision == "catch"
        catching[1 : 1 + seats] = caught = np.ascontiguousarray(rows["caught"]).take(places)
        pok &= ~caught & ~banking
    each_seat = seated, banking, gains, chips.astype(np.float32) / unit, stakes, cards == 3, pok
    by_seat.reshape(len(BY_SEAT), MOST_SEATS, count)[:, :seats] = each_seat

    # What its own cards are played for: each player's stake if it is the banker, and else its own.
    against = np.where(banking[0], stakes, banking * stakes[0]) * (shown < 0)
    left = rows["hands_left"].astype(np.float32)
    table[0] = rank_by == "chips"
    table[1] = seats / MOST_SEATS
    table[2:] = (
        left / rules.turns(seats),
        1 / (1 + left),
        rows["term_left"] / np.float32(10),
        gains[0] - gains[1:].max(axis=0),
        (gains[1:] > gains[0]).sum(axis=0) / np.float32(seats - 1),
        (against * (cards == 2)).sum(axis=0),
        (against * (cards == 3)).sum(axis=0),
    )
    return np.ascontiguousarray(found.clip(-BOUND, BOUND, out=found).T)


def action_count(rules: Rules) -> int:
    return sum(len(known.options) for known in rules.decisions)


def actions_of(decision: str, rules: Rules) -> range:
    """Actions are the options of each of the rule set's decisions in turn."""
    names = [known.name for known in rules.decisions]
    start = sum(len(known.options) for known in rules.decisions[: names.index(decision)])
    return range(start, start + len(dict(rules.decisions)[decision]))


def options_for(actions: ArrayLike, count: int, decision: str, rules: Rules) -> Ints:
    """An action that is not of the decision in hand makes the default move."""
    given = np.asarray(actions)
    if given.shape != (count,):
        raise ValueError(f"the actions have shape {given.shape}; expected one for each row: shape ({count},)")
    if not np.isin(given, np.arange(action_count(rules))).all():
        raise ValueError(f"an action is a whole number from 0 to {action_count(rules) - 1}")
    own = actions_of(decision, rules)
    options = given.astype(int) - own.start
    return np.asarray(options * ((options >= 0) & (options < len(own))))


def action_masks(decision: str, rows: Rows, rules: Rules) -> Mask:
    """[question, action]: which are legal."""
    masks = np.zeros((len(rows), action_count(rules)), bool)
    own = actions_of(decision, rules)
    masks[:, own.start : own.stop] = (
        True if decision != "bet" else np.array(rules.bet_sizes) <= own_chips(rows)[:, None]
    )
    return masks
