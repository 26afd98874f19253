"""What `arena init` writes in each language."""

from importlib.resources import files
from typing import NamedTuple

from arena.authoring.starters.headers import declarations
from arena.authoring.starters.typescript import types
from arena.entries.starters import SCRIPTS, for_rules, starter
from arena.game.rules import Rules
from arena.languages.webassembly.layout import VERSION

# With its stack first in memory, an overflow traps, and does not run into the globals.
STACK = "-Wl,--stack-first,-z,stack-size=1048576"
# In WebAssembly, address 0 is memory like any other.
NULL_POINTERS = "-fsanitize=null,pointer-overflow -fsanitize-trap=all"
# With a plain -O2, clang also runs any wasm-opt that it finds, after which a fault names the wrong line.
OPTIMISE = "-Xclang -O2"
CLANG = " ".join(
    ["--target=wasm32-wasi -mexec-model=reactor -g -Werror=return-type", OPTIMISE, NULL_POINTERS, STACK]
)


class Language(NamedTuple):
    source: str
    bot: str  # what plays
    support: str | None = None  # a file that declares the interface
    build: str | None = None


LANGUAGES = {
    "python": Language(SCRIPTS["python"], SCRIPTS["python"]),
    "js": Language(SCRIPTS["js"], SCRIPTS["js"], "pokdeng.d.ts"),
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
    if chosen.build:
        written = {chosen.source: for_rules(_text(chosen.source).replace("$BUILD", chosen.build), rules)}
    else:
        written = {chosen.source: starter(rules, language)}
    if chosen.support:
        records = types() if language == "js" else declarations(language)
        written[chosen.support] = (
            _text(chosen.support).replace("$RECORDS", records).replace("$VERSION", str(VERSION))
        )
    return {name: text.encode() for name, text in written.items()}


def _text(name: str) -> str:
    """C++ starts from C's."""
    return files(__package__).joinpath(f"{name.replace('.cpp', '.c')}.txt").read_text("utf-8")
