"""The life of a bot's process: shut itself in, load the bot, and answer until it is killed."""

import faulthandler
import io
import mmap
import os
import re
import resource
import sys
import threading
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from arena.entries.faults import MOST_DETAIL, MOST_EXAMPLES, Cause
from arena.errors import ArenaError
from arena.game.presets import rules_from
from arena.sandbox import confinement
from arena.sandbox.loading import load
from arena.sandbox.logbook import KEPT_OUTPUT, Logbook
from arena.sandbox.wire import (
    FAULT_CODES,
    OUT_OF_MEMORY,
    REPLY,
    REQUEST,
    RESERVE,
    WANTS_PAST,
    FaultReport,
    Note,
    Setup,
)
from arena.strategy.instances import IllegalAnswer, Incomplete, Instances, seed_generators
from arena.strategy.layout import past_layout, question_layout
from arena.strategy.view import View

ARENA_FILES = (str(Path(__file__).parents[1]) + os.sep, "<frozen importlib")


class NoInput(EOFError):
    pass


class _Input(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> NoReturn:
        raise NoInput("a bot has no standard input")


class _Output(io.TextIOWrapper):
    def write(self, text: str) -> int:
        super().write(text[-KEPT_OUTPUT:] if isinstance(text, str) else text)
        return len(text)


CAUSES = {IllegalAnswer: Cause.ILLEGAL, SystemExit: Cause.EXIT, NoInput: Cause.INPUT}


class Child:
    def __init__(self, channel: int, address_space: int) -> None:
        self._requests, self._replies = os.fdopen(channel, "rb"), os.fdopen(channel, "wb", closefd=False)
        self._address_space = address_space
        self._line_in_use = threading.Lock()  # any of the bot's threads may read a history
        self._line_in_use.acquire()
        self._reports: list[FaultReport] = []
        self._reported: dict[Cause, set[object]] = {cause: set() for cause in FAULT_CODES}

    def live(self) -> None:
        setup = msgspec.msgpack.decode(self._next_request()[1], type=Setup)
        try:
            self._shut_in(setup)
        except (OSError, ArenaError) as error:
            return self._reply(Note(failure=str(error)))
        self._reply(Note())

        self._next_request()
        fetch = partial(self._fetch_past, past_layout(setup.seats).size * setup.matches)
        try:
            seed_generators(setup.random_seed)
            instances = Instances(
                load(setup.folder), rules_from(setup.rules), setup.seats, setup.matches, fetch
            )
        except Incomplete as missing:
            return self._reply(Note(lacks=missing.name))
        except BaseException as error:
            self._on_fault(error, 0, None)
            return self._reply(Note(self._reports))
        self._reply(Note(methods=instances.methods))
        try:
            self._answer(instances, setup.seats)
        except MemoryError as error:
            self._on_fault(error, 0, None)

    def _shut_in(self, setup: Setup) -> None:
        self._logbook = Logbook(setup.logbook)
        self._reserve = mmap.mmap(-1, RESERVE)
        faulthandler.enable(self._logbook.trace_descriptor, all_threads=False)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Input()))
        logbook: Any = self._logbook
        sys.stdout, sys.stderr = (_Output(logbook, "utf-8", "replace", write_through=True) for _ in range(2))

        limits = {
            resource.RLIMIT_AS: self._address_space + RESERVE + (setup.memory_mb << 20),
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_NOFILE: 256,
        }
        if setup.confined:
            limits |= {resource.RLIMIT_FSIZE: self._logbook.size, resource.RLIMIT_SIGPENDING: 64}
        for limit, most in limits.items():
            with suppress(ValueError):  # the machine's own limit is already lower
                resource.setrlimit(limit, (most, most))
        if setup.confined:
            confinement.confine(setup.folder)

    def _answer(self, instances: Instances, seats: int) -> None:
        while True:
            decision, rows = self._next_request()
            answers = self._logbook.blank_answers(len(rows) // question_layout(seats).size)
            self._line_in_use.release()
            instances.answer(decision, rows, answers, self._on_fault)
            self._line_in_use.acquire()
            self._reply(Note(self._reports) if self._reports else None, bytes(answers))
            self._reports = []

    def _fetch_past(self, turn_size: int) -> list[bytes]:
        with self._line_in_use:
            self._replies.write(REPLY.pack(self._ticket, WANTS_PAST))
            self._replies.flush()
            _, turns = self._next_request()
        return [turns[start : start + turn_size] for start in range(0, len(turns), turn_size)]

    def _next_request(self) -> tuple[int, bytes]:
        self._ticket, decision, size = REQUEST.unpack(self._requests.read(REQUEST.size))
        return decision, self._requests.read(size)

    def _reply(self, note: Note | None, answers: bytes = b"") -> None:
        encoded = b"" if note is None else msgspec.json.encode(note)
        self._replies.write(REPLY.pack(self._ticket, len(encoded)) + answers + encoded)
        self._replies.flush()

    def _on_fault(self, error: BaseException, row: int, view: View | None) -> int:
        if isinstance(error, MemoryError):
            self._reserve.close()
            self._logbook.write_trace(explain(error))
            os._exit(OUT_OF_MEMORY)
        cause = CAUSES.get(type(error), Cause.EXCEPTION)
        reported = self._reported[cause]
        if len(reported) < MOST_EXAMPLES:
            lines = [line for _, line in traceback.walk_tb(error.__traceback__)]
            mark = error.args[0].name if isinstance(error, IllegalAnswer) else (type(error), lines[-1])
            if mark not in reported:
                reported.add(mark)
                kind = "".join(re.findall(r"[A-Za-z]\w*", type(error).__name__, re.ASCII))[:60] or "Exception"
                self._reports.append(FaultReport(row, kind, explain(error), self._logbook.output))
        return FAULT_CODES[cause]


def explain(error: BaseException) -> str:
    """The traceback, without the arena's own frames."""
    if isinstance(error, IllegalAnswer):
        text = str(error)
    else:
        story = traceback.TracebackException.from_exception(error)
        story.stack[:] = [frame for frame in story.stack if not frame.filename.startswith(ARENA_FILES)]
        text = "".join(story.format()).rstrip().replace(f"{__name__}.NoInput", "EOFError")
    if len(text) > MOST_DETAIL:
        text = f"{text[: MOST_DETAIL // 2]}\n...\n{text[5 - MOST_DETAIL // 2 :]}"
    return text.encode(errors="replace").decode()
