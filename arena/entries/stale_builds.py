"""Notices that a module or a bundle is older than something that it was built from."""

import re

from arena.entries import scripts
from arena.entries.file_types import COMPILED_SOURCES, JAVASCRIPT
from arena.entries.members import Member
from arena.entries.unpacking import Reader

COPYING_SECONDS = 5  # by which files that were copied together may differ
QUOTED_FILE = rb'["/]([^"/\s]{1,100}+)"'  # as in #include, #embed and include_str!


def newer_source(main: Member, members: list[Member], reader: Reader) -> Member | None:
    if not main.saved or all(file.saved <= main.saved + COPYING_SECONDS for file in members):
        return None
    sources = _of_module(members, reader) if main.ending == ".wasm" else _of_bundle(main, members, reader)
    return next((file for file in sources if file.saved > main.saved + COPYING_SECONDS), None)


def _written_in(endings: tuple[str, ...], members: list[Member]) -> list[Member]:
    return [file for file in members if file.ending in endings and not file.path.match("*.d.ts")]


def _of_module(members: list[Member], reader: Reader) -> list[Member]:
    code = _written_in(COMPILED_SOURCES, members)
    named = {name for file in code for name in re.findall(QUOTED_FILE, reader.source(file))}
    return code + [file for file in members if file.path.name.encode() in named]


def _of_bundle(main: Member, members: list[Member], reader: Reader) -> list[Member]:
    """What it imports as it runs is not built in, so an edit to that does play."""
    texts = {file.path: reader.source(file) for file in _written_in((*JAVASCRIPT, ".ts"), members)}
    loaded = scripts.loaded_by(
        main.path, {path: text for path, text in texts.items() if path.suffix != ".ts"}
    )
    others = [file for file in members if file is not main and scripts.bare_name(file.path) not in loaded]
    entries = _written_in((".ts",), members) + [
        file
        for file in _written_in(JAVASCRIPT, others)
        if scripts.is_plainly_a_bot(file.path, texts[file.path])
    ]
    built_in = {name for file in entries for name in scripts.loaded_by(file.path, texts)}
    parts = _written_in((*JAVASCRIPT, ".json"), others)
    return entries + [file for file in parts if scripts.bare_name(file.path) in built_in]
