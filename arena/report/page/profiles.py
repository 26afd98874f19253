"""How one bot plays, from the habits counted during the run."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.game.rules import DRAW, Rules
from arena.scoring.habits import ROLES, bin_width
from arena.store.habits import Habits

Bars = Sequence[tuple[str, float | None]]  # a label, and a share if there is one


class Profile(NamedTuple):
    gains: dict[str, float | None]  # a hand, by role
    draws: dict[str, Bars]  # by role
    choices: dict[str, Bars]  # by decision


def profile(habits: Habits, rules: Rules) -> Profile:
    gains, draws, choices = {}, dict[str, Bars](), dict[str, Bars]()
    for key, role in enumerate(ROLES):
        gains[role] = _ratio(habits["gain"].get(key, 0), habits["hands"].get(key, 0))
        drew, stood = habits[f"drew as {role}"], habits[f"stood as {role}"]
        asked = [drew.get(points, 0) + stood.get(points, 0) for points in range(8)]
        draws[role] = [
            (str(points), _ratio(drew.get(points, 0), times)) for points, times in enumerate(asked)
        ]

    for name, options in rules.decisions:
        if name != DRAW.name and habits[name]:
            width, total = bin_width(options), sum(habits[name].values())
            choices[name] = [
                (_label(low, width), habits[name].get(low, 0) / total) for low in options[::width]
            ]
    return Profile(gains, draws, choices)


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _label(lowest: int, width: int) -> str:
    if isinstance(lowest, bool):
        return "yes" if lowest else "no"
    return (f"{lowest / 1000:.3g}k" if lowest >= 1000 else str(lowest)) + "+" * (width > 1)
