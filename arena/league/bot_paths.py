"""Reads the bots at the paths that a league file or a command names."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from arena import products
from arena.entries.code import MAINS, BadBot, BotCode, clean_name
from arena.entries.file_types import CODE, JAVASCRIPT, PYTHON, UNSUPPORTED, why_no_code
from arena.entries.members import MB, TOOL_FOLDERS, Member, in_folder, in_zip, is_clutter, of_file
from arena.entries.reading import Reading, read_bot
from arena.entries.unpacking import MOST_HANDED_IN, MOST_LISTED

KINDS = "a .py, .js or .wasm file, a notebook, a folder or a .zip"
MOST_SEARCHED = 200_000  # bytes, for a word of advice


def is_no_hand_in(path: Path) -> bool:
    """What lies about in a folder of bots, for a glob to pass over."""
    return (
        is_clutter(root_of(path).name)
        or path.stem.lower() == "readme"
        or not TOOL_FOLDERS.isdisjoint(path.parts[-2:])
    )


def looks_like_bot(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (*CODE, ".zip", *UNSUPPORTED)


def root_of(path: Path) -> Path:
    """What gives the bot its name: for `ann/bot.py`, the folder."""
    path = Path(os.path.abspath(path))
    return path.parent if path.name in MAINS else path


def read_bots(paths: Sequence[Path], secrets: Iterable[Path]) -> Iterator[Reading]:
    """No bot's folder takes in another folder or zip among `paths`, nor any of `secrets`."""
    packed = (path for path in paths if path.suffix.lower() not in CODE)
    hidden_in = defaultdict(set)  # by folder
    for secret in (Path(os.path.realpath(path)) for path in (*packed, *secrets)):
        for folder in secret.parents:
            hidden_in[folder].add(secret)
    for path in paths:
        root = root_of(path)
        name = clean_name(root.name if root.is_dir() else root.stem)
        hidden = hidden_in[Path(os.path.realpath(path))]
        is_file = path.suffix.lower() in CODE and path.is_file() and not _is_link(path)
        members = [of_file(path)] if is_file else partial(_members, path.absolute(), hidden)
        read = read_bot(str(path), name, members)
        if read.code and path.is_file() and (needed := _left_behind(path, read.code)):
            advice = f"it uses {needed}, but a file that is named is entered alone; name its folder instead"
            read = read._replace(advice=advice)
        yield read


def _left_behind(path: Path, code: BotCode) -> str | None:
    """A module that it imports, or a file that it names, which lies beside it."""
    source = (
        code.files[code.main][:MOST_SEARCHED].decode(errors="replace")
        if path.suffix.lower() in (*PYTHON, *JAVASCRIPT)
        else ""
    )
    modules = re.findall(r"(?m)^[ \t]*(?:from|import) +\.?(\w+)", source)
    names = re.findall(r"""["']([\w ./-]{1,100}\.\w{1,8})["']""", source)
    if path.suffix.lower() in JAVASCRIPT:  # which can only import, whereas a bundle names all its sources
        names = [name for name in names if name.startswith(".")]
    names += [f"{name}.js" for name in re.findall(r"""["']\./([\w/-]{1,100})["']""", source)]
    files = [*names, *(f"{module}{ending}" for module in modules for ending in (".py", "/__init__.py"))]
    missing = (
        name for name in files[:1000] if name not in (path.name, *code.files) and not os.path.isabs(name)
    )
    return next((name for name in missing if os.path.isfile(path.parent / name)), None)


def _is_link(path: Path) -> bool:
    return path.is_symlink() or root_of(path).is_symlink()


def _members(path: Path, hidden: Collection[Path]) -> list[Member]:
    if _is_link(path):
        raise BadBot("it is a link; use the file or folder itself")
    if path.is_dir():
        members = in_folder(path, hidden, MOST_LISTED)
    elif path.suffix.lower() != ".zip" or not path.is_file():
        raise BadBot(
            why_no_code([path]) or f"it is not {KINDS}" if path.exists() else "there is no such file"
        )
    elif path.stat().st_size > MOST_HANDED_IN:
        raise BadBot(f"the zip is over {MOST_HANDED_IN // MB} MB")
    else:
        members = in_zip(path, MOST_LISTED)
    if site := products.is_installed("course") and products.load("course.downloads").site_of(members):
        raise BadBot(f"it is a whole class's download from {site}; give it to `arena collect`")
    return members
