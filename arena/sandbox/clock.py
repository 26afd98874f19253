"""Times a bot from outside: its CPU time and its sleep count, and its wait for a CPU does not."""

import os
import random
import time
from contextlib import suppress
from pathlib import Path

import psutil

TICK = 0.04  # seconds; nearly every answer comes before the first, and costs no look at the process


def threads(pid: int) -> int:
    try:
        return os.stat(f"/proc/{pid}/task").st_nlink - 2
    except OSError:
        return 1


class Clock:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._cpu: float | None = None
        self.computing = self.asleep = 0.0
        self._wind()

    def _wind(self) -> None:
        self._tick = TICK * random.uniform(0.5, 1.5)  # uneven, so that a bot cannot wake just for the ticks
        self._due = time.monotonic() + self._tick

    @property
    def used(self) -> float:
        return self.computing + self.asleep

    def wait(self) -> float:
        """Bring the clock up to date, and give the seconds until it should be looked at again."""
        left = self._due - time.monotonic()
        if left > 0:
            return left
        with suppress(psutil.Error, OSError):  # it has just died, which the caller is about to find
            process = psutil.Process(self._pid)
            cpu = sum(process.cpu_times()[:2])
            spent = 0.0 if self._cpu is None else cpu - self._cpu
            self._cpu = cpu
            self.computing += spent
            if not self._wants_cpu(process):
                # One tick, however late this look is: the worker itself may have been held up.
                self.asleep += max(self._tick - spent, 0)
        self._wind()
        return self._tick

    def _wants_cpu(self, process: psutil.Process) -> bool:
        if not psutil.LINUX:
            return process.status() == psutil.STATUS_RUNNING
        stats = Path(f"/proc/{self._pid}/task").glob("*/stat")
        return any(stat.read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D") for stat in stats)
