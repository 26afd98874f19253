"""Chooses the file of a hand-in that is the bot. Where two could equally be it, it refuses to choose."""

import posixpath
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from arena.entries import scripts
from arena.entries.code import MAIN, BadBot
from arena.entries.file_types import CODE, COMPILED, JAVASCRIPT, PYTHON, why_no_code
from arena.entries.members import Member, some_of
from arena.entries.notebooks import RUNS, changes_bot
from arena.entries.starters import all_starters
from arena.entries.unpacking import Reader, last_versions

DEFINES_BOT = rb"(?m)^(\xef\xbb\xbf)?[ \t]*(class[ \t]+Bot\b|def[ \t]+Bot\b|Bot[ \t]*=)"
MAY_IMPORT_BOT = rb"\bBot\b|import \*|" + re.escape(RUNS).encode()
HAS_DECISIONS = rb"def[ \t]+(bet|draw)\b"
MOST_STARTER_WORDS = 1000
USUAL_NAMES = ("bot", scripts.STARTER)
# Within a path: what people call the things that they keep beside their bot.
SET_ASIDE = r"(?i)(?<![a-z])(old|older|backups?|archived?|tests?|examples?)(?![a-z])|(^|/)bots/"


def is_lone_file(members: list[Member]) -> bool:
    """Then there is nothing to choose between, and nothing in it is parsed."""
    return len(members) == 1 and members[0].ending in CODE and members[0].ending != ".ipynb"


def choose_main(reader: Reader, members: list[Member]) -> tuple[Member, list[Member]]:
    """Gives it, and the files that may go with it."""
    # 1. A lone script or module, or a bot.py or bot.js that has all the other code beside or below it.
    if is_lone_file(members):
        return members[0], members
    members = last_versions(members)
    if main := _bot_py_at_the_top(reader, members) or _bot_js_at_the_top(reader, members):
        return main, members

    # 2. A bot in another language, unless there is one in Python too. The starter does not count, and nor
    # do Python bots that are only there to test it against.
    members = last_versions(list(reader.unzipped(members)))
    _require_something_built(reader, members)
    python = sorted(_ending_in(PYTHON, members), key=lambda file: file.depth)
    python_bots = [file for file in python if _has_bot(reader, file)]
    if not _not_set_aside(reader, python_bots, members) and (main := _in_another_language(reader, members)):
        _require_no_unbuilt_bot(reader, main, members)
        left_out = {file.path for file in python_bots}
        return main, [file for file in members if file.path not in left_out]

    # 3. A Python file or a notebook of any name.
    if python:
        main = _in_python(reader, python, python_bots)
        if main.path.name != MAIN and main in python_bots and (rivals := _plainly_bots(reader, members)):
            raise _ambiguous([main, *rivals], f"{MAIN} or bot{rivals[0].ending}")
        _require_no_unbuilt_bot(reader, main, members)
        return main, members
    only = f", only {some_of(members)}" if members else ""
    reason = why_no_code(member.path for member in members)
    raise BadBot(reason or f"it has no .py, .js or .wasm file or notebook{only}")


def _require_something_built(reader: Reader, members: list[Member]) -> None:
    """Or the starter, or a bundled bot, would play in place of the author's own source."""
    sources = [file for file in _ending_in((*COMPILED, ".ts"), members) if not file.path.match("*.d.ts")]
    own = _not_set_aside(reader, sources, members)
    if own and not _not_set_aside(reader, _ending_in(CODE, members), members):
        raise BadBot(why_no_code(file.path for file in own))


def _require_no_unbuilt_bot(reader: Reader, main: Member, members: list[Member]) -> None:
    """Or a rival that was there only to test against would play in its place."""
    sources = [file for file in _ending_in((*COMPILED, ".ts"), members) if file.path.stem in USUAL_NAMES]
    if main.ending == ".wasm":  # which may be the starter's
        has_own_source = any(file.path.stem == main.path.stem for file in sources)
        sources = [file for file in sources if has_own_source and file.path.stem == "bot" != main.path.stem]
    else:  # a script may have been built from TypeScript of any name
        sources = [file for file in sources if file.ending != ".ts" and main.path.stem not in USUAL_NAMES]
    for source in _not_set_aside(reader, sources, members):
        raise BadBot(
            f"it could be {main.title} or {source.title}; "
            f"compile that and hand in what it makes, or leave in only one"
        )


def _bot_py_at_the_top(reader: Reader, members: list[Member]) -> Member | None:
    code = _ending_in((*CODE, ".zip"), members)
    main = min((file for file in code if file.path.name == MAIN), key=lambda file: file.depth, default=None)
    return main if main and _is_above(main, code) and _has_bot(reader, main) else None


def _bot_js_at_the_top(reader: Reader, members: list[Member]) -> Member | None:
    code = _ending_in((*CODE, ".zip"), members)
    named = [file for file in code if file.path.stem == "bot" and _is_above(file, code)]
    is_alone = len(named) == 1 and named[0].ending in JAVASCRIPT
    return named[0] if is_alone and _not_set_aside(reader, named, members) else None


