"""What `arena init` writes in each language."""

from importlib.resources import files
from typing import NamedTuple

from arena.authoring.starters.headers import declarations
from arena.entries.starters import SCRIPTS, for_rules, starter
from arena.game.rules import Rules
from arena.languages.layout import VERSION

CLANG = "--target=wasm32-wasi -mexec-model=reactor -O2 -g -Werror=return-type"


class Language(NamedTuple):
    source: str
    bot: str  # what plays
    support: str | None = None  # a file that hides the interface
    build: str | None = None


LANGUAGES = {
    "python": Language(SCRIPTS["python"], SCRIPTS["python"]),
    "js": Language(SCRIPTS["js"], SCRIPTS["js"]),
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


def starter_files(rules: Rules, language: str) -> dict[str, bytes]:
    chosen = LANGUAGES[language]
    if not (chosen.support and chosen.build):
        return {chosen.source: starter(rules, language).encode()}
    source = for_rules(_text(chosen.source).replace("$BUILD", chosen.build), rules)
    header = _text(chosen.support).replace("$RECORDS", declarations(language))
    header = header.replace("$VERSION", str(VERSION))
    return {chosen.source: source.encode(), chosen.support: header.encode()}


def _text(name: str) -> str:
    """C++ starts from C's."""
    return files(__package__).joinpath(f"{name.replace('.cpp', '.c')}.txt").read_text("utf-8")
