"""Modules from real compilers play as their twins do, or fail aloud."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import wasmtime
from building import build, built, need_compilers, refusal
from classes import zipped
from support import ROOT, slow
from tools import needed

from arena.languages.webassembly.layout import ROW


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        ('printf("seen %d\\n", 7); abort();', ["Trap", "my_bot.c:6", "seen 7"]),
        ("for (volatile int n = 0; ; n++) {}", ["time limit of 0.2 s", "my_bot.c:6"]),
        ("static volatile int n; bool next = draw(view); return n++ ^ next;", ["recursion is too deep"]),
        (
            "for (;;) { volatile char *more = malloc(1 << 20); if (!more) abort(); *more = 1; }",
            ["memory limit"],
        ),
        ("static View *volatile kept; return kept->seat;", ["a null pointer", "my_bot.c:6"]),
        ("static int *volatile table; return table[1 + view->seat];", ["a null pointer", "in draw"]),
        ('return fopen("x", "r");', ["wasi_snapshot_preview1.path_open", "does not offer"]),
        ("volatile int many[300000]; many[view->seat] = 1; return many[1];", ["a stack that has overflowed"]),
    ],
)
def test_and_one_in_c(desk, draw, words):
    source = f'#include <stdio.h>\n#include "pokdeng.h"\nint bet(const View *view) {{ return 10; }}\n\nbool draw(const View *view) {{\n{draw}\n}}'
    said = refusal(desk, built(desk, "c", source), words)
    assert ([word for word in words if word not in said], ".py" in said) == ([], False), said


@pytest.mark.slow
def test_a_panic_in_rust_names_its_line(desk):
    source = """#[macro_use] mod pokdeng;
    #[derive(Default)] struct Bot;
    export_bot!(Bot);
    impl pokdeng::Strategy for Bot {
        fn bet(&mut self, _: &pokdeng::View) -> i32 { 10 }
        fn draw(&mut self, view: &pokdeng::View) -> bool { view.legal_bets()[0] > 0 }
    }"""
    assert "my_bot.rs:6" in refusal(desk, built(desk, "rust", source))


def test_a_trap_costs_no_memory(desk):
    source = '#include "pokdeng.h"\nint bet(const View *v) { if (v->hand_number == 2) abort(); return 10; }\n'
    said = refusal(desk, built(desk, "c", source + "bool draw(const View *v) { return true; }"))
    assert ("Trap" in said, "memory limit" in said) == (True, False), said


BY_HAND = """(module (memory (export "memory") 40) (global $free (mut i32) (i32.const 8))
  (func (export "pokdeng_version") (result i32) (i32.const 1))
  (func (export "pokdeng_reserve") (param i32) (result i32) (global.get $free) (global.set $free (i32.add (global.get $free) (local.get 0))))
  (func (export "bet") (param i32) (result i32) (i32.const 15))
  (func (export "draw") (param i32) (result i32) (i32.const 0)))"""


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (BY_HAND, "bet returned 15"),
        (BY_HAND.replace("(i32.const 1))", "(i32.const 2))"), "version 2 of the interface"),
        (BY_HAND.replace("(result i32) (i32.const 0)", ""), "is a return missing?"),
        (
            BY_HAND.replace("(module", '(module (import "env" "system" (func $s (result i32)))').replace(
                "(i32.const 15)", "(call $s)"
            ),
            "It called env.system",
        ),
        (
            BY_HAND.replace(
                "(module",
                '(module (import "wasi_snapshot_preview1" "random_get" (func $r (param i32 i32) (result i32)))',
            ).replace("(i32.const 15)", "(call $r (i32.const -8) (i32.const 4))"),
            "a bad pointer",
        ),
        (
            BY_HAND.replace("(module", '(module (import "env" "abort" (func $a))').replace(
                "(i32.const 15)", "(call $a) (i32.const 10)"
            ),
            "It called env.abort",
        ),
        ('(module (import "env" "memory" (memory 1)))', "only functions can be imported"),
        (b"MZ", "not a WebAssembly module"),
    ],
)
def test_a_module_that_does_not_fit_is_refused_by_name(desk, content, words):
    assert words in refusal(
        desk,
        desk.write("mine.wasm", content if isinstance(content, bytes) else bytes(wasmtime.wat2wasm(content))),
    )


TWIN = """class Bot:
    def bet(self, view): return view.legal_bets[0]
    def draw(self, view): return view.hand.points <= (5 if view.is_banker else 4)
