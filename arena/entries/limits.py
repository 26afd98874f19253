"""What a bot's process may use."""

from typing import Annotated

from msgspec import Struct

from arena.settings import number, whole

MOST_THREADS = 128


class Limits(Struct, frozen=True):
    startup_seconds: Annotated[float, number(0.01, 3600)] = 10
    move_seconds: Annotated[float, number(0.01, 3600)] = 1
    average_move_ms: Annotated[float, number(0, 60_000)] = 2
    memory_mb: Annotated[int, whole(32, 1_000_000)] = 512

    def seconds_for(self, questions: int) -> float:
        return self.move_seconds + questions * self.average_move_ms / 1000
