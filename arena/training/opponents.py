"""Opponents' classes, loaded into the trainer's own process, where nothing confines them."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.league.bot_paths import read_bots
from arena.sandbox.loading import load
from arena.tasks.bots import bundled

Maker = Callable[[], Any]
Opponents = Sequence[str | os.PathLike[str] | Maker] | None


def classes_of(opponents: Opponents) -> list[Maker]:
    given = bundled() if opponents is None else opponents
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
    if not listed or not all(
        callable(opponent) or isinstance(opponent, str | os.PathLike) for opponent in listed
    ):
        raise ValueError("opponents is a list of one or more paths or classes")
    return [opponent if callable(opponent) else _loaded(Path(opponent)) for opponent in listed]


def _loaded(path: Path) -> Maker:
    """Its modules are taken out of Python's sight again, since another bot's may have the same names."""
    [read] = read_bots([path], [])
    if read.code is None:
        raise InputError(f"{path}: {read.problem}")
    modules = dict(sys.modules)
    search_path = list(sys.path)
    with tempfile.TemporaryDirectory(prefix="arena-") as folder, chdir(folder):
        read.code.write_to(Path(folder))
        try:
            return load(folder)
        finally:
            new = {name: module for name, module in sys.modules.items() if modules.get(name) is not module}
            for name in [name for name, module in new.items() if _is_from(folder, module)]:
                del sys.modules[name]
            sys.modules.update(modules)
            sys.path[:] = search_path


def _is_from(folder: str, module: object) -> bool:
    """A package with no __init__.py has a path and no file."""
    spec = getattr(module, "__spec__", None)
    places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    return any(str(place).startswith(folder) for place in places)
