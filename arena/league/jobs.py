"""Work that needs bots' processes. A job is done in the same way by a local worker and by a cluster's."""

import threading
from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from arena.host.host import Host, HostLost

R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")

ATTEMPTS = 3


class Job(Protocol[R_co]):
    def run(self, host: Host) -> R_co: ...


class Workers(Protocol):
    def results(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        """In the order that they finish."""


_thread = threading.local()


def open_host() -> Host:
    """This thread's host, which is kept from job to job."""
    host: Host = getattr(_thread, "host", None) or Host()
    _thread.host = host
    return host


def close_host() -> None:
    if host := vars(_thread).pop("host", None):
        host.close()


def perform(job: Job[R], attempts: int = ATTEMPTS) -> R:
    try:
        host = open_host()
        host.saw_kill = False
        result = job.run(host)
        # A kill is the machine's doing, perhaps for want of memory. Only a second is blamed on the bot.
        return job.run(host) if host.saw_kill else result
    except BaseException as error:
        close_host()  # and with it whatever the job left running
        if not isinstance(error, HostLost) or attempts == 1:
            raise
    return perform(job, attempts - 1)
