"""The engine: many matches in lockstep, and the steps of a hand that all rule sets share.

The engine yields each question and is sent the answers, so the caller owns the loop; `play` is the usual one.
Arrays are [seat, table] or [table]. A turn is one shuffle of the deal; a table may sit a turn out.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import NamedTuple, Self, TypeVar

import numpy as np

from arena.game import codes
from arena.game.codes import NO_HAND, Ints, Mask
from arena.game.dealing import Deals
from arena.game.decisions import DRAW, Decision
from arena.game.moves import Moves
from arena.game.rules import Rules

NOBODY = -1


class Question(NamedTuple):
    decision: Decision
    who: Mask


# Each question is answered [seat, table]: an option's index, any larger number for a fault, 0 if not asked.
R = TypeVar("R")
Steps = Generator[Question, Ints, R]
Answer = Callable[["Tables", Decision, Mask], Ints]


class Payments(NamedTuple):
    """Each player's gain from the bank: what the cards call for, and what there were chips for."""

    due: Ints
    paid: Ints


class Turn(NamedTuple):
    """The record of a turn. `banker` is NOBODY at a table that sat it out."""

    banker: Ints
    bets: Ints
    hands: Ints
    chips_before: Ints
    chips_after: Ints
    payments: Payments
    term_left: Ints
    caught: Mask


