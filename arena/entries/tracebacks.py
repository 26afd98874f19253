"""What a bot's traceback says, in whichever language it is."""

import re
from typing import NamedTuple

from arena.game.decisions import DECISIONS

IN_SCRIPT = r"(?m)^    at .*\(([^:\n]{1,200}):()(\d{1,9})\)$"
# A module's inner calls may be its library's.
IN_DECISION = rf"(?m)^    in (?:{'|'.join(DECISIONS)}) \(([^:\n]{{1,200}}):()([1-9]\d{{0,8}})"
IN_PYTHON = r'(?m)^  File "(\w[^:\n]{0,200})", (cell \d+, )?line (\d{1,9})'


class Place(NamedTuple):
    file: str
    cell: str  # of a notebook, as words
    line: int


def place_in(traceback: str) -> Place | None:
    """The innermost in the bot's own files: the last in Python's, and the first in any other."""
    found = re.findall(IN_SCRIPT, traceback) or re.findall(IN_DECISION, traceback)
    for file, cell, line in found or reversed(re.findall(IN_PYTHON, traceback)):
        return Place(file, cell, int(line))
    return None


def headline_of(traceback: str) -> str:
    return next((line.strip()[:200] for line in reversed(traceback.split("\n")) if line[:1].strip()), "")


def in_short(traceback: str) -> str:
    """Its message and its place, to follow other words."""
    headline, place = headline_of(traceback), place_in(traceback)
    where = f" in {place.file}, {place.cell}line {place.line}" if place else ""
    return f" ({headline}){where}" if headline else ""
