"""What a bot's traceback says, in whichever language it is."""

import re
from typing import NamedTuple

from arena.game.decisions import DECISIONS

IN_SCRIPT = r"(?m)^    at .*\(([^:\n]{1,200}):()(\d{1,9})\)$"
# A module's inner calls may be its library's.
IN_DECISION = rf"(?m)^    in (?:{'|'.join(DECISIONS)}) \(([^:\n]{{1,200}}):()([1-9]\d{{0,8}})"
IN_PYTHON = r'(?m)^  File "(\w[^:\n]{0,200})", (cell \d+, )?line (\d{1,9})'
STACK_HEADING = "(most recent call first):"  # of a bot that was stopped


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


def _headline(traceback: str) -> str:
    unindented = (line.strip()[:200] for line in reversed(traceback.split("\n")) if line[:1].strip())
    return next((line for line in unindented if not line.endswith(STACK_HEADING)), "")


def with_its_message(words: str, traceback: str) -> str:
    """What a bot did, followed by the traceback's message and its place."""
    headline, place = _headline(traceback), place_in(traceback)
    kind, _, rest = headline.partition(": ")
    message = rest if rest and f"raised {kind}" in words else headline
    where = f" in {place.file}, {place.cell}line {place.line}" if place else ""
    if place and place.cell:
        words = words.replace(f", in {place.cell}line {place.line}", "")
    return f"{words} ({message}){where}" if message else f"{words}{where}"
