"""What a WebAssembly bot's imports do. Any function can be imported. One that is not here traps if called."""

import random
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

import numpy as np
import wasmtime
from numpy.typing import NDArray

from arena.strategy.instances import EngineExit, EngineFault

WASI = "wasi_snapshot_preview1"
BAD_DESCRIPTOR = 8
FOLDER = 3  # a descriptor that is there only so that opening a file is a fault, and not a quiet null
START = 1_767_225_600 * 10**9  # nanoseconds, at the start of 2026
MOST_PRINTED = 4000
SUBSCRIPTION = np.dtype(
    {
        "names": ["own", "kind", "time", "flags"],
        "formats": ["<u8", "u1", "<u8", "<u2"],
        "offsets": [0, 8, 24, 40],
        "itemsize": 48,
    }
)
EVENT = np.dtype({"names": ["own", "kind"], "formats": ["<u8", "u1"], "offsets": [0, 10], "itemsize": 32})
Memory = NDArray[np.uint8]


def _at(memory: Memory, start: int, kind: Any, count: int = 1) -> NDArray[Any]:
    start, size = start % 2**32, np.dtype(kind).itemsize * (count % 2**32)
    if start + size > len(memory):
        raise EngineFault("Trap", "Trap: it gave one of its imports a bad pointer")
    found: NDArray[Any] = memory[start : start + size].view(kind)
    return found


def _log(memory: Memory, start: int, size: int) -> None:
    sys.stdout.write(_at(memory, start, "u1", size)[-MOST_PRINTED:].tobytes().decode(errors="replace"))


def _write(memory: Memory, descriptor: int, pieces: int, count: int, written: int) -> int:
    if descriptor not in (1, 2):
        return BAD_DESCRIPTOR
    listed = _at(memory, pieces, "<u4", 2 * count).reshape(-1, 2)
    for start, size in listed.tolist():
        _log(memory, start, size)
    _at(memory, written, "<u4")[:] = listed[:, 1].sum()
    return 0


def _describe(memory: Memory, descriptor: int, status: int) -> int:
    """Output is a terminal, so that C sends each line as it is printed."""
    _at(memory, status, "<u4", 6)[:] = (
        (3, 0, *[2**32 - 1] * 4) if descriptor == FOLDER else (2, 0, 0, 0, 0, 0)
    )
    return 0


def _describe_folder(memory: Memory, descriptor: int, status: int) -> int:
    if descriptor != FOLDER:
        return BAD_DESCRIPTOR
    _at(memory, status, "<u4", 2)[:] = 0, 1
    return 0


def _name_folder(memory: Memory, descriptor: int, start: int, size: int) -> int:
    _at(memory, start, "u1")[:] = ord("/")
    return 0


def _none(memory: Memory, count: int, size: int) -> int:
    _at(memory, count, "<u4")[:] = _at(memory, size, "<u4")[:] = 0
    return 0


def _random_bytes(memory: Memory, start: int, size: int) -> int:
    wanted = _at(memory, start, "u1", size)
    wanted[:] = np.frombuffer(random.randbytes(len(wanted)), np.uint8)
    return 0


def _resolution(memory: Memory, clock: int, place: int) -> int:
    _at(memory, place, "<u8")[:] = 1
    return 0


def _exit(memory: Memory, status: int) -> NoReturn:
    raise EngineExit("Exit", f"It called exit({status}).")


def _text(memory: Memory, start: int) -> str:
    """AssemblyScript's, whose size is just before it."""
    size = min(_at(memory, start - 4, "<u4").sum(dtype=int), MOST_PRINTED) if start else 0
    return _at(memory, start, "u1", size).tobytes().decode("utf-16-le", "replace")


def _abort(memory: Memory, message: int, file: int, line: int, column: int) -> NoReturn:
    raise EngineFault("Abort", f"    in {_text(memory, file)}:{line}\nAbort: {_text(memory, message)}")


def _print(memory: Memory, text: int, count: int = 0, *numbers: float) -> None:
    print(_text(memory, text), *numbers[:count])


def _refuse(name: str, *_: object) -> NoReturn:
    story = f"It called {name}, which the arena does not offer: a bot can print, and has no files or network"
    raise EngineFault("LinkError", story)


class Imports:
    """Of one instance. Its clocks stand still unless it sleeps, so that runs repeat."""

    def __init__(self, load_history: Callable[[], None]) -> None:
        self._now = START
        levels = ("log", "info", "warn", "error", "debug")
        self._offered: dict[str, dict[str, Callable[..., Any]]] = {
            "pokdeng": {"log": _log, "load_history": lambda _: load_history()},
            WASI: {
                "fd_write": _write,
                "fd_fdstat_get": _describe,
                "fd_prestat_get": _describe_folder,
                "fd_prestat_dir_name": _name_folder,
                **dict.fromkeys(["fd_close", "fd_seek", "fd_filestat_get"], lambda *_: BAD_DESCRIPTOR),
                **dict.fromkeys(["environ_sizes_get", "args_sizes_get"], _none),
                **dict.fromkeys(
                    ["environ_get", "args_get", "sched_yield", "fd_fdstat_set_flags"], lambda *_: 0
                ),
                "clock_time_get": self._time,
                "clock_res_get": _resolution,
                "poll_oneoff": self._sleep,
                "random_get": _random_bytes,
                "proc_exit": _exit,
            },
            "env": {  # AssemblyScript's
                "abort": _abort,
                "seed": lambda _: float(random.getrandbits(52) + 1),
                **dict.fromkeys(["trace", *(f"console.{level}" for level in levels)], _print),
                **dict.fromkeys(["Date.now", "performance.now"], lambda _: self._now / 1e6),
            },
        }

    def _time(self, memory: Memory, clock: int, precision: int, place: int) -> int:
        _at(memory, place, "<u8")[:] = self._now
        return 0

    def _sleep(self, memory: Memory, wanted: int, events: int, count: int, place: int) -> int:
        """The first thing that it waits for happens at once."""
        [(own, kind, time, is_absolute)] = _at(memory, wanted, SUBSCRIPTION).tolist()
        if kind == 0:
            self._now = max(self._now, time if is_absolute else self._now + time) % 2**64
        _at(memory, events, "u1", EVENT.itemsize)[:] = 0
        _at(memory, events, EVENT)[:] = own, kind
        _at(memory, place, "<u4")[:] = 1
        return 0

    def linked(self, store: wasmtime.Store, module: wasmtime.Module) -> list[wasmtime.Func]:
        functions = []
        for wanted in module.imports:
            name = f"{wanted.module}.{wanted.name}"
            if not isinstance(wanted.type, wasmtime.FuncType):
                raise EngineFault("LinkError", f"It imports {name}, but only functions can be imported")
            function = self._offered.get(wanted.module, {}).get(wanted.name or "", partial(_refuse, name))
            functions.append(
                wasmtime.Func(
                    store,
                    wanted.type,
                    partial(_call, name, function, len(wanted.type.results)),
                    access_caller=True,
                )
            )
        return functions


def _call(
    name: str, function: Callable[..., Any], results: int, caller: wasmtime.Caller, *arguments: object
) -> Any:
    """Its memory moves when it grows, so that is found anew each time."""
    memory = caller.get("memory")
    content: Any = memory.get_buffer_ptr(caller) if isinstance(memory, wasmtime.Memory) else b""
    try:
        result = function(np.frombuffer(content, np.uint8), *arguments)
    except TypeError:  # it was declared with other parameters
        _refuse(name)
    return result if results == (result is not None) else _refuse(name)
