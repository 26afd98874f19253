"""Tries one bot before it is entered, and measures what it needs.

It plays three rounds of matches in one process, each larger than the last. What the later ones add is its
steady use. The third is only for a bot that is quick and small, to show finely just how quick and small.
One that is plainly both from the start plays the second and third as one, which saves a third of the time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple, TypeVar

from msgspec import structs

from arena.entries.code import BotCode
from arena.entries.faults import BotStats, Cause, Fault, too_large, too_slow
from arena.league.resource_use import GRAIN_MB, ResourceUse, tables_in_a_batch
from arena.league.trial_game import TrialGame
from arena.sandbox.agent import SandboxedBot
from arena.sandbox.handle import Launcher, Memory
from arena.sandbox.settings import PlaySettings
from arena.workers.jobs import Workers
from arena.workers.memory import free_megabytes

K = TypeVar("K")

BOT_SEED = 1
ROUNDS = (8, 32, 280)  # matches
MUST_FIT = sum(ROUNDS[:2])
LONG_MATCH = 20  # turns, beyond which fewer matches are played
QUICK_SECONDS, QUICK_FIRST_SECONDS = 0.15, 0.03  # for the second round, and for the first
LONG_DECISION = 0.1  # seconds
EXTRA_MB = 1024
LARGE_MATCH_MB = 0.05
USUAL_MATCHES, MOST_LOADS = 20_000, 24  # in those, it may spend this many times startup_seconds on loading


@dataclass
class TrialResult:
    stats: BotStats = field(default_factory=BotStats)
    resource_use: ResourceUse = field(default_factory=ResourceUse)
    loading_seconds: float = 0
    longest_decision: float = 0
    megabytes: float = 0  # with MUST_FIT matches at once
    repeats: bool = True  # as far as a game that was played twice can tell
    lacks: frozenset[str] = frozenset()  # the decisions that it has no method for
    printed: str = ""  # the end of its output

    def add(self, other: "TrialResult") -> None:
        self.stats.add(other.stats)
        self.resource_use = self.resource_use.widest(other.resource_use)
        self.loading_seconds = max(self.loading_seconds, other.loading_seconds)
        self.longest_decision = max(self.longest_decision, other.longest_decision)
        self.megabytes = max(self.megabytes, other.megabytes)
        self.repeats &= other.repeats
        self.lacks |= other.lacks
        self.printed = other.printed or self.printed


class _Reading(NamedTuple):
    matches: int
    seconds: float
    decisions: int
    longest_decision: float
    memory: Memory


class Trial(NamedTuple):
    code: BotCode
    settings: PlaySettings
    seats: int
    thorough: bool = False  # played twice, and by a batched bot for a single match too
    limits_only: bool = False  # at a table size that the bot need not know how to play
    ticket: tuple[int, int] = (0, 0)  # comes back with the result: which bot, and which of its trials

    @property
    def megabytes(self) -> float:
        return self.settings.limits.memory_mb

    @property
    def games(self) -> list[TrialGame]:
        share = min(LONG_MATCH / self.settings.rules.turns(self.seats), 1)
        ends = [0, *accumulate(max(ceil(matches * share), 2) for matches in ROUNDS)]
        return [TrialGame(self.settings.rules, self.seats, range(*deals)) for deals in pairwise(ends)]

    def run(self, launcher: Launcher) -> tuple[tuple[int, int], TrialResult]:
        result, moves = self._play(launcher)
        if self.thorough and not result.stats.fatal:
            result.repeats = all(first == again for first, again in zip(moves, self._play(launcher)[1]))
        stats = result.stats
        if self.limits_only and not (stats.fatal and stats.fatal.cause in (Cause.TIME, Cause.MEMORY)):
            result.stats = BotStats()
        where = f"{self.settings.rules.preset} rules at {self.seats} seats"
        stats.examples = [structs.replace(fault, match=None, trial=where) for fault in stats.examples]
        return self.ticket, result

    def _play(self, launcher: Launcher) -> tuple[TrialResult, list[bytes]]:
        limits, margin = self.settings.limits, self.settings.margin
        # It is let past its memory limit where the machine has room, so that it can be told how far it went.
        extra = max(min(EXTRA_MB, (free_megabytes() - limits.memory_mb) // 2), margin.megabytes)
        settings = self.settings._replace(margin=margin._replace(megabytes=extra))
        bot = SandboxedBot(launcher, self.code, settings, self.seats, sum(ROUNDS), BOT_SEED, on_trial=True)
        result = TrialResult(bot.stats)
        readings = list[_Reading]()
        moves = []
        games = self.games
        while games:
            game = games.pop(0)
            bot.sit(game.deals, keep=True)
            bot.seated()
            if not readings:
                result.loading_seconds = bot.loading_seconds
                result.lacks = frozenset(each.name for each in settings.rules.decisions) - set(bot.methods)
                loaded = _read(bot, 0)
                self._judge_memory(bot, loaded)
            if bot.stats.fatal:
                break
            moves.append(game.play(bot).moves.packed.tobytes())
            readings.append(_read(bot, game.deals.stop))
            self._judge_memory(bot, readings[-1])
            if game.deals.stop <= MUST_FIT:
                result.megabytes = readings[-1].memory.peak
            if bot.stats.fatal or (len(readings) == 2 and not self._wants_third_round(*readings)):
                break
            if len(readings) == 1 and self._is_plainly_light(loaded, readings[0]):
                games = [game._replace(deals=range(game.deals.stop, games[-1].deals.stop))]
        if self.thorough and bot.process and bot.process.batched and not bot.stats.fatal:
            bot.sit([0], keep=True)  # a call of one row, which `squeeze` gets wrong
            bot.seated()
            TrialGame(self.settings.rules, self.seats, range(1)).play(bot)
        if not bot.stats.fatal:
            needs = _resource_use(readings[0], readings[-1], result.loading_seconds, launcher)
            result.resource_use = self._with_what_it_frees(bot, needs, readings[-1])
        bot.close()
        result.printed = bot.printed
        if not bot.stats.fatal:
            self._judge_loading(bot.stats, result.resource_use)
            result.longest_decision = bot.longest_decision
            self._judge_time(bot.stats, result.resource_use.decision_seconds)
        return result, moves

    def _with_what_it_frees(self, bot: SandboxedBot, needs: ResourceUse, before: _Reading) -> ResourceUse:
        """If new matches fit in the room that the old ones leave, a process can play any number in waves."""
        grown = needs.match_mb * (before.matches - len(self.games[0].deals)) - GRAIN_MB
        if needs.match_mb < LARGE_MATCH_MB or grown < 2 * GRAIN_MB or self.limits_only:
            return needs
        game = TrialGame(self.settings.rules, self.seats, range(before.matches))
        bot.sit(game.deals)
        bot.seated()
        game.play(bot)
        kept = _read(bot, 0).memory.counted - before.memory.counted
        if kept < GRAIN_MB / 2:
            kept = 0
        freed = needs.match_mb - kept / before.matches
        return structs.replace(needs, freed_mb=freed) if freed > needs.match_mb / 2 else needs

    def _judge_loading(self, stats: BotStats, needs: ResourceUse) -> None:
        """One that never frees its matches' memory has to be loaded anew for every few of them."""
        limits = self.settings.limits
        tables = tables_in_a_batch([needs], self.settings.rules, limits, self.seats)
        seconds = needs.start_seconds * USUAL_MATCHES / tables
        if (
            needs.kept_mb > LARGE_MATCH_MB
            and seconds > self.settings.margin.time * MOST_LOADS * limits.startup_seconds
        ):
            summary = (
                f"keeps {needs.kept_mb:,.1f} MB of every match for good, and takes "
                f"{needs.start_seconds:.1f} s to load, "
                f"so {USUAL_MATCHES:,} matches would spend {seconds / 60:,.0f} minutes loading it again, "
                "which is over its time limit; keep a match's memory on self"
            )
            _refuse(stats, Cause.TIME, summary)

    def _is_plainly_light(self, loaded: _Reading, first: _Reading) -> bool:
        grown = first.memory.counted - loaded.memory.counted
        projected = first.memory.peak + 2 * GRAIN_MB * sum(ROUNDS) / ROUNDS[0]
        return (
            not (self.thorough or self.limits_only)
            and first.seconds - loaded.seconds < QUICK_FIRST_SECONDS
            and grown < GRAIN_MB
            and projected < self.settings.limits.memory_mb
        )

    def _wants_third_round(self, first: _Reading, second: _Reading) -> bool:
        if self.limits_only:
            return False
        projected = (
            second.memory.peak + (second.memory.counted - first.memory.counted) * ROUNDS[2] / ROUNDS[1]
        )
        return _steady_seconds(first, second) < QUICK_SECONDS and projected < self.settings.limits.memory_mb

    def _judge_memory(self, bot: SandboxedBot, now: _Reading) -> None:
        if now.memory.peak > self.settings.limits.memory_mb + self.settings.margin.megabytes:
            when = f", with {now.matches} matches at once" if now.matches else " while loading"
            _refuse(
                bot.stats, Cause.MEMORY, too_large(f"{now.memory.peak:,.0f}", self.settings.limits) + when
            )

    def _judge_time(self, stats: BotStats, steady: float) -> None:
        limits, margin = self.settings.limits, self.settings.margin
        if stats.too_many_faults():
            return  # its time may be the faults' doing, and they say more
        if steady > margin.time * limits.average_seconds:
            _refuse(stats, Cause.TIME, too_slow(steady, limits))
        elif stats.seconds > margin.time * limits.seconds_for(stats.decisions):
            _refuse(stats, Cause.TIME, too_slow(stats.seconds / stats.decisions, limits))


