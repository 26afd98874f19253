"""Work that needs bots' processes. A job is done in the same way by a local worker and by a cluster's."""

import errno
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, Self, TypeVar

from arena.errors import ResourceError
from arena.sandbox.forked import ForkLauncher
from arena.sandbox.handle import Launcher
from arena.sandbox.portable import PortableLauncher

R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")

ATTEMPTS = 3  # at a job that meets a resource error even when it runs alone
POLL_SECONDS = 0.1  # how soon a stop is noticed
RESOURCE_ERRORS = {
    errno.EAGAIN: "no more processes can be started; raise `ulimit -u`, or the container's limit on them",
    errno.EMFILE: "too many files are open, as each bot needs one; raise `ulimit -n`",
    errno.ENOMEM: "there is no memory to start a process in; free some",
}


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
    kind = ForkLauncher if sys.platform == "linux" else PortableLauncher
    launcher: Launcher = getattr(_thread, "launcher", None) or kind()
    _thread.launcher = launcher
    return launcher


def close_launcher() -> None:
    if launcher := vars(_thread).pop("launcher", None):
        launcher.close()


def temporary_folder_is_full() -> ResourceError:
    folder = f" {tempfile.tempdir}" if tempfile.tempdir else ""
    return ResourceError(f"the temporary folder{folder} is full; clear it, or name another in TMPDIR")


@contextmanager
def explaining_resource_errors() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise ResourceError("a worker ran out of memory; free some, or raise `ulimit -v`") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT) or "No usable temporary directory" in str(error):
            raise temporary_folder_is_full() from None
        if error.errno in RESOURCE_ERRORS:
            raise ResourceError(RESOURCE_ERRORS[error.errno]) from None
        raise


def perform(job: Job[R]) -> R:
    try:
        with explaining_resource_errors():
            return job.run(open_launcher())
    except BaseException:
        close_launcher()  # and with it whatever the job left running
        raise
