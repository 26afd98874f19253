"""Made for casino rules. It takes the bank, and leaves as soon as it is more likely than not to stay
ahead."""

import math

# The charts of `solved`. In casino it is the banker who decides first.
FIRST = """
  A 2 3 4 5 6 7 8 9 T J Q K
A D D D s s s - - D D D D D
2 D s D s s - - D D D D D D
3 D D s s - - D D D D D D D
4 s s D - - D D D D s s s s
5 s s - - D D D D s s s s s
6 s - - D D D D D s s s s s
7 - - D D D D D D s s s s s
8 - D D D D D D s s - - - -
9 D D D D D D D s - - - - -
T D D D D D s s - - D D D D
J D D D D D s s - - D D D D
Q D D D D D s s - - D D D D
K D D D D D s s - - D D D D
"""

AGAINST_A_STAND = """
  A 2 3 4 5 6 7 8 9 T J Q K
A D D D D s s - - D D D D D
2 D D D s s - - D D D D D D
3 D D s s - - D D D D D D D
4 D s s - - D D D D D D D D
5 s s - - D D D D D D D D D
6 s - - D D D D D D s s s s
7 - - D D D D D D D s s s s
8 - D D D D D D s s - - - -
9 D D D D D D D s - - - - -
T D D D D D s s - - D D D D
J D D D D D s s - - D D D D
Q D D D D D s s - - D D D D
K D D D D D s s - - D D D D
"""

AGAINST_A_DRAW = """
  A 2 3 4 5 6 7 8 9 T J Q K
A D D s s s s - - D D D D D
2 D s s s s - - D D D D D D
3 D D s s - - D D D D D D D
4 s s D - - D D D D s s s s
5 s s - - D D D D s s s s s
6 s - - D D D D D s s s s s
7 - - D D D D s D s s s s s
8 - D D D D D D s s - - - -
9 D D D D D s s D - - - - -
T D D D D s s s - - D D D D
J D D D D s s s - - D D D D
Q D D D D s s s - - D D D D
K D D D D s s s - - D D D D
"""


def says_draw(chart, hand):
    first, second = hand.cards
    low, high = sorted((first.rank, second.rank))
    row, column = (low, high) if first.suit == second.suit else (high, low)
    return chart.splitlines()[row + 1][2 * column] == "D"


def chance_if_it_leaves(view):
    scores = [chips + balance for chips, balance in zip(view.chips, view.balances)]
    stake = view.rules.max_stake
    chance = 1
    for seat, score in enumerate(scores):
        if seat == view.seat:
            continue
        lead = scores[view.seat] - score
        if view.seated[seat]:
            # The rake wears a rival down, and the bank makes its score swing.
            lead += 0.015 * stake * view.hands_left
            swing = stake * math.sqrt(view.hands_left + 3.6 * view.term_left * (seat == view.banker))
            chance *= (1 + math.tanh(lead / (1.06 * swing))) / 2
        elif lead <= 0:
            return 0
    return chance


class Bot:
    def bet(self, view):
        return view.legal_bets[-1 if view.chips[view.seat] < max(view.chips) else 0]

    def draw(self, view):
        if view.is_banker or view.rules.preset != "casino":
            return says_draw(FIRST, view.hand)
        return says_draw(AGAINST_A_DRAW if view.card_counts[view.banker] == 3 else AGAINST_A_STAND, view.hand)

    def bid(self, view):
        return 10

    def stay(self, view):
        if sum(view.seated) == 2:  # leaving ends the match
            scores = [chips + balance for chips, balance in zip(view.chips, view.balances)]
            return scores.pop(view.seat) <= max(scores)
        return chance_if_it_leaves(view) < 0.53 + 0.04 * view.is_banker
