"""Imports a bot's code into this process."""

import importlib.util
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from arena.entries.code import MAIN, MAINS
from arena.errors import ArenaError
from arena.strategy.instances import Incomplete

# By a bot's main file: the module that runs it, and the package that that needs.
ENGINES = {"bot.js": ("javascript", "quickjs"), "bot.wasm": ("webassembly", "wasmtime")}


@cache
def require_engine(main: str) -> None:
    package = ENGINES[main][1]
    try:
        importlib.import_module(package)
    except (ImportError, OSError) as error:
        raise ArenaError(
            f"a {main} needs {package}, which does not load ({error}); install it again"
        ) from None


def engine_for(main: str) -> Any:
    return importlib.import_module(f"arena.languages.{ENGINES[main][0]}")


def load(folder: str) -> Callable[[], Any]:
    """The class `Bot` of the bot in `folder`, which becomes the working directory."""
    os.chdir(folder)
    if (first := next(filter(os.path.isfile, MAINS), MAIN)) != MAIN:
        made: Callable[[], Any] = engine_for(first).load(Path(folder))
        return made
    sys.path.insert(0, folder)
    # Its own modules and packages come first, whatever the arena had imported.
    own = {
        file.removesuffix(".py")
        for file in os.listdir()
        if file.endswith(".py") or os.path.isfile(f"{file}/__init__.py")
    }
    for name in [name for name in sys.modules if name.partition(".")[0] in own]:
        del sys.modules[name]
    main = os.path.join(folder, MAIN)
    spec = importlib.util.spec_from_file_location("bot", main, submodule_search_locations=[folder])
    assert spec and spec.loader
    module = sys.modules["bot"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    make: Callable[[], Any] | None = getattr(module, "Bot", None)
    if not callable(make):
        raise Incomplete(
            "Bot",
            [
                name
                for name, value in vars(module).items()
                if isinstance(value, type) and hasattr(value, "draw")
            ],
        )
    return make
