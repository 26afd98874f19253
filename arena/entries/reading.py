"""Reads a bot from the files that were handed in. Whatever parses them does so within a cap."""

from collections.abc import Callable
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
    advice: str | None = None  # if it may lack a file that it had on its author's machine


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
