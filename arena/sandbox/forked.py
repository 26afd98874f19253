"""Linux's way to start a bot's process, from the fork server, and to watch it, through /proc."""

import os
import re
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from arena.errors import Shortage
from arena.sandbox.fork_server import FORK, NUMBER
from arena.sandbox.handle import Memory
from arena.sandbox.wire import RESERVE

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


LOST = "the process that starts bots has died"


class ForkLauncher:
    def __init__(self) -> None:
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
        """The server's first words are its path."""
        path = b""
        while not path.endswith(b"\0"):
            path += self._receive(4096)
        return Path(os.fsdecode(path[:-1]))

    def start(self, measured: bool) -> "Forked":
        ours, theirs = socket.socketpair()
        with theirs:
            return Forked(self, self.request(FORK, theirs.fileno()), ours, measured)

    def close(self) -> None:
        self._control.close()
        if self._server.wait() and "scratch" in vars(self):
            shutil.rmtree(self.scratch, ignore_errors=True)

    def request(self, number: int, *channels: int) -> int:
        _ = self.scratch  # comes before any answer
        try:
            socket.send_fds(self._control, [NUMBER.pack(number)], channels)
        except ConnectionError:
            raise Shortage(LOST) from None
        answer: int = NUMBER.unpack(self._receive(NUMBER.size))[0]
        return answer

    def _receive(self, size: int) -> bytes:
        with suppress(ConnectionError):
            if received := self._control.recv(size):
                return received
        raise Shortage(LOST)


class Forked:
    """The server reaps it only at `end`, so until then its id cannot pass to another process."""

    def __init__(self, launcher: ForkLauncher, pid: int, channel: socket.socket, measured: bool) -> None:
        self._launcher, self._pid, self.socket, self._cpu_seconds = launcher, pid, channel, 0.0
        # Opened now: where /proc is mounted with hidepid, a process vanishes from it once it is confined.
        self._status = os.open(f"/proc/{pid}/status", os.O_RDONLY) if measured else None
        self._before = self._peaks()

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
            return os.stat(f"/proc/{self._pid}/task").st_nlink - 2
        except OSError:
            return 1

    def memory(self) -> Memory:
        counted, resident = (now - before for now, before in zip(self._peaks(), self._before))
        return Memory(max(counted - (RESERVE >> 20), 0), max(resident, 0))

    def _peaks(self) -> Memory:
        status = b""
        if self._status is not None:
            with suppress(OSError):
                status = os.pread(self._status, 1 << 14, 0)
        kilobytes = re.findall(rb"^Vm(?:Peak|HWM):\s*(\d+)", status, re.M) or [0, 0]
        return Memory(*(int(each) / 1024 for each in kilobytes))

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