"""


def in_c(top="", limit="view->is_banker ? 5 : 4"):
    return (
        f'#include "pokdeng.h"\n{top}\nint bet(const View *view) {{ return view->legal_bets[0]; }}\n'
        f"bool draw(const View *view) {{ return view->hand.points <= ({limit}); }}\n"
    )


def assert_plays_as(desk, twin, module, rules="classic"):
    desk.write("bots/twin.py", twin)
    desk.write("bots/mine.wasm", module.read_bytes())
    desk.write("house.py", TWIN)
    desk.league(f"house = ['house.py']\nseats = 3\n[rules]\npreset = '{rules}'", matches=90)
    board = desk.run()
    assert [(row["status"], row["faults"], row["reason"]) for row in board.values()] == [("ok", 0, None)] * 2
    assert len({str([match["hands"] for match in desk.export("--bot", name)]) for name in board}) == 1


LARGE_ARRAY = """#include <string.h>
char limits[16000];
__attribute__((constructor)) static void fill(void) { memset(limits, 4, sizeof limits); }
__attribute__((noinline)) int clear(volatile int *counts) { for (int i = 0; i < 18000; i++) counts[i] = 0; return 0; }
int think(void) { int counts[18000]; return clear(counts); }"""
CLOCK = "#include <time.h>\n#include <unistd.h>\nint waited(void) { time_t then = time(0); sleep(4); return time(0) - then; }"


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", in_c(LARGE_ARRAY, "think() + limits[15000 + view->seat] + view->is_banker")),
        ("c", in_c(CLOCK, "waited() + view->is_banker")),
        slow("cpp", in_c('#include <iostream>\nstatic bool said = bool(std::cout << "ready" << std::endl);')),
    ],
    ids=["a large local array", "a clock", "cout"],
)
def test_c_that_is_right_plays_rightly(desk, language, source):
    assert_plays_as(desk, TWIN, built(desk, language, source))


def test_a_trap_within_the_cpp_library_names_the_authors_line(desk):
    source = in_c("#include <vector>\nstd::vector<int> limits;", "limits.at(view->seat)")
    said = desk.arena("check", built(desk, "cpp", source), status=1).stdout
    assert ("in draw (my_bot.cpp:" in said, "out of range" in said, "std::" in said) == (True, True, False)


def test_a_function_called_catch_is_called(desk):
    module = built(desk, "c", in_c("int catch(const View *view) { return 3; }"))
    assert_plays_as(desk, f"{TWIN}    def catch(self, view): return 3", module, "thai")


@pytest.mark.parametrize(
    ("language", "source", "words"),
    [
        ("c", in_c(limit="view->history[0].banker"), "write history(view)"),
        ("cpp", in_c("bool stay(const View &view) { return false; }"), "stay"),
    ],
)
def test_what_would_play_wrongly_does_not_compile(desk, language, source, words):
    need_compilers(language)
    desk.arena("init", "mine", "--language", language)
    desk.write(f"mine/my_bot.{language}", source)
    done = build(language, desk / "mine")
    assert (done.returncode, words in done.stderr) == (1, True)


GO = """package main

import ("fmt"; "math/rand"; "time"; "unsafe")

var kept [][]byte

//go:wasmexport pokdeng_version
func version() int32 { fmt.Println("ready", time.Now().Year(), rand.Intn(9)); return 1 }

//go:wasmexport pokdeng_reserve
func reserve(bytes int32) unsafe.Pointer {
    kept = append(kept, make([]byte, bytes))
    return unsafe.Pointer(&kept[len(kept)-1][0])
}

//go:wasmexport bet
func bet(view unsafe.Pointer) int32 { kept = append(kept[:len(kept):len(kept)], make([]byte, 9000))[:len(kept)]; return 10 }

//go:wasmexport draw
func draw(view unsafe.Pointer) bool { return *(*int8)(unsafe.Add(view, POINTS)) <= 4+*(*int8)(unsafe.Add(view, IS_BANKER)) }

