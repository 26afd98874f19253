"""Finds the bot among whatever was handed in. Where two files could equally be it, it refuses to choose."""

import codecs
import io
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import PurePath, PurePosixPath
from typing import NamedTuple

from arena.entries.code import MAIN, MAINS, SOURCES, BadBot, clean_name, is_plain
from arena.entries.members import MB, Member, in_zip
from arena.entries.notebooks import convert
from arena.entries.starters import all_starters

MOST_PACKED = 10 * MB
MOST_UNPACKED = 20 * MB
MOST_FILES = 1000
LONGEST_PATH = 250  # for the bot itself
MOST_HANDED_IN = 100 * MB
MOST_LISTED = 50_000
MOST_ZIPS_DEEP = 2  # with all that lies round it

PYTHON = (".py", ".ipynb")
JAVASCRIPT = (".js", ".mjs", ".cjs")
CODE = (*PYTHON, *JAVASCRIPT, ".wasm")
COMPILED = {".c": "C", ".cpp": "C++", ".cc": "C++", ".rs": "Rust", ".go": "Go", ".zig": "Zig"}
UNSUPPORTED = {
    ".java": "Java",
    ".class": "Java",
    ".jar": "Java",
    ".kt": "Kotlin",
    ".cs": "C#",
    ".ts": "TypeScript",
}
DEFINES_JS_BOT = (
    rb"\b(class|function)\s+Bot\b|\bBot\s*=[^=]"
    rb"|(export\s+default|module\.exports\s*=)\s*class\b|\bexport\s*{[^}]*\bBot\b"
)
DOCUMENT = (
    r"(?i).*\.(pdf|docx?|pptx?|odt|odp|pages|key|mp4|mov)|readme(\.\w+)?"  # kept only if the bot names it
)
DATABASE = r"(?i)arena\.db(-.*)?"
DEFINES_BOT = rb"(?m)^(\xef\xbb\xbf)?[ \t]*(class[ \t]+Bot\b|def[ \t]+Bot\b|Bot[ \t]*=)"
PLAYS = rb"def[ \t]+(bet|draw)\b"
# Within a path: what people call the things that they keep beside their bot.
SET_ASIDE = r"(?i)(?<![a-z])(old|older|backups?|archived?|tests?|examples?)(?![a-z])|(^|/)bots/"
VERSION = r"(?i)version (\d{1,9})"


class Found(NamedTuple):
    files: dict[str, bytes]
    main: str  # the file that became MAIN, by its path in the hand-in
    garbled: bool  # whether another of its files has a name that did not survive zipping


def find_bot(members: list[Member]) -> Found:
    members = _latest(members)
    search = _Search()
    main, beside = search.at_the_top(members) or search.anywhere(members)
    stored_as = MAIN if _kind(main) in PYTHON else "bot.js" if _kind(main) in JAVASCRIPT else "bot.wasm"
    home = main.path.parent
    source = search.source(main)
    written = search.written.get(main.path, {})
    near = [member for member in beside if member is not main and member.path.is_relative_to(home)]
    others = [member.under(home) for member in near if search.may_be_read(member, [main, *near])]
    others = [member for member in others if str(member.path) not in written]
    others += [Member(PurePosixPath(path), partial(io.BytesIO, text)) for path, text in written.items()]
    for other in others:
        if (name := str(other.path)) in MAINS[: MAINS.index(stored_as) + 1]:
            twice = main.path.name == name
            raise BadBot(
                f"it has {name} twice" if twice else f"its bot is {_shown(main)}; rename or remove {name}"
            )
    if main.packed + sum(member.packed for member in others) > MOST_PACKED:
        raise BadBot(f"the zip is over {MOST_PACKED // MB} MB")
    files = _read(others, {stored_as: source})
    return Found(
        files, _shown(main), any(member.garbled and not str(member.path).isascii() for member in others)
    )


def _latest(members: list[Member]) -> list[Member]:
    """Of folders named Version 1, Version 2 and so on, only the last."""

    def versions(member: Member) -> Iterator[tuple[tuple[str, ...], int]]:
        for depth, part in enumerate(member.path.parts[:-1]):
            if found := re.fullmatch(VERSION, part):
                yield member.path.parts[:depth], int(found[1])

    last = dict(sorted(version for member in members for version in versions(member)))
    return [member for member in members if all(last[home] == number for home, number in versions(member))]


