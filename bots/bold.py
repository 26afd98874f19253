"""Always bets the most, and draws to two cards of one suit in the hope of three deng."""


class Bot:
    def bet(self, view):
        return view.legal_bets[-1]

    def draw(self, view):
        first, second = view.hand.cards
        return view.hand.points <= (6 if first.suit == second.suit else 5)
