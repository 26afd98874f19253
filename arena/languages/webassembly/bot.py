"""Runs a WebAssembly bot in Wasmtime. A small module of ours loops, as each call from Python is slow."""

import mmap
import os
import random
import threading
import time
from collections.abc import Callable, Mapping
from functools import cache
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
import wasmtime
from numpy.typing import NDArray

from arena.entries.code import WASM
from arena.game.codes import Ints
from arena.game.decisions import DECISIONS, REQUIRED, Decision
from arena.game.presets import PRESETS
from arena.languages.webassembly.imports import Imports
from arena.languages.webassembly.layout import PAST, ROW, VERSION, hands_by_code, rules_record
from arena.languages.webassembly.traps import fault_of
from arena.strategy.fields import PAST_HAND, VIEW, Rows, ViewField
from arena.strategy.history import Fetch, Histories
from arena.strategy.instances import (
    EngineFault,
    EngineOutOfMemory,
    EngineOutOfTime,
    IllegalAnswer,
    Incomplete,
    OnFault,
    OtherLanguage,
    indexes_of,
    view_at,
)
from arena.strategy.layout import Game, question_layout

# It calls the bot for each view. Its memory has how many have been answered, and then the answers.
LOOP = """(module
  (import "bot" "decide" (func $decide (param i32) (result i32)))
  (import "arena" "answers" (memory 1))
  (func (export "run") (param $view i32) (param $size i32) (param $count i32) (local $done i32)
    (loop $next
      (i32.store offset=4 (i32.shl (local.get $done) (i32.const 2)) (call $decide (local.get $view)))
      (i32.store (i32.const 0) (local.tee $done (i32.add (local.get $done) (i32.const 1))))
      (local.set $view (i32.add (local.get $view) (local.get $size)))
      (br_if $next (i32.lt_u (local.get $done) (local.get $count))))))"""
ROWS_AT_ONCE = 1000  # so that its views stay in the processor's cache
WATCH_SECONDS = 0.02
NOT_WASM = "It is not a WebAssembly module, or is damaged; build it again"


@cache
def _engine() -> tuple[wasmtime.Engine, wasmtime.Module]:
    os.environ["WASMTIME_BACKTRACE_DETAILS"] = "1"  # files and lines, if the module has them
    config = wasmtime.Config()
    # Or it would set gigabytes aside, start threads, and use calls that a confined bot cannot.
    config.memory_reservation = 0
    config.memory_reservation_for_growth = 16 << 20
    config.memory_guard_size = 1 << 16
    config.memory_init_cow = False
    config.parallel_compilation = False
    config.wasm_threads = False
    config.wasm_relaxed_simd_deterministic = True
    config.epoch_interruption = True
    config.signals_based_traps = False  # Python's fault handler has the signals
    engine = wasmtime.Engine(config)
    return engine, wasmtime.Module(engine, LOOP)


def warm_up() -> None:
    _engine()
    for preset in PRESETS.values():
        hands_by_code(preset().judge)


def load(folder: Path, compiled: bytes = b"") -> "WebAssembly":
    return WebAssembly(wasmtime.Module.deserialize(_engine()[0], compiled) if compiled else _compile(folder))


def machine_code(folder: Path) -> bytes:
    """Nothing, if it is not a good module."""
    try:
        return bytes(_compile(folder).serialize())
    except EngineFault:
        return b""


def _compile(folder: Path) -> wasmtime.Module:
    content = (folder / WASM).read_bytes()
    if not content.startswith(b"\0asm"):
        raise EngineFault("CompileError", NOT_WASM)
    try:
        return wasmtime.Module(_engine()[0], content)
    except wasmtime.WasmtimeError as error:
        raise EngineFault("CompileError", f"{error}\n{NOT_WASM}") from None


