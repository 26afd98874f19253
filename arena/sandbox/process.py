"""One process of a bot, from its start to its end, and why it died if it did."""

import re
import shutil
import signal
import tempfile
from collections.abc import Callable
from math import inf
from pathlib import Path

import msgspec
import numpy as np

from arena.entries.code import MAIN, WASM, BotCode, clean_name
from arena.entries.faults import Cause, Fault, too_large
from arena.entries.limits import IN_PLAY, MOST_THREADS
from arena.errors import ArenaError, ResourceError
from arena.game.codes import Ints
from arena.game.decisions import REQUIRED
from arena.sandbox import confinement, crash_log
from arena.sandbox.channel import Channel, MustEnd
from arena.sandbox.compiling import with_compiled
from arena.sandbox.handle import Launcher, Memory
from arena.sandbox.hints import hint, hint_for_files
from arena.sandbox.settings import PlaySettings
from arena.sandbox.wire import FAULT_CODES, OUT_OF_MEMORY, OUT_OF_TIME, SIT, FaultReport, Setup
from arena.strategy.fields import Rows
from arena.strategy.seating import PastTurns

SUMMARIES = {
    Cause.EXCEPTION: "raised {kind}",
    Cause.ILLEGAL: "gave an illegal answer to {decision}",
    Cause.EXIT: "called exit",
    Cause.INPUT: "read standard input",
    Cause.THREADS: f"started over {MOST_THREADS} threads",
    Cause.GARBAGE: "wrote garbage to its line to the arena, or closed it",
}
# A confined bot cannot send itself these.
OUTSIDE_SIGNALS = {
    number for number in signal.Signals if number.name[3:] in ("KILL", "TERM", "HUP", "QUIT", "XCPU")
}
FLOOD = 100_000  # bytes printed, from which a bot that ran out of time is said to have been printing
SETUP_SECONDS = 60
ENGINE_SECONDS = 0.25  # for another language's engine to stop a decision itself
WINDOWS_CRASHES = 0xC0000000
UNPACKING_SECONDS = 2e-6  # for a seat's part of one hand of history, which one decision may need all at once


class Death(Exception):
    def __init__(self, fault: Fault, answers: Ints | None = None) -> None:
        """`answers` are those that it gave before the decision in hand."""
        self.fault = fault
        self.answers = np.empty(0, np.uint16) if answers is None else answers


