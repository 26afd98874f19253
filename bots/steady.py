"""Plays by the usual advice: a middling bet, and a card on 4 or less."""


class Bot:
    def bet(self, view):
        bets = view.legal_bets
        return bets[(len(bets) - 1) // 2]

    def draw(self, view):
        return view.hand.points <= 4