def _refuse(stats: BotStats, cause: Cause, summary: str) -> None:
    stats.fatal = Fault(cause, summary)
    stats.add_example(stats.fatal)


def _read(bot: SandboxedBot, matches: int) -> _Reading:
    bot.settle()
    memory = bot.process.memory() if bot.process else Memory()
    return _Reading(matches, bot.stats.seconds, bot.stats.decisions, bot.longest_decision, memory)


def _steady_seconds(early: _Reading, late: _Reading) -> float:
    """Between the two, less a long decision that may be a table built at first use."""
    once = (
        late.longest_decision if late.longest_decision > max(2 * early.longest_decision, LONG_DECISION) else 0
    )
    return max(late.seconds - early.seconds - once, 0)


def _resource_use(early: _Reading, late: _Reading, loading_seconds: float, launcher: Launcher) -> ResourceUse:
    per_decision = _steady_seconds(early, late) / max(late.decisions - early.decisions, 1)
    once = loading_seconds + max(late.seconds - per_decision * late.decisions, 0)
    more = late.matches - early.matches
    grown = max(late.memory.counted - early.memory.counted, 0)
    base = max(late.memory.peak - grown * late.matches / more, 0)
    resident = min(max(early.memory.peak_resident, late.memory.peak_resident - grown), base)
    return ResourceUse(
        start_seconds=once,
        decision_seconds=per_decision,
        base_mb=base,
        match_mb=(grown + GRAIN_MB) / more,
        resident_mb=resident + launcher.process_mb,
    )


