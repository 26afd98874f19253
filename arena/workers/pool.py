"""Worker processes on this machine. Unlike multiprocess's own Pool, this notices a death and tries again."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Self

import multiprocess
import psutil
from multiprocess import resource_tracker
from multiprocess.connection import wait

from arena.errors import ArenaError
from arena.workers.jobs import ATTEMPTS, Job, R, close_launcher, open_launcher, perform

GRACE_SECONDS = 1.5
WORKER_BYTES, BOT_BYTES = 150_000_000, 6_000_000


def usual_size(bots: int = 0) -> int:
    """One worker for each core, unless memory could not hold so many, each with this many bots' processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(min(cores, psutil.virtual_memory().available // (WORKER_BYTES + bots * BOT_BYTES)), 1)


def _work(line: Any) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=_die_with_parent, daemon=True).start()
    try:
        open_launcher()
        line.send_bytes(b"")
        while True:
            job = pickle.loads(line.recv_bytes())
            try:
                result = perform(job)
            except (ArenaError, OSError) as error:
                result = error
            line.send_bytes(pickle.dumps(result))
    except (EOFError, ConnectionError, SystemExit):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        close_launcher()
        os._exit(0)


def _die_with_parent() -> None:
    multiprocess.parent_process().join()
    os._exit(1)


class _Worker:
    def __init__(self, job: bytes, attempt: int = 1) -> None:
        """The job is sent once the process says that it is ready, so that many can start at once."""
        self.job, self.attempt = job, attempt
        context = multiprocess.get_context("spawn")
        self.line, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, job: bytes, attempt: int = 1) -> None:
        self.job, self.attempt = job, attempt
        with suppress(ConnectionError):  # its death is noticed in `wait`
            self.line.send_bytes(job)


class Pool:
    def __init__(self, size: int | None = None) -> None:
        self._size = size or usual_size()
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []

    def __enter__(self) -> Self:
        # Python would look for modules in the working directory, where a stranger's random.py may lie.
        os.environ["PYTHONSAFEPATH"] = "1"
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        resource_tracker.ensure_running()  # now, because starting it unblocks SIGINT
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for worker in self._workers:
            worker.process.join(max(deadline - time.monotonic(), 0))
            self._bury(worker)
        resource_tracker._resource_tracker._stop()  # or it would outlive the command by a moment

    def results(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        waiting = map(pickle.dumps, jobs)
        self._hand_out(waiting)
        while busy := {worker.line: worker for worker in self._workers if worker not in self._idle}:
            worker = busy[wait(list(busy))[0]]
            self._workers.remove(worker)
            self._workers.append(worker)  # so that no worker is always served first
            try:
                message = worker.line.recv_bytes()
            except (EOFError, OSError):
                self._replace(worker)
                continue
            if not message:
                worker.give(worker.job, worker.attempt)
                continue
            self._idle.append(worker)
            self._hand_out(waiting)
            result = pickle.loads(message)
            if isinstance(result, Exception):
                raise result
            yield result

    def _hand_out(self, waiting: Iterator[bytes]) -> None:
        while (self._idle or len(self._workers) < self._size) and (job := next(waiting, None)):
            if self._idle:
                self._idle.pop().give(job)
            else:
                self._start(job, 1)

    def _start(self, job: bytes, attempt: int) -> None:
        # Ctrl-C is this process's to handle. Workers inherit the mask, and never see it.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._workers.append(_Worker(job, attempt))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def _replace(self, worker: _Worker) -> None:
        self._bury(worker)
        self._workers.remove(worker)
        if worker.attempt == ATTEMPTS:
            raise ArenaError(
                f"{ATTEMPTS} workers in a row died on the same work; if none said why, check free memory"
            )
        self._start(worker.job, worker.attempt + 1)

    def _bury(self, worker: _Worker) -> None:
        worker.process.kill()
        worker.process.join()
        worker.line.close()
