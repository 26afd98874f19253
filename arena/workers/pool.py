"""Worker processes on this machine, as many at once as its cores and its memory allow.

Unlike multiprocess's own Pool, this notices a death or a resource error, and tries again with less at once.
"""

import os
import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, Self

from multiprocess.connection import wait

from arena.errors import ResourceError, Stopped
from arena.workers.jobs import (
    ATTEMPTS,
    POLL_SECONDS,
    Job,
    R,
)
from arena.workers.memory import free_megabytes
from arena.workers.worker import GRACE_SECONDS, Task, Worker, stop_helpers

WORKER_MB = 150


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    def __init__(self, size: int | None = None, megabytes: int | None = None) -> None:
        """By default, a worker for each core, within the memory that is free now."""
        self.size = size or cores()
        self._megabytes = megabytes or free_megabytes()
        if sys.platform == "win32":
            self.size = min(self.size, 60)  # it can wait on no more at once
        self.stopping = threading.Event()
        self._workers: list[Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._dismiss(self._workers)
        stop_helpers()

    def results(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        fresh = (Task(pickle.dumps(job), job.megabytes) for job in jobs)
        waiting = deque[Task]()
        self._dismiss(self._busy)  # with the work of a caller who broke off
        self._hand_out(fresh, waiting)
        while busy := {worker.pipe: worker for worker in self._busy}:
            ready = wait(list(busy), POLL_SECONDS)
            if self.stopping.is_set():
                raise Stopped("the work was stopped")
            if ready:
                results = self._receive(busy[ready[0]], waiting)
                self._hand_out(fresh, waiting)
                yield from results

    @property
    def _busy(self) -> list[Worker]:
        return [worker for worker in self._workers if worker.task]

    def _receive(self, worker: Worker, waiting: deque[Task]) -> list[Any]:
        """Gives its result, if that is what it has to say."""
        task = worker.task
        assert task
        self._workers.remove(worker)
        self._workers.append(worker)  # so that no worker is always served first
        try:
            message = worker.pipe.recv_bytes()
        except (EOFError, OSError):
            message = pickle.dumps(ResourceError("a worker died; if it did not say why, check free memory"))
        if not message:
            worker.give(task)
            return []
        result = pickle.loads(message)
        at_once = len(self._busy)
        worker.task = None
        if isinstance(result, ResourceError) and task.failures + 1 < ATTEMPTS:
            ran_alone = self.size == 1 and at_once == 1
            waiting.appendleft(task._replace(failures=task.failures + ran_alone))
            self.size = min(self.size, max(at_once // 2, 1))
            self._dismiss([other for other in self._workers if not other.task])
            return []
        if isinstance(result, Exception):
            raise result
        return [result]

    def _hand_out(self, fresh: Iterator[Task], waiting: deque[Task]) -> None:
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
                self._workers.append(Worker(task))

    def _dismiss(self, workers: list[Worker]) -> None:
        for worker in workers:
            worker.dismiss()
        deadline = time.monotonic() + GRACE_SECONDS
        for worker in list(workers):
            worker.join(deadline)
            self._workers.remove(worker)
