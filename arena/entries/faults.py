"""What went wrong with a bot."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct

MOST_EXAMPLES = 3  # of each cause
MOST_DETAIL = 4000  # characters of a traceback
TOLERANCE = 0.01  # the share of its decisions in which a bot may fault and still be ranked


class Cause(StrEnum):
    EXCEPTION = "exception"
    ILLEGAL = "illegal answer"
    EXIT = "exit"
    INPUT = "standard input"
    # The process ends with any of these.
    LOAD = "load"
    CRASH = "crash"
    KILLED = "killed"
    TIME = "time limit"
    MEMORY = "memory limit"
    THREADS = "thread limit"
    GARBAGE = "garbage"


class Fault(Struct, frozen=True):
    """An example. `summary` is in the arena's words and may be published; `detail` and `output` may not."""

    cause: Cause
    summary: str
    detail: str = ""
    output: str = ""
    decision: str = ""
    view: str = ""
    match: int | None = None
    trial: str = ""  # where it happened, if not in a match


@dataclass
class Conduct:
    """How a bot behaved in one process, or in several added up."""

    decisions: int = 0
    counts: Counter[Cause] = field(default_factory=Counter)
    examples: list[Fault] = field(default_factory=list)
    fatal: Fault | None = None

    @property
    def faults(self) -> int:
        return self.counts.total()

    def add_example(self, fault: Fault) -> None:
        alike = [each.detail for each in self.examples if each.cause == fault.cause]
        if len(alike) < MOST_EXAMPLES and fault.detail not in alike:
            self.examples.append(fault)

    def add(self, other: "Conduct") -> None:
        self.decisions += other.decisions
        self.counts += other.counts
        self.fatal = self.fatal or other.fatal
        for fault in other.examples:
            self.add_example(fault)

    def objection(self) -> str | None:
        """Why a league would leave the bot out or leave it unranked."""
        return f"it {self.fatal.summary}" if self.fatal else self.disqualification()

    def disqualification(self) -> str | None:
        if self.faults <= TOLERANCE * self.decisions:
            return None
        chief = max(sorted(self.counts), key=self.counts.__getitem__)
        summary = next((each.summary for each in self.examples if each.cause == chief), chief)
        return f"faults in {self.faults / self.decisions:.1%} of its decisions: {summary}"
