"""A small file that a bot's process keeps up to date, so that its progress shows, and a death loses little.

It holds the last of the bot's output, its answers so far, and a traceback written as it died.
"""

import io
import mmap
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.entries.faults import MOST_DETAIL
from arena.game.codes import Ints
from arena.sandbox.wire import UNANSWERED

KEPT_OUTPUT = 2000  # bytes
_NOT_A_START = bytes([0, *range(0x80, 0xC0)])  # blanks, and the rest of a character that was cut
_OUTPUT = 8  # after the count of bytes ever printed
_TRACE = _OUTPUT + KEPT_OUTPUT
_TICKET = _TRACE + MOST_DETAIL  # of the request that the answers belong to
_ANSWERS = _TICKET + 8


def create(path: Path, matches: int) -> None:
    # Written out in full, as a hole would kill the bot for the arena's full disk.
    path.write_bytes(bytes(_ANSWERS + 2 * matches))


class Contents(NamedTuple):
    printed: int
    output: str
    trace: str


def read(path: Path) -> Contents:
    with path.open("rb") as file:
        page = file.read(_TICKET)
    trace = page[_TRACE:].partition(b"\0")[0].decode(errors="replace")
    return Contents(_printed(page), _output(page), trace)


def answers_so_far(path: Path, ticket: int, questions: int) -> Ints:
    with path.open("rb", buffering=0) as file:
        file.seek(_TICKET)
        page = file.read(8 + 2 * questions).ljust(8 + 2 * questions, b"\xff")
    answers = np.frombuffer(page, np.uint16, questions * (page[:8] == ticket.to_bytes(8, "little")), 8)
    return answers[: np.append(answers == UNANSWERED, True).argmax()]


def _printed(page: bytes | mmap.mmap) -> int:
    return int.from_bytes(page[:_OUTPUT], "little")


def _output(page: bytes | mmap.mmap) -> str:
    return page[_OUTPUT:_TRACE].lstrip(_NOT_A_START).decode(errors="replace")


class CrashLog(io.RawIOBase):
    """The bot's side. What is written to it is the bot's output."""

    def __init__(self, path: str) -> None:
        self.trace_descriptor = os.open(path, os.O_RDWR)
        os.lseek(self.trace_descriptor, _TRACE, os.SEEK_SET)
        self._page = mmap.mmap(self.trace_descriptor, 0)

    def blank_answers(self, ticket: int, questions: int) -> memoryview:
        self._page[_ANSWERS : _ANSWERS + 2 * questions] = b"\xff\xff" * questions
        self._page[_TICKET:_ANSWERS] = ticket.to_bytes(8, "little")
        return memoryview(self._page)[_ANSWERS : _ANSWERS + 2 * questions].cast("H")

    def write_trace(self, trace: str) -> None:
        written = trace.encode(errors="replace")[-MOST_DETAIL:]
        self._page[_TRACE : _TRACE + len(written)] = written

    @property
    def output(self) -> str:
        return _output(self._page)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Bots rewrap sys.stdout to set its encoding, and the discarded wrapper would close this."""

    def write(self, data: Any) -> int:
        page = self._page
        tail = bytes(data[-KEPT_OUTPUT:])
        page[:_OUTPUT] = (_printed(page) + len(data)).to_bytes(_OUTPUT, "little")
        page[_OUTPUT:_TRACE] = page[_OUTPUT + len(tail) : _TRACE] + tail
        return len(data)
