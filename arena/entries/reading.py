"""Reads a bot from the files that were handed in. Whatever parses them does so within a cap."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.capped import OverCap, capped
from arena.entries.code import BadBot, BotCode
from arena.entries.finding import Found, find_bot
from arena.entries.main_file import is_lone_file
from arena.entries.members import Member

Members = list[Member] | Callable[[], list[Member]]  # or what lists them, if that too needs a cap


class Reading(NamedTuple):
    origin: str
    name: str
    code: BotCode | None
    problem: str | None = None
    file: str | None = None  # the one that was taken as the bot
    late: bool = False
    garbled: bool = False
    advice: str | None = None  # if it may not play as it did on its author's machine

    def with_its_own_file(self, traceback: str) -> str:
        """A stored bot knows its main file only by the bot's name."""
        if not (self.code and self.file):
            return traceback
        name, main = self.code.name, self.code.main
        stored = (f"{name}/{main}", f"{name}.ipynb", name + PurePosixPath(main).suffix)
        pattern = f"""(?<=["(])({"|".join(map(re.escape, stored))})(?=[":])"""
        return re.sub(pattern, lambda _: self.file or "", traceback)


def read_bot(origin: str, name: str, members: Members) -> Reading:
    try:
        needs_no_parsing = isinstance(members, list) and is_lone_file(members)
        files, main, garbled, advice = _find(members) if needs_no_parsing else capped(_find, members)
    except BadBot as error:
        return Reading(origin, name, None, str(error))
    except OverCap as error:
        return Reading(origin, name, None, f"{error}; hand in only the bot's own files")
    return Reading(origin, name, BotCode(name, files), None, main, garbled=garbled, advice=advice)


def _find(members: Members) -> Found:
    try:
        return find_bot(members if isinstance(members, list) else members())
    except OSError as error:
        raise BadBot(f"it cannot be read: {error.strerror or 'damaged file'}") from None
