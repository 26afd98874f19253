"""As banker, counts cards: a player who stood probably has a good hand, and one who drew an ordinary one."""


class Bot:
    def bet(self, view):
        bets = view.legal_bets
        return bets[len(bets) // 3]

    def draw(self, view):
        if not view.is_banker:
            return view.hand.points <= 4
        staked = {0: 0, 2: 0, 3: 0}
        for bet, cards, pok in zip(view.bets, view.card_counts, view.shown):
            if pok is None:
                staked[cards] += bet
        return view.hand.points <= (5 if staked[2] > staked[3] else 4)
