"""A plain referee for one table, written from the rules page and sharing no code with the engine.

Cards are strings. `decide(name, seat, view)` gives each decision, where `view` is all that the seat may know.
"""

from fractions import Fraction

RANKS = "A23456789TJQK"
CLASSIC_ORDER = ["points", "three_courts", "straight", "straight_flush", "tong", "pok"]
CASINO_ORDER = ["points", "three_courts", "straight", "tong", "straight_flush", "pok"]


def value(cards, aces="low"):
    """Kind, what decides within the kind, and deng."""
    ranks = sorted(RANKS.index(card[0]) + 1 for card in cards)
    points = sum(rank if rank <= 9 else 0 for rank in ranks) % 10
    suited = len({card[1] for card in cards}) == 1
    if len(cards) == 2:
        return "pok" if points in (8, 9) else "points", points, 2 if suited or ranks[0] == ranks[1] else 1
    if ranks[0] == ranks[2]:
        return "tong", 14 if ranks[0] == 1 and aces != "low" else ranks[0], 5
    if ranks == [1, 12, 13] and aces != "low":
        return ("straight_flush", 14, 5) if suited else ("straight", 14, 3)
    if ranks[1] - ranks[0] == ranks[2] - ranks[1] == 1 and not (ranks[0] == 1 and aces == "high"):
        return ("straight_flush", ranks[2], 5) if suited else ("straight", ranks[2], 3)
    if all(card[0] in "JQK" for card in cards):
        return "three_courts", 0, 3
    return "points", points, 3 if suited else 1


def multiple(player, banker, order, aces="low", ties="push"):
    (kind, height, deng), (bank_kind, bank_height, bank_deng) = value(player, aces), value(banker, aces)
    mine, theirs = (order.index(kind), height), (order.index(bank_kind), bank_height)
    if mine == theirs:
        return deng - bank_deng if ties == "difference" else 0
    return deng if mine > theirs else -bank_deng


class Table:
    def __init__(self, seats, rules, decide):
        self.size, self.rules, self.decide = seats, rules, decide
        self.seated, self.balances = [True] * seats, [0] * seats
        self.history, self.events = [], []
        self.banker, self.term_left, self.rake = None, 0, 0
        self.clear()

    def clear(self):
        self.caught = [False] * self.size
        self.bets, self.hands, self.shown = [0] * self.size, [None] * self.size, [None] * self.size

    def ask(self, name, seat, legal_bets=()):
        view = {
            "seat": seat,
            "banker": self.banker,
            "is_banker": seat == self.banker,
            "term_left": self.term_left,
            "hand_number": self.hand_number,
            "hands_left": self.hands_left,
            "chips": tuple(self.chips),
            "balances": tuple(self.balances),
            "seated": tuple(self.seated),
            "bets": tuple(self.bets),
            "legal_bets": tuple(legal_bets),
            "hand": self.hands[seat] if name in ("draw", "catch") else None,
            "caught": tuple(self.caught),
            "card_counts": tuple(len(hand or ()) for hand in self.hands),
            "shown": tuple(self.shown),
            "history": list(self.history),
        }
        return self.decide(name, seat, view)

    def present(self):
        return [seat for seat in range(self.size) if self.seated[seat]]

    def players(self):
        round_the_table = [(self.banker + step) % self.size for step in range(1, self.size)]
        return [seat for seat in round_the_table if self.seated[seat]]

    def deal(self, cards):
        self.cards, self.before = cards, tuple(self.chips)
        for seat in self.present():
            self.hands[seat] = tuple(cards[seat][:2])
        return [seat for seat in self.present() if value(self.hands[seat])[0] == "pok"]

    def offer(self, seat):
        if value(self.hands[seat])[1] < getattr(self.rules, "must_draw_below", 0) or self.ask("draw", seat):
            self.hands[seat] = tuple(self.cards[seat])

    def settle(self, order, seats=None):
        house = getattr(self.rules, "aces", "low"), getattr(self.rules, "ties", "push")
        due = {
            seat: self.bets[seat] * multiple(self.hands[seat], self.hands[self.banker], order, *house)
            for seat in (self.players() if seats is None else seats)
        }
        for seat, amount in due.items():
            if amount < 0:
                self.pay(seat, self.banker, -amount)
        for seat, amount in due.items():
            if amount > 0:
                self.pay(self.banker, seat, amount)
        return due

    def pay(self, payer, payee, amount):
        if amount > self.chips[payer]:
            self.events.append("short bank" if payer == self.banker else "short player")
        amount = min(amount, self.chips[payer])
        self.chips[payer] -= amount
        self.chips[payee] += amount

    def end_hand(self):
        self.history.append(
            (
                self.banker,
                tuple(self.bets),
                tuple(self.hands),
                self.before,
                tuple(self.chips),
                tuple(self.caught),
            )
        )
        self.clear()

    def scores(self):
        return [chips + balance for chips, balance in zip(self.chips, self.balances)]


