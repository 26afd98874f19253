"""A match told hand by hand, for the terminal and for the page."""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import NamedTuple, cast

from tabulate import tabulate

from arena.errors import InputError
from arena.game.cards import RANKS, SUITS, SYMBOLS
from arena.game.hands import Hand
from arena.game.replay import ReplayedTurn
from arena.game.rules import Rules
from arena.report.text import counted, listed
from arena.store.matches import Match


class Seat(NamedTuple):
    bet: int
    cards: list[str]
    worth: str
    gain: int
    chips: int
    score: int  # with its balance, under rules that have one
    chance: float  # of winning
    caught_on: list[str]  # the banker's two cards, if it was settled against those


class Event(NamedTuple):
    words: str
    reason: str = ""


class Scene(NamedTuple):
    banker: int
    before: list[str]
    seats: list[Seat]
    after: list[str]


class Story(NamedTuple):
    names: list[str]
    scenes: list[Scene]
    ending: str


def tell(match: Match, rules: Rules, with_reasons: bool = False) -> Story:
    names = [
        f"{name} #{seat}" if match.bots.count(name) > 1 else name for seat, name in enumerate(match.bots)
    ]
    scenes: list[Scene] = []
    scores = [rules.starting_score] * len(names)
    for turn, chances in zip(match.turns, match.chances.tolist()):
        before, after = rules.narrate(turn.notes, names)
        faults = [
            f"Fault: {names[seat]} failed to {move}, and made the default move." for seat, move in turn.faults
        ]
        if turn.banker is None:
            scenes[-1].after.extend(faults + before + after)
            continue
        gains = [end - start for start, end in zip(turn.chips_before, turn.chips_after)]
        scores = [score + gain for score, gain in zip(scores, gains)]
        shown = map(_cards, turn.hands), map(_worth, turn.hands)
        caught_on = [_cards(turn.hands[turn.banker])[:2] if caught else [] for caught in turn.caught]
        seats = list(map(Seat, turn.bets, *shown, gains, turn.chips_after, scores, chances, caught_on))
        payments = [
            f"{event}: {reason}." if reason and with_reasons else f"{event}."
            for event, reason in _payments(turn, turn.banker, names, rules)
        ]
        scenes.append(Scene(turn.banker, before, seats, [*faults, *payments, *after]))

    best = max(match.scores)
    winners = [name for name, score in zip(names, match.scores) if score == best]
    return Story(
        names,
        scenes,
        f"{listed(winners, 8)} {'wins' if len(winners) == 1 else 'share the win'} with {best:,}.",
    )


def percent(chance: float) -> str:
    """Only a match that is over is certain."""
    return "<1%" if 0 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def _cards(hand: Hand | None) -> list[str]:
    return [
        RANKS[card.rank - 1].replace("T", "10") + SYMBOLS[SUITS.index(card.suit)]
        for card in (hand.cards if hand else ())
    ]


def _rank(hand: Hand) -> str:
    plain = {"pok": f"Pok {hand.points}", "points": counted(hand.points, "point")}
    return plain.get(hand.kind, hand.kind.replace("_", " "))


def _worth(hand: Hand | None) -> str:
    if hand is None:
        return "out"
    return _rank(hand) + (f", {hand.deng} deng" if hand.deng > 1 else "")


def _payments(turn: ReplayedTurn, banker: int, names: list[str], rules: Rules) -> Iterator[Event]:
    """In the order that the chips move: any who are caught, and then the rest, each with the losers first."""
    players = [seat % len(names) for seat in range(banker + 1, banker + len(names))]
    caught = [seat for seat in players if turn.caught[seat]]
    bank = cast(Hand, turn.hands[banker])
    if caught:
        cards, first_two = _cards(bank), Hand.of(bank.cards[:2], rules)
        who = listed([names[seat] for seat in caught], 8)
        yield Event(f"{names[banker]} catches {who}, on {' '.join(cards[:2])}", _worth(first_two))
        yield from _paid(turn, banker, first_two, caught, names)
        yield Event(f"{names[banker]} then {f'draws {cards[2]}' if cards[2:] else 'stands'}")
    yield from _paid(turn, banker, bank, [seat for seat in players if seat not in caught], names)


def _paid(
    turn: ReplayedTurn, banker: int, bank: Hand, players: list[int], names: list[str]
) -> Iterator[Event]:
    for seat in sorted(players, key=lambda seat: turn.due[seat] >= 0):
        hand = turn.hands[seat]
        if hand is None:
            continue
        due = abs(turn.due[seat])
        paid = abs(turn.paid[seat])
        if not due:
            yield Event(f"{names[seat]} ties with the bank", f"both have {_rank(hand)}")
            continue
        payer, payee = (seat, banker) if turn.due[seat] < 0 else (banker, seat)
        reason = _reason(bank, hand) if payee == banker else _reason(hand, bank)
        short = f", which is {due - paid:,} short" if paid < due else ""
        yield Event(f"{names[payer]} pays {paid:,} to {names[payee]}{short}", reason)


def _reason(winner: Hand, loser: Hand) -> str:
    deng = f" ({winner.deng} deng)" if winner.deng > 1 else ""
    if _rank(winner) != _rank(loser):
        return f"{_rank(winner)}{deng} beats {_rank(loser)}"
    if winner.deng > loser.deng:  # where ties go by the difference
        return f"both have {_rank(winner)}, and {winner.deng} deng beats {loser.deng}"
    return f"the higher {_rank(winner)}{deng} wins"


def as_text(match: Match, rules: Rules, hand: int | None = None) -> str:
    """All of it, or one hand."""
    names, scenes, ending = tell(match, rules)
    if hand and hand > len(scenes):
        raise InputError(f"match {match.number} has no hand {hand}; it has {len(scenes)}")
    parts = [f"Match {match.number}, deal {match.deal}, {rules.preset} rules: {', '.join(names)}"]
    if match.void:
        parts.append("This deal is void: it counts for nobody.")
    for number, scene in [(hand, scenes[hand - 1])] if hand else enumerate(scenes, 1):
        rows = [
            (
                name,
                "bank" if place == scene.banker else f"bet {seat.bet:,}",
                " ".join(seat.cards),
                seat.worth,
                f"{seat.gain:+,}",
                f"{seat.chips:,}"
                + (f" + {seat.score - seat.chips:,} balance" if seat.score != seat.chips else ""),
                f"{percent(seat.chance)} to win",
            )
            for place, (name, seat) in enumerate(zip(names, scene.seats))
            if seat.cards
        ]
        seats = _plain(rows, ["left"] * 4 + ["right"] * 3)
        lines = indent("\n".join([*scene.before, seats, *scene.after]), "  ")
        parts.append(f"Hand {number}: {names[scene.banker]} holds the bank\n{lines}")
    if hand:
        return "\n\n".join(parts)
    final = sorted(zip(names, match.scores), key=lambda row: -row[1])
    scores = _plain([(name, f"{score:,}") for name, score in final], ["left", "right"])
    return "\n\n".join([*parts, f"{ending}\n{indent(scores, '  ')}"])


def _plain(rows: Sequence[Sequence[str]], align: list[str]) -> str:
    return tabulate(rows, tablefmt="plain", disable_numparse=True, colalign=align)
