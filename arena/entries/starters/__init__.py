"""The bot that an author starts from. In its file, a line `## NAME` starts the part for one decision."""

import re
from functools import cache
from importlib.resources import files

from arena.entries.code import MAINS, BotCode
from arena.game.presets import PRESETS
from arena.game.rules import Rules

SCRIPTS = {"python": "my_bot.py", "js": "my_bot.js"}  # the starters that play as they are


def for_rules(text: str, rules: Rules) -> str:
    """With a part for each decision that the rules ask. `## no NAME` is for where they do not."""
    always, *parts = re.split(r"(?m)^## ", text)
    kept = [always]
    for part in parts:
        heading, _, body = part.partition("\n")
        is_asked = rules.asks(heading.removeprefix("no "))
        if is_asked != heading.startswith("no "):
            kept.append(body)
    return "".join(kept)


def starter(rules: Rules, language: str = "python") -> str:
    return for_rules(files(__package__).joinpath(f"{SCRIPTS[language]}.txt").read_text("utf-8"), rules)


@cache
def all_starters() -> list[BotCode]:
    return [
        BotCode("starter", {main: starter(kind(), language).encode()})
        for language, main in zip(SCRIPTS, MAINS)
        for kind in PRESETS.values()
    ]