def entry_trials(code: BotCode, settings: PlaySettings, sizes: Sequence[int]) -> list[Trial]:
    return [Trial(code, settings, seats) for seats in sorted({min(sizes), max(sizes)})]


def hold_trials(
    workers: Workers, by_bot: Iterable[tuple[K, Sequence[Trial]]]
) -> Iterator[tuple[K, TrialResult]]:
    """Each bot's result, with the key that it came with, once its trials are over."""
    keys: list[K] = []
    awaited: dict[int, int] = {}
    reports: dict[int, dict[int, TrialResult]] = defaultdict(dict)

    def jobs() -> Iterator[Trial]:
        for bot, (key, trials) in enumerate(by_bot):
            keys.append(key)
            awaited[bot] = len(trials)
            for number, trial in enumerate(trials):
                if any(result.stats.fatal for result in reports[bot].values()):
                    awaited[bot] -= 1
                else:
                    yield trial._replace(ticket=(bot, number))

    def over() -> Iterator[tuple[K, TrialResult]]:
        for bot in [bot for bot, count in awaited.items() if len(reports[bot]) == count]:
            total = TrialResult()
            for _, result in sorted(reports[bot].items()):
                if not total.stats.fatal:  # so that it does not matter which were skipped
                    total.add(result)
            del awaited[bot]
            yield keys[bot], total

    for (bot, number), result in workers.results(jobs()):
        reports[bot][number] = result
        yield from over()
    yield from over()
