"""Views for unit tests. The engine plays the hand up to the decision, so each is one that a game can give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from arena.game.cards import Card
from arena.game.codes import NO_HAND, Ints, encode
from arena.game.decisions import DECISIONS, Decision
from arena.game.hands import Hand
from arena.game.rules import RankBy, Rules
from arena.game.tables import NOBODY, Tables
from arena.league.keys import USUAL_SEATS
from arena.strategy.fields import Rows
from arena.strategy.layout import PAST, PAST_BY_SEAT, PUBLIC_BY_SEAT, Game, past_layout
from arena.strategy.seating import Seating
from arena.strategy.view import FIELDS, View, alone

# For the seats whose cards the view does not show. They all tie, and none is a Pok.
SEVENS = ("7c Kd", "7d Qh", "7h Js", "7s Tc", "6c Ad", "6d Ah", "6h As", "6s Ac")
THIRD_CARD = Card.parse("Ks").index


def example(
    hand: Hand | str | None,
    decision: str | None,
    seats: int | None,
    rules: Rules,
    rank_by: RankBy,
    history: Sequence[Any],
    given: dict[str, Any],
) -> View:
    """What `View.example` does."""
    if unknown := given.keys() - FIELDS:
        raise TypeError(f"a view has no field {min(unknown)!r}; it has {', '.join(FIELDS)}")
    seats = _seats_of(seats, rules, history, given)
    rules = rules.at(seats)
    game = Game(rules, seats, rank_by)
    hand = _parsed(hand, rules)
    decision = decision or _usual_decision(hand, rules, given)
    if decision not in dict(rules.decisions):
        raise ValueError(f"{rules.preset} rules ask {', '.join(dict(rules.decisions))}, and not {decision}")
    if bool(hand) != DECISIONS[decision].with_hand or (hand and (len(hand.cards) == 3 or hand.kind == "pok")):
        wanted = "a hand of two cards that is not a Pok" if DECISIONS[decision].with_hand else "no hand"
        raise ValueError(f"a view of {decision} has {wanted}")
    if given.get("seat", 0) not in range(seats) or given.get("banker") not in (None, *range(seats)):
        raise ValueError(f"the seats of this table run from 0 to {seats - 1}")
    given = {name: tuple(value) if isinstance(value, Iterable) else value for name, value in given.items()}
    if "shown" in given:
        given["shown"] = tuple(_parsed(shown, rules) for shown in given["shown"])
    if decision == "catch" or any(given.get("caught", ())):
        given = _with_two_groups(given, seats)
    past = _past_rows(history, game)
    if history:
        given = {"chips": tuple(past[-1]["chips_after"][0].tolist())} | given
        given.setdefault("hand_number", len(past) + (decision != "stay"))
    closest: dict[str, Any] | None = None
    for view in _Setting(game, decision, hand, given).views(past):
        unlike = {name: getattr(view, name) for name, value in given.items() if getattr(view, name) != value}
        if not unlike:
            return view
        closest = unlike if closest is None or len(unlike) < len(closest) else closest
    if closest is None:
        raise ValueError(
            f"no {rules.preset} game asks {decision} of a seat with {', '.join(given) or 'that hand'} "
            f"as given"
        )
    nearest = ", ".join(f"{name}={value}" for name, value in closest.items())
    raise ValueError(f"no {rules.preset} game gives that view of {decision}; the nearest has {nearest}")


def _seats_of(seats: int | None, rules: Rules, history: Sequence[Any], given: dict[str, Any]) -> int:
    sizes = {len(given[name]) for name in PUBLIC_BY_SEAT if name in given} | ({seats} if seats else set())
    for past in map(_fields_of, history):
        sizes |= {len(past[name]) for name in PAST_BY_SEAT if name in past}
    if len(sizes) > 1:
        raise ValueError(f"the fields disagree on the number of seats: {sorted(sizes)}")
    seats = sizes.pop() if sizes else USUAL_SEATS
    if not 2 <= seats <= rules.most_seats:
        raise ValueError(f"a {rules.preset} table has 2 to {rules.most_seats} seats")
    return seats


def _with_two_groups(given: dict[str, Any], seats: int) -> dict[str, Any]:
    """Catching needs a player who drew. Unless it is told otherwise, those are the caught, or else the
    last."""
    banker = given.get("banker", given.get("seat", 0))
    drew = given.get("caught", ())
    drew = drew if any(drew) else [seat == (banker - 1) % seats for seat in range(seats)]
    return {"is_banker": True, "card_counts": tuple(2 + own for own in drew)} | given


def _parsed(hand: Hand | str | None, rules: Rules) -> Hand | None:
    return rules.judge.hand(encode(Hand.parse(hand) if isinstance(hand, str) else hand))


def _usual_decision(hand: Hand | None, rules: Rules, given: dict[str, Any]) -> str:
    if hand or "bet" in dict(rules.decisions):
        return "draw" if hand else "bet"
    return (
        "stay"
        if given.get("is_banker") or given.get("banker") is not None or given.get("term_left")
        else "bid"
    )


class _Stacked(NamedTuple):
    cards: Ints
    lots: Ints


def _new_table(game: Game, hands: Sequence[Hand | None]) -> Tables:
    """At which every turn deals these hands."""
    rules, seats, _ = game
    held = [hand or Hand.parse(seven) for hand, seven in zip(hands, SEVENS)]
    cards = np.array([[*(card.index for card in hand.cards), THIRD_CARD][:3] for hand in held], np.uint8)
    every_turn = np.broadcast_to(cards[:, :, None], (rules.turns(seats), seats, 3, 1))
    return Tables(rules, _Stacked(every_turn, every_turn[:, :, 0]))


class _Setting(NamedTuple):
    game: Game
    decision: str
    hand: Hand | None
    given: dict[str, Any]

    def views(self, past: list[Rows]) -> Iterator[View]:
        """Those that are worth trying, the earliest in a match first."""
        rules, seats, _ = self.game
        number = self.given.get("hand_number")
        for turn in range(rules.turns(seats)):
            for seat in [self.given["seat"]] if "seat" in self.given else self._seats_to_try():
                for banker, term in self._banks(seat):
                    tables = self._table(turn, seat, banker, term)
                    # Only a seat that is out can have had its turn at the bank skipped.
                    if number and not (
                        number == turn + 1 or (0 < number <= turn and not tables.seated.all())
                    ):
                        continue
                    tables.hands_settled = tables.hands_settled + (number or turn + 1) - 1
                    if self._play_up_to(tables, seat):
                        yield self._view(tables, seat, past)

    def _seats_to_try(self) -> list[int]:
        seats = list(range(self.game.seats))
        return seats if self.given.get("is_banker") else seats[1:] + seats[:1]

    def _banks(self, seat: int) -> list[tuple[int, int]]:
        """Who may hold the bank as the turn starts, and for how long, where that is not by turns."""
        if "bid" not in dict(self.game.rules.decisions) or self.decision == "bid":
            return [(NOBODY, 0)]
        seated = np.flatnonzero(self.given.get("seated", [True] * self.game.seats)).tolist()
        usual = seat if self.given.get("is_banker") else next((other for other in seated if other != seat), 0)
        banker = usual if self.given.get("banker") is None else self.given["banker"]
        term = self.given.get("term_left", 0)
        return [(banker, term + 1), (banker, max(term, 2)), (banker, term or 1), (NOBODY, 0)]

    def _table(self, turn: int, seat: int, banker: int, term: int) -> Tables:
        rules, seats, _ = self.game
        hands = list(self.given.get("shown", [None] * seats))
        hands[seat] = self.hand
        tables = _new_table(self.game, hands)
        tables.turn = turn
        tables.banker = np.full_like(tables.banker, banker)
        tables.term_left = np.full_like(tables.term_left, term)
        if self.decision == "rebuy":
            tables.chips[seat] = 0
        betting = "bet" in dict(rules.decisions)
        if betting and "seated" in self.given:
            tables.chips = tables.chips * np.array(self.given["seated"])[:, None]
        if 0 < len(legal := self.given.get("legal_bets", ())) < len(rules.bet_sizes):
            tables.chips[seat] = legal[-1]
        for name in {"chips", "balances"} & self.given.keys():
            setattr(tables, name, np.array(self.given[name], np.int32)[:, None])
        if betting and not (any(self.given.get("caught", ())) and "seated" in self.given):
            tables.seated = tables.chips >= rules.bet_sizes[0]
        elif "seated" in self.given:
            tables.seated = np.array(self.given["seated"], bool)[:, None]
        return tables

    def _play_up_to(self, tables: Tables, seat: int) -> bool:
        """Gives whether the seat is asked in this turn."""
        before = tables.chips, tables.balances
        questions = tables.questions(1)
        with suppress(StopIteration):
            decision, who = next(questions)
            while not (decision.name == self.decision and who[seat, 0]):
                decision, who = questions.send(self._answers(decision) * who)
            if self.decision == "stay" or "chips" in self.given:  # as they are when it is asked
                tables.chips, tables.balances = before
            return True
        return False

    def _answers(self, decision: Decision) -> Ints:
        """[seat, table]: those that lead to the given fields."""
        answers = [0] * self.game.seats
        if decision.name == "bet" and "bets" in self.given:
            answers = [
                decision.options.index(bet) if bet in decision.options else 0 for bet in self.given["bets"]
            ]
        if decision.name == "draw" and "card_counts" in self.given:
            answers = [int(count == 3) for count in self.given["card_counts"]]
        if decision.name == "catch" and any(caught := self.given.get("caught", ())):
            count = self.given.get("card_counts", [2] * self.game.seats)[caught.index(True)]
            answers = [count - 1] * self.game.seats
        return np.array(answers)[:, None]

    def _view(self, tables: Tables, seat: int, past: list[Rows]) -> View:
        seats = self.game.seats
        row = Seating(np.arange(seats)[:, None], {}).questions(tables, np.array([seat]))
        if not past:
            bankers = cycle(np.flatnonzero(tables.seated).tolist())
            chips = tables.chips[:, 0].tolist()
            ties = [{"banker": next(bankers), "chips_before": chips} for _ in range(tables.hands_settled[0])]
            past = _past_rows(ties, self.game)
        elif len(past) != tables.hands_settled[0]:
            raise ValueError(
                f"hand_number goes with a history of {tables.hands_settled[0]} hands, not {len(past)}"
            )
        return alone(self.decision, row.tobytes(), self.game, [turn.tobytes() for turn in past])


def _fields_of(past: Any) -> dict[str, Any]:
    known = PAST | PAST_BY_SEAT
    if not isinstance(past, Mapping):
        return {name: getattr(past, name) for name in known if hasattr(past, name)}
    if unknown := past.keys() - known.keys():
        raise TypeError(f"a past hand has no field {min(unknown)!r}; it has {', '.join(known)}")
    return dict(past)


def _past_rows(history: Sequence[Any], game: Game) -> list[Rows]:
    """What a hand leaves out follows from the rest of it, and from the hand before."""
    rules, seats, _ = game
    chips = _new_table(game, [None] * seats).chips[:, 0]
    rows = []
    for number, past in enumerate(map(_fields_of, history)):
        row = past_layout(seats).blank(1)
        banker = past.get("banker", number % seats)
        chips = np.array(past.get("chips_before", chips))
        usual_hands = [seven if own >= rules.bet_sizes[0] else None for seven, own in zip(SEVENS, chips)]
        hands = np.array([encode(_parsed(hand, rules)) for hand in past.get("hands", usual_hands)])
        players = (np.arange(seats) != banker) & (hands != NO_HAND)
        bets = np.array(past.get("bets", players * rules.bet_sizes[0]))
        gains = bets * rules.judge.pays(rules.judge.worth(hands), rules.judge.worth(hands[[banker]]))
        gains[banker] = -gains.sum()
        usual = {"banker": banker, "bets": bets, "chips_before": chips, "chips_after": chips + gains}
        for name, value in (usual | past | {"hands": hands}).items():
            row[name] = value
        chips = row["chips_after"][0]
        rows.append(row)
    return rows
