"""Reads a bot from the files that were handed in."""

from collections.abc import Callable
from typing import NamedTuple

from arena.entries.code import BadBot, BotCode
from arena.entries.finding import find_bot
from arena.entries.members import Member


class Reading(NamedTuple):
    origin: str
    name: str
    code: BotCode | None
    problem: str | None = None
    file: str | None = None  # the one that was taken as the bot
    late: bool = False
    garbled: bool = False
    advice: str | None = None  # if it may have been handed in without a file that it needs


def read_bot(origin: str, name: str, members: Callable[[], list[Member]]) -> Reading:
    try:
        files, main, garbled = find_bot(members())
    except BadBot as error:
        return Reading(origin, name, None, str(error))
    except OSError as error:
        return Reading(origin, name, None, f"it cannot be read: {error.strerror or 'damaged file'}")
    return Reading(origin, name, BotCode(name, files), None, main, garbled=garbled)
