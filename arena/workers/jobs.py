"""Work that needs bots' processes. A job is done in the same way by a local worker and by a cluster's."""

import threading
from collections.abc import Iterable, Iterator
from typing import Protocol, Self, TypeVar

from arena.sandbox.forked import ForkLauncher
from arena.sandbox.handle import Launcher

R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")

ATTEMPTS = 3  # at a job that meets a shortage even when it runs alone
POLL_SECONDS = 0.1  # how soon a stop is noticed


class Job(Protocol[R_co]):
    @property
    def megabytes(self) -> float:
        """The memory that its bots may take together."""

    def run(self, launcher: Launcher) -> R_co: ...


class Workers(Protocol):
    stopping: threading.Event  # once it is set, `results` raises Stopped

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...

    def results(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        """In the order that they finish. Jobs are taken as late as possible."""


_thread = threading.local()


def open_launcher() -> Launcher:
    """This thread's launcher, which is kept from job to job."""
    launcher: Launcher = getattr(_thread, "launcher", None) or ForkLauncher()
    _thread.launcher = launcher
    return launcher


def close_launcher() -> None:
    if launcher := vars(_thread).pop("launcher", None):
        launcher.close()


def perform(job: Job[R]) -> R:
    try:
        return job.run(open_launcher())
    except BaseException:
        close_launcher()  # and with it whatever the job left running
        raise
