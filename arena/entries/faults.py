"""What went wrong with a bot."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from arena.entries.limits import IN_PLAY, Limits, Margin

MOST_EXAMPLES = 3  # of each cause
MOST_DETAIL = 4000  # characters of a traceback
TOLERANCE = 0.01  # the share of its decisions in which a bot may fault and still be ranked
FREE_DEATHS = 3
DECISIONS_PER_DEATH = 10_000


class Cause(StrEnum):
    EXCEPTION = "exception"
    ILLEGAL = "illegal answer"
    EXIT = "exit"
    INPUT = "standard input"
    UNANSWERED = "unanswered as it died"  # the other rows of a batched call
    PUBLISHED = "of a kind that was not published"  # in a database from `verify --into`
    # Deaths: the process ends with any of these.
    LOAD = "load"
    CRASH = "crash"
    KILLED = "killed"  # no longer charged to a bot, but stored runs have it
    TIME = "time limit"
    MEMORY = "memory limit"
    THREADS = "thread limit"
    GARBAGE = "garbage"


DEATHS = frozenset(Cause) - {
    Cause.EXCEPTION,
    Cause.ILLEGAL,
    Cause.EXIT,
    Cause.INPUT,
    Cause.UNANSWERED,
    Cause.PUBLISHED,
}


class Failure(StrEnum):
    TIME = "time"
    MEMORY = "memory"
    LOAD = "load"
    FAULTS = "faults"
    DIED = "died"
    WITHDRAWN = "withdrawn"
    TAKEN_BACK = "taken back"
    FILES = "files"


PUBLIC_REASONS = {
    Failure.TIME: "it passed its time limit",
    Failure.MEMORY: "it passed its memory limit",
    Failure.LOAD: "it could not be loaded",
    Failure.FAULTS: "too many of its decisions were faults",
    Failure.DIED: "its process died",
    Failure.WITHDRAWN: "it was withdrawn",
    Failure.TAKEN_BACK: "its work was taken back, or is another bot's now",
    Failure.FILES: "its files are not a bot that can play",
}
FAILURE_OF_DEATH = {Cause.TIME: Failure.TIME, Cause.MEMORY: Failure.MEMORY, Cause.LOAD: Failure.LOAD}


class Objection(NamedTuple):
    """Why a bot is not ranked."""

    failure: Failure
    reason: str  # it may hold the bot's own words and file names, so only the failure is published

    def __str__(self) -> str:
        return self.reason


def deaths_allowed(decisions: int) -> int:
    return FREE_DEATHS + decisions // DECISIONS_PER_DEATH


def too_slow(seconds_each: float, limits: Limits) -> str:
    allowed = f"{1000 * limits.average_seconds:g} ms"
    return f"took {1000 * seconds_each:,.2f} ms a decision on average, over its time limit of {allowed}"


def too_large(megabytes: str, limits: Limits) -> str:
    return f"used {megabytes} MB, and so passed its memory limit of {limits.memory_mb:,} MB"


class Fault(Struct, frozen=True):
    """An example. It is for the bot's author and the organiser alone."""

    cause: Cause
    summary: str
    detail: str = ""
    output: str = ""
    decision: str = ""
    view: str = ""
    match: int | None = None
    trial: str = ""  # where it happened, if not in a match

    @property
    def objection(self) -> Objection:
        """If it was the bot's last."""
        return Objection(FAILURE_OF_DEATH.get(self.cause, Failure.DIED), f"it {self.summary}")


@dataclass
class BotStats:
    """How a bot behaved in one process, or in several added up."""

    decisions: int = 0
    counts: Counter[Cause] = field(default_factory=Counter)
    examples: list[Fault] = field(default_factory=list)
    fatal: Fault | None = None  # the fault after which it was not started again
    processes: int = 0  # not counting those that replaced a dead one
    seconds: float = 0  # spent deciding

    @property
    def faults(self) -> int:
        return self.counts.total()

    @property
    def deaths(self) -> int:
        return sum(self.counts[cause] for cause in DEATHS)

    def add_example(self, fault: Fault) -> None:
        alike = [example.detail for example in self.examples if example.cause == fault.cause]
        if len(alike) < MOST_EXAMPLES and fault.detail not in alike:
            self.examples.append(fault)

    def add(self, other: "BotStats") -> None:
        self.decisions += other.decisions
        self.counts += other.counts
        self.fatal = self.fatal or other.fatal
        self.processes += other.processes
        self.seconds += other.seconds
        for fault in other.examples:
            self.add_example(fault)

    def objection(self, limits: Limits, margin: Margin = IN_PLAY) -> Objection | None:
        """Why a league would not rank it."""
        if self.fatal:
            return self.fatal.objection
        if self.deaths > deaths_allowed(self.decisions):
            times = f"{self.deaths:,} times in {self.decisions:,} decisions"
            return Objection(Failure.DIED, f"it died {times}: {self._chief(DEATHS)}")
        if faulty := self.too_many_faults():
            return faulty
        if self.decisions and self.seconds > margin.time * limits.seconds_for(self.decisions, self.processes):
            return Objection(Failure.TIME, f"it {too_slow(self.seconds / self.decisions, limits)}")
        return None

    def too_many_faults(self) -> Objection | None:
        if not self.decisions or self.faults <= TOLERANCE * self.decisions:
            return None
        share = min(self.faults / self.decisions, 1)
        return Objection(
            Failure.FAULTS, f"faults in {share:.1%} of its decisions: {self._chief(frozenset(Cause))}"
        )

    def _chief(self, causes: frozenset[Cause]) -> str:
        chief = max(sorted(causes), key=self.counts.__getitem__)
        return next((example.summary for example in self.examples if example.cause == chief), chief)


WITHDRAWN = Objection(Failure.WITHDRAWN, PUBLIC_REASONS[Failure.WITHDRAWN])
TAKEN_BACK = Objection(Failure.TAKEN_BACK, PUBLIC_REASONS[Failure.TAKEN_BACK])
OUT_OF_PLAY = (Failure.WITHDRAWN, Failure.TAKEN_BACK)  # through no fault of the bot
