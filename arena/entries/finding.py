"""Finds the bot among whatever was handed in: its main file, and the others that go with that."""

import codecs
import io
import re
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.entries.code import MAIN, MAIN_WAS, MAINS, SOURCES, BadBot, is_plain
from arena.entries.differences import why_it_may_differ
from arena.entries.file_types import COMPILED_SOURCES, JAVASCRIPT, PYTHON
from arena.entries.main_file import choose_main
from arena.entries.members import LONGEST_PATH, MB, Member
from arena.entries.scripts import imported_names
from arena.entries.unpacking import MOST_UNPACKED, Reader

MOST_PACKED = 10 * MB
MOST_FILES = 1000

DOCUMENT = r"(?i).*\.(pdf|docx?|pptx?|odt|odp|pages|key|mp4|mov)|readme(\.\w+)?"
DATABASE = r"(?i)arena\.db(-.*)?"


class Found(NamedTuple):
    files: dict[str, bytes]
    main: str  # the file that became MAIN, by its path in the hand-in
    garbled: bool  # whether another of its files has a name that did not survive zipping
    advice: str | None


def find_bot(members: list[Member]) -> Found:
    reader = Reader()
    main, members = choose_main(reader, members)
    stored_as = MAIN if main.ending in PYTHON else "bot.js" if main.ending in JAVASCRIPT else "bot.wasm"
    source = reader.source(main)
    others = _files_that_go_with(main, members, reader)
    _require_one_main(main, stored_as, others)
    if main.packed + sum(member.packed for member in others) > MOST_PACKED:
        raise BadBot(f"the zip is over {MOST_PACKED // MB} MB")
    garbled = any(member.garbled and not str(member.path).isascii() for member in others)
    files = _read(others, {stored_as: source})
    if stored_as == "bot.js" != main.path.name and _is_imported(main, files):
        files[MAIN_WAS] = main.path.name.encode()
    return Found(files, main.title, garbled, why_it_may_differ(main, members, stored_as, files, reader))


def _is_imported(main: Member, files: dict[str, bytes]) -> bool:
    """Or whether something else is, by the name that it is stored under."""
    scripts = (source for path, source in files.items() if path.endswith(JAVASCRIPT))
    return len(files) > 1 and any({main.path.stem, "bot"} & imported_names(source) for source in scripts)


def _files_that_go_with(main: Member, members: list[Member], reader: Reader) -> list[Member]:
    """Those beside and below it, by their paths from there, and any that its cells write."""
    home = main.path.parent
    near = [member for member in members if member is not main and member.path.is_relative_to(home)]
    code = [main, *(member for member in near if member.ending in SOURCES)]
    kept = [member.under(home) for member in near if _may_be_read(member.path.name, code, reader)]
    if main.ending == ".wasm":  # as in build/, with its source in src/, which `audit` compares
        far = (member for member in members if not member.path.is_relative_to(home))
        kept += [each._replace(path="source" / each.path) for each in far if each.ending in COMPILED_SOURCES]
    written = reader.written_by(main)
    kept = [member for member in kept if str(member.path) not in written]
    return kept + [Member(PurePosixPath(path), partial(io.BytesIO, text)) for path, text in written.items()]


def _may_be_read(name: str, code: list[Member], reader: Reader) -> bool:
    """A document is kept only if the code names it, and a database never is."""
    if re.fullmatch(DOCUMENT, name):
        quoted = rf"""['"/\\]{re.escape(name)}['"]""".encode()
        return any(re.search(quoted, reader.source(file)) for file in code)
    return not re.fullmatch(DATABASE, name)


def _require_one_main(main: Member, stored_as: str, others: list[Member]) -> None:
    """No other file may have a name that would be loaded in its place."""
    loaded_first = MAINS[: MAINS.index(stored_as) + 1]
    for name in (str(other.path) for other in others):
        if name in loaded_first and name == main.path.name:
            raise BadBot(f"it has {name} twice")
        if name in loaded_first:
            raise BadBot(f"its bot is {main.title}; rename or remove {name}")


def _read(members: list[Member], files: dict[str, bytes]) -> dict[str, bytes]:
    [main] = files.values()
    if main.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise BadBot("it is saved as UTF-16, which cannot be read; save it as UTF-8")
    folders = set[str]()
    room = MOST_UNPACKED - len(main)
    for member in members:
        path = str(member.path)
        if not all(map(is_plain, path)) or len(path.encode()) > LONGEST_PATH:
            raise BadBot(f"a file's path is not plain text of at most {LONGEST_PATH} bytes; rename it")
        folders.update(map(str, member.path.parents[:-1]))
        if len(files) + len(folders) >= MOST_FILES:
            raise BadBot(f"it has over {MOST_FILES:,} files and folders")
        if path in files:
            raise BadBot(f"it has {path} twice")
        files[path] = member.read(room)
        room -= len(files[path])
        if room < 0:
            raise BadBot(f"it is over {MOST_UNPACKED // MB} MB")
    if clash := files.keys() & folders:
        raise BadBot(f"it has {min(clash)} as both a file and a folder")
    return files
