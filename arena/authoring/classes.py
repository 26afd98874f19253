"""Bots as an author gives them in Python: classes, functions that make one, or paths."""

import os
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import chdir
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from arena.entries.bundled import unedited_bots
from arena.entries.code import BotCode, write_files
from arena.errors import InputError
from arena.league.bot_paths import read_bots, root_of
from arena.league.in_process import Maker
from arena.sandbox.loading import load

Opponents = Sequence[str | os.PathLike[str] | Maker] | None


def named_bots(bots: Sequence[Any] | Mapping[str, Any]) -> tuple[list[str], list[Any]]:
    """Their names, which are all different, and the bots. A mapping gives the names itself."""
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise TypeError("give a list of bots, or a dict of them by name")
    given = list(bots.values() if isinstance(bots, Mapping) else bots)
    if not given:
        raise ValueError("give one bot or more")
    if not all(callable(bot) or isinstance(bot, str | os.PathLike) for bot in given):
        raise TypeError("a new bot is made for each match, so give classes: Bot, and not Bot()")
    names = list(map(str, bots) if isinstance(bots, Mapping) else map(_name_of, given))
    return [f"{name} #{place}" if names.count(name) > 1 else name for place, name in enumerate(names)], given


def _name_of(bot: Any) -> str:
    if isinstance(bot, str | os.PathLike):
        return root_of(Path(bot)).stem
    if isinstance(bot, partial):
        arguments = [*map(repr, bot.args), *(f"{key}={value!r}" for key, value in bot.keywords.items())]
        return f"{_name_of(bot.func)}({', '.join(arguments)})"
    name: str = getattr(bot, "__name__", "<lambda>")
    return type(bot()).__name__ if name == "<lambda>" else name


def code_at(path: Path) -> BotCode:
    [read] = read_bots([path], [])
    if read.code is None:
        raise InputError(f"{path}: {read.problem}")
    return read.code


def read_opponents(opponents: Opponents) -> list[BotCode | Maker]:
    """They will run unconfined, so by default they are only the bundled bots that nobody has edited."""
    if opponents is None:
        return [*unedited_bots()]
    try:
        _, given = named_bots(opponents)
    except (TypeError, ValueError):
        given = []
    if not given or isinstance(opponents, Mapping):
        raise ValueError(
            "opponents is a list of one or more paths or classes; give other settings by keyword"
        )
    return [opponent if callable(opponent) else code_at(Path(opponent)) for opponent in given]


def class_of(bot: BotCode | Maker) -> Maker:
    """Loaded into this process, where nothing confines it."""
    return _loaded(bot.name, tuple(bot.files.items())) if isinstance(bot, BotCode) else bot


@lru_cache(100)
def _loaded(name: str, files: tuple[tuple[str, bytes], ...]) -> Maker:
    """Its modules are taken out of Python's sight again, since another bot's may have the same names."""
    modules = dict(sys.modules)
    search_path = list(sys.path)
    with tempfile.TemporaryDirectory(prefix="arena-") as folder, chdir(folder):
        write_files(Path(folder), dict(files))
        try:
            return load(folder)
        finally:
            new = {name: module for name, module in sys.modules.items() if modules.get(name) is not module}
            for own in [name for name, module in new.items() if _is_from(folder, module)]:
                del sys.modules[own]
            sys.modules.update(modules)
            sys.path[:] = search_path


def _is_from(folder: str, module: object) -> bool:
    """A package with no __init__.py has a path and no file."""
    spec = getattr(module, "__spec__", None)
    places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    return any(str(place).startswith(folder) for place in places)
