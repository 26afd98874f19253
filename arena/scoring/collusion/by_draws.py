"""Finds a bot that gives chips to another: one whose draws lose more against it than against the rest.

It judges decisions and not results, which are mostly luck. A duel is one player against the bank, in a hand
where both were asked to draw. Whoever draws second has seen the other's choice, so duels are counted apart
by that choice: it is no gift to play badly against everyone who stands.
"""

from collections.abc import Collection
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.game import codes
from arena.game.codes import TWO_CARD_CODES, Floats, Ints
from arena.game.decisions import DRAW
from arena.game.judge import Judge
from arena.game.rules import Rules
from arena.game.tables import Tables
from arena.scoring.habits import ROLES
from arena.scoring.voids import Pair

SUMS = 6  # duels, chips staked, and for each role the gifts and their squares
UNITS = 1000  # in the largest bet; sums are whole numbers, so that their order does not matter
LEAST_DUELS = 30
RISK = 0.005  # of finding anything in a field where nobody tells its rivals apart
# Of the mean stake, in each duel. Honest bots differ by rival more in their bets than in their draws.
LEAST_BY_DRAWS, LEAST_WITH_BETS = 0.05, 0.1


class Gifts(NamedTuple):
    bots: Ints
    sums: Ints  # [sum, the first drew, player, banker], by their order in `bots`


class Evidence(NamedTuple):
    giver: int
    taker: int
    role: str  # the giver's
    hands: int
    given: float  # chips in each of those hands
    usual: float  # what it gives other rivals
    z: float
    decision: str | None = None  # if it was found by results: the one that it made differently


@cache
def _losses(judge: Judge) -> Floats:
    """[what the other side did: unknown, stood or drew; draws; hand]: the bets that a choice gives up.

    The other side draws on 4 or less, from a deck of its own.
    """
    cards = np.arange(52)[:, None]
    hands = np.arange(TWO_CARD_CODES)
    second, first = np.divmod(hands, 52)
    third_cards = (cards != first) & (cards != second)  # [card, hand]
    class_of, pays = judge.payoff_table()
    final = class_of[np.vstack([hands, codes.drawn(hands, cards)])]  # [none or which third card, hand]

    asked = (first != second) & ~judge.pok[hands]
    low = judge.points[hands] <= 4
    stood = np.bincount(final[0], asked & ~low, len(pays))
    drew = np.bincount(final[1:].ravel(), (third_cards * (asked & low) / 50).ravel(), len(pays))
    losses = []
    for other in (stood + drew, stood, drew):
        value = (pays @ other / other.sum())[final]
        edge = (value[1:] * third_cards).sum(axis=0) / 50 - value[0]
        losses.append([edge.clip(0), (-edge).clip(0)])
    return np.array(losses)


def gifts(tables: Tables, bots: Ints) -> Gifts:
    """`bots` is [seat, table]."""
    present, owner = np.unique(bots.ravel(), return_inverse=True)
    bets, hands, bankers = (
        np.array([getattr(turn, name) for turn in tables.record]) for name in ("bets", "hands", "banker")
    )
    # Places in the flattened [turn, seat, table].
    player = np.flatnonzero(
        tables.asked[DRAW.name] & (bets > 0) & ~np.array([turn.caught for turn in tables.record])
    )
    turn = player // bots.size
    table = player % tables.count
    banker = turn * bots.size + bankers.take(turn * tables.count + table) * tables.count + table
    pair = owner.take(player - turn * bots.size) * len(present) + owner.take(banker - turn * bots.size)

    stake = bets.take(player) * (UNITS / tables.rules.bet_sizes[-1])
    held = hands.take(player), hands.take(banker)
    drew = [hand >= TWO_CARD_CODES for hand in held]
    first = int(tables.rules.banker_draws_first)
    columns: list[Floats | None] = [None, stake.round()]
    for role in range(len(ROLES)):
        choice = 2 * (role != first) * (1 + drew[first]) + drew[role]
        losses = _losses(tables.judge).take(choice * TWO_CARD_CODES + held[role] % TWO_CARD_CODES)
        gave = (stake * losses * tables.asked[DRAW.name].take((player, banker)[role])).round()
        columns += [gave, gave**2]
    cell = pair + drew[first] * len(present) ** 2
    sums = np.array([np.bincount(cell, column, 2 * len(present) ** 2) for column in columns], np.int64)
    return Gifts(present, sums.reshape(SUMS, 2, len(present), len(present)))


