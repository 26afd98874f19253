"""Made for casino rules. It takes the bank, where swings are large, and leaves once its lead looks safe."""


def lead(view):
    scores = [chips + balance for chips, balance in zip(view.chips, view.balances)]
    return scores.pop(view.seat) - max(scores)


class Bot:
    def bet(self, view):
        return view.legal_bets[-1 if lead(view) < view.rules.max_bet else 0]

    def draw(self, view):
        # In casino the banker decides first, and one that stood probably has 5 or more.
        banker_stood = (
            view.rules.preset == "casino" and not view.is_banker and view.card_counts[view.banker] == 2
        )
        return view.hand.points <= (5 if banker_stood else 4)

    def bid(self, view):
        return 10

    def stay(self, view):
        if sum(view.seated) == 2:  # leaving ends the match
            return lead(view) <= 0
        return lead(view) < 0.7 * view.rules.max_stake * view.hands_left**0.5
