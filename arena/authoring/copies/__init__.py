"""Compares bots' source: with each other, with the starter and with the bundled bots."""

from collections import defaultdict
from functools import cache
from typing import Any

from arena.authoring.copies.likeness import fingerprint
from arena.authoring.copies.similarity import similar
from arena.authoring.starters import LANGUAGES, starter_files
from arena.entries.bundled import bundled_bots
from arena.entries.code import WASM, BotCode
from arena.entries.file_types import COMPILED_SOURCES
from arena.entries.starters import all_starters
from arena.game.presets import PRESETS

HEADERS = {language.support for language in LANGUAGES.values()}


def find_copies(bots: list[BotCode], house: list[BotCode]) -> tuple[list[list[str]], list[dict[str, Any]]]:
    """The copies, with the starter and the bundled bots among them, and the other pairs that are close."""
    ours = [
        *all_starters(),
        *(_as_script("starter", source) for source in _starters_source()),
        *bundled_bots(),
    ]
    alike: dict[str, list[str]] = defaultdict(list)
    for code in bots + ours:
        for form in _forms(code):
            alike[fingerprint(form)].append(code.name)
    copies = _joined(list(alike.values()))
    original = {name: names[0] for names in copies for name in names}
    sources = [[_forms(code)[-1] for code in some] for some in (bots, ours + house)]
    close = [
        pair._asdict()
        for pair in similar(*sources)
        if original.get(pair.a, pair.a) != original.get(pair.b, pair.b)
    ]
    return copies, close


@cache
def _starters_source() -> list[bytes]:
    built = {name: language.source for name, language in LANGUAGES.items() if language.build}
    return [starter_files(rules(), name)[file] for name, file in built.items() for rules in PRESETS.values()]


def _forms(code: BotCode) -> list[BotCode]:
    """The bot as it plays, and last any source of the author's own that was handed in beside a module."""
    source = b"\n".join(
        text
        for path, text in sorted(code.files.items())
        if path.endswith(COMPILED_SOURCES) and path.rpartition("/")[2] not in HEADERS
    )
    is_own = b"draw" in source and source not in _starters_source()
    return [code, _as_script(code.name, source)] if code.main == WASM and is_own else [code]


def _as_script(name: str, source: bytes) -> BotCode:
    """These languages have JavaScript's comments and names, so they are compared as that is."""
    return BotCode(name, {"bot.js": source})


def _joined(groups: list[list[str]]) -> list[list[str]]:
    """Those that share a name become one. Any that has a single name is left out."""
    group_of: dict[str, dict[str, None]] = {}
    for names in groups:
        merged = {other: None for name in names for other in group_of.get(name, [name])}
        group_of |= dict.fromkeys(merged, merged)
    return [
        list(names) for names in {id(each): each for each in group_of.values()}.values() if len(names) > 1
    ]
