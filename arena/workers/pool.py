"""Worker processes on this machine, as many at once as its cores and its memory allow.

Unlike multiprocess's own Pool, this notices a death or a shortage, and tries again with less at once.
"""

import _thread
import ctypes
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple, Self

import multiprocess
from multiprocess import resource_tracker
from multiprocess.connection import wait

from arena.errors import ArenaError, Shortage, Stopped
from arena.workers.jobs import (
    ATTEMPTS,
    POLL_SECONDS,
    Job,
    R,
    close_launcher,
    naming_shortages,
    open_launcher,
    perform,
)
from arena.workers.memory import free_megabytes

GRACE_SECONDS = 1.5
WORKER_MB = 150
WORKER_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # or it would import a stranger's random.py from the working directory
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_MMAP_THRESHOLD_": "32000000",  # so that large arrays reuse their pages
    "MALLOC_TRIM_THRESHOLD_": "64000000",
}
_starting = threading.Lock()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
            stack.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, None, False)
        else:
            resource_tracker.ensure_running()  # first, because starting it unblocks SIGINT
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


class _Task(NamedTuple):
    job: bytes
    megabytes: float
    failures: int = 0  # while it ran alone


class _Worker:
    def __init__(self, task: _Task) -> None:
        """The job is sent once the process says that it is ready, so that many can start at once."""
        self.task: _Task | None = task
        context = multiprocess.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        their_lifeline, self.lifeline = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=(theirs, their_lifeline), daemon=True)
        with theirs, their_lifeline:
            self.process.start()

    def give(self, task: _Task) -> None:
        self.task = task
        with suppress(ConnectionError):  # its death is noticed in `wait`
            self.pipe.send_bytes(task.job)


class Pool:
    def __init__(self, size: int | None = None, megabytes: int | None = None) -> None:
        """By default, a worker for each core, within the memory that is free now."""
        self.size, self._megabytes = size or cores(), megabytes or free_megabytes()
        if sys.platform == "win32":
            self.size = min(self.size, 60)  # it can wait on no more at once
        self.stopping = threading.Event()
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._dismiss(self._workers)
        with _starting:
            if sys.platform != "win32" and not multiprocess.active_children():
                resource_tracker._resource_tracker._stop()  # or it would outlive the command by a moment

    def results(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        fresh, waiting = (_Task(pickle.dumps(job), job.megabytes) for job in jobs), deque[_Task]()
        self._dismiss(self._busy)  # with the work of a caller who broke off
        self._hand_out(fresh, waiting)
        while busy := {worker.pipe: worker for worker in self._busy}:
            ready = wait(list(busy), POLL_SECONDS)
            if self.stopping.is_set():
                raise Stopped("the work was stopped")
            if ready:
                results = self._hear(busy[ready[0]], waiting)
                self._hand_out(fresh, waiting)
                yield from results

    @property
    def _busy(self) -> list[_Worker]:
        return [worker for worker in self._workers if worker.task]

    def _hear(self, worker: _Worker, waiting: deque[_Task]) -> list[Any]:
        """Gives its result, if that is what it has to say."""
        task = worker.task
        assert task
        self._workers.remove(worker)
        self._workers.append(worker)  # so that no worker is always served first
        try:
            message = worker.pipe.recv_bytes()
        except (EOFError, OSError):
            message = pickle.dumps(Shortage("a worker died; if it did not say why, check free memory"))
        if not message:
            worker.give(task)
            return []
        result, at_once, worker.task = pickle.loads(message), len(self._busy), None
        if isinstance(result, Shortage) and task.failures + 1 < ATTEMPTS:
            ran_alone = self.size == 1 and at_once == 1
            waiting.appendleft(task._replace(failures=task.failures + ran_alone))
            self.size = min(self.size, max(at_once // 2, 1))
            self._dismiss([each for each in self._workers if not each.task])
            return []
        if isinstance(result, Exception):
            raise result
        return [result]

    def _hand_out(self, fresh: Iterator[_Task], waiting: deque[_Task]) -> None:
        while len(self._busy) < self.size and (task := waiting.popleft() if waiting else next(fresh, None)):
            idle = [worker for worker in self._workers if not worker.task]
            taken = sum(worker.task.megabytes for worker in self._workers if worker.task)
            needed = taken + task.megabytes + WORKER_MB * (len(self._workers) + (not idle))
            if self._busy and needed > self._megabytes:
                return waiting.appendleft(task)
            if idle:
                idle[0].give(task)
                if needed > self._megabytes:
                    self._dismiss(idle[1:])
            else:
                with naming_shortages(), _for_workers_to_inherit():
                    self._workers.append(_Worker(task))

    def _dismiss(self, workers: list[_Worker]) -> None:
        for worker in workers:
            worker.pipe.close()
            worker.lifeline.close()
        deadline = time.monotonic() + GRACE_SECONDS
        for worker in list(workers):
            worker.process.join(max(deadline - time.monotonic(), 0))
            worker.process.kill()
            worker.process.join()
            self._workers.remove(worker)
