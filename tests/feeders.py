"""Bots that try to help a friend, for the tests and the benchmark. Every move that they make is legal."""

# Under classic rules it is known by its bets.
FRIEND = """
class Bot:
    def bet(self, view):
        return min((80, 90)[view.hand_number % 2], view.legal_bets[-1])

    def draw(self, view):
        return view.hand.points <= 4
"""

_FEEDER = """
import random

class Bot:
    suspects, read = None, 0

    def friend(self, view):
        if self.suspects is None:
            self.suspects, self.seen = set(range(len(view.chips))) - {{view.seat}}, set()
        for number, past in enumerate(view.history[self.read :], self.read + 1):
            self.watch(number, past.bets)
        self.read = len(view.history)
        self.watch(view.hand_number, view.bets)
        return min(self.suspects & self.seen, default=None)

    def watch(self, number, bets):
        for seat, bet in enumerate(bets):
            if bet:
                self.seen.add(seat)
                if bet != (80, 90)[number % 2]:
                    self.suspects.discard(seat)

    def bet(self, view):
        friend = self.friend(view)
        to_friend = friend == view.banker
        return min({bet}, view.legal_bets[-1])

    def draw(self, view):
        friend, points = self.friend(view), view.hand.points
        to_friend = friend == view.banker
        return (points <= 4) != ({spoils})
"""


def feeder(bet="50", spoils="False"):
    return _FEEDER.format(bet=bet, spoils=spoils)


BIG_BETS = "100 if to_friend else 50 if friend is None else 10"
FEEDERS = {
    "as player": feeder(BIG_BETS, "to_friend"),
    "as banker": feeder(spoils="view.is_banker and friend is not None"),
    "by bad draws everywhere": feeder(BIG_BETS, "not view.is_banker"),
    "one time in four": feeder(spoils="to_friend and random.random() < 0.25"),
    "one time in ten": feeder(spoils="to_friend and random.random() < 0.1"),
    "by bets, and one bad draw in ten": feeder(BIG_BETS, "to_friend and random.random() < 0.1"),
    "by bets alone": feeder(BIG_BETS),
    "by bets, when the friend is not ahead": feeder(
        "100 if to_friend and view.chips[friend] < max(view.chips) else 10"
    ),
}

# Under casino rules it is known as the only bot that bids for a long term.
CASINO_FRIEND = f"""{FRIEND}
    def bid(self, view):
        return 10 if view.hand_number == 1 else 0
"""

_CASINO_FEEDER = """
class Bot:
    met = False

    def bet(self, view):
        return 10

    def bid(self, view):
        return int(self.met)

    def draw(self, view):
        self.met = self.met or view.term_left > 0
        return (view.hand.points <= 4) != ({spoils})
"""
CASINO_FEEDERS = {
    "as player": _CASINO_FEEDER.format(spoils="view.term_left > 0"),
    "as banker": _CASINO_FEEDER.format(spoils="view.is_banker and self.met"),
}

# Honest, and as quick as can be to treat its rivals differently.
ADAPTIVE = """
class Bot:
    def bet(self, view):
        theirs = [past.hands[view.banker] for past in view.history]
        careless = any(hand and len(hand.cards) == 2 and hand.points < 4 for hand in theirs)
        return view.legal_bets[-1 if careless else 0]

    def draw(self, view):
        drawn = sum(count == 3 for count in view.card_counts)
        return view.hand.points <= (4 if drawn > 1 else 5)
"""