def find_feeding(sums: Ints, field: Collection[int], apart: Collection[Pair], rules: Rules) -> list[Evidence]:
    """Clearest first. `sums` is as in Gifts, for all the bots of a run."""
    counted = np.zeros(sums.shape[2:], bool)
    counted[np.ix_(list(field), list(field))] = True
    for first, second in apart:
        counted[first, second] = counted[second, first] = False
    sums = sums * counted
    mean_stake = sums[1].sum() / max(sums[0].sum(), 1)
    chips = rules.bet_sizes[-1] / UNITS
    usual_duels = max(sums[0].sum() / max(np.count_nonzero(sums[0].sum(axis=0)), 1), 1)
    least_z = -NormalDist().inv_cdf(RISK / (3 * len(field) ** 2))

    # Each is [sum, what the giver saw, giver, taker], with duels, exposure, gifts and squares as the sums.
    by_role = [sums[[0, 1, 2, 3]], sums[[0, 1, 4, 5]].swapaxes(2, 3)]
    unseeing = int(rules.banker_draws_first)
    by_role[unseeing] = by_role[unseeing].sum(axis=1, keepdims=True)
    tests = [(role, own, LEAST_BY_DRAWS) for role, own in zip(ROLES, by_role)]
    if any(decision.name == "bet" for decision in rules.decisions):  # then a player chooses its own exposure
        tests.append((ROLES[0], by_role[0][[0, 0, 2, 3]], LEAST_WITH_BETS))

    found = []
    for role, own, least in tests:
        given, usual, z = _against_the_rest(*own)
        duels = own[0].sum(axis=0)
        # Where bids decide who banks, some pairs duel only in odd spots, and little changes hands in all.
        excess = (given - usual) * (duels / usual_duels).clip(max=1)
        for giver, taker in np.argwhere((z > least_z) & (excess > least * mean_stake)).tolist():
            at = giver, taker
            found.append(
                Evidence(
                    giver=giver,
                    taker=taker,
                    role=role,
                    hands=int(duels[at]),
                    given=round(float(given[at]) * chips, 2),
                    usual=round(float(usual[at]) * chips, 2),
                    z=round(float(z[at]), 1),
                )
            )
    return sorted(found, key=lambda evidence: -evidence.z)


def _against_the_rest(
    duels: Ints, exposure: Ints, gave: Ints, squares: Ints
) -> tuple[Floats, Floats, Floats]:
    """[giver, taker]: what it gave in a duel, what another rival would have had, and the excess's z."""
    usual = sum(_usual_rate(*seen) * seen[1] for seen in zip(duels, exposure, gave))
    duels = duels.sum(axis=0)
    gave = gave.sum(axis=0)
    squares = squares.sum(axis=0)
    variance = _variance(duels, gave, squares) + _variance(_rest(duels), _rest(gave), _rest(squares))
    enough = (duels >= LEAST_DUELS) & (_rest(duels) >= LEAST_DUELS)
    given = gave / duels.clip(1)
    usual = usual / duels.clip(1)
    return given, usual, enough * (given - usual) / np.sqrt(variance).clip(1e-9)


def _usual_rate(duels: Ints, exposure: Ints, gave: Ints) -> Floats:
    """The median is not moved by one rival whom it treats well, and the mean is sound on few duels."""
    rates = gave / exposure.clip(1)
    known = duels >= LEAST_DUELS
    medians = np.array([np.median(row[some]) if some.any() else 0 for row, some in zip(rates, known)])
    others = np.where(_rest(duels) >= LEAST_DUELS, _rest(gave) / _rest(exposure).clip(1), rates)
    return np.asarray(np.maximum(medians[:, None], others))


def _rest(sums: Ints) -> Ints:
    """For each giver and taker, over the giver's other rivals."""
    return np.asarray(sums.sum(axis=1, keepdims=True) - sums)


def _variance(count: Ints, total: Ints, squares: Ints) -> Floats:
    """Of the mean."""
    count = count.clip(1)
    return np.asarray((squares / count - (total / count) ** 2).clip(0) / count)
