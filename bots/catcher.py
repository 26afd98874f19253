"""Made for the Thai table. A middling hand beats most who drew and few who stood, so it catches the first
lot."""


def middling(hand):
    return hand.points == 5 or (hand.points == 4 and hand.deng == 2)


class Bot:
    def bet(self, view):
        behind = view.chips[view.seat] < max(view.chips)
        return view.legal_bets[-1 if behind else 0]

    def catch(self, view):
        return 3 if middling(view.hand) else 0

    def draw(self, view):
        if not view.is_banker:
            return view.hand.points <= 4
        staked = {0: 0, 2: 0, 3: 0}  # by those who are left to settle with, by their cards
        for bet, cards, shown in zip(view.bets, view.card_counts, view.shown):
            if shown is None:  # a Pok lies face up, and so does a hand that was caught
                staked[cards] += bet
        return view.hand.points <= (5 if staked[2] > staked[3] else 4)
