"""The home game: the bank goes round the table, and the players choose their bets."""

from typing import Annotated, Self

import numpy as np
from msgspec import Meta, structs

from arena.errors import SettingError
from arena.game.codes import Floats, Ints, Mask
from arena.game.decisions import CATCH, DRAW, Decision
from arena.game.hands import Aces
from arena.game.judge import Judge, Ties, judge_of
from arena.game.rules import Rules, Stack, Stake
from arena.game.tables import Steps, Tables
from arena.settings import whole

MOST_BET_SIZES = 10_000
BankTurns = Annotated[int, whole(1, 100)]


AcesSetting = Annotated[Aces, Meta(description='"low", "high" or "both"')]
Flag = Annotated[bool, Meta(description="true or false")]
Points = Annotated[int, whole(0, 7)]


class Classic(Rules, frozen=True):
    preset = "classic"
    most_seats = 8
    kinds = ("pok", "tong", "straight_flush", "straight", "three_courts", "points")
    banker_draws_first = any_pok_ends_the_hand = False

    chips: Stack = 1000
    min_bet: Stake = 10
    max_bet: Stake = 100
    bet_step: Stake = 10
    bank_turns: Annotated[BankTurns | None, Meta(description=whole(1, 100).description)] = None
    aces: AcesSetting = "low"
    ties: Annotated[Ties, Meta(description='"push" or "difference"')] = "push"
    must_draw_below: Points = 0
    catching: Flag = False
    catch_min: Points = 0

    def __post_init__(self) -> None:
        if self.catch_min and not self.catching:
            raise SettingError(
                "catch_min", "means nothing without catching; set catching = true, or remove it"
            )
        if self.max_bet < self.min_bet:
            raise SettingError("max_bet", f"is below min_bet; raise it to {self.min_bet}, or lower min_bet")
        if self.chips < self.min_bet:
            raise SettingError("chips", f"cannot cover min_bet; raise it to {self.min_bet}, or lower min_bet")
        if len(self.bet_sizes) > MOST_BET_SIZES:
            raise SettingError("bet_step", f"gives more than {MOST_BET_SIZES:,} different bets; raise it")

    @property
    def bet_sizes(self) -> range:
        return range(self.min_bet, self.max_bet + 1, self.bet_step)

    @property
    def decisions(self) -> tuple[Decision, ...]:
        bet = Decision("bet", self.bet_sizes)
        return (bet, DRAW, CATCH) if self.catching else (bet, DRAW)

    @property
    def judge(self) -> Judge:
        return judge_of(self.kinds, self.aces, self.ties)

    @property
    def forced_below(self) -> int:
        return self.must_draw_below

    @property
    def yardstick(self) -> str:
        return "catcher" if self.catching else "solved"

    def words(self) -> dict[str, str]:
        return {"Catching": f"{self._catching()} That result stands."} if self.catching else {}

    def _catching(self) -> str:
        able = f"with {self.catch_min} points or more " if self.catch_min else ""
        return (
            f"If some players stood and some drew, a banker {able}may catch (จับ) one of those groups before "
            "drawing: their hands are shown, and settled at once against its two cards."
        )

    @property
    def starting_score(self) -> int:
        return self.chips

    def turns(self, seats: int) -> int:
        return seats * (self.bank_turns or (3 if seats <= 3 else 2))

    def at(self, seats: int) -> Self:
        return structs.replace(self, bank_turns=self.turns(seats) // seats)

    def steps(self) -> list[str]:
        turns = (
            f"{self.bank_turns} times" if self.bank_turns else "twice, or three times at two or three seats"
        )
        return [
            (
                f"Each seat starts with {self.chips:,} chips. The bank starts at seat 0 and moves on one "
                f"seat after every hand, until each has held it {turns}."
            ),
            (
                f"Every other seat bets {self.min_bet:,} to {self.max_bet:,}, in steps of "
                f"{self.bet_step:,}, before any card is dealt. Then all the bets are shown."
            ),
            (
                "Everyone gets two cards from a fresh deck. If the banker has Pok, nobody draws. A "
                "player with Pok shows it."
            ),
            (
                "The other players, starting after the banker, each take a third card face down, or "
                "stand. The banker decides last."
            ),
            *(
                [f"A seat with under {self.must_draw_below} points takes its card unasked."]
                if self.must_draw_below
                else []
            ),
            *([self._catching()] if self.catching else []),
            (
                "Each player's hand is compared with the banker's. The loser pays the bet times the "
                "winner's deng. Losers pay first, and then the bank pays in turn for as long as it has "
                "chips."
            ),
            "A seat that cannot cover the smallest bet is out. The most chips at the end wins the match.",
        ]

    def sit_down(self, tables: Tables) -> None:
        tables.chips = np.full_like(tables.chips, self.chips)

    def _turns_to_come(self, seats: int, turn: int) -> Ints:
        """[seat, 1]: at the bank."""
        return np.bincount(np.arange(turn + 1, self.turns(seats)) % seats, minlength=seats)[:, None]

    def banks_to_come(self, tables: Tables, turn: int) -> Floats:
        seated = tables.record[turn].chips_before >= self.min_bet
        return np.asarray(seated * self._turns_to_come(tables.seats, turn), float)

    def play_turn(self, tables: Tables) -> Steps[None]:
        # The bank moves on one seat. The turn of a seat that is out is skipped.
        banker = tables.turn % tables.seats
        tables.banker = np.full_like(tables.banker, banker)
        tables.hands_left = (tables.seated * self._turns_to_come(tables.seats, tables.turn)).sum(axis=0)
        in_hand = tables.seated & tables.seated[banker] & tables.going
        players = in_hand & ~tables.is_banker

        # 1. Bet. A bet above the seat's chips becomes its largest legal one.
        bet = self.decisions[0]
        affordable = (tables.chips - self.min_bet) // self.bet_step * self.bet_step + self.min_bet
        wanted = yield from tables.ask(bet, players)
        tables.bets = players * np.minimum(wanted, affordable)

        # 2. Deal. The banker's Pok ends the hand, and a player's is shown.
        pok = tables.deal(in_hand)
        tables.show(pok)
        may_draw = in_hand & ~pok & ~pok[banker]

        # 3. Draw, the banker last. Before that it may catch.
        for player in tables.in_turn_order(may_draw):
            yield from tables.offer_card(player)
        if self.catching:
            yield from self._catch(tables, may_draw)
        yield from tables.offer_card(may_draw & tables.is_banker)

        # 4. Show and settle. A seat that cannot cover the smallest bet is out.
        tables.settle()
        tables.end_hand()
        tables.seated = tables.chips >= self.min_bet

    def _catch(self, tables: Tables, may_draw: Mask) -> Steps[None]:
        counts = tables.card_counts * (may_draw & ~tables.is_banker)
        two_groups = (counts == 2).any(axis=0) & (counts == 3).any(axis=0)
        able = tables.judge.points.take(tables.hands) >= self.catch_min
        wanted = tables.of_banker(
            (yield from tables.ask(CATCH, may_draw & tables.is_banker & two_groups & able))
        )
        tables.catch((counts == wanted) & (wanted > 0))
