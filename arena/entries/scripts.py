"""Which of a hand-in's JavaScript files may be its bot. As in an import, each goes by its bare name."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

DEFINES_JS_BOT = (
    rb"\b(class|function)\s+Bot\b|\bBot\s*=[^=]"
    rb"|(export\s+default|module\.exports\s*=)\s*class\b|\bexport\s*{[^{}]*\bBot\b"
)
DEFINES_JS_DRAW = rb"(?:(?<![.\w])|exports\.)draw\s*+[(:=,}]"
DEFINES_JS_BET = DEFINES_JS_DRAW.replace(b"draw", b"bet")
EXPORTS_JS_VALUE = rb"\bexport\b|\bexports\s*+[=.]"
STARTER = "my_bot"  # the name that `arena init` gives
Sources = Mapping[PurePosixPath, bytes]


def bare_name(path: PurePosixPath) -> str:
    """A folder's index.js goes by the folder's name."""
    return path.parent.name if path.stem == "index" and path.parent.name.strip(".") else path.stem


def _having(pattern: bytes, sources: Sources) -> set[PurePosixPath]:
    return {path for path, source in sources.items() if re.search(pattern, source)}


def with_a_class(sources: Sources) -> set[PurePosixPath]:
    """A bot.js is taken to have one."""
    return _having(DEFINES_JS_BOT, sources) | {path for path in sources if path.stem == "bot"}


def is_plainly_a_bot(path: PurePosixPath, source: bytes) -> bool:
    """Any other script may be a tool."""
    decides = re.search(DEFINES_JS_DRAW, source) and re.search(DEFINES_JS_BET, source)
    return bool(decides or path.stem == STARTER or with_a_class({path: source}))


def that_may_be_the_bot(sources: Sources, edited_starters: set[PurePosixPath]) -> set[PurePosixPath]:
    """Less those that are plainly only parts of another."""
    imports: dict[str, set[str]] = defaultdict(set)
    for path, source in sources.items():
        imports[bare_name(path)] |= imported_names(source)

    def imported_by(paths: set[PurePosixPath]) -> set[str]:
        return {name for stem in {bare_name(path) for path in paths} for name in imports[stem]}

    classes = with_a_class(sources)
    deciding = classes | _having(DEFINES_JS_DRAW, sources)
    adapters = _adapters(deciding, _having(EXPORTS_JS_VALUE, sources), imports)
    parts = imported_by(deciding)
    inner = parts | imported_by(adapters)
    found = classes | edited_starters | {path for path in deciding if bare_name(path) not in parts}
    found |= {path for path in adapters if bare_name(path) not in inner}
    below_starter = _reached(imported_by(edited_starters), imports) - {"bot", STARTER}
    return {path for path in found if bare_name(path) not in below_starter}


def loaded_by(main: PurePosixPath, sources: Sources) -> set[str]:
    """The names of all that it imports, and that those do in turn."""
    imports: dict[str, set[str]] = defaultdict(set)
    for path, source in sources.items():
        if bare_name(path) != bare_name(main):  # which may be what it was built from
            imports[bare_name(path)] |= imported_names(source)
    return _reached(imported_names(sources[main]), imports)


def imported_names(script: bytes) -> set[str]:
    """Of the files that it may import, without their folders or endings."""
    paths = re.findall(rb"""["'`]\.\.?/([^"'`\n]{1,250})["'`]""", script)
    return {bare_name(PurePosixPath(path.decode(errors="replace"))) for path in paths}


def _adapters(
    deciding: set[PurePosixPath], exporting: set[PurePosixPath], imports: Mapping[str, set[str]]
) -> set[PurePosixPath]:
    """The scripts that export something made from one of those, as with other settings."""
    importers = defaultdict(set)
    for stem in {bare_name(path) for path in exporting}:
        for name in imports[stem]:
            importers[name].add(stem)
    names = _reached({bare_name(path) for path in deciding}, importers)
    return {path for path in exporting - deciding if bare_name(path) in names}


def _reached(start: set[str], links: Mapping[str, set[str]]) -> set[str]:
    reached, waiting = set(start), list(start)
    while waiting:
        new = links.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
