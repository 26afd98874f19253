"""Bots that play in the worker's own process: the bundled ones, and an author's own classes."""

from collections.abc import Callable
from functools import cache
from typing import Any

from arena.entries.code import MAIN, BotCode

Maker = Callable[[], Any]


def maker_of(bot: BotCode | Maker) -> Maker:
    return _class_of(bot.files[MAIN]) if isinstance(bot, BotCode) else bot


@cache
def _class_of(source: bytes) -> Maker:
    names: dict[str, Any] = {}
    exec(source, names)
    make: Maker = names["Bot"]
    return make
