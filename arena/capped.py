"""Calls a function in another process, with a cap on its time and memory. Strangers' files are parsed so.

The function is the arena's own and runs none of their code, so that process is not confined. It is kept for
the next call.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import psutil

from arena.errors import InputError, ResourceError
from arena.python import ENVIRONMENT, command

R = TypeVar("R")

MOST_SECONDS = 10  # of CPU time, so that a busy machine is charged to nobody
MOST_MB = 1000
WATCH_SECONDS = 0.05
TOO_SLOW = f"it takes over {MOST_SECONDS} s to read"
TOO_LARGE = f"it takes over {MOST_MB:,} MB of memory to read"


class OverCap(InputError):
    pass


class _Helper:
    def __init__(self) -> None:
        self.owner = os.getpid()
        self._popen = subprocess.Popen(
            command(__name__),
            env=os.environ | ENVIRONMENT,
            cwd=os.path.abspath(os.sep),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of the way of Ctrl-C
        )
        self._passed = ""  # a cap, in words
        self._process = psutil.Process(self._answer())  # on Windows, the one that was started starts it

    def _answer(self) -> Any:
        assert self._popen.stdout
        try:
            return pickle.load(self._popen.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise self._why_it_died() from None

    def _why_it_died(self) -> Exception:
        status = self._popen.wait()
        if self._passed:
            return OverCap(self._passed)
        if hasattr(self, "_process") and -status not in (getattr(signal, "SIGKILL", None), signal.SIGTERM):
            return OverCap("it is too large, or nested too deeply, to read")
        return ResourceError("the process that reads hand-ins has died; check free memory")

    def call(self, function: Callable[..., R], arguments: tuple[object, ...]) -> tuple[R, Exception | None]:
        assert self._popen.stdin
        done = threading.Event()
        threading.Thread(target=self._watch, args=[done], daemon=True).start()
        try:
            with suppress(OSError):  # its answer says why
                pickle.dump((function, arguments), self._popen.stdin)
                self._popen.stdin.flush()
            answer: tuple[R, Exception | None] = self._answer()
            return answer
        finally:
            done.set()

    def _watch(self, done: threading.Event) -> None:
        with suppress(psutil.Error):
            start = None
            while not done.wait(WATCH_SECONDS):
                used = sum(self._process.cpu_times()[:2])
                start = used if start is None else start
                if used - start > MOST_SECONDS:
                    self._passed = TOO_SLOW
                elif self._process.memory_info().rss > MOST_MB << 20:
                    self._passed = TOO_LARGE
                if self._passed:
                    return self._process.kill()

    @property
    def is_ready(self) -> bool:
        return self.owner == os.getpid() and not self._passed and self._popen.poll() is None

    def close(self) -> None:
        if self.owner == os.getpid():
            with suppress(psutil.Error):
                self._process.kill()
            with suppress(OSError):
                self._popen.communicate()


_idle: list[_Helper] = []  # several threads may each need one


def capped(function: Callable[..., R], *arguments: object) -> R:
    """The function, its arguments and its result are pickled. Any path must be absolute."""
    helper = _ready_helper()
    try:
        result, error = helper.call(function, arguments)
    except BaseException:
        helper.close()
        raise
    _idle.append(helper)
    if isinstance(error, MemoryError):
        raise OverCap(TOO_LARGE)
    if error:
        raise error
    return result


def _ready_helper() -> _Helper:
    with suppress(IndexError):
        while not (helper := _idle.pop()).is_ready:
            helper.close()
        return helper
    return _Helper()


@atexit.register
def close_helpers() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().close()


def main() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    if sys.platform == "linux":  # where memory can be capped as well as watched
        import resource

        most = psutil.Process().memory_info().vms + (2 * MOST_MB << 20)
        with suppress(ValueError):  # a lower limit stays
            resource.setrlimit(resource.RLIMIT_AS, (most, most))
    answer: object = os.getpid()
    while True:
        pickle.dump(answer, answers)
        answers.flush()
        answer = _do_next(requests)


def _do_next(requests: Any) -> tuple[object, Exception | None]:
    if not requests.peek(1):
        os._exit(0)
    if sys.platform != "win32":  # in case whoever is watching has been killed
        signal.setitimer(signal.ITIMER_PROF, 2 * MOST_SECONDS)
    function, arguments = pickle.load(requests)
    try:
        return function(*arguments), None
    except Exception as error:
        return None, error
