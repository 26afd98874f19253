"""What the player gains for every two starting hands and every two choices, by counting all third cards."""

from functools import lru_cache

import numpy as np

from arena.game import codes
from arena.game.codes import Floats, Mask
from arena.game.presets.classic import Classic
from arena.game.rules import Rules

JUDGE = Classic().judge  # for two cards' points, which are the same under all rules

# The 1,326 starting hands, as places in the deck.
LOW, HIGH = np.triu_indices(52, 1)
CODES = codes.dealt(LOW, HIGH)
POK = JUDGE.pok[CODES]

# Each hand's cell of a 13-by-13 chart, by rank from ace to king: one suit above the diagonal, two below.
KIND = np.where(LOW % 4 == HIGH % 4, LOW // 4 * 13 + HIGH // 4, HIGH // 4 * 13 + LOW // 4)
KINDS = 13 * 13

DEALS = 1326 * 1225 * 48 * 47  # of two hands and two third cards


def is_solvable(rules: Rules) -> bool:
    return not (rules.banker_draws_first or rules.any_pok_ends_the_hand)


def forced_draws(rules: Rules) -> Mask:
    """By hand."""
    return np.asarray(JUDGE.points[CODES] < rules.forced_below)


@lru_cache(2)
def payoffs(rules: Rules) -> Floats:
    """[player draws, banker draws, player's hand, banker's hand]: its part of the player's mean gain."""
    hands = np.arange(len(CODES))
    cards = np.arange(52)[:, None]
    free = (cards != LOW) & (cards != HIGH)  # [card, hand]

    class_of, pays = rules.judge.payoff_table()
    impossible = len(pays)  # a class of its own, which never pays
    pays = np.pad(pays, (0, 1))
    stood = class_of[CODES]
    drew = np.where(free, class_of[codes.drawn(CODES, cards)], impossible)  # [third card, hand]

    against_stand = pays[:, stood]  # [player's class, banker's hand]
    against_card = np.ascontiguousarray(pays[:, drew])  # [player's class, banker's third card, banker's hand]
    against_any = against_card.sum(axis=1, dtype=np.int16)

    def against_draw(mine: codes.Ints) -> codes.Ints:
        """[player's hand, banker's hand], over the third cards that neither holds."""
        total: codes.Ints = against_any[mine] - against_card[mine, LOW] - against_card[mine, HIGH]
        return total

    counts = np.zeros((2, 2, len(hands), len(hands)), np.int16)
    counts[0, 0] = against_stand[stood] * 48 * 47
    counts[0, 1] = against_draw(stood) * 47
    for card in range(52):
        counts[1, 0] += against_stand[drew[card]] * free[card] * 47
        counts[1, 1] += (against_draw(drew[card]) - against_card[drew[card], card]) * free[card]

    forced = forced_draws(rules)  # for these, to stand is to draw
    counts[0, :, forced] = counts[1, :, forced]
    counts[:, 0, :, forced] = counts[:, 1, :, forced]
    # With a Pok on either side no draw changes the result.
    counts = np.where(POK[:, None] | POK, counts[0, 0], counts)
    return np.asarray(counts * (free[LOW] & free[HIGH]) / DEALS)
