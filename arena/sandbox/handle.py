"""What the sandbox needs of a process, however it was started."""

import socket
from pathlib import Path
from typing import NamedTuple, Protocol


class Memory(NamedTuple):
    """In megabytes."""

    peak: float = 0  # of what counts against memory_mb
    counted: float = 0  # now
    peak_resident: float = 0


class Handle(Protocol):
    socket: socket.socket

    def cpu_seconds(self) -> float: ...

    def asleep(self) -> bool | None:
        """Whether none of its threads wants a CPU, or None if that cannot be seen."""

    def threads(self) -> int:
        """Besides its main one."""

    def memory(self) -> Memory: ...

    def pause(self) -> None: ...

    def resume(self) -> None: ...

    def abort(self) -> None:
        """Ask it to write down where it is, and die."""

    def is_dead(self) -> bool: ...

    def end(self) -> int:
        """Kill it if it lives, and give its exit code: minus the number of a signal that ended it."""


class Launcher(Protocol):
    process_mb: int  # what a process takes of the machine's memory before its bot is loaded

    @property
    def scratch(self) -> Path:
        """A private folder that goes when the launcher does."""

    def prepare(self, main: str) -> None:
        """For bots with this main file to be started."""

    def start(self, measured: bool) -> Handle:
        """A process that waits for its setup. Only if `measured` need it know its memory."""

    def close(self) -> None:
        """End all of its processes."""
