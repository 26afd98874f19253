"""The bot that an author starts from. In its file, a line `## NAME` starts the part for one decision."""

import re
from importlib.resources import files

from arena.game.presets import PRESETS
from arena.game.rules import Rules


def starter(rules: Rules) -> str:
    """With a method for each decision that the rules ask."""
    asked = {decision.name for decision in rules.decisions}
    always, *parts = re.split(r"(?m)^## ", files(__package__).joinpath("my_bot.py.txt").read_text("utf-8"))
    sections = (part.partition("\n") for part in parts)
    kept = [
        text for name, _, text in sections if (name.removeprefix("no ") in asked) != name.startswith("no ")
    ]
    return "".join([always, *kept])


def all_starters() -> list[bytes]:
    return [starter(kind()).encode() for kind in PRESETS.values()]
