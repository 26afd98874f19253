"""Requests and their replies, over a socket whose far end may stall, flood or lie."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import TypeVar

import msgspec

from arena.entries.faults import Cause
from arena.entries.limits import MOST_THREADS
from arena.sandbox.clock import UNSEEDED, Clock
from arena.sandbox.handle import Handle
from arena.sandbox.wire import MOST_NOTE, REPLY, REQUEST, WANTS_PAST, Note
from arena.strategy.history import no_past
from arena.strategy.seating import PastTurns

DYING_SECONDS = 0.5
PIECE = 1 << 16
MOST_FETCHES = 3  # of the past, for one reply: one is enough, and serving them is not on the bot's clock
_NOTHING_TO_NOTE = Note()
A = TypeVar("A")
R = TypeVar("R")


class MustEnd(Exception):
    """The process cannot go on."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


class Channel:
    def __init__(self, handle: Handle, watch: Callable[[], None]) -> None:
        """`watch` is called at each tick of the clock, and raises MustEnd if the time is up."""
        self._handle = handle
        self._socket = handle.socket
        self._watch = watch
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)
        self.clock = Clock(handle)
        self.ticket = 0
        self._unread = b""

    def request(self, topic: int, body: bytes | memoryview = b"") -> None:
        """The process runs only from here until its reply."""
        self.ticket = UNSEEDED.getrandbits(64)
        unsent = self._message(topic, body)
        self._socket.settimeout(0)
        with suppress(OSError):  # what fits goes first, so that the process wakes once and not twice
            unsent = unsent[self._socket.send(unsent) :]
        self._handle.resume()
        self.clock.start()
        self._send(unsent)
        self.clock.stop()

    def reply(self, questions: int = 0, past: PastTurns = no_past) -> tuple[bytes, Note]:
        self.clock.start()
        for fetches in count():
            ticket, note_size = REPLY.unpack(self._receive(REPLY.size))
            if ticket != self.ticket or MOST_NOTE < note_size < WANTS_PAST:
                raise MustEnd(Cause.GARBAGE)
            if note_size <= MOST_NOTE:
                break
            if fetches == MOST_FETCHES:
                raise MustEnd(Cause.GARBAGE)
            self._send(self._message(0, b"".join(turn.tobytes() for turn in past(note_size - WANTS_PAST))))
        answers = self._receive(2 * questions)
        note = self._receive(note_size)
        self._handle.pause()
        self.clock.stop()
        self._count_threads()
        try:
            return answers, msgspec.json.decode(note, type=Note) if note else _NOTHING_TO_NOTE
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise MustEnd(Cause.GARBAGE) from None

    def bytes_after_reply(self, size: int) -> bytes:
        self._handle.resume()
        self.clock.start()
        return b"".join(self._receive(min(size - done, PIECE)) for done in range(0, size, PIECE))

    def dies(self) -> bool:
        """Wait a moment for its death, which comes a little after its socket closes."""
        clock = Clock(self._handle)
        deadline = clock.used + DYING_SECONDS
        while not self._handle.is_dead():
            if clock.used > deadline:
                return False
            time.sleep(0.001)
            if not clock.until_tick:
                clock.tick(self._handle.asleep())
        return True

    def _message(self, topic: int, body: bytes | memoryview) -> memoryview:
        return memoryview(REQUEST.pack(self.ticket, topic, len(body)) + body)

    def _send(self, unsent: memoryview) -> None:
        while unsent:
            unsent = unsent[self._timed(self._socket.send, unsent) :]

    def _receive(self, size: int) -> bytes:
        while len(self._unread) < size:
            more = self._timed(self._socket.recv, PIECE)
            if not more:
                raise self._hung_up()
            self._unread += more
        received = self._unread[:size]
        self._unread = self._unread[size:]
        return received

    def _timed(self, call: Callable[[A], R], argument: A) -> R:
        while True:
            wait = self.clock.until_tick
            # Looked at before the call: if that then succeeds, the process slept because it had finished.
            asleep = False if wait else self._handle.asleep()
            self._socket.settimeout(wait)
            try:
                result = call(argument)
            except (TimeoutError, BlockingIOError):
                if not wait:
                    self._tick(asleep)
            except ConnectionError:
                raise self._hung_up() from None
            else:
                if not wait:
                    self._tick(False)
                return result

    def _tick(self, asleep: bool | None) -> None:
        self.clock.tick(asleep)
        self._count_threads()
        self._watch()

    def _hung_up(self) -> MustEnd:
        return MustEnd(Cause.CRASH if self.dies() else Cause.GARBAGE)

    def _count_threads(self) -> None:
        if self._handle.threads() > MOST_THREADS:
            raise MustEnd(Cause.THREADS)
