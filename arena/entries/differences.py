"""Ways in which a bot may play otherwise than its author saw, with no fault. These only word a warning."""

import re
from pathlib import PurePosixPath

from arena.entries.code import FROM_NOTEBOOK, MAIN, WASM
from arena.entries.file_types import JAVASCRIPT
from arena.entries.members import Member
from arena.entries.scripts import bare_name, imported_names, loaded_by
from arena.entries.stale_builds import newer_source
from arena.entries.unpacking import Reader

DATA = (".txt", ".csv", ".tsv", ".json", ".bin", ".dat", ".npy")
PROJECT_FILE = r"(?i)(package(-lock)?|[at]sconfig)\.json$|cmake|(^|/)(target|build)/"
COMMAND = rb"""\.system\(['"] ?(cp|mv|ln|unzip|tar|gunzip|wget|curl|gdown|git|echo|sed|python3?)\b"""
CELL_OF_COMMANDS = (
    rb"""\.run_cell_magic\(['"](?!script', 'false|timeit|html|HTML|markdown|latex|svg)(\w{1,20})"""
)
EXPORTS_ONE_THING = rb"\bexport\s++default\b|\bmodule\.exports\s*+="


def why_it_may_differ(
    main: Member, members: list[Member], stored_as: str, files: dict[str, bytes], reader: Reader
) -> str | None:
    if stored_as == MAIN:
        return _skipped_command(files[MAIN])
    if source := newer_source(main, members, reader):
        newer = f"{source.title} is newer than {main.title}, which is what plays"
        return f"{newer}; if that is built from it, build it again"
    return _data_file(files) if stored_as == WASM else _other_entry(files)


def _skipped_command(source: bytes) -> str | None:
    for sign, pattern in (("!", COMMAND), ("%%", CELL_OF_COMMANDS)):
        if source.startswith(FROM_NOTEBOOK) and (found := re.search(pattern, source)):
            return f"its {sign}{found[1].decode()} is not run, so hand in any file that it needs from that"
    return None


def _data_file(files: dict[str, bytes]) -> str | None:
    for path in sorted(files):
        if path.lower().endswith(DATA) and not re.search(PROJECT_FILE, path):
            return f"a module cannot open {path} or any other file, so what it needs must be built into it"
    return None


def _other_entry(files: dict[str, bytes]) -> str | None:
    sources = {PurePosixPath(path): source for path, source in files.items() if path.endswith(JAVASCRIPT)}
    parts = {"bot", *loaded_by(PurePosixPath("bot.js"), sources)}
    for path in sorted(path for path in sources if bare_name(path) not in parts):
        if re.search(EXPORTS_ONE_THING, sources[path]) and "bot" in imported_names(sources[path]):
            return f"{path} exports something that it makes from bot.js, but only bot.js plays"
    return None
