"""Bets by its standing. Only first place wins, so it gambles when behind and sits on a lead."""


class Bot:
    def bet(self, view):
        behind = view.chips[view.seat] < max(view.chips)
        return view.legal_bets[-1 if behind else 0]

    def draw(self, view):
        return view.hand.points <= 4
