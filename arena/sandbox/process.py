"""A bot in a process of its own, as the engine sees it: a player that always answers, if only with faults."""

import re
import shutil
import signal
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np
import psutil

from arena.entries.code import BotCode
from arena.entries.faults import Cause, Conduct, Fault
from arena.entries.limits import MOST_THREADS, Limits
from arena.errors import ArenaError
from arena.game.codes import Ints
from arena.game.rules import Rules
from arena.sandbox import confinement, logbook
from arena.sandbox.channel import Breach, Channel
from arena.sandbox.launcher import Launcher, LauncherLost
from arena.sandbox.wire import FAULT_CODES, OUT_OF_MEMORY, RESERVE, UNANSWERED, FaultReport, Setup
from arena.strategy.history import Histories
from arena.strategy.layout import Rows
from arena.strategy.protocol import REQUIRED
from arena.strategy.seating import Past
from arena.strategy.view import Questions

CAUSE_OF_CODE = {code: cause for cause, code in FAULT_CODES.items()}
SUMMARIES = {
    Cause.EXCEPTION: "raised {kind}",
    Cause.ILLEGAL: "gave an illegal answer to {decision}",
    Cause.EXIT: "called exit",
    Cause.INPUT: "read standard input",
    Cause.KILLED: "was killed",
    Cause.THREADS: f"started over {MOST_THREADS} threads",
    Cause.GARBAGE: "wrote garbage to its line to the arena, or closed it",
}
FLOOD = 100_000  # bytes printed, from which a bot that ran out of time is said to have been printing
SETUP_SECONDS = 60
MOST_AT_ONCE = 2000  # questions, which bounds how long a bot that hangs is waited for


class Terms(NamedTuple):
    """The conditions that bots play under."""

    rules: Rules
    limits: Limits
    trusted: bool