func main() {}
"""
ZIG = """const std = @import("std");
export fn pokdeng_version() i32 { std.debug.print("ready\\n", .{}); return 1; }
export fn pokdeng_reserve(bytes: usize) ?[*]u8 { return (std.heap.wasm_allocator.alloc(u8, bytes) catch return null).ptr; }
export fn bet(_: [*]const i8) i32 { return 10; }
export fn draw(view: [*]const i8) bool { return view[POINTS] <= 4 + view[IS_BANKER]; }
"""
ASSEMBLYSCRIPT = """console.log("ready " + Date.now().toString());
export function pokdeng_version(): i32 { return 1; }
export function pokdeng_reserve(bytes: i32): usize { return heap.alloc(bytes); }
export function bet(view: usize): i32 { const bets = [10]; return bets[i32(Math.random())]; }
export function draw(view: usize): bool { return load<i8>(view, POINTS) <= 4 + load<i8>(view, IS_BANKER); }
"""
OTHERS = {"go": ("bot.go", GO), "zig": ("bot.zig", ZIG), "asc": ("bot.ts", ASSEMBLYSCRIPT)}


def built_as_the_guide_says(desk, program, change=("", "")):
    file, source = OTHERS[program]
    for name, field in {"POINTS": "hand", "IS_BANKER": "is_banker"}.items():
        source = source.replace(name, str(ROW.fields[field][1]))
    desk.write(file, source.replace(*change))
    [command] = re.findall(
        rf"`([^`]*\b{program} [^`]*{file}[^`]*)`", (ROOT / "docs/languages.md").read_text()
    )
    path = os.pathsep.join([os.path.dirname(needed(program)), os.environ["PATH"]])
    done = subprocess.run(
        command, shell=True, cwd=desk.folder, env=os.environ | {"PATH": path}, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return desk / "bot.wasm"


@pytest.mark.slow
@pytest.mark.parametrize("program", OTHERS)
def test_other_compilers_default_builds_play(desk, program):
    assert_plays_as(desk, TWIN, built_as_the_guide_says(desk, program))


@pytest.mark.slow
def test_assemblyscripts_errors_are_told(desk):
    said = refusal(desk, built_as_the_guide_says(desk, "asc", ("i32(Math.random())", "3")))
    assert ("Index out of range" in said, "ready 1767" in said) == (True, True), said


def test_audit_compares_the_source_beside_a_module(desk):
    module = wasmtime.wat2wasm(BY_HAND.replace("(i32.const 15)", "(i32.const 10)"))
    rules = "".join(
        f"if (view->chips[{n}] > view->bets[{n}] * {7 * n}) total += {n} << view->seat;\n" for n in range(9)
    )
    sources = {
        "ann": f"int draw(const View *view) {{ int total = 0;\n{rules}return total; }}",
        "bo": f"// mine\nint draw(const View *view) {{ int gain = 0;\n{rules.replace('total', 'gain')}return gain; }}",
        "cy": f"int draw(const View *view) {{ int total = 0;\n{rules}total++; return total; }}",
        "di": "int other(void) { return 3; }",
    }
    for number, (name, source) in enumerate(sources.items()):
        section = bytes([0, 2, 1, 65 + number])  # a custom one, so that no two modules are the same
        files = {"my_bot.wasm": bytes(module) + section, "my_bot.c": source, "pokdeng.h": rules}
        if name == "cy":
            files = {f"{'build' if 'wasm' in path else 'src'}/{path}": text for path, text in files.items()}
        desk.arena("submit", desk.write(f"{name}.zip", zipped(files)))
    found = desk.json("audit")
    assert found["copies"] == [["ann", "bo"]]
    assert {(pair["a"], pair["b"]) for pair in found["similar"]} == {("ann", "cy"), ("bo", "cy")}


def test_a_trap_names_its_line_though_wasm_opt_is_installed(desk, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(needed('wasm-opt')).parent}{os.pathsep}{os.environ['PATH']}")
    source = """#include "pokdeng.h"
int bet(const View *view) { return 10; }
bool draw(const View *view) { return 8 / view->hand.points; }"""
    assert "in my_bot.c, line 3" in desk.arena("submit", built(desk, "c", source), status=1).stdout


def test_a_copy_of_a_view_in_rust_has_its_history(desk):
    source = """#[macro_use] mod pokdeng;
    use pokdeng::View;
    #[derive(Default)] struct Bot { first: Option<View> }
    export_bot!(Bot);
    #[inline(never)] fn bankers(view: View) -> i32 { view.history().iter().map(|hand| hand.banker as i32).sum() }
    impl pokdeng::Strategy for Bot {
        fn bet(&mut self, view: &View) -> i32 { view.legal_bets()[bankers(*view) as usize % 3] }
        fn draw(&mut self, view: &View) -> bool { bankers(self.first.replace(*view).unwrap_or(*view)) % 2 == 1 }
    }"""
    twin = """class Bot:
    first = None
    def bet(self, view): return view.legal_bets[sum(hand.banker for hand in view.history) % 3]
    def draw(self, view):
        before, self.first = self.first, sum(hand.banker for hand in view.history)
        return (self.first if before is None else before) % 2 == 1
"""
    assert_plays_as(desk, twin, built(desk, "rust", source))
