"""The card room's game: seats bid for the bank, the stake is fixed, and the house takes a rake."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any

import numpy as np

from arena.errors import SettingError
from arena.game.codes import NO_HAND, Floats, Mask
from arena.game.decisions import DRAW, Decision
from arena.game.rules import Notes, Rules, Stack, Stake
from arena.game.tables import NOBODY, Payments, Steps, Tables
from arena.settings import number, whole

REBUY = Decision("rebuy", (True, False))
BID = Decision("bid", (0, 1, 10))
STAY = Decision("stay", (True, False))
TOP_DENG = 5


class Casino(Rules, frozen=True):
    preset = "casino"
    most_seats = 7
    kinds = ("pok", "straight_flush", "tong", "straight", "three_courts", "points")
    banker_draws_first = any_pok_ends_the_hand = keeps_balances = True

    balance: Stack = 30_000
    buy_in: Stack = 10_000
    hands: Annotated[int, whole(1, 1000)] = 20
    min_stake: Stake = 100
    max_stake: Stake = 1000
    rake_percent: Annotated[float, number(0, 100)] = 5

    def __post_init__(self) -> None:
        least = TOP_DENG * self.min_stake
        if self.buy_in < least:
            raise SettingError(
                "buy_in", f"is under 5 times min_stake; raise it to {least}, or lower min_stake"
            )
        if self.balance < self.buy_in:
            raise SettingError("balance", f"cannot cover buy_in; raise it to {self.buy_in}, or lower buy_in")
        if self.max_stake < self.min_stake:
            raise SettingError("max_stake", f"is below min_stake; raise it to {self.min_stake}")

    @property
    def bet_sizes(self) -> range:
        return range(self.min_stake, self.max_stake + 1, self.min_stake)

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return REBUY, BID, DRAW, STAY

    @property
    def starting_score(self) -> int:
        return self.balance

    def turns(self, seats: int) -> int:
        return self.hands

    @property
    def yardstick(self) -> str:
        return "shark"

    def words(self) -> dict[str, str]:
        return {
            "Bid": (
                "When the bank is free, each bot asks for it for 1 or 10 hands, or passes with 0. One "
                "bidder is drawn by lot."
            ),
            "Rake": (
                f"The {self.rake_percent:g}% of each stake that the house takes, so playing costs chips "
                f"on average."
            ),
            "Rebuy": (
                f"A bot that runs short may move another {self.buy_in:,} from its balance to the table. "
                f"Its score is its chips plus its balance, so that is no gain."
            ),
            "Leaving": "After any hand a bot may leave for good. It keeps its score, and can still win.",
        }

    def steps(self) -> list[str]:
        return [
            (
                f"Each seat has a balance of {self.balance:,}, and moves {self.buy_in:,} of it to the "
                f"table. A match is {self.hands} hands, or ends when fewer than two are seated."
            ),
            f"A seat with under {TOP_DENG * self.min_stake:,} chips buys in again, or leaves.",
            (
                "If the bank is free, each seat bids for it for 1 or 10 hands, or passes with 0. One "
                "bidder is drawn by lot. If nobody bids, a random seat holds it for one hand."
            ),
            (
                f"Nobody chooses a bet. The stake is the banker's chips over five times the number of "
                f"players, rounded down to a multiple of {self.min_stake:,}, and at most "
                f"{self.max_stake:,}."
            ),
            (
                "Everyone gets two cards from a fresh deck. If anyone has Pok, nobody draws. Otherwise "
                "the banker takes a third card or stands, and then each player does."
            ),
            (
                f"Each player's hand is compared with the banker's. The loser pays the stake times the "
                f"winner's deng, and the house takes {self.rake_percent:g}% of the stake from the winner, "
                f"or half from each on a tie."
            ),
            (
                "After each hand a seat may leave for good, and can still win. The most chips plus "
                "balance at the end wins the match."
            ),
        ]

    def sit_down(self, tables: Tables) -> None:
        tables.chips = np.full_like(tables.chips, self.buy_in)
        tables.balances = np.full_like(tables.chips, self.balance - self.buy_in)

    def banks_to_come(self, tables: Tables, turn: int) -> Floats:
        hand = tables.record[turn]
        left = self.hands - 1 - turn
        seated = hand.hands != NO_HAND
        term = hand.term_left.clip(0, left)
        return np.asarray(
            (tables.seat == hand.banker) * term + seated * (left - term) / seated.sum(axis=0).clip(1)
        )

    def play_turn(self, tables: Tables) -> Steps[None]:
        tables.hands_left = self.hands - tables.hand_number

        # 1. Rebuy, or leave.
        short = tables.seated & tables.going & (tables.chips < TOP_DENG * self.min_stake)
        able = short & (tables.balances >= self.buy_in)
        rebuys = able & ((yield from tables.ask(REBUY, able)) == 1)
        bought = rebuys * np.int32(self.buy_in)
        tables.chips = tables.chips + bought
        tables.balances = tables.balances - bought
        broke = short & ~rebuys
        _leave(tables, broke)

        # 2. Bid, where no term is running.
        in_hand = tables.seated & tables.going
        yield from _auction(tables, in_hand & (tables.banker == NOBODY))
        players = in_hand & ~tables.is_banker

        # 3. Stake.
        share = tables.of_banker(tables.chips) // (TOP_DENG * players.sum(axis=0, dtype=np.int32).clip(1))
        stake = np.clip(share // self.min_stake * self.min_stake, self.min_stake, self.max_stake)
        tables.bets = players * np.minimum(stake, tables.chips)

        # 4. Deal and draw, the banker first. Anyone's Pok ends the hand.
        may_draw = in_hand & ~tables.deal(in_hand).any(axis=0)
        tables.term_left = tables.term_left - tables.going
        yield from tables.offer_card(may_draw & tables.is_banker)
        for player in tables.in_turn_order(may_draw):
            yield from tables.offer_card(player)

        # 5. Show and settle, then the rake.
        self._take_rake(tables, tables.settle())
        tables.end_hand()
        tables.banker = np.where(tables.term_left > 0, tables.banker, NOBODY)

        # 6. Stay or leave.
        leaving = (yield from tables.ask(STAY, in_hand & (tables.hands_left > 0))) == 0
        _leave(tables, leaving)
        tables.note(rebuys=rebuys, broke=broke, leaving=leaving)

    def _take_rake(self, tables: Tables, payments: Payments) -> None:
        rate = Fraction(self.rake_percent).limit_denominator(10_000) / 100
        cut = (tables.bets.astype(np.int64) * rate.numerator // rate.denominator).astype(np.int32)
        on_tie = cut // 2 * (payments.due == 0)
        from_players = cut * (payments.due > 0) + on_tie
        from_banker = (cut * (payments.due < 0) + on_tie).sum(axis=0, dtype=np.int32)
        rake = np.minimum(from_players + tables.is_banker * from_banker, tables.chips)
        tables.chips = tables.chips - rake
        tables.note(rake=rake)

    def export(self, notes: Notes) -> dict[str, Any]:
        return {
            "rebuys": [seat for seat, bought in enumerate(notes["rebuys"]) if bought],
            "bids": notes["bids"] if any(notes["term"]) else None,
            "rake": sum(notes["rake"]),
        }

    def narrate(self, notes: Notes, names: Sequence[str]) -> tuple[list[str], list[str]]:
        def said(note: str, words: str) -> list[str]:
            return [words.format(name, value) for name, value in zip(names, notes[note]) if value]

        bids = ", ".join(said("bids", "{} {}"))
        rake = ", ".join(said("rake", "{} {:,}"))
        before = said("rebuys", f"{{}} buys in for another {self.buy_in:,}.")
        before += said("broke", "{} is short of chips and leaves.")
        if any(notes["term"]):
            before.append(
                f"Bids: {bids or 'none'}. " + said("term", "{} draws the bank for a term of {}.")[0]
            )
        return before, ([f"Rake: {rake}."] if rake else []) + said("leaving", "{} leaves the table.")


def _auction(tables: Tables, who: Mask) -> Steps[None]:
    """The bank goes by lot to one of those who bid, or to any of them for one hand if nobody does."""
    bids = yield from tables.ask(BID, who)
    in_draw = np.where(bids.any(axis=0), bids > 0, who)
    winner = (in_draw * (tables.deals.lots[tables.turn].astype(np.int64) + 1)).argmax(axis=0)
    term = (who & (tables.seat == winner)) * bids.clip(1)
    tables.banker = np.where(who.any(axis=0), winner.astype(np.int32), tables.banker)
    tables.term_left = tables.term_left + term.sum(axis=0, dtype=np.int32)
    tables.note(bids=bids, term=term)


def _leave(tables: Tables, who: Mask) -> None:
    """Leaving is for good, and ends a banker's term."""
    tables.seated = tables.seated & ~who
    term_ends = (who & tables.is_banker).any(axis=0)
    tables.banker = np.where(term_ends, NOBODY, tables.banker)
    tables.term_left = tables.term_left * ~term_ends
