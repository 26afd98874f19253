"""Imports a bot's code into this process."""

import importlib.util
import os
import sys
from collections.abc import Callable
from typing import Any

from arena.entries.code import MAIN
from arena.strategy.instances import Incomplete


def load(folder: str) -> Callable[[], Any]:
    """The class `Bot` of the bot in `folder`, which becomes the working directory."""
    os.chdir(folder)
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
