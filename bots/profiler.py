"""Models its opponents. It learns the lowest total that each has stood on, and uses that as banker."""


class Bot:
    def __init__(self):
        self.lowest_stand = {}

    def bet(self, view):
        bets = view.legal_bets
        return bets[len(bets) * 2 // 3]

    def draw(self, view):
        points = view.hand.points
        if not view.is_banker or points != 5:
            return points <= 4
        self.study(view.history)

        # Stand if the chips that 5 is likely to beat outweigh those that it is likely to lose to.
        outlook = 0
        for seat, (bet, cards, pok) in enumerate(zip(view.bets, view.card_counts, view.shown)):
            if cards == 2 and pok is None:
                usual = (self.lowest_stand.get(seat, 5) + 7) / 2
                outlook += bet * (points - usual)
            elif cards == 3:
                outlook += bet / 2
        return outlook < 0

    def study(self, history):
        for past in history:
            if past.hands[past.banker].kind == "pok":
                continue  # nobody was asked
            for seat, hand in enumerate(past.hands):
                if hand and len(hand.cards) == 2 and hand.kind != "pok":
                    self.lowest_stand[seat] = min(hand.points, self.lowest_stand.get(seat, 7))
