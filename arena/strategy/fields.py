"""The one description of a view. The site's rules page, and each language's view, are made from it."""

from typing import Literal, NamedTuple

import numpy as np

from arena.game.codes import NO_HAND, Ints
from arena.game.decisions import DECISIONS
from arena.game.rules import Rules
from arena.strategy.features import own_chips
from arena.strategy.layout import Rows, shown_in


class ViewField(NamedTuple):
    kind: Literal["number", "seat", "flag", "hand", "bets"]  # a seat may be none
    by_seat: bool
    meaning: str


VIEW = {
    "seat": ViewField("number", False, "Your seat. Seats count from 0."),
    "banker": ViewField("seat", False, "The banker's seat. Under casino rules there is none between terms."),
    "is_banker": ViewField("flag", False, "Whether you hold the bank."),
    "term_left": ViewField("number", False, "Under casino rules, the undealt hands of the banker's term."),
    "hand_number": ViewField("number", False, "Which hand of the match this is, from 1."),
    "hands_left": ViewField("number", False, "How many hands follow this one, unless more seats drop out."),
    "hand": ViewField("hand", False, "Your two cards, when you are asked about them."),
    "legal_bets": ViewField("bets", False, "In bet, the bets that you can afford, from low to high."),
    "chips": ViewField("number", True, "Chips at the table. This hand's bets are not yet taken off."),
    "balances": ViewField("number", True, "Under casino rules, chips that are not at the table."),
    "seated": ViewField("flag", True, "Whether it is still playing."),
    "bets": ViewField(
        "number", True, "This hand's bets: 0 for the banker, and for everyone until all have bet."
    ),
    "card_counts": ViewField("number", True, "How many cards it holds now: 0, 2 or 3."),
    "shown": ViewField("hand", True, "Its hand, if that lies face up, as a Pok does."),
    "caught": ViewField("flag", True, "Whether the banker has settled with it early, where it may catch."),
}


PAST_HAND = {
    "banker": ViewField("number", False, "Who held the bank."),
    "bets": ViewField("number", True, "Its bet."),
    "hands": ViewField("hand", True, "Its hand, unless it was out."),
    "chips_before": ViewField("number", True, "Its chips before the deal."),
    "chips_after": ViewField("number", True, "Its chips afterwards."),
    "caught": ViewField("flag", True, "Whether it was settled early."),
}


def values_of(name: str, decision: str, rows: Rows, rules: Rules) -> Ints:
    """A field for many questions, in numbers: a hand as its code, and legal bets as how many there are."""
    if name == "is_banker":
        return np.asarray(rows["seat"] == rows["banker"])
    if name == "shown":
        return shown_in(rows)
    if name == "hand" and not DECISIONS[decision].with_hand:
        return np.full(len(rows), NO_HAND)
    if name == "legal_bets":
        sizes = rules.bet_sizes if decision == "bet" else ()
        return np.searchsorted(sizes, own_chips(rows), "right") if sizes else np.zeros(len(rows), int)
    return rows[name]
