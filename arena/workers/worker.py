"""One worker process: how it is started, what it does, and how it ends."""

import _thread
import ctypes
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

import multiprocess
from multiprocess import resource_tracker
from multiprocess.connection import wait

from arena.errors import ArenaError
from arena.workers.jobs import (
    close_launcher,
    explaining_resource_errors,
    open_launcher,
    perform,
)

GRACE_SECONDS = 1.5
WORKER_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # or it would import a stranger's random.py from the working directory
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_MMAP_THRESHOLD_": "32000000",  # so that large arrays reuse their pages
    "MALLOC_TRIM_THRESHOLD_": "64000000",
}
_starting = threading.Lock()


def _work(pipe: Any, lifeline: Any) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with suppress(RuntimeError, OSError):  # at the machine's limits, which the first job reports
            threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()
            open_launcher()
        pipe.send_bytes(b"")
        while True:
            job = pickle.loads(pipe.recv_bytes())
            try:
                result = perform(job)
            except (ArenaError, OSError) as error:
                result = error
            pipe.send_bytes(pickle.dumps(result))
    except (EOFError, OSError, SystemExit):
        pass
    try:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    finally:
        close_launcher()
        os._exit(0)


def _end_with(lifeline: Any) -> None:
    """It closes when the pool dismisses this worker, or dies. On Windows no signal could say so."""
    wait([lifeline])
    _thread.interrupt_main(signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


@contextmanager
def _for_workers_to_inherit() -> Iterator[None]:
    """multiprocess can give a process no environment but this one's."""
    with _starting:
        before = {key: os.environ[key] for key in WORKER_ENVIRONMENT if key in os.environ}
        os.environ.update(WORKER_ENVIRONMENT)
        try:
            with _deaf_to_ctrl_c():
                yield
        finally:
            for key in WORKER_ENVIRONMENT:
                del os.environ[key]
            os.environ.update(before)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """It is the caller's to handle, and a process that starts now never hears it."""
    with ExitStack() as stack:
        if sys.platform == "win32":  # which cannot hold one back, so for this moment it is dropped
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
            stack.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, None, False)
        else:
            if threading.current_thread() is threading.main_thread():
                stack.enter_context(_putting_off_ctrl_c())
            resource_tracker.ensure_running()  # first, because starting it unblocks SIGINT
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


@contextmanager
def _putting_off_ctrl_c() -> Iterator[None]:
    """A mask does not stop another thread from taking it, and a half-started worker would wait for ever."""
    heard = []
    usual = signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if heard:
            signal.raise_signal(signal.SIGINT)


class Task(NamedTuple):
    job: bytes
    megabytes: float
    failures: int = 0  # while it ran alone


class Worker:
    def __init__(self, task: Task) -> None:
        """The job is sent once the process says that it is ready, so that many can start at once."""
        self.task: Task | None = task
        context = multiprocess.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        their_lifeline, self.lifeline = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=(theirs, their_lifeline), daemon=True)
        with theirs, their_lifeline, explaining_resource_errors(), _for_workers_to_inherit():
            self.process.start()

    def give(self, task: Task) -> None:
        self.task = task
        with suppress(ConnectionError):  # its death is noticed in `wait`
            self.pipe.send_bytes(task.job)

    def dismiss(self) -> None:
        self.pipe.close()
        self.lifeline.close()

    def join(self, deadline: float) -> None:
        self.process.join(max(deadline - time.monotonic(), 0))
        self.process.kill()
        self.process.join()


def stop_helpers() -> None:
    """multiprocess's resource tracker would outlive the command by a moment."""
    with _starting:
        if sys.platform != "win32" and not multiprocess.active_children():
            resource_tracker._resource_tracker._stop()