class BotProcess:
    def __init__(
        self,
        launcher: Launcher,
        code: BotCode,
        settings: PlaySettings,
        seats: int,
        matches: int,
        seed: int,
        measured: bool,
    ) -> None:
        """It will have at most `matches` at once."""
        self._code, self._settings = code, settings
        rules, limits, trusted, margin, rank_by, rehearsal = settings
        self._options = [len(decision.options) for decision in rules.decisions]
        self._unpacking = UNPACKING_SECONDS * matches * rules.turns(seats) * seats

        if not trusted:
            confinement.require_hidden(launcher.scratch.parent)
        # A copy that no other process sees, since even a file's access time can carry a message.
        self._home = Path(tempfile.mkdtemp(dir=launcher.scratch))
        self._folder = self._home / "bot"
        self._crash_log = self._home / "crash_log"
        code.write_to(self._folder)
        crash_log.create(self._crash_log, matches)
        memory_mb = limits.memory_mb + margin.megabytes
        self._setup = Setup(
            folder=str(self._folder),
            crash_log=str(self._crash_log),
            confined=not trusted,
            memory_mb=memory_mb,
            move_seconds=margin.time * limits.move_seconds,
            rules=rules.settings(),
            rank_by=rank_by,
            seats=seats,
            random_seed=seed,
            rehearsal=rehearsal,
        )

        if code.main != MAIN:
            launcher.prepare(code.main)
            self._unpacking += ENGINE_SECONDS
        if code.main == WASM:
            self._setup = with_compiled(launcher, code, self._setup)
        self.handle = launcher.start(measured)
        self._channel = Channel(self.handle, self._watch)
        self._memory_mb = memory_mb  # that it really has
        self.longest_decision = self.used_by_setup = 0.0
        self.batched = False  # if so, all the questions of a request are in hand at once
        self._status: int | None = None
        self._last_words: crash_log.Contents | None = None
        self._empty: Memory | None = None  # before the bot is loaded
        self._peak = 0.0  # kept, as a dead process shows none
        self._since: float | None = None
        self._questions = 0
        self._answered = 0
        self._patience = inf
        self._deadline: Callable[[int], float] = _never

    @property
    def used(self) -> float:
        return self._channel.clock.used

    def memory(self) -> Memory:
        """The bot's own."""
        now = self.handle.memory()
        return Memory(*(max(amount - before, 0) for amount, before in zip(now, self._empty or now)))

    def output(self) -> crash_log.Contents:
        """While it lives, or after a death."""
        return self._last_words or crash_log.read(self._crash_log)

    def set_up(self) -> None:
        self._patience = SETUP_SECONDS
        try:
            self._channel.request(0, msgspec.msgpack.encode(self._setup))
            _, note = self._channel.reply()
        except MustEnd:
            raise ResourceError(
                "a bot's process died before the bot was loaded; if it did not say why, check free memory"
            ) from None
        if note.failure:
            raise ArenaError(note.failure)
        self._memory_mb = self._memory_mb if note.room_mb is None else note.room_mb
        self._empty = self.handle.memory()
        self.used_by_setup = self.used

    def sit(self, matches: int, keep: bool) -> None:
        """Have it load the bot, the first time, and get ready for new matches. `seated` waits for that."""
        self._patience = self._settings.margin.time * self._settings.limits.startup_seconds
        self._questions = 0
        self._since = self.used
        self._deadline = _never
        try:
            self._channel.request(SIT + matches, b"keep" if keep else b"")
        except MustEnd as error:
            raise self._death_in_loading(error) from None

    def seated(self) -> list[str]:
        """Gives the bot's methods."""
        try:
            _, note = self._channel.reply()
        except MustEnd as error:
            raise self._death_in_loading(error) from None
        if note.lacks and self._code.main == WASM:
            raise Death(Fault(Cause.LOAD, f"has no function {note.lacks}"))
        if note.lacks:
            lacks = f"method {note.lacks} in its class Bot" if note.lacks in REQUIRED else "class named Bot"
            fix = "".join(f"; rename the class {clean_name(name)} to Bot" for name in note.methods[:1])
            if note.lacks in REQUIRED:
                fix = fix or "; if you wrote one, check its spelling and its indent"
            if self._code.main != MAIN:
                lacks = (
                    f"method {note.lacks}" if note.lacks in REQUIRED else "class, object or functions to play"
                )
                fix = "; write class Bot { bet(view) { ... } draw(view) { ... } }, or add any missing export"
            raise Death(Fault(Cause.LOAD, f"has no {lacks}{fix}"))
        if note.reports:
            [report, *_] = note.reports
            cause = {"SystemExit": Cause.EXIT, "NoInput": Cause.INPUT}.get(report.kind, Cause.EXCEPTION)
            raise Death(msgspec.structs.replace(self.fault_of(report, cause, ""), cause=Cause.LOAD))
        self.batched = note.batched
        return note.methods

    def ask(
        self, decision: int, questions: Rows, past: PastTurns, deadline: Callable[[int], float]
    ) -> tuple[Ints, list[FaultReport]]:
        """`deadline` gives the most that `used` may reach, by how many questions it has answered."""
        seconds = self._settings.limits.seconds_for(len(questions) * self.batched)
        self._patience = self._settings.margin.time * seconds + self._unpacking
        self._questions = len(questions)
        self._answered = 0
        self._since = None
        self._deadline = deadline
        options = self._options[decision]
        try:
            self._channel.request(decision, questions.view(np.uint8).data)
            given, note = self._channel.reply(len(questions), past)
            answers = np.frombuffer(given, np.uint16)
            if answers[answers.argmax()] >= options and not _sensible(answers, options).all():
                raise MustEnd(Cause.GARBAGE)
        except MustEnd as error:
            fault = self._explain_death(error.cause, seconds)
            so_far = self._answers_so_far()[: 0 if self.batched else len(questions) - 1]
            raise Death(fault, so_far[: np.append(_sensible(so_far, options), False).argmin()]) from None
        return answers, note.reports

    def fault_of(self, report: FaultReport, cause: Cause, decision: str) -> Fault:
        if cause == Cause.EXCEPTION:
            self._require_room()
        summary = SUMMARIES[cause].format(kind=report.kind, decision=decision)
        if not decision:
            summary += " while loading"
        detail = self._relative(report.detail)
        for place in re.findall(r'\.ipynb", (cell \d{1,9}, line \d{1,9})', detail)[-1:]:
            summary += f", in {place}"
        return Fault(cause, summary + hint(report.detail), detail, report.output)

    def close(self) -> None:
        self._end()
        shutil.rmtree(self._home, ignore_errors=True)

    def _watch(self) -> None:
        used = self.used
        answered = len(self._answers_so_far())
        if self._since is None or answered > self._answered:
            self._since, self._answered = used, answered
        if self._questions and not self.batched:
            self.longest_decision = max(self.longest_decision, used - self._since)
        if used - self._since > self._patience or used > self._deadline(
            self._questions if self.batched else answered
        ):
            raise MustEnd(Cause.TIME)
        self._peak = max(self._peak, self.memory().peak)
        if self._peak > self._memory_mb:  # where the system does not cap it
            raise MustEnd(Cause.MEMORY)

    def _answers_so_far(self) -> Ints:
        return crash_log.answers_so_far(self._crash_log, self._channel.ticket, self._questions)

    def _death_in_loading(self, error: MustEnd) -> Death:
        fault = self._explain_death(error.cause, self._settings.limits.startup_seconds)
        summary = f"{fault.summary} while loading{hint_for_files(self._code.files)}"
        return Death(msgspec.structs.replace(fault, summary=summary))

    def _explain_death(self, cause: Cause, seconds: float) -> Fault:
        self._require_room()
        asleep = 2 * self._channel.clock.asleep > self.used - self.used_by_setup
        peak = max(self._peak, self.memory().peak)
        if cause == Cause.TIME:
            self.handle.abort()
            self._channel.dies()
        status = self._end()
        last = self._last_words = crash_log.read(self._crash_log)
        if cause == Cause.CRASH and status == OUT_OF_TIME:
            cause = Cause.TIME
        if cause == Cause.TIME and peak > self._settings.limits.memory_mb + IN_PLAY.megabytes:
            cause = Cause.MEMORY
            summary = too_large(f"over {peak:,.0f}", self._settings.limits)  # as a trial lets it
        elif cause == Cause.TIME:
            doing = "printing" if last.printed > FLOOD else "asleep" if asleep else "computing"
            summary = f"passed its time limit of {seconds:.4g} s, {doing}"
        elif cause == Cause.MEMORY or (cause == Cause.CRASH and status == OUT_OF_MEMORY):
            cause = Cause.MEMORY
            summary = too_large(f"over {self._memory_mb:,}", self._settings.limits)
        elif cause != Cause.CRASH:
            summary = SUMMARIES[cause]
        elif -status in OUTSIDE_SIGNALS:
            why = "want of memory, or a ulimit on CPU time"
            raise ResourceError(
                f"the process of {self._code.name} was killed from outside, perhaps for {why}"
            )
        elif status < 0:
            summary = f"crashed with signal {-status} ({signal.strsignal(-status)})"
        elif status >= WINDOWS_CRASHES:
            summary = f"crashed with code {status:#x}"
        else:
            summary = f"exited with status {status}"
        trace = re.sub(
            r'\A.*Fatal Python error.*\s*|  File ".*(arena.(sandbox|strategy|languages)|wasmtime)(?s:.*)',
            "",
            last.trace,
        )
        return Fault(cause, summary, self._relative(trace).strip(), last.output)

    def _require_room(self) -> None:
        """Want of memory shows in too many ways to tell it from a bot's own fault."""
        allowed = self._settings.limits.memory_mb
        if self._memory_mb < allowed:
            raise ArenaError(
                f"{self._code.name} failed, but cannot be blamed: a ulimit leaves it {self._memory_mb:,} MB "
                f"of the {allowed:,} MB that it may use; raise `ulimit -v` and `ulimit -d`"
            )

    def _end(self) -> int:
        if self._status is None:
            self.handle.cpu_seconds()  # the last reading
            self._status = self.handle.end()
        return self._status

    def _relative(self, text: str) -> str:
        return self._code.as_its_author_knows(text, self._folder)


def _never(answered: int) -> float:
    return inf


def _sensible(answers: Ints, options: int) -> Ints:
    return np.asarray((answers < options) | np.isin(answers, list(FAULT_CODES.values())))
