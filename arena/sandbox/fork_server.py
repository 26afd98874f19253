"""The fork server: a process that has loaded NumPy and the arena, and knows nothing of any league.

Bots' processes are forked from it and not from a worker, whose memory holds the seed. It outlives a worker
that is killed just long enough to end them and delete their files.
"""

import gc
import os
import resource
import signal
import socket
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

import psutil

from arena.entries.code import MAINS
from arena.sandbox import confinement
from arena.sandbox.child import Child
from arena.sandbox.loading import engine_for
from arena.sandbox.warming import warm_up
from arena.sandbox.wire import FORK, NUMBER, PREPARE, RESERVE, Setup

OPEN_FILES = 256


def serve(control: socket.socket, parent_folder: str) -> None:
    warm_up()
    address_space = psutil.Process().memory_info().vms
    os.environ.pop("PYTHONUSERBASE", None)
    gc.freeze()

    children: set[int] = set()
    with tempfile.TemporaryDirectory(prefix="arena-", dir=parent_folder) as scratch:
        try:
            control.sendall(os.fsencode(scratch) + b"\0")
            while True:
                request, channels, *_ = socket.recv_fds(control, NUMBER.size, 1)
                if not request:
                    break
                [pid] = NUMBER.unpack(request)
                if pid >= PREPARE:
                    with suppress(Exception):  # each child that needs it reports why not
                        engine_for(MAINS[pid - PREPARE]).warm_up()
                    gc.freeze()
                    address_space = psutil.Process().memory_info().vms
                    control.sendall(NUMBER.pack(0))
                    continue
                if pid < FORK:
                    dead = os.waitid(os.P_PID, -pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
                    control.sendall(NUMBER.pack(bool(dead)))
                    continue
                if pid > FORK:
                    children.remove(pid)
                    control.sendall(NUMBER.pack(_end(pid)))
                    continue
                if (pid := _fork(control, channels[0], address_space)) > 0:
                    children.add(pid)
                os.close(channels[0])
                control.sendall(NUMBER.pack(pid))
        except ConnectionError:
            pass
        finally:
            for pid in children:
                _end(pid)


def _fork(control: socket.socket, channel: int, address_space: int) -> int:
    try:
        pid = os.fork()
    except OSError as error:
        return -(error.errno or 1)
    if pid == 0:
        _become_child(control, channel, address_space)
    os.setpgid(pid, pid)
    return pid


def _become_child(control: socket.socket, channel: int, address_space: int) -> NoReturn:
    try:
        control.close()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        nothing = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nothing, standard)
        os.close(nothing)
        streams = os.fdopen(channel, "rb"), os.fdopen(channel, "wb", closefd=False)
        Child(*streams).live(partial(_confine, address_space))
    finally:
        os._exit(1)


def _confine(address_space: int, setup: Setup) -> int | None:
    """Gives the megabytes that it has, if the machine's own limits leave fewer than it should."""
    with suppress(OSError):  # if the machine runs short, it takes a bot before anything of value
        Path("/proc/self/oom_score_adj").write_text("1000")
    before = address_space + RESERVE
    wanted = before + (setup.memory_mb << 20)
    limits = {
        resource.RLIMIT_AS: wanted,
        resource.RLIMIT_DATA: wanted,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: OPEN_FILES + len(confinement.readable()),  # which the sandbox holds open
    }
    if setup.confined:
        limits |= {resource.RLIMIT_FSIZE: os.path.getsize(setup.crash_log), resource.RLIMIT_SIGPENDING: 64}
    for limit, most in limits.items():
        _, ceiling = resource.getrlimit(limit)
        limits[limit] = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(limit, (limits[limit],) * 2)
    if setup.confined:
        confinement.confine(setup.folder)
    given = min(limits[resource.RLIMIT_AS], limits[resource.RLIMIT_DATA])
    return max(given - before, 0) >> 20 if given < wanted else None


def _end(pid: int) -> int:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)  # a trusted bot may have started processes
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _keep_niceness() -> None:
    """Linux may share the processor among sessions first, and this new one has a niceness of 0."""
    niceness = os.nice(0)
    while niceness > 0:
        try:
            Path("/proc/self/autogroup").write_text(str(niceness))
            return
        except BlockingIOError:  # the whole machine may make one such change in a tenth of a second
            time.sleep(0.1)
        except OSError:  # it does not share in that way
            return


def main(control: str, parent_folder: str) -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    _keep_niceness()
    serve(socket.socket(fileno=int(control)), parent_folder)
    os._exit(0)
