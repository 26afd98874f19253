"""Linux's way to start a bot's process, from the fork server, and to watch it, through /proc."""

import os
import re
import shutil
import signal
import site
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from arena.entries.code import MAINS
from arena.errors import ResourceError
from arena.python import ENVIRONMENT, command
from arena.sandbox.handle import Memory
from arena.sandbox.loading import require_engine
from arena.sandbox.wire import FORK, NUMBER, PREPARE

LOST = "the process that starts bots has died; if it did not say why, check free memory"


class ForkLauncher:
    process_mb = 4

    def __init__(self) -> None:
        self._control, theirs = socket.socketpair()
        to_start = {"PYTHONUSERBASE": site.getuserbase()}
        to_start |= {key: os.environ[key] for key in ["LD_LIBRARY_PATH"] if key in os.environ}
        with theirs:
            self._server = subprocess.Popen(
                command("arena.sandbox.fork_server", theirs.fileno(), tempfile.gettempdir()),
                env=ENVIRONMENT | to_start,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # out of the way of Ctrl-C, and of whatever kills the run's group
            )

    @cached_property
    def scratch(self) -> Path:
        """The server's first words are its path."""
        path = b""
        while not path.endswith(b"\0"):
            path += self._receive(4096)
        return Path(os.fsdecode(path[:-1]))

    def prepare(self, main: str) -> None:
        require_engine(main)
        self.request(PREPARE + MAINS.index(main))

    def start(self, measured: bool) -> "Forked":
        ours, theirs = socket.socketpair()
        with theirs:
            pid = self.request(FORK, theirs.fileno())
        if pid < 0:
            raise OSError(-pid, os.strerror(-pid))
        return Forked(self, pid, ours, measured)

    def close(self) -> None:
        self._control.close()
        if self._server.wait() and "scratch" in vars(self):
            shutil.rmtree(self.scratch, ignore_errors=True)

    def request(self, number: int, *channels: int) -> int:
        _ = self.scratch  # comes before any answer
        try:
            socket.send_fds(self._control, [NUMBER.pack(number)], channels)
        except ConnectionError:
            raise ResourceError(LOST) from None
        answer: int = NUMBER.unpack(self._receive(NUMBER.size))[0]
        return answer

    def _receive(self, size: int) -> bytes:
        with suppress(ConnectionError):
            if received := self._control.recv(size):
                return received
        raise ResourceError(LOST)


class Forked:
    """The server reaps it only at `end`, so until then its id cannot pass to another process."""

    def __init__(self, launcher: ForkLauncher, pid: int, channel: socket.socket, measured: bool) -> None:
        self._launcher = launcher
        self._pid = pid
        self.socket = channel
        self._cpu_seconds = 0.0
        # Opened now: where /proc is mounted with hidepid, a process vanishes from it once it is confined.
        self._status = os.open(f"/proc/{pid}/status", os.O_RDONLY) if measured else None

    def cpu_seconds(self) -> float:
        with suppress(OSError):
            self._cpu_seconds = time.clock_gettime(~self._pid << 3 | 2)  # as clock_getcpuclockid(3) gives
        return self._cpu_seconds

    def asleep(self) -> bool | None:
        try:
            threads = os.listdir(f"/proc/{self._pid}/task")
        except OSError:
            return None
        for thread in threads:
            with suppress(OSError), open(f"/proc/{self._pid}/task/{thread}/stat", "rb", buffering=0) as stat:
                if stat.read(1000).rpartition(b") ")[2][:1] in (b"R", b"D"):
                    return False
        return True

    def threads(self) -> int:
        try:
            return os.stat(f"/proc/{self._pid}/task").st_nlink - 3  # less `.`, `..` and the main thread
        except OSError:
            return 0

    def memory(self) -> Memory:
        status = b""
        if self._status is not None:
            with suppress(OSError):
                status = os.pread(self._status, 1 << 14, 0)
        kilobytes = re.findall(rb"^Vm(?:Peak|Size|HWM):\s*(\d+)", status, re.M)
        return Memory(*(int(amount) / 1024 for amount in kilobytes))

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def abort(self) -> None:
        self._signal(signal.SIGABRT)
        self.resume()

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, number)

    def is_dead(self) -> bool:
        return bool(self._launcher.request(-self._pid))

    def end(self) -> int:
        status = self._launcher.request(self._pid)
        self.socket.close()
        if self._status is not None:
            os.close(self._status)
        return status
