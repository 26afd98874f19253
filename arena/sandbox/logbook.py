"""A small file that a bot's process keeps up to date, so that a sudden death can still be explained.

It holds the last of the bot's output, its answers so far, and a traceback written as it died.
"""

import io
import mmap
import os
from pathlib import Path
from typing import Any, NamedTuple

from arena.entries.faults import MOST_DETAIL
from arena.sandbox.wire import UNANSWERED

KEPT_OUTPUT = 2000  # bytes
_OUTPUT = 8  # after the count of bytes ever printed
_TRACE = _OUTPUT + KEPT_OUTPUT
_ANSWERS = _TRACE + MOST_DETAIL


def create(path: Path, matches: int) -> None:
    # Written out in full, as a hole would kill the bot for the arena's full disk.
    path.write_bytes(bytes(_ANSWERS + 2 * matches))


class LastWords(NamedTuple):
    printed: int
    output: str
    trace: str
    row: int


def read(path: Path, questions: int) -> LastWords:
    with path.open("rb") as file:
        page = file.read(_ANSWERS + 2 * questions).ljust(_ANSWERS + 2 * questions)
    answers = memoryview(page)[_ANSWERS:].cast("H").tolist()
    row = answers.index(UNANSWERED) if UNANSWERED in answers else 0
    trace = page[_TRACE:_ANSWERS].partition(b"\0")[0].decode(errors="replace")
    return LastWords(_printed(page), _output(page), trace, row)


def _printed(page: bytes | mmap.mmap) -> int:
    return int.from_bytes(page[:_OUTPUT], "little")


def _output(page: bytes | mmap.mmap) -> str:
    return page[_OUTPUT:_TRACE].lstrip(b"\0").decode(errors="replace")


class Logbook(io.RawIOBase):
    """The bot's side. What is written to it is the bot's output."""

    def __init__(self, path: str) -> None:
        self.trace_descriptor = os.open(path, os.O_RDWR)
        os.lseek(self.trace_descriptor, _TRACE, os.SEEK_SET)
        self._page = mmap.mmap(self.trace_descriptor, 0)
        self.size = len(self._page)

    def blank_answers(self, questions: int) -> memoryview:
        self._page[_ANSWERS : _ANSWERS + 2 * questions] = b"\xff\xff" * questions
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
        page, tail = self._page, bytes(data[-KEPT_OUTPUT:])
        page[:_OUTPUT] = (_printed(page) + len(data)).to_bytes(_OUTPUT, "little")
        page[_OUTPUT:_TRACE] = page[_OUTPUT + len(tail) : _TRACE] + tail
        return len(data)
