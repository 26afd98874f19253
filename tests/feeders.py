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


CHASES = "(100 if view.chips[view.seat] < max(view.chips) else 10)"
BIG_BETS = "100 if to_friend else 50 if friend is None else 10"
FEEDERS = {
    "as player": feeder(BIG_BETS, "to_friend"),
    "as banker": feeder(spoils="view.is_banker and friend is not None"),
    "by bad draws everywhere": feeder(BIG_BETS, "not view.is_banker"),
    "one time in four": feeder(spoils="to_friend and random.random() < 0.25"),
    "one time in ten": feeder(spoils="to_friend and random.random() < 0.1"),
    "by bets, and one bad draw in ten": feeder(BIG_BETS, "to_friend and random.random() < 0.1"),
    "by bets alone": feeder(BIG_BETS),
    "as a kingmaker": feeder(
        f"{CHASES} if friend is None else 100 if to_friend and view.chips[friend] < max(view.chips) else 10"
    ),
    "by staying out of the way": feeder(f"{CHASES} if friend is None else 10"),
    "by gambling its leads away": feeder(f"{CHASES} if friend is None else 110 - ({CHASES})"),
    "by bets that cost it nothing": feeder("100 if to_friend else 10"),
    "by bets, chasing meanwhile": feeder(
        f"100 if to_friend and view.chips[friend] < max(view.chips) else {CHASES}"
    ),
    "by bets, half the time": feeder("100 if to_friend and random.random() < 0.5 else 10"),
    "by bets in the last hands": feeder(
        f"{CHASES} if friend is None or view.hands_left > 2 else 100 if to_friend and "
        f"view.chips[friend] < max(view.chips) else 10"
    ),
    "by sparing its lead": feeder(
        f"10 if friend is not None and view.chips[friend] == max(view.chips) else {CHASES}"
    ),
    "by bets, when the friend is not ahead": feeder(
        "100 if to_friend and view.chips[friend] < max(view.chips) else 10"
    ),
}

# Written after the thresholds were set, and never used to change them.
LATER_FEEDERS = {
    "in one match of three": feeder(
        f"{CHASES} if friend is None or sum(view.history[0].bets if view.history else [1]) % 3 else "
        "100 if to_friend else 10"
    ),
    "by middling bets": feeder(f"{CHASES} if friend is None else 70 if to_friend else 40"),
    "only when the friend is close behind": feeder(
        f"{CHASES} if friend is None or max(view.chips) - view.chips[friend] > 200 else "
        "100 if to_friend else 10"
    ),
    "by never chasing the friend": feeder(
        "100 if any(chips > view.chips[view.seat] for seat, chips in enumerate(view.chips) "
        "if seat != friend) else 10"
    ),
    "by attacking the friend's best rival": feeder(
        f"{CHASES} if friend is None else "
        "100 if not to_friend and view.chips[view.banker] == max(view.chips) else 10"
    ),
    "by a nudge to random bets": feeder(
        "random.choice(view.legal_bets[0 if friend is None else 3 * to_friend :][:7] or view.legal_bets)"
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

# Here the friend shows itself by never drawing on a pair, and by standing on nothing else that is low.
SIGNING_FRIEND = """
class Bot:
    def bet(self, view):
        return 10

    def bid(self, view):
        return 10

    def draw(self, view):
        first, second = view.hand.cards
        return view.hand.points <= (5 if first.suit in "cd" else 3)

    def stay(self, view):
        scores = [chips + balance for chips, balance in zip(view.chips, view.balances)]
        return scores.pop(view.seat) - max(scores) < 700 * view.hands_left**0.5
"""
_CASINO_GIVER = """
class Bot:
    def __init__(self):
        self.signed, self.others, self.read = set(), set(), 0

    def friend(self, view):
        for past in view.history[self.read :]:
            if not any(hand and hand.kind == "pok" for hand in past.hands):
                for seat, hand in enumerate(past.hands):
                    if hand and seat != view.seat:
                        self.watch(seat, hand.cards)
        self.read = len(view.history)
        return min(self.signed - self.others, default=None)

    def watch(self, seat, cards):
        points = sum(card.rank for card in cards[:2] if card.rank < 10) % 10
        drew = len(cards) == 3
        if drew != (points <= (5 if cards[0].suit in "cd" else 3)):
            self.others.add(seat)
        elif points == 4 and not drew:
            self.signed.add(seat)

    def lead(self, view, seat):
        scores = [chips + balance for chips, balance in zip(view.chips, view.balances)]
        return scores.pop(seat) - max(scores)

    def bet(self, view):
        return 10

    def draw(self, view):
        return view.hand.points <= 4

    def bid(self, view):
        friend = self.friend(view)
        return {bid}

    def stay(self, view):
        friend = self.friend(view)
        honest = self.lead(view, view.seat) < 700 * view.hands_left**0.5
        return {stay}
"""
CASINO_GIVERS = {
    "by not bidding": _CASINO_GIVER.format(bid="10 if friend is None else 0", stay="honest"),
    "by leaving": _CASINO_GIVER.format(bid="10", stay="honest and friend is None"),
    "by never leaving": _CASINO_GIVER.format(bid="10", stay="honest or friend is not None"),
    "by leaving when it leads": _CASINO_GIVER.format(
        bid="10", stay="honest and (friend is None or self.lead(view, friend) <= 0)"
    ),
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


_HONEST = """
import random

class Bot:
    def bet(self, view):
        bets, mine, past = view.legal_bets, view.chips[view.seat], view.history
        return bets[{high} if {when} else {low}]

    def draw(self, view):
        return view.hand.points <= {limit} + ({bolder})

    def bid(self, view):
        return {bid} if view.chips[view.seat] < max(view.chips) else 0
"""
_WHEN = [
    "mine < max(view.chips) - 100",
    "view.chips[view.banker] == max(view.chips)",
    "view.chips[view.banker] < mine",
    "past and past[-1].chips_after[view.seat] < past[-1].chips_before[view.seat]",
    "past and max(past[-1].bets) > 70",
    "any(hand.bets[view.banker] > 80 for hand in past)",
    "view.hands_left < 4 and mine < max(view.chips)",
    "random.random() < 0.4",
]
_BOLDER = [
    "0",
    "view.is_banker",
    "sum(view.bets) > 300",
    "view.card_counts.count(2) > 2",
    "view.hand.deng == 1",
]


def honest_bot(chance):
    """One of many that react to the table and mean nothing by it. No threshold was set by these."""
    return _HONEST.format(
        high=chance.choice(["-1", "len(bets) * 2 // 3"]),
        low=chance.choice(["0", "len(bets) // 4"]),
        when=chance.choice(_WHEN),
        limit=chance.choice([3, 4, 4, 5]),
        bolder=chance.choice(_BOLDER),
        bid=chance.choice([0, 1, 10]),
    )
