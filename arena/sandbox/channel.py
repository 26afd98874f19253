"""One request and its reply, over a line whose far end may stall, flood or lie."""

import os
import random
import select
import signal
import socket
import time
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import psutil

from arena.entries.faults import Cause
from arena.entries.limits import MOST_THREADS
from arena.sandbox.clock import Clock, threads
from arena.sandbox.wire import MOST_NOTE, REPLY, REQUEST, WANTS_PAST, Note
from arena.strategy.history import no_past
from arena.strategy.layout import Rows
from arena.strategy.seating import Past

DYING_SECONDS = 0.5
_NOTHING_TO_NOTE = Note()


class Breach(Exception):
    """The process cannot go on."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


class Channel:
    def __init__(self, pid: int, channel: socket.socket) -> None:
        self.pid, self._channel = pid, channel
        channel.setblocking(False)
        channel.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)
        self.clock, self._seconds = Clock(pid), 0.0  # of the latest exchange
        self._poll, self._unread = select.poll(), b""

    def exchange(
        self, seconds: float, body: bytes | Rows = b"", decision: int = 0, past: Past = no_past
    ) -> tuple[bytes, Note]:
        """Gives an answer for each row, if `body` is rows. The process runs only during this."""
        self.clock, self._seconds = Clock(self.pid), seconds
        ticket, answers = random.getrandbits(64), 0 if isinstance(body, bytes) else len(body)
        self._signal(signal.SIGCONT)
        try:
            self._send(ticket, decision, [body])
            while (header := REPLY.unpack(self._receive(REPLY.size))) == (ticket, WANTS_PAST):
                self._send(ticket, decision, past())
                self._check_time()
            echo, note_size = header
            if echo != ticket or note_size > MOST_NOTE:
                raise Breach(Cause.GARBAGE)
            given, note = self._receive(2 * answers), self._receive(note_size)
        except ConnectionError:
            raise self._hung_up() from None
        self._signal(signal.SIGSTOP)
        self._count_threads()
        try:
            return given, msgspec.json.decode(note, type=Note) if note else _NOTHING_TO_NOTE
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise Breach(Cause.GARBAGE) from None

    def abort(self) -> None:
        """Have the process write down where it is and die, if it will do so at once."""
        self._signal(signal.SIGABRT)
        self._signal(signal.SIGCONT)
        self._poll.register(self._channel, select.POLLHUP)
        self._poll.poll(500)

    def close(self) -> None:
        self._channel.close()

    def _hung_up(self) -> Breach:
        """A process that is dying closes its line a moment before it is dead."""
        with suppress(psutil.NoSuchProcess):
            process, clock = psutil.Process(self.pid), Clock(self.pid)
            while process.status() != psutil.STATUS_ZOMBIE or threads(self.pid) > 1:
                if clock.used > DYING_SECONDS:
                    return Breach(Cause.GARBAGE)
                time.sleep(min(clock.wait(), 0.002))
        return Breach(Cause.CRASH)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def _send(self, ticket: int, decision: int, bodies: Sequence[bytes | Rows]) -> None:
        parts = [memoryview(each) if isinstance(each, bytes) else each.view("u1").data for each in bodies]
        parts.insert(0, memoryview(REQUEST.pack(ticket, decision, sum(map(len, parts)))))
        while parts:
            try:
                sent = self._channel.sendmsg(parts[:64])
            except BlockingIOError:
                self._await(select.POLLOUT)
                continue
            while parts and sent >= len(parts[0]):
                sent -= len(parts.pop(0))
            if parts:
                parts[0] = parts[0][sent:]

    def _receive(self, size: int) -> bytes:
        while len(self._unread) < size:
            self._await(select.POLLIN)
            more = self._channel.recv(1 << 16)
            if not more:
                raise self._hung_up()
            self._unread += more
        received, self._unread = self._unread[:size], self._unread[size:]
        return received

    def _await(self, event: int) -> None:
        self._poll.register(self._channel, event)
        while not self._poll.poll(1000 * self.clock.wait()):
            self._count_threads()
            self._check_time()
        self._check_time()

    def _check_time(self) -> None:
        self.clock.wait()
        if self.clock.used > self._seconds:
            raise Breach(Cause.TIME)

    def _count_threads(self) -> None:
        if threads(self.pid) > MOST_THREADS:
            raise Breach(Cause.THREADS)
