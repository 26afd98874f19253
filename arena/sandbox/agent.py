"""A sandboxed bot as the engine sees it: an agent that always answers, if only with faults.

When its process dies, the decision in hand is a fault, and a new process takes over the rest.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from hashlib import sha256

import numpy as np
from msgspec import structs

from arena.entries.code import BotCode
from arena.entries.faults import DEATHS, BotStats, Cause, Fault, deaths_allowed, too_slow
from arena.game.codes import Ints
from arena.game.decisions import REQUIRED
from arena.sandbox.handle import Launcher
from arena.sandbox.process import BotProcess, Death
from arena.sandbox.settings import PlaySettings
from arena.sandbox.wire import FAULT_CODES, UNANSWERED, FaultReport
from arena.strategy.fields import Rows
from arena.strategy.history import Histories
from arena.strategy.layout import Game
from arena.strategy.seating import PastTurns
from arena.strategy.view import Questions

CAUSE_OF_CODE = {code: cause for cause, code in FAULT_CODES.items()}


LEAST_HEAD_START = 15  # seconds


class SandboxedBot:
    def __init__(
        self,
        launcher: Launcher,
        code: BotCode,
        settings: PlaySettings,
        seats: int,
        matches: int,
        seed: int,
        decision_seconds: float = 0,
        on_trial: bool = False,
    ) -> None:
        """It will have `matches` in all. On trial it is measured, and outlives only crashes."""
        self._launcher, self._code, self._settings, self._seats = launcher, code, settings, seats
        self._most_matches, self._seed, self._on_trial = matches, seed, on_trial
        self._decisions = settings.rules.decisions
        self._numbers: Sequence[int] | Ints = ()  # of the matches in hand
        thinking = decision_seconds * matches * settings.rules.turns(seats) * 2
        self._head_start = max(LEAST_HEAD_START, 3 * thinking)
        self.stats = BotStats(processes=1)
        self.methods = [decision.name for decision in self._decisions]
        self.batched = False
        self.loading_seconds = self.longest_decision = 0.0
        self.printed = ""  # the end of its output, once its trial is over
        self._hang = ""
        self._turns = 0  # of all its matches so far
        self._read = 0.0  # the process's clock, as far as `stats` has it
        self.process: BotProcess | None = self._start(seed)

    def _start(self, seed: int) -> BotProcess:
        settings = self._settings, self._seats, self._most_matches
        return BotProcess(self._launcher, self._code, *settings, seed, self._on_trial)

    def sit(self, numbers: Sequence[int] | Ints, keep: bool = False) -> None:
        """Start getting ready for new matches. `seated` waits for that, so bots can load side by side.

        Its instances for the earlier ones are dropped, unless it is to `keep` them.
        """
        self._numbers = numbers
        first = not self._turns
        self._turns += len(numbers) * self._settings.rules.turns(self._seats)
        if not first:  # the time that its process took to start is the arena's
            self.settle()
        self._sit(first, keep)

    def _sit(self, first: bool, keep: bool = False) -> None:
        if self.process:
            if first:
                self.process.set_up()
                self._read = self.process.used_by_setup
            try:
                self.process.sit(len(self._numbers), keep)
            except Death as death:
                self._record_death(death.fault)

    def seated(self) -> None:
        if self.process:
            try:
                methods = self.process.seated()
            except Death as death:
                self._spent()
                return self._record_death(death.fault)
            self.loading_seconds = self._spent()
            self.batched = self.process.batched
            self.methods = [name for name in self.methods if name in REQUIRED or name in methods]

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        answers = np.empty(len(questions), np.uint16)
        answers.fill(UNANSWERED)
        done = 0
        while done < len(questions) and not self.stats.fatal:
            if not self.process:
                self._restart()
                continue
            if self._decisions[decision].name not in self.methods:  # as it shows only now that it has loaded
                answers[done:] = 0
                break
            rest = questions[done:]
            spent = self.stats.seconds - self._read
            deadline = partial(self._deadline, spent)
            try:
                given, reports = self.process.ask(decision, rest, past, deadline)
            except Death as death:
                given = death.answers
                in_hand = len(rest) if self.process.batched else 1
                self._count(decision, rest, given, [])
                self.stats.decisions += in_hand
                self.stats.counts += Counter({Cause.UNANSWERED: in_hand - 1})
                self._record_death(self._placed(death.fault, decision, rest[len(given)]))
            else:
                in_hand = 0
                self._count(decision, rest, given, reports)
            answers[done : done + len(given)] = given
            done += len(given) + in_hand
        return answers

    def settle(self) -> None:
        """Bring its times up to date."""
        self.stats.seconds += self._spent()
        if self.process:
            self.longest_decision = max(self.longest_decision, self.process.longest_decision)

    def close(self) -> None:
        self.settle()
        if self.process:
            if self._on_trial:
                self.printed = self.process.output().output
            self.process.close()
            self.process = None

    def _budget(self, decisions: int) -> float:
        """Seconds, by the time that it has made so many decisions.

        A bot may think hardest at the start, so it may be ahead of its average, but not for long.
        """
        limits, margin = self._settings.limits, self._settings.margin
        in_all = limits.seconds_for(self._turns * len(self._decisions))
        return min(margin.time * in_all, margin.time * limits.seconds_for(decisions) + self._head_start)

    def _deadline(self, spent: float, answered: int) -> float:
        """On the process's own clock."""
        return self._budget(self.stats.decisions + answered) - spent

    def _spent(self) -> float:
        before = self._read
        self._read = self.process.used if self.process else self._read
        return self._read - before

    def _restart(self) -> None:
        seed = sha256(b"%d %d" % (self._seed, self.stats.deaths)).digest()[:8]
        self.process = self._start(int.from_bytes(seed))
        self._sit(first=True)
        self.seated()

    def _record_death(self, fault: Fault) -> None:
        stats, limits = self.stats, self._settings.limits
        self.close()
        if fault.cause == Cause.TIME and self.longest_decision > limits.move_seconds:
            self._hang = self._hang or fault.summary
        if stats.seconds > self._budget(stats.decisions - 1):
            summary = self._hang or too_slow(stats.seconds / max(stats.decisions, 1), limits)
            fault = stats.fatal = structs.replace(fault, summary=summary)
        elif self._on_trial and fault.cause in DEATHS - {Cause.CRASH}:
            stats.fatal = fault
        elif stats.deaths >= deaths_allowed(2 * max(stats.decisions, self._turns)):
            times = f"{stats.deaths + 1:,} deaths in {stats.decisions:,} decisions"
            stats.fatal = structs.replace(fault, summary=f"{fault.summary} ({times})")
        stats.counts[fault.cause] += 1
        stats.add_example(fault)

    def _count(self, decision: int, questions: Rows, answers: Ints, reports: list[FaultReport]) -> None:
        name, options = self._decisions[decision]
        self.stats.decisions += len(answers)
        if not len(answers) or answers[answers.argmax()] < len(options):  # `max` is slower
            return
        self.stats.counts.update(map(CAUSE_OF_CODE.__getitem__, answers[answers >= len(options)].tolist()))
        for report in reports:
            if (
                self.process
                and report.row < len(answers)
                and (cause := CAUSE_OF_CODE.get(int(answers[report.row])))
            ):
                fault = self.process.fault_of(report, cause, name)
                self.stats.add_example(self._placed(fault, decision, questions[report.row]))

    def _placed(self, fault: Fault, decision: int, question: np.void) -> Fault:
        """With the view that caused it, and its match."""
        name = self._decisions[decision].name
        game = Game(self._settings.rules, self._seats, self._settings.rank_by)
        [view] = Questions(name, question.tobytes(), game, Histories.given(game, 1, [])).views()
        return structs.replace(
            fault, decision=name, view=view.describe(), match=int(self._numbers[question["match"]])
        )
