"""Draws perfectly for heads-up play, and bets by its standing.

The charts are the solver's output, and the tests recompute them. D draws, s stands and - is a Pok.
Two cards of one suit are above the diagonal.
"""

PLAYER = """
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

BANKER_AGAINST_A_STAND = """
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

BANKER_AGAINST_A_DRAW = """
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


class Bot:
    def bet(self, view):
        behind = view.chips[view.seat] < max(view.chips)
        return view.legal_bets[-1 if behind else 0]

    def draw(self, view):
        if not view.is_banker:
            return says_draw(PLAYER, view.hand)
        # At a larger table, it plays against whatever most of the chips did.
        staked = {0: 0, 2: 0, 3: 0}
        for bet, cards, pok in zip(view.bets, view.card_counts, view.shown):
            if pok is None:
                staked[cards] += bet
        return says_draw(
            BANKER_AGAINST_A_DRAW if staked[3] > staked[2] else BANKER_AGAINST_A_STAND, view.hand
        )
