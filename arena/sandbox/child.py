"""The life of a bot's process: shut itself in, load the bot, and answer until it is killed."""

import faulthandler
import gc
import io
import mmap
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

import msgspec

from arena import products
from arena.entries.code import WASM
from arena.entries.faults import MOST_DETAIL, MOST_EXAMPLES, Cause
from arena.errors import ArenaError
from arena.game.presets import rules_from
from arena.sandbox.crash_log import KEPT_OUTPUT, CrashLog
from arena.sandbox.loading import engine_for, load
from arena.sandbox.wire import (
    COMPILE,
    FAULT_CODES,
    OUT_OF_MEMORY,
    OUT_OF_TIME,
    REPLY,
    REQUEST,
    RESERVE,
    SIT,
    WANTS_PAST,
    FaultReport,
    Note,
    Setup,
)
from arena.strategy.instances import (
    Answering,
    EngineExit,
    EngineFault,
    EngineOutOfTime,
    IllegalAnswer,
    Incomplete,
    OtherLanguage,
    WrongShape,
    seed_generators,
    sit,
)
from arena.strategy.layout import Game, past_layout, question_layout
from arena.strategy.view import View

ARENA_FILES = (str(Path(__file__).parents[1]) + os.sep, "<frozen importlib")
THREAD_STACK = 2 << 20  # the usual 8 MB would use up a bot's memory with half of its threads
NO_ROOM = "failed to map segment|annot allocate memory"  # how a library that does not fit fails to load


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


CAUSES = {
    IllegalAnswer: Cause.ILLEGAL,
    WrongShape: Cause.ILLEGAL,
    SystemExit: Cause.EXIT,
    EngineExit: Cause.EXIT,
    NoInput: Cause.INPUT,
}


