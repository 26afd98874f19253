"""Imports a bot's code into this process."""

import importlib.util
import os
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena import notebook
from arena.entries.code import FROM_NOTEBOOK, MAIN, MAINS
from arena.errors import ArenaError
from arena.strategy.instances import Incomplete

QUICKJS = "quickjs_rs" if find_spec("quickjs_rs") and not find_spec("quickjs") else "quickjs"
# By a bot's main file: the module that runs it, and the packages that that needs.
ENGINES = {
    "bot.js": ("javascript", [QUICKJS, "tree_sitter_javascript"]),
    "bot.wasm": ("webassembly", ["wasmtime"]),
}


@cache
def require_engine(main: str) -> None:
    for package in ENGINES[main][1]:
        try:
            importlib.import_module(package)
        except (ImportError, OSError) as error:
            raise ArenaError(
                f"a {main} needs {package}, which does not load ({error}); install it again"
            ) from None


def engine_for(main: str) -> Any:
    return importlib.import_module(f"arena.languages.{ENGINES[main][0]}.bot")


def load(folder: str, compiled: bytes = b"") -> Callable[[], Any]:
    """The class `Bot` of the bot in `folder`, which becomes the working directory.

    A Python bot becomes `__main__` as well, as that is the name that its author's pickles have.
    """
    os.chdir(folder)
    if (first := next(filter(os.path.isfile, MAINS), MAIN)) != MAIN:
        made: Callable[[], Any] = engine_for(first).load(Path(folder), compiled)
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
    module = sys.modules["bot"] = sys.modules["__main__"] = importlib.util.module_from_spec(spec)
    source = Path(main).read_bytes()
    if source.startswith(FROM_NOTEBOOK):
        notebook.run(source, main, vars(module))
    else:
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
