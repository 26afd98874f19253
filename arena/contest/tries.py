"""Plays one match for an entrant who presses Try it.

Nothing of a try is stored, and it has only the processor time that all else leaves, so it can delay nothing.
"""

import os
import secrets
import threading
import time
import traceback
from collections import defaultdict, deque
from typing import NamedTuple

from arena.authoring.watching import Watched, watch
from arena.contest.contest import Contest, Refused
from arena.contest.editor import MOST_IN_EDITOR
from arena.contest.runner import BEHIND_ALL
from arena.entries.code import BotCode
from arena.errors import ArenaError
from arena.league.seeds import fresh_seed
from arena.running.worker_options import WorkerOptions
from arena.workers.jobs import Workers

AT_ONCE = 2  # of different people, so that one slow bot keeps nobody else waiting
TRIES_A_MINUTE = 20
MOST_WAITING = 200
KEPT_FOR_EACH = 3  # a team may share one link
FAILED = "The arena could not play it just now. Try again, and tell the organiser if that fails too."


class Try:
    def __init__(self, person: int, code: BotCode) -> None:
        self.id = secrets.token_hex(8)
        self.person = person
        self.code = code
        self.asked = time.monotonic()
        self.outcome: Watched | str | None = None  # or why there is none


class Progress(NamedTuple):
    tried: Try
    ahead: int  # in the queue


class Tries:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        self._waiting = deque[Try]()
        self._playing = set[int]()  # people
        self._recent: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=TRIES_A_MINUTE))
        self._kept: dict[int, deque[Try]] = defaultdict(lambda: deque(maxlen=KEPT_FOR_EACH))
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(AT_ONCE)]
        for thread in self._threads:
            thread.start()

    def add(self, person: int, code: BotCode) -> str:
        """`person` is the entrant whose link it came by. Gives its id."""
        if code.size > MOST_IN_EDITOR:
            raise Refused(
                413, f"Only code of up to {MOST_IN_EDITOR // 1000} KB can be tried. Submit it instead."
            )
        tried = Try(person, code)
        with self._changed:
            recent, kept = self._recent[person], self._kept[person]
            if len(recent) == TRIES_A_MINUTE and recent[0] > tried.asked - 60:
                raise Refused(429, f"You may try {TRIES_A_MINUTE} times a minute. Wait a moment.")
            if len(kept) == KEPT_FOR_EACH and kept[0].outcome is None:
                raise Refused(429, "Your earlier tries are still waiting. Wait a moment.")
            if len(self._waiting) >= MOST_WAITING:
                raise Refused(429, "Too many people are trying their bots. Wait a moment.")
            recent.append(tried.asked)
            kept.append(tried)
            self._waiting.append(tried)
            self._changed.notify()
        return tried.id

    def find(self, person: int, number: str) -> Progress:
        with self._changed:
            for tried in self._kept[person]:
                if tried.id == number:
                    return Progress(tried, self._waiting.index(tried) if tried in self._waiting else 0)
        raise Refused(404, "That try is no longer kept. Press Try it again.")

    def close(self) -> None:
        self._stopping.set()
        with self._changed:
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        os.nice(BEHIND_ALL)  # on Linux, of this thread and what it starts
        with WorkerOptions(size=1).workers(self._contest.database) as workers:
            workers.stopping = self._stopping
            while tried := self._next():
                tried.outcome = self._play(tried.code, workers)
                with self._changed:
                    self._playing.remove(tried.person)
                    self._changed.notify_all()

    def _next(self) -> Try | None:
        with self._changed:
            while not self._stopping.is_set():
                if tried := next((each for each in self._waiting if each.person not in self._playing), None):
                    self._waiting.remove(tried)
                    self._playing.add(tried.person)
                    return tried
                self._changed.wait()
        return None

    def _play(self, code: BotCode, workers: Workers) -> Watched | str:
        """Its seed is drawn for it alone, so no deal that it shows is ever scored."""
        try:
            return watch(code, self._contest.practice_opponents, self._contest.league, fresh_seed(), workers)
        except Exception as error:  # whose words may have the server's paths
            if not isinstance(error, ArenaError | OSError):
                traceback.print_exc()
            return FAILED