class Tables:
    def __init__(self, rules: Rules, deals: Deals) -> None:
        _, self.seats, _, self.count = deals.cards.shape
        self.rules = rules.at(self.seats)
        self.deals = deals
        self.judge = rules.judge
        self.seat: Ints = np.arange(self.seats, dtype=np.int32)[:, None]
        self.turn = 0
        self.moves = Moves(rules, self.seats, self.count)
        self.asked = {decision.name: np.zeros(self.moves.packed.shape, bool) for decision in rules.decisions}
        self.record: list[Turn] = []
        self.notes: list[dict[str, Ints | Mask]] = []

        # What every seat may know. Arrays are replaced and never changed, as the record shares them.
        self._none: Ints = np.zeros((self.seats, self.count), np.int32)
        self.banker: Ints = self._none[0] + NOBODY
        self.hand_number = self.hands_left = self.term_left = self.hands_settled = self._none[0]
        self.chips = self.balances = self._none
        self.seated: Mask = np.ones_like(self._none, bool)
        self._nobody: Mask = ~self.seated
        self._clear()
        rules.sit_down(self)

    def _clear(self) -> None:
        self.bets = self.card_counts = self._none
        self.shown: Ints = self._none + NO_HAND  # the first two cards of each hand that lies face up
        self.shown_third = self._none  # one more than its third card, if it has one
        self.caught = self._nobody
        self.hands: Ints = self.shown  # the one secret: a seat may know only its own

    def questions(self, turns: int | None = None) -> Steps[None]:
        """Of the next few turns, or of all that are left."""
        for _ in range(turns or self.rules.turns(self.seats) - self.turn):
            self.hand_number = self.hands_settled + 1
            self.notes.append({})
            yield from self.rules.play_turn(self)
            self.turn += 1

    def play(self, answer: Answer, turns: int | None = None) -> Self:
        questions = self.questions(turns)
        question = next(questions, None)
        while question:
            answers = answer(self, *question)
            question = None
            with suppress(StopIteration):
                question = questions.send(answers)
        return self

    @property
    def scores(self) -> Ints:
        return self.chips + self.balances

    @property
    def going(self) -> Mask:
        """The tables that still have two seats to play."""
        enough: Mask = self.seated.sum(axis=0, dtype=np.int8) >= 2
        return enough

    @property
    def is_banker(self) -> Mask:
        banking: Mask = self.seat == self.banker
        return banking

    def of_banker(self, values: Ints | Mask) -> Ints:
        """[table]: the banker's entry of `values`, or 0 where there is no banker."""
        picked: Ints = (values * self.is_banker).sum(axis=0, dtype=np.int32)
        return picked

    def in_turn_order(self, who: Mask) -> Iterator[Mask]:
        """Of `who`, the seat after each table's banker, then the next, and so round."""
        after_banker = self.seat - self.banker
        after_banker += (after_banker < 0) * np.int32(self.seats)
        return (who & (after_banker == place) for place in range(1, self.seats))

    def note(self, **by_seat: Ints | Mask) -> None:
        """Keep something of this turn for the rule set's `export` and `narrate`."""
        self.notes[-1].update(by_seat)

    def ask(self, decision: Decision, who: Mask) -> Steps[Ints]:
        """Put a decision to `who`, all at once. Gives their answers, and the default move elsewhere."""
        fault = len(decision.options)
        digits = np.minimum((yield Question(decision, who)), fault) if who.any() else self._none
        self.moves.write(self.turn, decision, digits)
        self.asked[decision.name][self.turn] |= who
        return np.array([*decision.options, decision.options[0]], np.int32).take(digits)

    def deal(self, who: Mask) -> Mask:
        """Deal two cards each to `who`. Gives those who have Pok."""
        first, second, self._third = self.deals.cards[self.turn].astype(np.int32).swapaxes(0, 1)
        self._chips_before = self.chips
        self._dealt_in = who
        self.hands = np.where(who, codes.dealt(first, second), NO_HAND)
        self.card_counts = who * np.int32(2)
        return who & self.judge.pok.take(self.hands)

    def show(self, who: Mask) -> None:
        self.shown = np.where(who, self.hands, self.shown)

    def offer_card(self, who: Mask) -> Steps[None]:
        if limit := self.rules.forced_below:
            forced = who & (self.judge.points.take(self.hands) < limit)
            draws: Ints = (yield from self.ask(DRAW, who & ~forced)) | forced
        else:
            draws = yield from self.ask(DRAW, who)
        self.hands = self.hands + draws * codes.drawn(self._none, self._third)
        self.card_counts = self.card_counts + draws

    def catch(self, who: Mask) -> None:
        """Shows their hands and the banker's two cards, and settles with them now."""
        face_up = who | (self.is_banker & who.any(axis=0))
        self.shown_third = self.hands // codes.TWO_CARD_CODES * who
        self.shown = np.where(face_up, self.hands - self.shown_third * codes.TWO_CARD_CODES, self.shown)
        self._payments = self._pay(self.bets * who)
        self.caught = who

    def settle(self) -> Payments:
        """With all who have not been caught."""
        if self.caught is self._nobody:
            self._payments = self._pay(self.bets)
        else:
            self._payments = Payments._make(map(np.add, self._payments, self._pay(self.bets * ~self.caught)))
        return self._payments

    def _pay(self, bets: Ints) -> Payments:
        """The losers pay, and then the bank pays in turn order, each as far as its chips go."""
        worth = self.judge.worth(self.hands)
        due = bets * self.judge.pays(worth, self.judge.worth(self.of_banker(self.hands)))
        won = np.maximum(due, 0)
        lost = np.maximum(-due, 0)

        collected = np.minimum(lost, self.chips)
        bank = self.of_banker(self.chips) + collected.sum(axis=0, dtype=np.int32)
        owed_so_far = won.cumsum(axis=0, dtype=np.int32)
        owed_first = owed_so_far - won - self.of_banker(owed_so_far)
        owed_first += (self.seat < self.banker) * owed_so_far[-1]
        paid = np.clip(bank - owed_first, 0, won) - collected

        self.chips = self.chips + paid - self.is_banker * paid.sum(axis=0, dtype=np.int32)
        return Payments(due, paid)

    def end_hand(self) -> None:
        """Put the hand into the record, where every seat can read it, and clear the tables."""
        played = self._dealt_in.any(axis=0)
        banker = np.where(played, self.banker, NOBODY)
        chips = self._chips_before, self.chips
        self.record.append(
            Turn(banker, self.bets, self.hands, *chips, self._payments, self.term_left, self.caught)
        )
        self.hands_settled = self.hands_settled + played
        self._clear()
