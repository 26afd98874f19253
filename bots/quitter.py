"""Quits while ahead: it stops risking chips once it is up, and leaves when its lead looks safe."""


class Bot:
    def bet(self, view):
        return view.legal_bets[0 if view.chips[view.seat] > view.rules.chips else -1]

    def draw(self, view):
        return view.hand.points <= 4

    def bid(self, view):
        return 1

    def rebuy(self, view):
        return view.hands_left >= 5

    def stay(self, view):
        scores = [chips + balance for chips, balance in zip(view.chips, view.balances)]
        mine = scores.pop(view.seat)
        if sum(view.seated) == 2:  # leaving ends the match
            return mine <= max(scores)
        return mine - max(scores) < view.rules.max_stake * view.hands_left**0.5
