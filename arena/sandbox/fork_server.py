"""The fork server: a process that has loaded NumPy and the arena, and knows nothing of any league.

Bots' processes are forked from it and not from a worker, whose memory holds the seed. It outlives a worker
that is killed just long enough to end them and delete their files.
"""

import gc
import os
import signal
import socket
import struct
import sys
import tempfile
from contextlib import suppress
from typing import NoReturn

NUMBER = struct.Struct("=i")
# A child's id asks to kill it, and is answered with its exit code. Minus its id asks whether it is dead.
FORK = 0


def serve(control: socket.socket, parent_folder: str) -> None:
    import psutil

    from arena.errors import ArenaError
    from arena.sandbox import child, confinement  # noqa: F401 - loaded once here, and shared by every child
    from arena.strategy.instances import seed_generators

    seed_generators(0)  # loads numpy.random
    with suppress(ArenaError):  # each child that needs it reports why not
        confinement.require()
        confinement.readable()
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
                if pid < FORK:
                    dead = os.waitid(os.P_PID, -pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
                    control.sendall(NUMBER.pack(bool(dead)))
                    continue
                if pid > FORK:
                    children.remove(pid)
                    control.sendall(NUMBER.pack(_end(pid)))
                    continue
                if (pid := os.fork()) == 0:
                    _become_child(control, channels[0], address_space)
                children.add(pid)
                os.setpgid(pid, pid)
                os.close(channels[0])
                control.sendall(NUMBER.pack(pid))
        except ConnectionError:
            pass
        finally:
            for pid in children:
                _end(pid)


def _become_child(control: socket.socket, channel: int, address_space: int) -> NoReturn:
    from arena.sandbox.child import Child

    try:
        control.close()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        nothing = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nothing, standard)
        os.close(nothing)
        Child(channel, address_space).live()
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)  # a trusted bot may have started processes
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


if __name__ == "__main__":
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
    os._exit(0)
