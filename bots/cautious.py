"""Risks as little as it can, and draws only when it has next to nothing to spoil."""


class Bot:
    def bet(self, view):
        return view.legal_bets[0]

    def draw(self, view):
        return view.hand.points <= 3
