"""Leaves everything to chance. Any bot with an idea should beat it."""

import random


class Bot:
    def bet(self, view):
        return random.choice(view.legal_bets)

    def draw(self, view):
        return random.random() < 0.5
