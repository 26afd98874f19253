"""Kinds of situation in which a decision is made, in words and in code. Advice is a new answer for one."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from arena.game.rules import Rules

# In largest bets.
AHEAD_BY = (0.5, 1, 1.5, 2, 3, 4, 6)
BEHIND_BY = (1, 3, 6)
LAST_HANDS = (0, 1, 3, 5, 10)
MOST_POINTS = 7  # that a hand has when it is asked about


class Code(NamedTuple):
    """One expression, as each kind of bot writes it."""

    python: str
    js: str
    arrays: str  # for a batched bot, in `views` and `np`

    @staticmethod
    def anywhere(python: str) -> "Code":
        """Of one that only reads fields and compares them."""
        js = python.replace("==", "===").replace("True", "true").replace("False", "false")
        return Code(python, js, python.replace("view.", "views."))

    def within(self, pattern: str, *others: "Code") -> "Code":
        """`pattern` has a {} for this and for each of the others."""
        return Code._make(map(str.format, Code.anywhere(pattern), self, *others))


class Condition(NamedTuple):
    words: str  # that follow "when"
    code: tuple[Code, ...]  # all of which hold
    points: str = ""  # if it is of the hand, as in "draw on 3 points"


Situation = tuple[Condition, ...]  # all of which hold


def _when(words: str, *code: Code | str) -> Condition:
    return Condition(words, tuple(Code.anywhere(each) if isinstance(each, str) else each for each in code))


def _at(field: str, seat: str) -> Code:
    one = f"view.{field}[view.{seat}]"
    return Code(one, one, f"views.{field}[np.arange(len(views)), views.{seat}]")


def _seats_with(field: str, value: int) -> Code:
    return Code(
        python=f"view.{field}.count({value})",
        js=f"view.{field}.filter((each) => each === {str(value).lower()}).length",
        arrays=f"(views.{field} == {value}).sum(axis=1)",
    )


def _standings(rules: "Rules") -> Iterator[Condition]:
    own = _at("chips", "seat")
    scores = Code.anywhere("view.chips")
    if rules.keeps_balances:
        own = own.within("{} + {}", _at("balances", "seat"))
        scores = Code(
            python="map(sum, zip(view.chips, view.balances))",
            js="view.chips.map((chips, seat) => chips + view.balances[seat])",
            arrays="views.chips + views.balances",
        )
    best = Code(f"max({scores.python})", f"Math.max(...{scores.js})", f"np.max({scores.arrays}, axis=1)")
    second = Code(
        python=f"sorted({scores.python})[-2]",
        js=f"[...{scores.js}].sort((a, b) => b - a)[1]",
        arrays=f"np.sort({scores.arrays})[:, -2]",
    )
    yield _when("you are not in the lead", own.within("{} < {}", best))
    yield _when("you have or share the lead", own.within("{} == {}", best))
    for chips in _in_chips(AHEAD_BY, rules):
        yield _when(f"you lead by {chips:,} or more", own.within(f"{{}} >= {{}} + {chips}", second))
        yield _when(f"you do not lead by {chips:,} or more", own.within(f"{{}} < {{}} + {chips}", second))
    for chips in _in_chips(BEHIND_BY, rules):
        yield _when(f"you are over {chips:,} behind the leader", own.within(f"{{}} < {{}} - {chips}", best))


def _in_chips(bets: tuple[float, ...], rules: "Rules") -> list[int]:
    return sorted({max(round(count * rules.bet_sizes[-1]), 1) for count in bets})


def _stretches() -> Iterator[Condition]:
    for hands in LAST_HANDS:
        few = {0: "it is the last hand", 1: "at most 1 hand follows"}.get(
            hands, f"at most {hands} hands follow"
        )
        many = {0: "it is not the last hand"}.get(hands, f"{hands + 1} hands or more follow")
        yield _when(few, f"view.hands_left <= {hands}")
        yield _when(many, f"view.hands_left > {hands}")


def _points(least: int) -> Iterator[Condition]:
    def condition(points: str, *code: str) -> Condition:
        return _when(f"you hold {points}", *code)._replace(points=points)

    for low in range(least, MOST_POINTS + 1):
        points = f"{low} point{'s' * (low != 1)}"
        yield condition(points, f"view.hand.points == {low}")
        if least < low < MOST_POINTS:
            yield condition(
                f"{least} to {points}" if least else f"{points} or fewer", f"view.hand.points <= {low}"
            )
            yield condition(f"{points} or more", f"view.hand.points >= {low}")
        if least < low < MOST_POINTS - 1:
            between = f"view.hand.points >= {low}", f"view.hand.points <= {low + 1}"
            yield condition(f"{low} or {low + 1} points", *between)


BANKER = _when("you are the banker", "view.is_banker")
PLAYER = _when("you are not the banker", Code("not view.is_banker", "!view.is_banker", "~views.is_banker"))
DENG = (
    _when("your cards are a pair or of one suit", "view.hand.deng == 2"),
    _when("your cards are neither a pair nor of one suit", "view.hand.deng == 1"),
)


def _any_of(*aspects: list[Situation]) -> list[Situation]:
    """Each takes one situation, or none, from every aspect."""
    return [sum(parts, ()) for parts in product(*([(), *aspect] for aspect in aspects))]


def _each(conditions: Iterator[Condition] | tuple[Condition, ...]) -> list[Situation]:
    return [(condition,) for condition in conditions]


def by_standing(rules: "Rules") -> list[Situation]:
    """By the scores, and by how much of the match is left."""
    return _any_of(_each(_standings(rules)), _each(_stretches()))


def by_standing_and_table(rules: "Rules") -> list[Situation]:
    last_two = _when("only two are seated", _seats_with("seated", True).within("{} == 2"))
    return [*by_standing(rules), *_any_of(_each(_standings(rules)), _each((last_two, BANKER, PLAYER)))]


def by_hand(rules: "Rules") -> list[Situation]:
    """By its points and deng, and by what most of the players did."""
    return _any_of(_each(_points(0)), [*_each(DENG), *_each(_most_players())])


def _most_players() -> Iterator[Condition]:
    """As the banker sees them, who holds two cards too."""
    drew, stood = _seats_with("card_counts", 3), _seats_with("card_counts", 2)
    yield _when("at least half of the players drew", drew.within("{} >= {} - 1", stood))
    yield _when("under half of the players drew", drew.within("{} < {} - 1", stood))


def by_hand_and_role(rules: "Rules") -> list[Situation]:
    """By its points and deng, and by what it has seen of the other side's draws."""
    roles = _each((BANKER, PLAYER))
    if rules.banker_draws_first:
        cards = _at("card_counts", "banker")
        roles.append((PLAYER, _when("the banker stood", cards.within("{} == 2"))))
        roles.append((_when("the banker drew", cards.within("{} == 3")),))
    else:
        roles += [(BANKER, most) for most in _most_players()]
    if rules.asks("catch"):
        caught = _seats_with("caught", True)
        roles.append((_when("you have caught some players", caught.within("{} > 0")),))
        roles.append((BANKER, _when("you have caught nobody", caught.within("{} == 0"))))
    return _any_of(_each(_points(rules.forced_below)), roles, _each(DENG))
