"""The bot that an author starts from. In its file, a line `## NAME` starts the part for one decision."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from arena.entries.code import MAINS, BotCode
from arena.game.presets import PRESETS
from arena.game.rules import Rules
from arena.languages.layout import VERSION, declarations

CLANG = "--target=wasm32-wasi -mexec-model=reactor -O2 -g -Werror=return-type"


class Language(NamedTuple):
    source: str
    bot: str  # what plays
    support: str | None = None  # a file that hides the interface
    build: str | None = None


LANGUAGES = {
    "python": Language("my_bot.py", "my_bot.py"),
    "js": Language("my_bot.js", "my_bot.js"),
    "c": Language("my_bot.c", "my_bot.wasm", "pokdeng.h", f"clang {CLANG} my_bot.c -o my_bot.wasm"),
    "cpp": Language(
        "my_bot.cpp", "my_bot.wasm", "pokdeng.h", f"clang++ {CLANG} -fno-exceptions my_bot.cpp -o my_bot.wasm"
    ),
    "rust": Language(
        "my_bot.rs",
        "my_bot.wasm",
        "pokdeng.rs",
        (
            "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -O -C lto -C "
            "strip=debuginfo my_bot.rs -o my_bot.wasm"
        ),
    ),
}


def _text(name: str) -> str:
    return files(__package__).joinpath(f"{name.replace('.cpp', '.c')}.txt").read_text("utf-8")


def starter(rules: Rules, language: str = "python") -> str:
    """With a method for each decision that the rules ask. `## no NAME` is for where they do not."""
    chosen = LANGUAGES[language]
    always, *parts = re.split(r"(?m)^## ", _text(chosen.source).replace("$BUILD", chosen.build or ""))
    sections = (part.partition("\n") for part in parts)
    kept = [
        text for name, _, text in sections if rules.asks(name.removeprefix("no ")) != name.startswith("no ")
    ]
    return "".join([always, *kept])


def starter_files(rules: Rules, language: str) -> dict[str, bytes]:
    chosen = LANGUAGES[language]
    found = {chosen.source: starter(rules, language)}
    if chosen.support:
        found[chosen.support] = (
            _text(chosen.support)
            .replace("$RECORDS", declarations(language))
            .replace("$VERSION", str(VERSION))
        )
    return {name: text.encode() for name, text in found.items()}


@cache
def all_starters() -> list[BotCode]:
    """Those that play as they are."""
    return [
        BotCode("starter", {main: starter(kind(), language).encode()})
        for language, main in zip(("python", "js"), MAINS)
        for kind in PRESETS.values()
    ]