class _Instance:
    """A trap leaves one's stack in a mess, so it is then replaced."""

    def __init__(self, module: wasmtime.Module, load_history: Callable[[], None]) -> None:
        engine, loop = _engine()
        self._store = store = wasmtime.Store(engine)
        store.set_epoch_deadline(1)
        self._rooms: dict[str, tuple[int, int]] = {}
        imports = Imports(load_history).linked(store, module)
        self._exports: Any = self._guarded(wasmtime.Instance, module, imports).exports(store)
        for name in ("memory", "pokdeng_version", "pokdeng_reserve"):
            if name not in self._exports:
                raise EngineFault(
                    "LinkError", f"It does not export {name}; start from `arena init --language c`"
                )
        if "_initialize" in self._exports:
            self.call("_initialize")
        if (version := self.call("pokdeng_version")) != VERSION:
            raise EngineFault(
                "LinkError", f"It is for version {version} of the interface, and this is version {VERSION}"
            )
        answers = wasmtime.Memory(store, wasmtime.MemoryType(wasmtime.Limits(1, 1)))
        self.answers = np.frombuffer(memoryview(answers.get_buffer_ptr(store)), "<i4")  # which never moves
        self.loops: dict[str, Any] = {}
        for name in filter(self._exports.__contains__, DECISIONS):
            try:
                self.loops[name] = wasmtime.Instance(store, loop, [self._exports[name], answers]).exports(
                    store
                )["run"]
            except wasmtime.WasmtimeError:
                raise EngineFault(
                    "LinkError", f"Its {name} must take a view and return its answer; is a return missing?"
                ) from None

    def close(self) -> None:
        """Its imports refer to it, so it would never be freed."""
        self._store.close()

    def _guarded(self, function: Any, *arguments: object) -> Any:
        try:
            return function(self._store, *arguments)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            fault = fault_of(error)
        if hasattr(self, "_exports") and not isinstance(fault, EngineOutOfTime) and self._is_full():
            raise EngineOutOfMemory(*fault.args)
        raise fault

    def _is_full(self) -> bool:
        """When memory cannot grow, a program only finds that `malloc` has failed."""
        try:
            mmap.mmap(-1, len(self.memory()) + (20 << 20)).close()
        except OSError:
            return True
        return False

    def call(self, name: str, *arguments: int) -> Any:
        return self._guarded(self._exports[name], *arguments) if name in self._exports else None

    def decide(self, name: str, views: int, count: int) -> None:
        self._guarded(self.loops[name], views, ROW.itemsize, count)

    def memory(self) -> NDArray[np.uint8]:
        """It moves when it grows, so this is good only until the bot next runs."""
        return np.frombuffer(self._exports["memory"].get_buffer_ptr(self._store), np.uint8)

    def room(self, purpose: str, size: int) -> int:
        """The address of at least that many bytes."""
        address, have = self._rooms.get(purpose, (0, 0))
        if have < size:
            have = max(size, 2 * have)
            address = self.call("pokdeng_reserve", have) % 2**32
            if not address or address + have > len(self.memory()):
                raise EngineOutOfMemory("", "pokdeng_reserve found no room")
            self._rooms[purpose] = address, have
        return address

    def write(self, purpose: str, content: NDArray[Any]) -> int:
        address = self.room(purpose, max(content.nbytes, 1))
        self.memory()[address : address + content.nbytes] = content.reshape(-1).view(np.uint8)
        return address


class WebAssembly(OtherLanguage):
    def __init__(self, module: wasmtime.Module) -> None:
        self.module = module
        # Set while the bot is deciding. It gives how far it is.
        self.show_progress: Callable[[], object] | None = None
        self.instance = _Instance(self.module, self._load_history)
        self.watching = threading.Lock()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def sit(self, game: Game, matches: int, fetch: Fetch) -> "_Matches":
        if self.move_seconds < inf and not self._watcher.is_alive():
            self._watcher.start()
        self._matches = _Matches(self, game, matches, fetch)
        return self._matches

    def restart(self) -> None:
        self.instance.close()
        self.instance = _Instance(self.module, self._load_history)

    def _load_history(self) -> None:
        self._matches.load_history()

    def _watch(self) -> None:
        """Python does not run between the bot's answers, so this passes them on, and stops one that never
        comes."""
        reached: object = None
        since = 0.0
        while True:
            time.sleep(WATCH_SECONDS)
            with self.watching:
                now = self.show_progress and self.show_progress()
                if now is None or now != reached:
                    reached, since = now, time.process_time()
                elif time.process_time() - since > self.move_seconds:
                    _engine()[0].increment_epoch()


