"""A job for testing the pool. It is here so that a worker can import it."""

import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.errors import ResourceError


class Nap(NamedTuple):
    name: object
    seconds: float
    megabytes: float = 0
    short_once: Path | None = None  # it meets a resource error until it has made this file

    def run(self, launcher):
        if self.short_once and not self.short_once.exists():
            with suppress(OSError):
                self.short_once.touch()
            raise ResourceError("no room")
        start = time.monotonic()
        time.sleep(self.seconds)
        return self.name, start, time.monotonic()
