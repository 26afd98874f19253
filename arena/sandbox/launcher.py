"""A worker's handle on its fork server."""

import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

from arena.errors import ArenaError
from arena.sandbox.fork_server import FORK, NUMBER

# All that a bot finds in its environment.
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "LC_ALL": "C.UTF-8",
    # More threads or arenas would spend a bot's memory and time for it.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_TOP_PAD_": "1000000",  # so that each request reuses the pages of the last
    "MALLOC_MMAP_THRESHOLD_": "1000000",
}


class LauncherLost(ArenaError):
    def __str__(self) -> str:
        return "the process that starts bots has died"


class Launcher:
    def __init__(self) -> None:
        self.saw_kill = False  # of a bot's process, by someone else
        self._control, theirs = socket.socketpair()
        to_start = {"PYTHONUSERBASE": site.getuserbase()}
        to_start |= {key: os.environ[key] for key in ["LD_LIBRARY_PATH"] if key in os.environ}
        python = [sys.executable, "-P", "-B", "-X", "utf8"]
        with theirs:
            self._server = subprocess.Popen(
                [*python, "-m", "arena.sandbox.fork_server", str(theirs.fileno()), tempfile.gettempdir()],
                env=ENVIRONMENT | to_start,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # out of the way of Ctrl-C, and of whatever kills the run's group
            )

    @cached_property
    def scratch(self) -> Path:
        """A private folder that goes when the launcher does. The server's first words are its path."""
        path = b""
        while not path.endswith(b"\0"):
            path += self._receive(4096)
        return Path(os.fsdecode(path[:-1]))

    def fork(self) -> tuple[int, socket.socket]:
        """A new process, and the line to it."""
        ours, theirs = socket.socketpair()
        with theirs:
            return self._request(FORK, [theirs.fileno()]), ours

    def end(self, pid: int) -> int:
        """Kill a process if it lives, and give its exit code. Until then its id cannot pass to another."""
        return self._request(pid, [])

    def close(self) -> None:
        self._control.close()
        if self._server.wait() and "scratch" in vars(self):
            shutil.rmtree(self.scratch, ignore_errors=True)

    def _request(self, number: int, channels: list[int]) -> int:
        assert self.scratch
        try:
            socket.send_fds(self._control, [NUMBER.pack(number)], channels)
        except ConnectionError:
            raise LauncherLost from None
        answer: int = NUMBER.unpack(self._receive(NUMBER.size))[0]
        return answer

    def _receive(self, size: int) -> bytes:
        try:
            if received := self._control.recv(size):
                return received
        except ConnectionError:
            pass
        raise LauncherLost