class ClassicTable(Table):
    def play(self, cards, lots):
        rules = self.rules
        self.chips = [rules.chips] * self.size
        bankers = list(range(self.size)) * (rules.bank_turns or (3 if self.size <= 3 else 2))
        for turn, self.banker in enumerate(bankers):
            if len(self.present()) < 2 or not self.seated[self.banker]:
                continue
            self.hand_number = len(self.history) + 1
            self.hands_left = sum(self.seated[seat] for seat in bankers[turn + 1 :])
            bets = [0] * self.size
            for seat in self.players():
                legal = range(rules.min_bet, min(rules.max_bet, self.chips[seat]) + 1, rules.bet_step)
                bets[seat] = min(self.ask("bet", seat, legal), legal[-1])
            self.bets = bets
            poks = self.deal(cards[turn])
            if self.banker not in poks:
                for seat in poks:
                    self.shown[seat] = self.hands[seat]
                drawing = [seat for seat in self.players() if seat not in poks]
                for seat in drawing:
                    self.offer(seat)
                self.catch(drawing)
                self.offer(self.banker)
            self.settle(CLASSIC_ORDER, [seat for seat in self.players() if not self.caught[seat]])
            self.end_hand()
            self.seated = [chips >= rules.min_bet for chips in self.chips]
        return self

    def catch(self, players):
        able = self.rules.catching and value(self.hands[self.banker])[1] >= self.rules.catch_min
        if able and {len(self.hands[seat]) for seat in players} == {2, 3}:
            wanted = self.ask("catch", self.banker)
            group = [seat for seat in players if len(self.hands[seat]) == wanted]
            for seat in group:
                self.caught[seat] = True
                self.shown[seat], self.shown[self.banker] = self.hands[seat], self.hands[self.banker]
            self.settle(CLASSIC_ORDER, group)
            if group and not self.chips[self.banker]:
                self.events.append("emptied by a catch")


class CasinoTable(Table):
    def play(self, cards, lots):
        rules = self.rules
        self.chips, self.balances = [rules.buy_in] * self.size, [rules.balance - rules.buy_in] * self.size
        for turn in range(rules.hands):
            self.hand_number, self.hands_left = turn + 1, rules.hands - turn - 1
            if len(self.present()) >= 2:
                self.rebuys()
            if len(self.present()) < 2:
                break
            if self.banker is None:
                bids = {seat: self.ask("bid", seat) for seat in self.present()}
                self.banker = max([seat for seat in bids if bids[seat]] or bids, key=lots[turn].__getitem__)
                self.term_left = bids[self.banker] or 1

            stake = self.chips[self.banker] // (5 * len(self.players())) // rules.min_stake * rules.min_stake
            for seat in self.players():
                self.bets[seat] = min(max(stake, rules.min_stake), rules.max_stake, self.chips[seat])
            poks = self.deal(cards[turn])
            self.term_left -= 1
            for seat in [] if poks else [self.banker, *self.players()]:
                self.offer(seat)
            for seat, amount in self.settle(CASINO_ORDER).items():
                cut = int(self.bets[seat] * Fraction(str(rules.rake_percent)) / 100)
                for payer in [seat] if amount > 0 else [self.banker] if amount < 0 else [seat, self.banker]:
                    taken = min(cut if amount else cut // 2, self.chips[payer])
                    self.chips[payer] -= taken
                    self.rake += taken
            self.end_hand()
            if self.term_left == 0:
                self.banker = None
            if self.hands_left:
                self.leave([seat for seat in self.present() if not self.ask("stay", seat)])
        return self

    def rebuys(self):
        short = [seat for seat in self.present() if self.chips[seat] < 5 * self.rules.min_stake]
        buying = [
            seat for seat in short if self.balances[seat] >= self.rules.buy_in and self.ask("rebuy", seat)
        ]
        for seat in buying:
            self.events.append("rebuy")
            self.chips[seat] += self.rules.buy_in
            self.balances[seat] -= self.rules.buy_in
        self.leave([seat for seat in short if seat not in buying])

    def leave(self, seats):
        for seat in seats:
            self.seated[seat] = False
            if seat == self.banker:
                self.events.append("term cut short")
                self.banker, self.term_left = None, 0