class _Matches:
    batched = False

    def __init__(self, bot: WebAssembly, game: Game, matches: int, fetch: Fetch) -> None:
        self._bot = bot
        self._game = game
        self._matches = matches
        self._histories = Histories(game, matches, fetch)
        self._asked = question_layout(game.seats).blank(0)
        self._requests = 0
        self._start()
        for name in REQUIRED:
            if name not in self._instance.loops:
                raise Incomplete(name)
        self.methods = [
            decision.name for decision in game.rules.decisions if decision.name in self._instance.loops
        ]

    def _start(self) -> None:
        rules = self._game.rules
        self._instance = self._bot.instance
        self._instance.call("pokdeng_start", self._matches, random.getrandbits(31))
        self._views = np.zeros(min(self._matches, ROWS_AT_ONCE), ROW)
        self._views["seats"] = self._game.seats
        self._views["rank_by_chips"] = self._game.rank_by == "chips"
        self._views["rules"] = self._instance.write("rules", np.frombuffer(rules_record(rules), np.uint8))
        self._views["legal_bets"] = self._instance.write("bets", np.array(rules.bet_sizes, "<i4"))
        self._blank(self._views, VIEW)
        self._instance.room("views", self._views.nbytes)

    def _blank(self, records: Rows, fields: Mapping[str, ViewField[Any]]) -> None:
        for name, field in fields.items():
            if field.kind == "hand":
                records[name]["points"] = records[name]["kind"] = -1

    def _fill(self, records: Rows, name: str, field: ViewField[Any], values: Ints) -> None:
        target = records["legal_bet_count" if field.kind == "bets" else name]
        content: NDArray[Any] = values
        if field.kind == "hand":
            content = hands_by_code(self._game.rules.judge).take(values)
            target = target.view(content.dtype)
        (target[..., : self._game.seats] if field.by_seat else target)[...] = content

    def load_history(self) -> None:
        """For all the views in hand, when the bot first asks for any."""
        past = self._histories.as_rows(self._asked["match"], self._asked["hands_settled"])
        records = np.zeros(past.shape, PAST)
        self._blank(records, PAST_HAND)
        for name, field in PAST_HAND.items():
            self._fill(records, name, field, past[name])
        start = self._instance.write("history", records)
        address = self._instance.room("views", 1)
        views = self._instance.memory()[address : address + len(past) * ROW.itemsize].view(ROW)
        views["history"] = start + np.arange(len(past)) * past.shape[1] * PAST.itemsize

    def answer(self, number: int, rows: bytes, answers: memoryview, on_fault: OnFault) -> None:
        decision = self._game.rules.decisions[number]
        everything = question_layout(self._game.seats).parse(rows)
        done = 0
        while done < len(everything):
            given, fault = self._ask(
                decision, everything[done:][: len(self._views)], np.asarray(answers)[done:]
            )
            np.asarray(answers)[done : done + len(given)], legal = indexes_of(given, decision)
            faults: list[tuple[int, Exception]] = [
                (done + row, IllegalAnswer(decision, int(given[row])))
                for row in np.flatnonzero(~legal).tolist()
            ]
            done += len(given)
            if fault:
                faults.append((done, fault))
                done += 1
            for row, error in faults:
                answers[row] = on_fault(error, row, view_at(row, decision.name, rows, self._game))
            if fault:
                self._bot.restart()
                self._start()

    def _ask(self, decision: Decision, asked: Rows, answers: Ints) -> tuple[Ints, EngineFault | None]:
        """Gives what it returned, as far as it got."""
        self._asked = asked
        self._requests += 1
        views = self._views[: len(asked)]
        views["match_index"] = asked["match"]
        views["history_length"] = asked["hands_settled"]
        for name, field in VIEW.items():
            self._fill(views, name, field, field.values(asked, decision.name, self._game.rules))
        address = self._instance.write("views", views)
        returned = self._instance.answers
        returned[0] = 0

        def show_progress() -> tuple[int, int]:
            count = int(returned[0])
            answers[:count] = indexes_of(returned[1 : 1 + count], decision)[0]
            return self._requests, count

        self._bot.show_progress = show_progress
        fault = None
        try:
            self._instance.decide(decision.name, address, len(asked))
        except EngineFault as error:
            fault = error
        with self._bot.watching:
            self._bot.show_progress = None
        return returned[1 : 1 + returned[0]].copy(), fault
