"""Times a bot from outside: its CPU time and its sleep count, and its wait for a CPU does not.

CPU time is read exactly. Sleep is sampled, at ticks of the time for which the arena waits for the bot.
"""

import random
import time

from arena.sandbox.handle import Handle

UNSEEDED = random.Random()  # the global one belongs to the bots that are played in this process
TICK = 0.02  # seconds
# Where sleep cannot be seen, it is a stretch this long with next to no CPU time.
BLIND_SECONDS, BLIND_SHARE = 0.2, 0.05


class Clock:
    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self.asleep = self._stretch = self._cpu_before_stretch = 0.0
        self._wind()
        self.stop()

    def _wind(self) -> None:
        self._tick = TICK * UNSEEDED.uniform(0.5, 1.5)  # uneven, so that a bot cannot wake just for the ticks
        self._due = time.monotonic() + self._tick

    def start(self) -> None:
        self._due += time.monotonic() - self._stopped

    def stop(self) -> None:
        self._stopped = time.monotonic()

    @property
    def used(self) -> float:
        return self._handle.cpu_seconds() + self.asleep

    @property
    def until_tick(self) -> float:
        return max(self._due - time.monotonic(), 0)

    def tick(self, asleep: bool | None) -> None:
        """Counts as one tick however late it comes, since the worker itself may have been held up."""
        if asleep is None:
            self._guess()
        elif asleep:
            self.asleep += self._tick
        self._wind()

    def _guess(self) -> None:
        self._stretch += self._tick
        if self._stretch >= BLIND_SECONDS:
            cpu = self._handle.cpu_seconds()
            spent = cpu - self._cpu_before_stretch
            if spent < BLIND_SHARE * self._stretch:
                self.asleep += self._stretch - spent
            self._stretch = 0
            self._cpu_before_stretch = cpu
