"""Wants the bank, where every player's stake is in play at once. It bids long whenever it is not ahead."""


class Bot:
    def bet(self, view):
        return view.legal_bets[0]

    def draw(self, view):
        return view.hand.points <= 4

    def bid(self, view):
        scores = [chips + balance for chips, balance in zip(view.chips, view.balances)]
        return 0 if scores[view.seat] > max(scores[: view.seat] + scores[view.seat + 1 :]) else 10
