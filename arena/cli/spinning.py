"""Shows that a command is at work, whenever it has printed nothing for a while."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

QUIET_SECONDS = 1.5


class _Spinner:
    def __init__(self) -> None:
        self._wanted = False
        self._lock = threading.RLock()
        self._shown = ExitStack()
        self._timer: threading.Timer | None = None

    @contextmanager
    def wanted(self, wanted: bool) -> Iterator[None]:
        with self.out_of_the_way():
            before, self._wanted = self._wanted, wanted
        try:
            yield
        finally:
            with self.out_of_the_way():
                self._wanted = before

    @contextmanager
    def out_of_the_way(self) -> Iterator[None]:
        with self._lock:
            if self._timer:
                self._timer.cancel()
                self._timer = None
            self._shown.close()
            yield
            if self._wanted:
                self._timer = threading.Timer(QUIET_SECONDS, self._show)
                self._timer.start()

    def _show(self) -> None:
        from rich.console import Console

        with self._lock:
            if threading.current_thread() is self._timer:
                self._shown.enter_context(Console(stderr=True).status("Working"))


_spinner = _Spinner()
out_of_the_way = _spinner.out_of_the_way


def spinner(wanted: bool = True) -> AbstractContextManager[None]:
    """On a terminal. Turn it off round whatever uses the terminal in another way."""
    return _spinner.wanted(wanted and sys.stderr.isatty())
