"""The process that runs a contest's bots. All its work is in the database, so it can die at any time."""

import os
import pickle
import signal
import sqlite3
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sqlite_utils import Database

from arena.contest.comparisons import compare_next
from arena.contest.contest import Contest
from arena.contest.reviews import make_next_review
from arena.contest.rounds import Rounds
from arena.contest.store import contests
from arena.contest.store.uploads import waiting
from arena.contest.uploads import judge
from arena.errors import ArenaError, Stopped
from arena.python import command
from arena.running.worker_options import WorkerOptions
from arena.store.database import for_writing, now
from arena.workers.jobs import Workers

JUDGES = 3  # so that a slow bot's trial or two keep nobody waiting
IDLE_SECONDS, RETRY_SECONDS, STOP_SECONDS = 0.2, 5, 5
BEHIND_THE_PAGES, BEHIND_ALL = 10, 19  # the niceness of rounds and reviews, and of comparisons
Step = Callable[[Database, Workers], bool]  # does one piece of work, and gives whether there was any


class Supervisor:
    """Keeps a runner alive, from the server's process."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self.restarts = 0
        self._start()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            command(__name__), stdin=subprocess.PIPE, start_new_session=True, bufsize=0
        )
        if self._process.stdin:
            with suppress(BrokenPipeError):
                self._process.stdin.write(pickle.dumps(self._contest))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def revive(self) -> None:
        if not self.alive:
            self.close()
            self.restarts += 1
            self._start()

    def close(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=STOP_SECONDS)  # its input's closing tells it to end
        self._process.kill()
        self._process.wait()


class _Duties:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self.stopping = threading.Event()
        self._rounds = Rounds(contest, self.stopping)
        self._judging = set[int]()
        self._lock = threading.Lock()

    def run(self) -> None:
        duties: list[tuple[str, Step, int]] = [
            ("rounds", lambda db, _: self._rounds.play_next(db), BEHIND_THE_PAGES),
            ("reviews", lambda db, workers: make_next_review(db, self._contest, workers), BEHIND_THE_PAGES),
        ]
        duties += [("comparisons", lambda db, workers: compare_next(db, self._contest, workers), BEHIND_ALL)]
        duties += [("judging", self._judge_next, 0)] * JUDGES
        threads = [threading.Thread(target=partial(self._keep_at, *duty)) for duty in duties]
        for thread in threads:
            thread.start()
        with for_writing(self._contest.database) as db:
            for thread in threads:
                while thread.is_alive():
                    with suppress(sqlite3.Error):  # which the duties report
                        self._rounds.interrupt_if_due(db)
                    thread.join(IDLE_SECONDS)

    def _keep_at(self, duty: str, step: Step, niceness: int) -> None:
        os.nice(niceness)  # on Linux, of this thread and what it starts
        try:
            with (
                for_writing(self._contest.database) as db,
                WorkerOptions(size=1).workers(self._contest.database) as workers,
            ):
                workers.stopping = self.stopping
                wait = 0.0
                while not self.stopping.wait(wait):
                    wait = self._attempt(db, duty, partial(step, db, workers))
        except Exception:
            traceback.print_exc()
        finally:
            self.stopping.set()  # and the server starts another runner

    def _attempt(self, db: Database, duty: str, step: Callable[[], bool]) -> float:
        """Gives how long to wait before the next."""
        try:
            if not step():
                return IDLE_SECONDS
            contests.set_trouble(db, self._contest.id, duty, None)
        except Stopped:
            pass
        except (ArenaError, OSError, sqlite3.Error) as error:
            with suppress(sqlite3.Error):  # as on a full disk
                contests.set_trouble(db, self._contest.id, duty, f"At {now()}, in {duty}: {error}")
            return RETRY_SECONDS
        return 0

    def _judge_next(self, db: Database, workers: Workers) -> bool:
        with self._lock:
            upload = next(
                (upload for upload in waiting(db, self._contest.id) if upload.entrant not in self._judging),
                None,
            )
            if upload is None:
                return False
            self._judging.add(upload.entrant)
        try:
            judge(db, self._contest, upload, workers)
        finally:
            with self._lock:
                self._judging.remove(upload.entrant)
        return True


def main() -> None:
    runner = _Duties(pickle.load(sys.stdin.buffer))

    def end_with_the_server() -> None:
        os.read(0, 1)
        runner.stopping.set()

    threading.Thread(target=end_with_the_server, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: runner.stopping.set())
    runner.run()
