"""Tries one bot before it is entered, and measures what it needs.

It plays lots of matches in one process, each lot larger than the last. What those after the first add is its
steady use. The third is only for a bot that is quick and small, to show finely just how quick and small.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

from msgspec import structs

from arena.entries.code import BotCode
from arena.entries.faults import Cause, Conduct, Fault, too_large, too_slow
from arena.league.footprint import GRAIN_MB, Footprint
from arena.league.trial_game import TrialGame
from arena.sandbox.agent import SandboxedBot
from arena.sandbox.handle import Launcher, Memory
from arena.sandbox.terms import Terms
from arena.workers.jobs import Workers
from arena.workers.memory import free_megabytes

BOT_SEED = 1
LOTS = (8, 32, 280)  # matches
MUST_FIT = sum(LOTS[:2])
LONG_MATCH = 20  # turns, beyond which fewer matches are played
QUICK_SECONDS = 0.15  # for the second lot
LONG_DECISION = 0.1  # seconds
EXTRA_MB = 1024


@dataclass
class Findings:
    name: str
    conduct: Conduct = field(default_factory=Conduct)
    footprint: Footprint = field(default_factory=Footprint)
    loading_seconds: float = 0
    longest_decision: float = 0
    megabytes: float = 0  # with MUST_FIT matches at once
    repeats: bool = True  # as far as a game that was played twice can tell

    def add(self, other: "Findings") -> None:
        self.conduct.add(other.conduct)
        self.footprint = self.footprint.widest(other.footprint)
        self.loading_seconds = max(self.loading_seconds, other.loading_seconds)
        self.longest_decision = max(self.longest_decision, other.longest_decision)
        self.megabytes = max(self.megabytes, other.megabytes)
        self.repeats &= other.repeats


class _Reading(NamedTuple):
    matches: int
    seconds: float
    decisions: int
    longest_decision: float
    memory: Memory


class Trial(NamedTuple):
    code: BotCode
    terms: Terms
    seats: int
    thorough: bool = False  # played twice, and by a batched bot for a single match too
    limits_only: bool = False  # at a table size that the bot need not know how to play
    number: int = 0  # among the bot's trials

    @property
    def megabytes(self) -> float:
        return self.terms.limits.memory_mb

    @property
    def games(self) -> list[TrialGame]:
        share = min(LONG_MATCH / self.terms.rules.turns(self.seats), 1)
        ends = [0, *accumulate(max(ceil(matches * share), 2) for matches in LOTS)]
        return [TrialGame(self.terms.rules, self.seats, range(*lot)) for lot in pairwise(ends)]

    def run(self, launcher: Launcher) -> tuple[int, Findings]:
        findings, moves = self._play(launcher)
        if self.thorough and not findings.conduct.fatal:
            findings.repeats = all(first == again for first, again in zip(moves, self._play(launcher)[1]))
        conduct = findings.conduct
        if self.limits_only and not (conduct.fatal and conduct.fatal.cause in (Cause.TIME, Cause.MEMORY)):
            findings.conduct = Conduct()
        where = f"{self.terms.rules.preset} rules at {self.seats} seats"
        conduct.examples = [structs.replace(each, match=None, trial=where) for each in conduct.examples]
        return self.number, findings

    def _play(self, launcher: Launcher) -> tuple[Findings, list[bytes]]:
        limits, leeway = self.terms.limits, self.terms.leeway
        # It is let past its memory limit where the machine has room, so that it can be told how far it went.
        extra = max(min(EXTRA_MB, (free_megabytes() - limits.memory_mb) // 2), leeway.megabytes)
        terms = self.terms._replace(leeway=leeway._replace(megabytes=extra))
        bot = SandboxedBot(launcher, self.code, terms, self.seats, max(LOTS), BOT_SEED, on_trial=True)
        findings, readings, moves = Findings(self.code.name, bot.conduct), list[_Reading](), []
        for game in self.games:
            bot.sit(len(game.deals))
            bot.seated()
            if not readings:
                findings.loading_seconds = bot.loading_seconds
                self._judge_memory(bot, _read(bot, 0))
            if bot.conduct.fatal:
                break
            moves.append(game.play(bot).moves.packed.tobytes())
            readings.append(_read(bot, game.deals.stop))
            self._judge_memory(bot, readings[-1])
            findings.megabytes = readings[:2][-1].memory.peak
            if bot.conduct.fatal or (len(readings) == 2 and not self._wants_third_lot(*readings)):
                break
        if self.thorough and bot.process and bot.process.batched and not bot.conduct.fatal:
            bot.sit(1)  # a call of one row, which `squeeze` gets wrong
            bot.seated()
            TrialGame(self.terms.rules, self.seats, range(1)).play(bot)
        bot.close()
        if not bot.conduct.fatal:
            findings.footprint = _footprint(readings[0], readings[-1], findings.loading_seconds, launcher)
            findings.longest_decision = bot.longest_decision
            self._judge_time(bot.conduct, findings.footprint.decision_seconds)
        return findings, moves

    def _wants_third_lot(self, first: _Reading, second: _Reading) -> bool:
        if self.limits_only:
            return False
        projected = second.memory.peak + (second.memory.counted - first.memory.counted) * LOTS[2] / LOTS[1]
        return _steady_seconds(first, second) < QUICK_SECONDS and projected < self.terms.limits.memory_mb

    def _judge_memory(self, bot: SandboxedBot, now: _Reading) -> None:
        if now.memory.peak > self.terms.limits.memory_mb + self.terms.leeway.megabytes:
            when = f", with {now.matches} matches at once" if now.matches else " while loading"
            _refuse(bot.conduct, Cause.MEMORY, too_large(f"{now.memory.peak:,.0f}", self.terms.limits) + when)

    def _judge_time(self, conduct: Conduct, steady: float) -> None:
        limits, leeway = self.terms.limits, self.terms.leeway
        if conduct.too_many_faults():
            return  # its time may be the faults' doing, and they say more
        if steady > leeway.time * limits.average_seconds:
            _refuse(conduct, Cause.TIME, too_slow(steady, limits))
        elif conduct.seconds > leeway.time * limits.seconds_for(conduct.decisions):
            _refuse(conduct, Cause.TIME, too_slow(conduct.seconds / conduct.decisions, limits))


def _refuse(conduct: Conduct, cause: Cause, summary: str) -> None:
    conduct.fatal = Fault(cause, summary)
    conduct.add_example(conduct.fatal)


def _read(bot: SandboxedBot, matches: int) -> _Reading:
    bot.settle()
    memory = bot.process.memory() if bot.process else Memory()
    return _Reading(matches, bot.conduct.seconds, bot.conduct.decisions, bot.longest_decision, memory)


def _steady_seconds(early: _Reading, late: _Reading) -> float:
    """Between the two, less a long decision that may be a table built at first use."""
    once = (
        late.longest_decision if late.longest_decision > max(2 * early.longest_decision, LONG_DECISION) else 0
    )
    return max(late.seconds - early.seconds - once, 0)


def _footprint(early: _Reading, late: _Reading, loading_seconds: float, launcher: Launcher) -> Footprint:
    each = _steady_seconds(early, late) / max(late.decisions - early.decisions, 1)
    once = loading_seconds + max(late.seconds - each * late.decisions, 0)
    more, grown = late.matches - early.matches, max(late.memory.counted - early.memory.counted, 0)
    base = max(late.memory.peak - grown * late.matches / more, 0)
    resident = min(max(early.memory.peak_resident, late.memory.peak_resident - grown), base)
    return Footprint(once, each, base, (grown + GRAIN_MB) / more, resident + launcher.process_mb)


def entry_trials(code: BotCode, terms: Terms, sizes: Sequence[int]) -> list[Trial]:
    return [Trial(code, terms, seats) for seats in sorted({min(sizes), max(sizes)})]


def hold_trials(workers: Workers, by_bot: Iterable[Sequence[Trial]]) -> Iterator[Findings]:
    """Each bot's findings, once its trials are over. Their names must differ."""
    awaited: dict[str, int] = {}
    reports: dict[str, dict[int, Findings]] = defaultdict(dict)

    def jobs() -> Iterator[Trial]:
        for trials in by_bot:
            name = trials[0].code.name
            awaited[name] = len(trials)
            for number, trial in enumerate(trials):
                if any(each.conduct.fatal for each in reports[name].values()):
                    awaited[name] -= 1
                else:
                    yield trial._replace(number=number)

    def over() -> Iterator[Findings]:
        for name in [name for name, count in awaited.items() if len(reports[name]) == count]:
            total = Findings(name)
            for _, each in sorted(reports[name].items()):
                if not total.conduct.fatal:  # so that it does not matter which were skipped
                    total.add(each)
            del awaited[name]
            yield total

    for number, findings in workers.results(jobs()):
        reports[findings.name][number] = findings
        yield from over()
    yield from over()
