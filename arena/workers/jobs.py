"""Work that needs bots' processes. A job is done in the same way by a local worker and by a cluster's."""

import threading
from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from arena.sandbox.launcher import Launcher, LauncherLost

R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")

ATTEMPTS = 3


class Job(Protocol[R_co]):
    def run(self, launcher: Launcher) -> R_co: ...


class Workers(Protocol):
    def results(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        """In the order that they finish."""


_thread = threading.local()


def open_launcher() -> Launcher:
    """This thread's launcher, which is kept from job to job."""
    launcher: Launcher = getattr(_thread, "launcher", None) or Launcher()
    _thread.launcher = launcher
    return launcher


def close_launcher() -> None:
    if launcher := vars(_thread).pop("launcher", None):
        launcher.close()


def perform(job: Job[R], attempts: int = ATTEMPTS) -> R:
    try:
        launcher = open_launcher()
        launcher.saw_kill = False
        result = job.run(launcher)
        # A kill is the machine's doing, perhaps for want of memory. Only a second is blamed on the bot.
        return job.run(launcher) if launcher.saw_kill else result
    except BaseException as error:
        close_launcher()  # and with it whatever the job left running
        if not isinstance(error, LauncherLost) or attempts == 1:
            raise
    return perform(job, attempts - 1)
