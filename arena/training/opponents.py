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
    if not listed or not all(callable(each) or isinstance(each, str | os.PathLike) for each in listed):
        raise ValueError("opponents is a list of one or more paths or classes")
    return [each if callable(each) else _loaded(Path(each)) for each in listed]


def _loaded(path: Path) -> Maker:
    """Its modules are taken out of Python's sight again, since another bot's may have the same names."""
    [read] = read_bots([path], [])
    if read.code is None:
        raise InputError(f"{path}: {read.problem}")
    modules, search_path = dict(sys.modules), list(sys.path)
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
    return any(str(each).startswith(folder) for each in places)
