"""Compares bots' source: with each other, with the starter and with the bundled bots."""

from collections import defaultdict
from typing import Any

from arena.authoring.copies.likeness import fingerprint
from arena.authoring.copies.similarity import similar
from arena.authoring.starters import LANGUAGES, starter_files
from arena.entries.bundled import bundled_bots
from arena.entries.code import MAINS, WASM, BotCode
from arena.entries.file_types import COMPILED_SOURCES
from arena.entries.starters import all_starters
from arena.game.presets import PRESETS

HEADERS = {language.support for language in LANGUAGES.values()}


def find_copies(bots: list[BotCode], house: list[BotCode]) -> tuple[list[list[str]], list[dict[str, Any]]]:
    """The copies, with the starter and the bundled bots among them, and the other pairs that are close."""
    ours = all_starters() + _compiled_starters() + bundled_bots()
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


def _compiled_starters() -> list[BotCode]:
    built = (name for name, language in LANGUAGES.items() if language.build)
    return [BotCode("starter", starter_files(rules(), name)) for name in built for rules in PRESETS.values()]


def _forms(code: BotCode) -> list[BotCode]:
    """The bot as it plays, and last the source that was handed in beside a module."""
    files = {
        path: text
        for path, text in sorted(code.files.items())
        if path.endswith(COMPILED_SOURCES) and path.rpartition("/")[2] not in HEADERS
    }
    source = BotCode(code.name, {"bot.js": b"\n".join(files.values())})  # their comments are written alike
    if not any(main in code.files for main in MAINS):
        return [source]
    return [code, source] if code.main == WASM and files else [code]


def _joined(groups: list[list[str]]) -> list[list[str]]:
    """Those that share a name become one. Any that has a single name is left out."""
    group_of: dict[str, dict[str, None]] = {}
    for names in groups:
        merged = {other: None for name in names for other in group_of.get(name, [name])}
        group_of |= dict.fromkeys(merged, merged)
    return [
        list(names) for names in {id(each): each for each in group_of.values()}.values() if len(names) > 1
    ]
