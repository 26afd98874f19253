"""QuickJS, as native code. Where there is no wheel of that, it is the same engine compiled to WebAssembly."""

import json
import re
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from math import inf
from typing import Any, Protocol

STACK_BYTES = 6_000_000  # for about 8,000 calls
THREAD_STACK_BYTES = 8 << 20


class Uncaught(Exception):
    """Its text is the error as QuickJS prints it."""


class Engine(Protocol):
    def run(self, source: str, as_module: bool = False) -> None: ...

    def call(self, name: str, *arguments: str | int, seconds: float = inf) -> Any:
        """A global function, which gives text or null."""

    def run_promises(self) -> int:
        """Gives how many jobs that was."""

    def collect_garbage(self) -> None: ...


class Native:
    def __init__(self) -> None:
        import quickjs

        self._errors = quickjs.JSException
        self._thread = _thread_with_room() if sys.platform == "win32" else None
        self._context = self._do(quickjs.Context)
        self._context.set_max_stack_size(STACK_BYTES)

    def _do(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return (
                self._thread.submit(function, *arguments).result() if self._thread else function(*arguments)
            )
        except self._errors as error:
            raise Uncaught(str(error)) from None

    def run(self, source: str, as_module: bool = False) -> None:
        self._do(self._context.module if as_module else self._context.eval, source)

    def call(self, name: str, *arguments: str | int, seconds: float = inf) -> Any:
        self._context.set_time_limit(seconds if seconds < inf else -1)
        try:
            return self._do(self._context.get(name), *arguments)
        finally:
            self._context.set_time_limit(-1)

    def run_promises(self) -> int:
        jobs = 0
        while self._do(self._context.execute_pending_job):
            jobs += 1
        return jobs

    def collect_garbage(self) -> None:
        self._do(self._context.gc)


def _thread_with_room() -> ThreadPoolExecutor:
    """Windows gives the main thread too small a stack."""
    usual = threading.stack_size(THREAD_STACK_BYTES)
    thread = ThreadPoolExecutor(1)
    thread.submit(int).result()  # which starts it
    threading.stack_size(usual)
    return thread


class OnWasmtime:
    """It is slower, and does not say where a decision was when its time ran out."""

    def __init__(self) -> None:
        import quickjs_rs

        self._runtime = quickjs_rs.Runtime(memory_limit=None)
        self._context = self._runtime.new_context(timeout=inf)

    def _evaluate(self, source: str, as_module: bool = False) -> Any:
        import quickjs_rs
        import wasmtime

        try:
            return self._context.eval(source, module=as_module, filename="<input>")
        except quickjs_rs.JSError as error:
            raise Uncaught(f"{error.name}: {error.message}\n{error.stack or ''}") from None
        except quickjs_rs.QuickJSError as error:
            raise Uncaught(f"InternalError: {error}") from None
        except wasmtime.Trap:
            raise Uncaught(TOO_DEEP) from None

    def run(self, source: str, as_module: bool = False) -> None:
        self._evaluate(f"{source}\n;null", as_module)

    def call(self, name: str, *arguments: str | int, seconds: float = inf) -> Any:
        return self._evaluate(f"{name}(...{json.dumps(arguments)}) ?? null")

    def run_promises(self) -> int:
        return int(self._context._engine_ctx.run_pending_jobs())  # the public way needs asyncio

    def collect_garbage(self) -> None:
        self._runtime.run_gc()


TOO_DEEP = "RangeError: its calls are nested too deeply for the engine that this machine has"
new_engine: Callable[[], Engine] = Native if find_spec("quickjs") else OnWasmtime


def syntax_error(source: str) -> tuple[str, int] | None:
    """The engine's own words for it, and its line. None if it is a good script or a good module."""
    errors = []
    for as_module in (False, True):
        story = ""
        with suppress(UnicodeError):
            try:
                new_engine().run(f"throw 0;{source}", as_module)
            except Uncaught as error:
                story = str(error)
        found = re.match(r"(SyntaxError: .*)\s+at <input>:(\d+)(?::(\d+))?", story)
        if not found:
            return None
        errors.append((int(found[2]), int(found[3] or 0), found[1]))
    line, _, message = max(errors)  # the reading that got furthest
    return message, line
