"""How a bot plays, as rates that people think in, from the habits counted during the run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from arena.game.decisions import DECISIONS, DRAW
from arena.game.rules import Rules
from arena.scoring.habits import ROLES, bin_width
from arena.store.habits import Habits

ENOUGH = 30  # cases


class Rate(NamedTuple):
    group: str
    label: str
    kind: Literal["share", "amount"]
    case: str  # what `cases` counts
    total: int
    cases: int


def rates(habits: Habits, rules: Rules) -> Iterator[Rate]:
    """The same ones, in the same order, for every bot."""

    def of(habit: str, key: int = 0) -> int:
        return habits.get(habit, {}).get(key, 0)

    decisions = dict(rules.decisions)
    if "bet" in decisions:
        for key, label in enumerate(("when leading", "when behind")):
            yield Rate("Its mean bet", label, "amount", "bet", of("bets total", key), of("bets made", key))
    if "stay" in decisions:
        group = "At the table"
        hands = of("hands", 0) + of("hands", 1)
        yield Rate(group, "hands as banker", "share", "hand", of("hands", 1), hands)
        yield Rate(
            group, "matches that it chose to leave", "share", "match", of("stay", False), of("matches")
        )
        asked = of("rebuy", True) + of("rebuy", False)
        yield Rate(group, "buys in again when short", "share", "time", of("rebuy", True), asked)
    for name, options in decisions.items():
        if title := DECISIONS[name].chart:
            width = bin_width(options)
            for start in range(0, len(options), width):
                low = options[start]
                high = options[start : start + width][-1]
                label = f"{low:,} to {high:,}" if high > low else f"{low:,}"
                yield Rate(title, label, "share", name, of(name, low), sum(habits.get(name, {}).values()))
    for role in ROLES:
        for points in range(8):
            drew = of(f"drew as {role}", points)
            stood = of(f"stood as {role}", points)
            yield Rate(
                f"How often it {DRAW.name}s as {role}", f"on {points}", "share", "hand", drew, drew + stood
            )


def pooled(everyone: Iterable[Habits]) -> Habits:
    totals: dict[str, Counter[int]] = defaultdict(Counter)
    for habits in everyone:
        for habit, counts in habits.items():
            totals[habit].update(counts)
    return {habit: dict(counts) for habit, counts in totals.items()}
