"""Every decision that any rule set asks of a bot. Each is a method of its class."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from arena.game.situations import Situation, by_hand, by_hand_and_role, by_standing, by_standing_and_table

if TYPE_CHECKING:
    from arena.game.rules import Rules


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
    does: str | Mapping[int, str]  # each answer as a verb. {} stands for the answer, and {on} for the points
    required: bool = False  # whether every bot must have the method
    with_hand: bool = False  # whether the seat is holding its two cards
    chart: str | None = None  # the heading of a chart of its answers, where there are more than yes and no
    situations: Callable[["Rules"], list[Situation]] = by_standing  # in which advice tries each answer
    leaves: int | None = None  # the answer after which the seat plays no more


DECISIONS = {
    "bet": Description(
        plural="bets",
        asked="Before the deal: the chips to bet against the bank.",
        does="bet {}",
        required=True,
        chart="The bets that it makes",
    ),
    "draw": Description(
        plural="draws",
        asked="With two cards and no Pok: whether to take a third.",
        does={False: "stand{on}", True: "draw{on}"},
        required=True,
        with_hand=True,
        situations=by_hand_and_role,
    ),
    "bid": Description(
        plural="bids",
        asked="When the bank is free: for how many hands to ask for it.",
        does="bid {}",
        chart="Its bids for the bank, in hands",
    ),
    "rebuy": Description(
        plural="rebuys",
        asked="When short of chips: whether to buy in again.",
        does={False: "decline to buy in again", True: "buy in again"},
        leaves=False,
    ),
    "stay": Description(
        plural="choices to stay",
        asked="After each hand but the last: whether to stay at the table.",
        does={False: "leave", True: "stay"},
        situations=by_standing_and_table,
        leaves=False,
    ),
    "catch": Description(
        plural="catches",
        asked=(
            "As banker, before you draw: whom to settle with now, "
            "by how many cards they hold, or 0 for nobody."
        ),
        does={0: "catch nobody", 2: "catch those who stood", 3: "catch those who drew"},
        with_hand=True,
        chart="Whom it catches, by their cards",
        situations=by_hand,
    ),
}


REQUIRED = tuple(name for name, description in DECISIONS.items() if description.required)

DRAW = Decision("draw", (False, True))
CATCH = Decision("catch", (0, 2, 3))
