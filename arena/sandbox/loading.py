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
    for entry in os.listdir(folder):
        if entry.endswith(".py"):  # its own modules come first, whatever the arena had imported
            sys.modules.pop(entry.removesuffix(".py"), None)
    main = os.path.join(folder, MAIN)
    spec = importlib.util.spec_from_file_location("bot", main, submodule_search_locations=[folder])
    assert spec and spec.loader
    module = sys.modules["bot"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    make: Callable[[], Any] | None = getattr(module, "Bot", None)
    if not callable(make):
        raise Incomplete("Bot")
    return make
