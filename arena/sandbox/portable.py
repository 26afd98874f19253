"""Starts a bot's process in a way that works on any system, and confines nothing: for Windows and macOS.

Each process is a new Python. Its sleep is inferred from its CPU time, and its memory is watched, not capped.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

from arena.python import ENVIRONMENT, command
from arena.sandbox.child import Child
from arena.sandbox.handle import Memory
from arena.sandbox.loading import require_engine


class PortableLauncher:
    process_mb = 35

    def __init__(self) -> None:
        self._started: list[Spawned] = []

    @cached_property
    def scratch(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="arena-")).resolve()

    def prepare(self, main: str) -> None:
        require_engine(main)

    def start(self, measured: bool) -> "Spawned":
        self._started = [*(process for process in self._started if not process.is_dead()), Spawned()]
        return self._started[-1]

    def close(self) -> None:
        for process in self._started:
            process.end()
        shutil.rmtree(self.scratch, ignore_errors=True)


class Spawned:
    def __init__(self) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            for end in (self.socket, theirs):
                if end.family == socket.AF_INET:  # as a pair is on Windows
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._popen = _start(theirs)
        self._process = psutil.Process(self._popen.pid)
        self._cpu_seconds = 0.0
        self._memory = Memory()

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            self._cpu_seconds = sum(self._process.cpu_times()[:2])
        return self._cpu_seconds

    def asleep(self) -> None:
        """Not known: on macOS psutil calls a sleeping process running."""

    def threads(self) -> int:
        return 0

    def memory(self) -> Memory:
        with suppress(psutil.Error):
            now = self._process.memory_info()
            counted = now.vms if sys.platform == "win32" else now.rss  # on Windows, what it has claimed
            peak, _, resident = map(max, self._memory, (counted / 2**20, 0, now.rss / 2**20))
            self._memory = Memory(peak, counted / 2**20, resident)
        return self._memory

    def pause(self) -> None:
        pass

    def resume(self) -> None:
        pass

    def abort(self) -> None:
        if self._popen.stdin:
            self._popen.stdin.close()

    def is_dead(self) -> bool:
        return self._popen.poll() is not None

    def end(self) -> int:
        self._popen.kill()
        self.abort()
        self.socket.close()
        return self._popen.wait()


def _start(channel: socket.socket) -> "subprocess.Popen[bytes]":
    words = command(__name__, channel.fileno())
    env = os.environ | ENVIRONMENT
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "bufsize": 0}
    if sys.platform != "win32":
        return subprocess.Popen(words, env=env, pass_fds=[channel.fileno()], start_new_session=True, **pipes)
    # A virtual environment's python.exe only starts the real one, which is the one to time.
    words[0], env["__PYVENV_LAUNCHER__"] = sys._base_executable, sys.executable
    process = subprocess.Popen(words, env=env, **pipes)
    process.stdin.write(channel.share(process.pid))
    return process


def main(channel: str) -> None:
    if sys.platform == "win32":
        ours = socket.fromshare(os.read(0, 4096))
    else:
        ours = socket.socket(fileno=int(channel))
    child = Child(ours.makefile("rb"), ours.makefile("wb"))
    lifeline = os.dup(0)
    # Until now a failure of the arena's own could show. On Windows, libraries hang if input is being read.
    for standard in (0, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)

    def die_when_told() -> None:
        """Its standard input closes if the worker dies, or wants it gone."""
        try:
            os.read(lifeline, 1)
            child.note_where_it_is()
        finally:
            os._exit(1)

    threading.Thread(target=die_when_told, daemon=True).start()
    try:
        child.live(lambda _: None)
    finally:
        os._exit(1)
