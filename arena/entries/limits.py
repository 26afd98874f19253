"""What a bot's process may use."""

from typing import Annotated, NamedTuple

from msgspec import Struct

from arena.settings import number, whole

MOST_THREADS = 128


class Limits(Struct, frozen=True):
    startup_seconds: Annotated[float, number(0.01, 3600)] = 10
    move_seconds: Annotated[float, number(0.01, 3600)] = 1
    average_move_ms: Annotated[float, number(0, 60_000)] = 2
    memory_mb: Annotated[int, whole(32, 1_000_000)] = 512

    @property
    def average_seconds(self) -> float:
        return self.average_move_ms / 1000 or self.move_seconds / 2000

    def seconds_for(self, decisions: int, processes: int = 1) -> float:
        """Each process has one long decision to spare, for tables that it builds on first use."""
        return processes * self.move_seconds + decisions * self.average_seconds


class Margin(NamedTuple):
    """How far past the limits a bot is let go. It grows at each step, so that no verdict turns on noise."""

    time: float  # a factor
    megabytes: int


STRICT = Margin(1, 0)
AT_ENTRY = Margin(1.25, 8)
IN_PLAY = Margin(2, 16)
