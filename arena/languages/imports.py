"""All that a WebAssembly bot may import: two functions of the arena's, and enough of WASI to print."""

import random
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import wasmtime
from numpy.typing import NDArray

from arena.strategy.instances import EngineExit, EngineFault

OURS = "pokdeng"
WASI = "wasi_snapshot_preview1"
BAD_DESCRIPTOR = 8
MOST_PRINTED = 4000


def offered(
    memory: Callable[[], NDArray[np.uint8]], load_history: Callable[[], None]
) -> dict[tuple[str, str], Callable[..., Any]]:
    def words(start: int, count: int) -> NDArray[np.uint32]:
        return memory()[start % 2**32 :][: 4 * count].view("<u4")

    def log(start: int, size: int) -> None:
        text = memory()[start % 2**32 :][:size][-MOST_PRINTED:].tobytes()
        sys.stdout.write(text.decode(errors="replace"))

    def write(descriptor: int, pieces: int, count: int, written: int) -> int:
        listed = words(pieces, 2 * count).reshape(-1, 2)
        for start, size in listed.tolist():
            log(start, size)
        words(written, 1)[:] = listed[:, 1].sum()
        return 0

    def describe(descriptor: int, status: int) -> int:
        words(status, 6)[:] = 2, 0, 0, 0, 0, 0  # a terminal, so that C sends each line as it is printed
        return 0

    def no_environment(count: int, size: int) -> int:
        words(count, 1)[:] = words(size, 1)[:] = 0
        return 0

    def random_bytes(start: int, size: int) -> int:
        wanted = memory()[start % 2**32 :][:size]
        wanted[:] = np.frombuffer(random.randbytes(len(wanted)), np.uint8)
        return 0

    def exit(status: int) -> None:
        raise EngineExit("Exit", f"It called exit({status}).")

    return {
        (OURS, "log"): log,
        (OURS, "load_history"): load_history,
        (WASI, "fd_write"): write,
        (WASI, "fd_fdstat_get"): describe,
        (WASI, "fd_close"): lambda *_: BAD_DESCRIPTOR,
        (WASI, "fd_seek"): lambda *_: BAD_DESCRIPTOR,
        (WASI, "environ_sizes_get"): no_environment,
        (WASI, "environ_get"): lambda *_: 0,
        (WASI, "random_get"): random_bytes,
        (WASI, "proc_exit"): exit,
    }


def link(
    store: wasmtime.Store, module: wasmtime.Module, functions: Mapping[tuple[str, str], Callable[..., Any]]
) -> list[wasmtime.Func]:
    unknown = [
        f"{wanted.module}.{wanted.name}"
        for wanted in module.imports
        if (wanted.module, wanted.name) not in functions or not isinstance(wanted.type, wasmtime.FuncType)
    ]
    if unknown:
        story = (
            f"It imports {', '.join(unknown[:8])}, which the arena does not offer: a bot can print, and "
            f"has no files, clock or network"
        )
        raise EngineFault("LinkError", story)
    return [
        wasmtime.Func(store, wanted.type, functions[wanted.module, wanted.name or ""])
        for wanted in module.imports
        if isinstance(wanted.type, wasmtime.FuncType)
    ]
