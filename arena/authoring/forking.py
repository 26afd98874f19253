"""Does jobs that cannot be pickled, such as those with an author's own classes in them."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any, Self

import multiprocess

from arena.sandbox.portable import PortableLauncher
from arena.workers.jobs import Job, R, close_launcher, perform
from arena.workers.pool import cores

_inherited: list[Job[Any]] = []  # in a forked process


class ForkingWorkers:
    """On Linux, copies of this process share the work. Elsewhere it does it all itself."""

    def __init__(self, size: int | None = None) -> None:
        self._size = (size or cores()) if sys.platform == "linux" else 1
        self.stopping = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        close_launcher()

    def results(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        listed = list(jobs)
        if min(self._size, len(listed)) <= 1:
            for job in listed:  # `map` would take a bot's StopIteration for the end of the jobs
                yield _do(job)
            return
        close_launcher()  # or the copies would share it
        context = multiprocess.get_context("fork")
        with ProcessPoolExecutor(self._size, context, _inherit, (listed,)) as pool:
            try:
                for job, result in zip(listed, pool.map(_attempt, range(len(listed)))):
                    # One that failed is done again here, so that a debugger finds the author's own frames.
                    yield result[0] if result else _do(job)
            finally:
                pool.shutdown(cancel_futures=True)


def _inherit(jobs: list[Job[Any]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _inherited[:] = jobs


def _attempt(number: int) -> list[Any]:
    try:
        return [_do(_inherited[number])]
    except (Exception, SystemExit):
        return []


def _do(job: Job[R]) -> R:
    """A job whose bots need no memory of their own starts no process, and so needs no fork server."""
    return perform(job) if job.megabytes else job.run(PortableLauncher())
