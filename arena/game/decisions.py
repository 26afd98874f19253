"""Every decision that any rule set asks of a bot. Each is a method of its class."""

from collections.abc import Sequence
from typing import NamedTuple


class Decision(NamedTuple):
    """A bot's method and the answers it may give. The first is the default move."""

    name: str
    options: Sequence[int]

    def allowed(self) -> str:
        shown = list(map(str, self.options))
        if len(shown) > 10:
            shown[3:-1] = ["..."]
        return f"{', '.join(shown[:-1])} or {shown[-1]}" if len(shown) > 1 else shown[0]


class Description(NamedTuple):
    plural: str
    asked: str  # when, and what the answer means
    required: bool = False  # whether every bot must have the method
    with_hand: bool = False  # whether the seat is holding its two cards
    chart: str | None = None  # the heading of a chart of its answers, where there are more than yes and no


DECISIONS = {
    "bet": Description(
        "bets", "Before the deal: the chips to bet against the bank.", True, chart="The bets that it makes"
    ),
    "draw": Description("draws", "With two cards and no Pok: whether to take a third.", True, with_hand=True),
    "bid": Description(
        "bids",
        "When the bank is free: for how many hands to ask for it.",
        chart="Its bids for the bank, in hands",
    ),
    "rebuy": Description("rebuys", "When short of chips: whether to buy in again."),
    "stay": Description("choices to stay", "After each hand but the last: whether to stay at the table."),
    "catch": Description(
        "catches",
        "As banker, before you draw: whom to settle with now, by how many cards they hold, or 0 for nobody.",
        with_hand=True,
        chart="Whom it catches, by their cards",
    ),
}


REQUIRED = tuple(name for name, description in DECISIONS.items() if description.required)

DRAW = Decision("draw", (False, True))
CATCH = Decision("catch", (0, 2, 3))