def _in_python(reader: Reader, python: list[Member], bots: list[Member]) -> Member:
    """Both lists have the files nearest the top first."""
    attempts = [
        file for file in python if _has_bot(reader, file) or re.search(HAS_DECISIONS, reader.source(file))
    ]
    current_attempts = _not_set_aside(reader, attempts)
    current_bots = [file for file in current_attempts if _has_bot(reader, file)]
    if bots and current_attempts and not current_bots:  # an old bot must not play in place of a misnamed one
        raise BadBot(
            f"{some_of(bots)} seems to be set aside, and there is no class Bot in "
            f"{some_of(current_attempts)}; name the class Bot, or put the bot at the top as {MAIN}"
        )
    likeliest_bots = current_bots or bots
    # A lone file with no Bot is taken too, so that its trial can say what is wrong.
    candidates = likeliest_bots or python
    named = (file for name in (MAIN, "bot.ipynb") for file in candidates if file.path.name.lower() == name)
    named_bot = next(named, None)
    if named_bot and _is_above(named_bot, likeliest_bots):
        return named_bot
    different = _without_copies(reader, candidates)
    if len(different) == 1:
        return different[0]
    if not bots:
        raise BadBot(f"none of its files has a class Bot, only {some_of(python)}; name the class Bot")
    has_notebook = any(file.ending == ".ipynb" for file in different)
    raise _ambiguous(different, f"{MAIN} or bot.ipynb" if has_notebook else MAIN)


def _in_another_language(reader: Reader, members: list[Member]) -> Member | None:
    candidates = _scripts_that_may_be_it(reader, members) + _ending_in((".wasm",), members)
    if not candidates and not _ending_in(PYTHON, members):
        candidates = _ending_in(JAVASCRIPT, members)
    if not candidates:
        return None
    candidates = _not_set_aside(reader, candidates, members) or candidates
    top, *others = sorted(candidates, key=lambda file: (file.depth, file.path.stem != "bot"))
    has_rival = any(file.path.stem == "bot" and file.depth == top.depth for file in others)
    if top.path.stem == "bot" and not has_rival:
        return top
    different = _without_copies(reader, [top, *others])
    if len(different) > 1:
        raise _ambiguous(different, f"bot{different[0].ending}")
    return different[0]


def _scripts_that_may_be_it(reader: Reader, members: list[Member]) -> list[Member]:
    files = _ending_in(JAVASCRIPT, members)
    sources = {file.path: reader.source(file) for file in files}
    starters = [file for file in files if file.path.stem == scripts.STARTER]
    edited = {file.path for file in _not_set_aside(reader, starters, members)}
    if not scripts.with_a_class(sources) and _ending_in(
        (".wasm",) if edited else (".wasm", *PYTHON), members
    ):
        return []  # beside another language they are only tools
    found = scripts.that_may_be_the_bot(sources, edited)
    return [file for file in files if file.path in found]


def _plainly_bots(reader: Reader, members: list[Member]) -> list[Member]:
    """In other languages."""
    files = _ending_in(JAVASCRIPT, members)
    found = [file for file in files if scripts.is_plainly_a_bot(file.path, reader.source(file))]
    return _not_set_aside(reader, found + _ending_in((".wasm",), members), members)


def _has_bot(reader: Reader, file: Member) -> bool:
    """A bot.py or bot.ipynb, or a notebook that writes files, need only import it."""
    if changes_bot(reader.source(file).decode(errors="replace")):
        return True
    may_import_it = file.path.stem == "bot" or reader.written_by(file)
    return bool(re.search(MAY_IMPORT_BOT if may_import_it else DEFINES_BOT, reader.source(file)))


def _not_set_aside(reader: Reader, files: list[Member], among: Sequence[Member] = ()) -> list[Member]:
    """Less old versions, tests and the untouched starter. A folder that holds everything is no sign."""
    folders = [str(file.path.parent) for file in (*files, *among)]
    shared = PurePosixPath(posixpath.commonpath(folders or [""]))
    starters = [source.split() for code in all_starters() for source in code.files.values()]
    return [
        file
        for file in files
        if not re.search(SET_ASIDE, str(file.path.relative_to(shared)))
        and reader.source(file).split(maxsplit=MOST_STARTER_WORDS) not in starters
    ]


def _without_copies(reader: Reader, files: list[Member]) -> list[Member]:
    """The first of each."""
    by_source: dict[bytes, Member] = {}
    for file in files:
        by_source.setdefault(reader.source(file), file)
    return list(by_source.values())


def _ending_in(endings: Sequence[str], members: list[Member]) -> list[Member]:
    return [member for member in members if member.ending in endings]


def _is_above(main: Member, files: list[Member]) -> bool:
    """Whether they all lie beside or below it."""
    return all(file.path.is_relative_to(main.path.parent) for file in files)


def _ambiguous(files: list[Member], name: str) -> BadBot:
    top = min(file.depth for file in files)
    is_there = any(file.depth == top and file.path.name in name.split(" or ") for file in files)
    other_way = "" if is_there else f", or put it at the top as {name}"
    return BadBot(f"it could be any of {some_of(files)}; leave in only one{other_way}")
