"""The products that are built on the core. It knows only their names, and imports none unasked."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from arena.errors import ArenaError

WITH_COMMANDS = ("authoring", "course", "contest")  # each in its module `commands`


def is_installed(product: str) -> bool:
    found = find_spec(f"arena.{product}")
    return bool(found and found.origin)  # a folder with only __pycache__ left in it has no origin


def load(module: str) -> ModuleType:
    """As in load("course.downloads")."""
    product = module.partition(".")[0]
    if not is_installed(product):
        raise ArenaError(f"this needs the folder arena/{product}, which is missing; install the arena again")
    return import_module(f"arena.{module}")