class Child:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._channel_in_use = threading.Lock()  # any of the bot's threads may read a history
        self._channel_in_use.acquire()
        self._reports: list[FaultReport] = []
        self._reported: dict[Cause, set[object]] = {cause: set() for cause in FAULT_CODES}
        self._make: Callable[[], Any] | None = None
        self._rounds: list[Answering] = []

    def live(self, confine: Callable[[Setup], int | None]) -> None:
        self._setup = setup = msgspec.msgpack.decode(self._next_request()[1], type=Setup)
        try:
            self._settle_in(setup)
            room_mb = confine(setup)
            if setup.rehearsal:
                products.load("authoring.rehearsal").rehearse_confinement(setup.folder)
        except (OSError, ArenaError) as error:
            return self._reply(Note(failure=str(error)))
        self._reply(Note(room_mb=room_mb))
        try:
            while True:
                topic, body = self._next_request()
                if topic == COMPILE:
                    self._compile()
                elif topic >= SIT:
                    self._reply(self._sit(topic - SIT, keep=bool(body)))
                else:
                    self._answer(topic, body)
        except MemoryError as error:
            self._on_fault(error, 0, None)

    def _settle_in(self, setup: Setup) -> None:
        self._crash_log = CrashLog(setup.crash_log)
        self._compiled = Path(setup.compiled).read_bytes() if setup.compiled else b""
        self._reserve = mmap.mmap(-1, RESERVE)
        faulthandler.enable(self._crash_log.trace_descriptor, all_threads=False)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Input()))
        crash_log: Any = self._crash_log
        sys.stdout, sys.stderr = (
            _Output(crash_log, "utf-8", "replace", write_through=True) for _ in range(2)
        )
        threading.stack_size(THREAD_STACK)
        self._game = Game(rules_from(setup.rules), setup.seats, setup.rank_by)
        self._row_size = question_layout(setup.seats).size
        _ = self._game.rules.judge.own_hands  # now, or the bot would be charged for it

    def _compile(self) -> None:
        """Its machine code follows the reply."""
        machine_code = engine_for(WASM).machine_code(Path(self._setup.folder))
        self._reply(Note(bytes_to_follow=len(machine_code)))
        self._replies.write(machine_code)
        self._replies.flush()

    def _sit(self, matches: int, keep: bool) -> Note:
        """Load the bot if need be, and get ready for new matches. A trial keeps the old ones' memory."""
        if self._rounds and not keep:
            self._rounds.clear()
            gc.collect()
            gc.freeze()  # so that the next wave does not look through all that is left again
        setup = self._setup
        fetch = partial(self._fetch_past, past_layout(setup.seats).size * matches)
        try:
            if self._make is None:
                seed_generators(setup.random_seed)
                self._make = load(setup.folder, self._compiled)
                self._compiled = b""
                if isinstance(self._make, OtherLanguage):
                    self._make.move_seconds = setup.move_seconds
            self._rounds.append(sit(self._make, self._game, matches, fetch))
        except Incomplete as missing:
            return Note(lacks=missing.name, methods=list(missing.instead[-1:]))
        except BaseException as error:
            self._reported = {cause: set() for cause in FAULT_CODES}  # without a report it would seem ready
            self._on_fault(error, 0, None)
            return Note(self._reports)
        return Note(methods=self._rounds[-1].methods, batched=self._rounds[-1].batched)

    def _answer(self, decision: int, rows: bytes) -> None:
        answers = self._crash_log.blank_answers(self._ticket, len(rows) // self._row_size)
        self._channel_in_use.release()
        self._rounds[-1].answer(decision, rows, answers, self._on_fault)
        self._channel_in_use.acquire()
        self._reply(Note(self._reports) if self._reports else None, bytes(answers))
        self._reports = []

    def _fetch_past(self, turn_size: int, told: int) -> list[bytes]:
        with self._channel_in_use:
            self._replies.write(REPLY.pack(self._ticket, WANTS_PAST + told))
            self._replies.flush()
            _, turns = self._next_request()
        return [turns[start : start + turn_size] for start in range(0, len(turns), turn_size)]

    def _next_request(self) -> tuple[int, bytes]:
        self._ticket, topic, size = REQUEST.unpack(self._requests.read(REQUEST.size))
        return topic, self._requests.read(size)

    def _reply(self, note: Note | None, answers: bytes = b"") -> None:
        encoded = b"" if note is None else msgspec.json.encode(note)
        self._replies.write(REPLY.pack(self._ticket, len(encoded)) + answers + encoded)
        self._replies.flush()

    def note_where_it_is(self) -> None:
        """From another thread, just before the process is ended."""
        frames = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
        own = [frame for frame in frames if frame.filename.startswith(self._setup.folder)]
        self._crash_log.write_trace("".join(traceback.format_list(own)))

    def _on_fault(self, error: BaseException, row: int, view: View | None) -> int:
        if isinstance(error, MemoryError) or (
            type(error) is ImportError and re.search(NO_ROOM, str(error.msg))
        ):
            self._reserve.close()
            self._crash_log.write_trace(explain(error))
            os._exit(OUT_OF_MEMORY)
        if isinstance(error, EngineOutOfTime):
            self._crash_log.write_trace(explain(error))
            os._exit(OUT_OF_TIME)
        cause = CAUSES.get(type(error), Cause.EXCEPTION)
        reported = self._reported[cause]
        if len(reported) < MOST_EXAMPLES:
            lines = [0, *(line for _, line in traceback.walk_tb(error.__traceback__))]
            mark = error.args[0].name if isinstance(error, IllegalAnswer) else (type(error), lines[-1])
            name = type(error).__name__
            if isinstance(error, EngineFault):
                name, story = error.args
                mark = name, tuple(re.findall(r":\d+", story)[:1])
            if mark not in reported:
                reported.add(mark)
                kind = "".join(re.findall(r"[A-Za-z]\w*", name, re.ASCII))[:60] or "Exception"
                self._reports.append(FaultReport(row, kind, explain(error), self._crash_log.output))
        return FAULT_CODES[cause]


def explain(error: BaseException) -> str:
    """The traceback, without the arena's own frames."""
    if isinstance(error, IllegalAnswer | EngineFault):
        text = str(error)
    else:
        story = traceback.TracebackException.from_exception(error)
        story.stack[:] = [frame for frame in story.stack if not frame.filename.startswith(ARENA_FILES)]
        text = "".join(story.format()).rstrip().replace(f"{__name__}.NoInput", "EOFError")
    if len(text) > MOST_DETAIL:
        text = f"{text[: MOST_DETAIL // 2]}\n...\n{text[5 - MOST_DETAIL // 2 :]}"
    return text.encode(errors="replace").decode()