class _Search:
    """Keeps count of what it reads."""

    def __init__(self) -> None:
        self._room = MOST_HANDED_IN
        self._listed = 0
        self._sources = dict[PurePosixPath, bytes]()
        self.written = dict[PurePosixPath, dict[str, bytes]]()  # by each notebook's cells

    def _take(self, member: Member, most: int) -> bytes:
        content = member.read(min(most, self._room))
        self._room -= len(content)
        if self._room < 0 or len(content) > most:
            raise BadBot(f"it is over {(most if len(content) > most else MOST_HANDED_IN) // MB} MB")
        return content

    def source(self, member: Member) -> bytes:
        if member.path not in self._sources:
            content = self._take(member, MOST_UNPACKED)
            if _kind(member) == ".ipynb":
                content, self.written[member.path] = convert(content)
            self._sources[member.path] = content
        return self._sources[member.path]

    def may_be_read(self, member: Member, files: list[Member]) -> bool:
        """By the bot that `files` make, of which the first is the main one."""
        name = member.path.name
        if not re.fullmatch(DOCUMENT, name):
            return not re.fullmatch(DATABASE, name)
        quoted = rf"""['"/\\]{re.escape(name)}['"]""".encode()
        code = [files[0], *(file for file in files if _kind(file) in SOURCES)]
        return any(re.search(quoted, self.source(file)) for file in code)

    def at_the_top(self, members: list[Member]) -> tuple[Member, list[Member]] | None:
        """A bot.py is the bot if all the other code lies beside or below it."""
        code = [file for file in members if _kind(file) in (*PYTHON, ".zip")]
        main = min((file for file in code if file.path.name == MAIN), key=_depth, default=None)
        on_top = main and all(file.path.is_relative_to(main.path.parent) for file in code)
        return (main, members) if main and on_top and self._is_bot(main) else None

    def anywhere(self, members: list[Member]) -> tuple[Member, list[Member]]:
        members = _latest(list(self._unzipped(members, 0)))
        code = sorted((file for file in members if _kind(file) in PYTHON), key=_depth)
        bots = [file for file in code if self._is_bot(file)]
        # A bot in another language may come with the starter, or with Python bots to test it against.
        if not self._not_set_aside(bots, members) and (other := self._in_another_language(members)):
            return other, [file for file in members if not (_kind(file) in PYTHON and self._is_bot(file))]
        if not code:
            raise BadBot(
                why_no_code([member.path for member in members])
                or f"it has no .py, .js or .wasm file or notebook{_only(members)}"
            )
        attempts = [file for file in code if self._is_bot(file) or re.search(PLAYS, self.source(file))]
        current = self._not_set_aside(attempts)
        meant = [file for file in current if self._is_bot(file)]
        if bots and current and not meant:
            raise BadBot(
                f"{some_of(bots)} seems to be set aside, and there is no class Bot in {some_of(current)}; "
                f"name the class Bot, or put the bot at the top as {MAIN}"
            )
        meant = meant or bots
        named = [file for file in meant or code if file.path.name.lower() == MAIN]
        if named and all(file.path.is_relative_to(named[0].path.parent) for file in meant):
            return named[0], members
        distinct = list({self.source(file): file for file in reversed(meant or code)}.values())[::-1]
        if len(distinct) == 1:
            return distinct[0], members
        if not bots:
            raise BadBot(f"none of its files has a class Bot{_only(code)}; name the class Bot")
        raise BadBot(
            f"it could be any of {some_of(distinct)}; leave in only one, or put it at the top as {MAIN}"
        )

    def _in_another_language(self, members: list[Member]) -> Member | None:
        scripts = [file for file in members if _kind(file) in JAVASCRIPT]
        modules = [file for file in members if _kind(file) == ".wasm"]
        defining = [
            file
            for file in scripts
            if file.path.stem == "bot" or re.search(DEFINES_JS_BOT, self.source(file))
        ]
        found = defining + modules
        if not any(_kind(file) in PYTHON for file in members):
            found = found or scripts
        found = sorted(self._not_set_aside(found, members) or found, key=_depth)
        if (
            found
            and found[0].path.stem == "bot"
            and all(file.path.stem != "bot" or _depth(file) > _depth(found[0]) for file in found[1:])
        ):
            return found[0]
        distinct = list({self.source(file): file for file in reversed(found)}.values())[::-1]
        if len(distinct) > 1:
            raise BadBot(
                f"it could be any of {some_of(distinct)}; leave in only one, or put it at the top as "
                f"bot{_kind(distinct[0])}"
            )
        return next(iter(distinct), None)

    def _not_set_aside(self, code: list[Member], among: Sequence[Member] = ()) -> list[Member]:
        shared = len(
            PurePosixPath(
                posixpath.commonpath([str(file.path.parent) for file in [*code, *among]] or [""])
            ).parts
        )
        return [
            file
            for file in code
            if not re.search(SET_ASIDE, "/".join(file.path.parts[shared:]))
            and self.source(file).split()
            not in (own.split() for code in all_starters() for own in code.files.values())
        ]

    def _is_bot(self, member: Member) -> bool:
        source = self.source(member)
        may_import_it = member.path.name == MAIN or self.written.get(member.path)
        return bool(re.search(rb"\bBot\b|import \*" if may_import_it else DEFINES_BOT, source))

    def _unzipped(self, members: list[Member], depth: int) -> Iterator[Member]:
        """A zip that holds code is taken as a folder. Any other may be a bot's data."""
        for member in members:
            inner = []
            if _kind(member) == ".zip":
                if depth == MOST_ZIPS_DEEP:
                    raise BadBot(f"it has zips inside zips over {MOST_ZIPS_DEEP} deep")
                inner = in_zip(self._take(member, MOST_HANDED_IN), MOST_LISTED - self._listed)
                self._listed += len(inner)
            if any(_kind(file) in (*CODE, ".zip") for file in inner):
                yield from self._unzipped(
                    [file._replace(path=member.path / file.path) for file in inner], depth + 1
                )
            else:
                yield member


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


def why_no_code(paths: Iterable[PurePath]) -> str | None:
    """If they are in a language that cannot play as it is."""
    endings = {path.suffix.lower() for path in paths}
    for ending in sorted(endings & UNSUPPORTED.keys()):
        return (
            f"{UNSUPPORTED[ending]} is not supported; a bot is Python, JavaScript, or compiled to WebAssembly"
        )
    for ending in sorted(endings & COMPILED.keys()):
        return f"it is {COMPILED[ending]} source; compile it to WebAssembly, and hand in the .wasm file"
    return None


def _kind(member: Member) -> str:
    return member.path.suffix.lower()


def _depth(member: Member) -> int:
    return len(member.path.parts)


def _shown(member: Member) -> str:
    return "/".join(map(clean_name, member.path.parts))[-LONGEST_PATH:]


def some_of(members: list[Member]) -> str:
    return ", ".join(map(_shown, members[:5])) + (
        f" and {len(members) - 5:,} more" if len(members) > 5 else ""
    )


def _only(members: list[Member]) -> str:
    return f", only {some_of(members)}" if members else ""