class BotProcess:
    def __init__(
        self, launcher: Launcher, code: BotCode, terms: Terms, seats: int, matches: int, seed: int
    ) -> None:
        self._launcher, self._code, self._terms, self._seats = launcher, code, terms, seats
        self._decisions = terms.rules.decisions
        self.conduct = Conduct()
        self.methods = [each.name for each in self._decisions]
        self.startup_seconds = self.move_seconds = self.tightest_call = 0.0

        # A copy that no other process sees, since even a file's access time can carry a message.
        self._home = Path(tempfile.mkdtemp(dir=launcher.scratch))
        self._folder, self._logbook = self._home / "bot", self._home / "logbook"
        if not terms.trusted:
            confinement.require_hidden(launcher.scratch.parent)
        code.write_to(self._folder)
        logbook.create(self._logbook, matches)
        places = str(self._folder), str(self._logbook)
        memory_mb, settings = terms.limits.memory_mb, terms.rules.settings()
        self._setup = Setup(*places, not terms.trusted, memory_mb, settings, seats, matches, seed)
        self._line = Channel(*launcher.fork())
        self._alive = True

    def __enter__(self) -> Self:
        setup = msgspec.msgpack.encode(self._setup)
        try:
            _, note = self._line.exchange(SETUP_SECONDS, setup)
        except Breach:
            raise LauncherLost from None
        if note.failure:
            raise ArenaError(note.failure)
        started = time.perf_counter()
        self._load()
        self.startup_seconds = time.perf_counter() - started
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:  # otherwise the launcher is about to be closed, which does all this
            self._end()
            shutil.rmtree(self._home, ignore_errors=True)

    def megabytes(self) -> float:
        """The address space that counts against memory_mb."""
        with suppress(psutil.Error):
            process = psutil.Process(self._line.pid)
            if self._alive and (server := process.parent()):
                return max(process.memory_info().vms - server.memory_info().vms - RESERVE, 0) / (1 << 20)
        return 0

    def _load(self) -> None:
        seconds = self._terms.limits.startup_seconds
        try:
            _, note = self._line.exchange(seconds)
        except Breach as breach:
            fault, _ = self._post_mortem(breach.cause, seconds, 0)
            return self._die(msgspec.structs.replace(fault, summary=f"{fault.summary} while loading"))
        if note.lacks:
            lacks = f"method {note.lacks} in its class Bot" if note.lacks in REQUIRED else "class named Bot"
            self._die(Fault(Cause.LOAD, f"has no {lacks}"))
        elif note.reports:
            [report, *_] = note.reports
            cause = {"SystemExit": Cause.EXIT, "NoInput": Cause.INPUT}.get(report.kind, Cause.EXCEPTION)
            summary = f"{SUMMARIES[cause].format(kind=report.kind)} while loading"
            self._die(Fault(Cause.LOAD, summary, self._relative(report.detail), report.output))
        else:
            self.methods = [name for name in self.methods if name in REQUIRED or name in note.methods]

    def ask(self, decision: int, questions: Rows, past: Past) -> Ints:
        if len(questions) > MOST_AT_ONCE:
            half = len(questions) // 2
            return np.append(
                self.ask(decision, questions[:half], past), self.ask(decision, questions[half:], past)
            )
        self.conduct.decisions += len(questions)
        if not self.conduct.fatal:
            seconds, started = self._terms.limits.seconds_for(len(questions)), time.perf_counter()
            try:
                return self._consult(decision, questions, past, seconds)
            except Breach as breach:
                fault, row = self._post_mortem(breach.cause, seconds, len(questions))
                self._die(self._placed(fault, decision, questions[row]))
            finally:
                spent = time.perf_counter() - started
                self.move_seconds += spent
                self.tightest_call = max(self.tightest_call, spent / seconds)
        assert self.conduct.fatal
        self.conduct.counts[self.conduct.fatal.cause] += len(questions)
        return np.full(len(questions), UNANSWERED, np.uint16)

    def _consult(self, decision: int, questions: Rows, past: Past, seconds: float) -> Ints:
        given, note = self._line.exchange(seconds, questions, decision, past)
        answers = np.frombuffer(given, np.uint16)
        options = len(self._decisions[decision].options)
        if answers.max() < options:
            return answers

        codes, counts = (each.tolist() for each in np.unique(answers[answers >= options], return_counts=True))
        if not CAUSE_OF_CODE.keys() >= set(codes):
            raise Breach(Cause.GARBAGE)
        self.conduct.counts.update({CAUSE_OF_CODE[code]: count for code, count in zip(codes, counts)})
        for report in note.reports:
            if report.row < len(answers) and (cause := CAUSE_OF_CODE.get(int(answers[report.row]))):
                self._keep_example(cause, report, decision, questions[report.row])
        return answers

    def _keep_example(self, cause: Cause, report: FaultReport, decision: int, question: np.void) -> None:
        summary = SUMMARIES[cause].format(kind=report.kind, decision=self._decisions[decision].name)
        fault = Fault(cause, summary, self._relative(report.detail), report.output)
        self.conduct.add_example(self._placed(fault, decision, question))

    def _placed(self, fault: Fault, decision: int, question: np.void) -> Fault:
        """With the view that caused it. Its match is numbered among the bot's own."""
        name, rules = self._decisions[decision].name, self._terms.rules
        [view] = Questions(name, question.tobytes(), self._seats, rules, Histories(self._seats, [])).views()
        return msgspec.structs.replace(
            fault, decision=name, view=view.describe(), match=int(question["match"])
        )

    def _post_mortem(self, cause: Cause, seconds: float, questions: int) -> tuple[Fault, int]:
        """End the process, and give the fault and the row that it had reached."""
        if cause == Cause.TIME:
            self._line.abort()
        status = self._end()
        last = logbook.read(self._logbook, questions)
        if cause == Cause.TIME:
            clock = self._line.clock
            doing = "asleep" if clock.asleep > clock.computing else "computing"
            summary = (
                f"passed its time limit of {seconds:.3g} s, {'printing' if last.printed > FLOOD else doing}"
            )
        elif cause != Cause.CRASH:
            summary = SUMMARIES[cause]
        elif status == OUT_OF_MEMORY:
            cause, summary = Cause.MEMORY, f"passed its memory limit of {self._terms.limits.memory_mb} MB"
        elif -status in (signal.SIGKILL, signal.SIGTERM):
            cause, summary, self._launcher.saw_kill = Cause.KILLED, SUMMARIES[Cause.KILLED], True
        elif status < 0:
            summary = f"crashed with signal {-status} ({signal.strsignal(-status)})"
        else:
            summary = f"exited with status {status}"
        trace = re.sub(
            r'\A.*Fatal Python error.*\s*|  File ".*/arena/(sandbox|strategy)/(?s:.*)', "", last.trace
        )
        return Fault(cause, summary, self._relative(trace).strip(), last.output), last.row

    def _die(self, fault: Fault) -> None:
        self._end()
        self.conduct.fatal = fault
        self.conduct.add_example(fault)

    def _end(self) -> int:
        if not self._alive:
            return 0
        self._alive = False
        status = self._launcher.end(self._line.pid)
        self._line.close()
        return status

    def _relative(self, text: str) -> str:
        return self._code.as_its_author_knows(text, self._folder)
