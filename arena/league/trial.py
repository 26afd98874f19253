"""Tries one bot against random play, on deals that belong to no league, and measures what it needs.

A few matches come first, and then more in the same process. What the second lot adds is its steady use.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

import numpy as np
from msgspec import structs

from arena.entries.code import BotCode
from arena.entries.faults import Cause, Conduct, Fault, too_large, too_slow
from arena.game.codes import Ints
from arena.game.dealing import SeededDeals, chance
from arena.game.rules import Rules
from arena.game.tables import Tables
from arena.league.footprint import Footprint
from arena.sandbox.agent import SandboxedBot, at_the_table
from arena.sandbox.handle import Launcher, Memory
from arena.sandbox.terms import Terms
from arena.strategy.layout import Rows
from arena.strategy.protocol import REQUIRED
from arena.strategy.seating import Agent, Past, Seating
from arena.workers.jobs import Workers
from arena.workers.memory import free_megabytes

SEED = "\0trial"  # no league's seed can hold this character
BOT_SEED = 1
FIRST, FEW, MANY = 8, 32, 312  # matches; the many are for a bot that is quick, and show its memory finely
LONG_MATCH = 20  # turns, beyond which fewer matches are played
QUICK_FIRST = 0.04  # seconds
GRAIN_MB = 2  # memory is claimed in steps of up to this


class TrialGame(NamedTuple):
    rules: Rules
    seats: int
    deals: range

    def play(self, bot: Agent) -> Tables:
        sparring = np.arange(self.seats)[:, None] != np.array(self.deals) % self.seats
        seating = Seating(sparring.astype(np.uint16), {0: bot, 1: _Sparring(self.rules, self.deals.start)})
        deals = SeededDeals(SEED, self.deals, self.rules.turns(self.seats), self.seats)
        return Tables(self.rules, deals).play(seating.answer)


class _Sparring:
    """Bets and draws at random. In its other decisions it mostly makes the default move, and so stays on."""

    def __init__(self, rules: Rules, first_deal: int) -> None:
        self._decisions, self._asked = rules.decisions, first_deal << 20
        self.methods = [each.name for each in rules.decisions]

    def ask(self, decision: int, questions: Rows, past: Past) -> Ints:
        self._asked += 1
        name, options = self._decisions[decision]
        picks, whims = chance(SEED, "sparring", [self._asked], 2 * len(questions)).reshape(2, -1)
        answers: Ints = picks % len(options) * (name in REQUIRED or whims % 10 == 0)
        return answers


@dataclass
class Findings:
    name: str
    conduct: Conduct = field(default_factory=Conduct)
    footprint: Footprint = field(default_factory=Footprint)
    loading_seconds: float = 0
    longest_decision: float = 0
    megabytes: float = 0  # with FIRST + FEW matches at once
    repeats: bool = True  # as far as a game that was played twice can tell

    def add(self, other: "Findings") -> None:
        self.conduct.add(other.conduct)
        self.footprint = self.footprint.widest(other.footprint)
        self.loading_seconds = max(self.loading_seconds, other.loading_seconds)
        self.longest_decision = max(self.longest_decision, other.longest_decision)
        self.megabytes = max(self.megabytes, other.megabytes)
        self.repeats &= other.repeats


class _Reading(NamedTuple):
    seconds: float
    decisions: int
    memory: Memory


class Trial(NamedTuple):
    code: BotCode
    terms: Terms
    seats: int
    twice: bool = False
    limits_only: bool = False  # at a table size that the bot need not know how to play

    @property
    def megabytes(self) -> float:
        return self.terms.limits.memory_mb

    def games(self, more: int = MANY) -> tuple[TrialGame, TrialGame]:
        share = min(LONG_MATCH / self.terms.rules.turns(self.seats), 1)
        first, second = max(ceil(FIRST * share), 2), max(ceil(more * share), 4)
        deals = range(first), range(first, first + second)
        return TrialGame(self.terms.rules, self.seats, deals[0]), TrialGame(
            self.terms.rules, self.seats, deals[1]
        )

    def run(self, launcher: Launcher) -> tuple["Trial", Findings]:
        findings, moves, more = self._play(launcher, None)
        if more == MANY and findings.conduct.fatal and findings.conduct.fatal.cause == Cause.MEMORY:
            findings, moves, more = self._play(launcher, FEW)
        if self.twice and not findings.conduct.fatal:
            findings.repeats = self._play(launcher, more)[1] == moves
        fatal = findings.conduct.fatal
        if self.limits_only and not (fatal and fatal.cause in (Cause.TIME, Cause.MEMORY)):
            findings.conduct = Conduct()
        where = f"{self.terms.rules.preset} rules at {self.seats} seats"
        findings.conduct.examples = [
            structs.replace(each, match=None, trial=where) for each in findings.conduct.examples
        ]
        return self._replace(code=self.code._replace(files={})), findings

    def _play(self, launcher: Launcher, more: int | None) -> tuple[Findings, bytes, int]:
        limits, leeway = self.terms.limits, self.terms.leeway
        # It is let past its memory limit where the machine has room, so that it can be told how far it went.
        extra = max(min(limits.memory_mb, (free_megabytes() - limits.memory_mb) // 2), leeway.megabytes)
        terms = self.terms._replace(leeway=leeway._replace(megabytes=extra))
        bot = SandboxedBot(launcher, self.code, terms, self.seats, MANY, BOT_SEED, on_trial=True)
        findings, (first, _) = Findings(self.code.name, bot.conduct), self.games()
        with at_the_table([bot], len(first.deals)):
            findings.loading_seconds, loaded = bot.loading_seconds, _read(bot)
            moves, early = _moves(first, bot), _read(bot)
            grown = max(early.memory.counted - loaded.memory.counted - GRAIN_MB, 0)
            fits = early.memory.counted + grown * MANY / FIRST < limits.memory_mb
            more = more or (MANY if fits and early.seconds < QUICK_FIRST else FEW)
            _, second = self.games(more)
            bot.sit(len(second.deals))
            bot.seated()
            moves += _moves(second, bot)
            if not bot.conduct.fatal:
                self._judge(findings, early, _read(bot), len(first.deals), len(second.deals))
        findings.longest_decision = bot.longest_decision
        return findings, moves, more

    def _judge(self, findings: Findings, early: _Reading, late: _Reading, first: int, more: int) -> None:
        limits, leeway = self.terms.limits, self.terms.leeway
        each = (late.seconds - early.seconds) / max(late.decisions - early.decisions, 1)
        once = findings.loading_seconds + max(early.seconds - each * early.decisions, 0)
        grown = max(late.memory.counted - early.memory.counted, 0)
        base = max(early.memory.counted - grown * first / more, 0)
        resident = min(max(early.memory.resident, late.memory.resident - grown), base)
        findings.footprint = Footprint(once, each, base, (grown + GRAIN_MB) / more, resident)
        findings.megabytes = early.memory.counted + grown * min(FEW / more, 1)

        conduct = findings.conduct
        if late.memory.counted > limits.memory_mb + leeway.megabytes:
            summary = (
                f"{too_large(f'{late.memory.counted:,.0f}', limits)}, with {first + more} matches at once"
            )
            conduct.fatal = Fault(Cause.MEMORY, summary)
        elif conduct.too_many_faults():
            return  # its time may be the faults' doing, and they say more
        elif each > leeway.time * limits.average_seconds:
            conduct.fatal = Fault(Cause.TIME, too_slow(each, limits))
        elif late.seconds > leeway.time * limits.seconds_for(late.decisions):
            conduct.fatal = Fault(Cause.TIME, too_slow(late.seconds / late.decisions, limits))
        if conduct.fatal:
            conduct.add_example(conduct.fatal)


def _moves(game: TrialGame, bot: SandboxedBot) -> bytes:
    return b"" if bot.conduct.fatal else game.play(bot).moves.packed.tobytes()


def _read(bot: SandboxedBot) -> _Reading:
    bot.settle()
    return _Reading(
        bot.conduct.seconds,
        bot.conduct.decisions,
        bot.process.handle.memory() if bot.process else Memory(0, 0),
    )


def entry_trials(code: BotCode, terms: Terms, sizes: Sequence[int]) -> list[Trial]:
    return [Trial(code, terms, seats) for seats in sorted({min(sizes), max(sizes)})]


def hold_trials(workers: Workers, by_bot: Iterable[Sequence[Trial]]) -> Iterator[Findings]:
    """Each bot's findings, once its trials are over. Their names must differ."""
    reports: dict[str, dict[tuple[str, int], Findings | None]] = {}

    def jobs() -> Iterator[Trial]:
        for trials in by_bot:
            own = reports[trials[0].code.name] = dict.fromkeys(map(_key, trials))
            for trial in trials:
                if any(each and each.conduct.fatal for each in own.values()):
                    del own[_key(trial)]
                else:
                    yield trial

    def ended() -> Iterator[Findings]:
        for name, own in list(reports.items()):
            if all(own.values()):
                total = Findings(name)
                for each in reports.pop(name).values():
                    if each and not total.conduct.fatal:  # so that it does not matter which were skipped
                        total.add(each)
                yield total

    for trial, findings in workers.results(jobs()):
        reports[findings.name][_key(trial)] = findings
        yield from ended()
    yield from ended()


def _key(trial: Trial) -> tuple[str, int]:
    return trial.terms.rules.preset, trial.seats
