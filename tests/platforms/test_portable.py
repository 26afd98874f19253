"""The portable way of starting a bot: on Windows under Wine, and here as on macOS."""

import os
import re
import signal
import subprocess
import sys

import pytest
import wasmtime
from support import ROOT, Desk, follow_guide, wait_until
from tools import lacking

WINDOWS = os.environ.get("ARENA_TEST_WINDOWS")
MAIN = "from arena.cli import main; main()"
# Every Python that the command starts takes the portable way, and sees what psutil shows on macOS.
AS_ON_MACOS = """
import psutil
from arena.sandbox.portable import PortableLauncher
from arena.workers import jobs
jobs.ForkLauncher = PortableLauncher
psutil.Process.status = lambda _: psutil.STATUS_RUNNING
"""


@pytest.fixture(scope="module")
def wine():
    if not WINDOWS:
        lacking("Windows's Python under Wine, in the folder that .ci/windows makes")
    env = {"WINEPREFIX": f"{WINDOWS}/wine", "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "ucrtbase=n,b"}
    env |= {
        "WINEPATH": f"Z:{WINDOWS}/python/Library/bin",
        "PYTHONPATH": f"Z:{ROOT}",
        "PYTHONDONTWRITEBYTECODE": "",
    }
    # Started apart, or Wine's own services would hold the first command's pipes open.
    quiet = {"env": os.environ | env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent=20"], **quiet)
    subprocess.run(["wineboot"], **quiet)
    yield env
    subprocess.run(["wineserver", "--kill"], **quiet)


@pytest.fixture(params=[pytest.param("windows", marks=pytest.mark.slow), "macos"])
def elsewhere(request, tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp(request.param))
    if request.param == "windows":
        desk.env |= request.getfixturevalue("wine")
        desk.command = ["wine", f"{WINDOWS}/python/python.exe", "-c", MAIN]
    else:
        site = desk.temporary.with_name("site")
        site.mkdir()
        (site / "sitecustomize.py").write_text(AS_ON_MACOS)
        desk.env["PYTHONPATH"], desk.command = str(site), [sys.executable, "-c", MAIN]
    yield desk
    desk.close()


def test_an_interrupted_league_ends_as_it_does_confined(desk, elsewhere):
    for each in (desk, elsewhere):
        each.plain_bots(1)
        each.write("bots/ป๊อก/src/bot.py", (ROOT / "bots/profiler.py").read_text())
        each.league("seed = 1", matches=12_000)
    runner = elsewhere.start("run", "league.toml", "--trusted", "--workers", 1)
    wait_until(lambda: (elsewhere / "arena.db-run1.lock").exists(), 120)
    # Not just the worker: Windows drops a Ctrl-C in the moment that one is being started.
    wait_until(lambda: len(elsewhere.children_of(runner)) > 1, 120)
    runner.send_signal(signal.SIGINT)
    _, err = runner.communicate()
    assert (runner.returncode, "arena resume --run 1 --trusted" in err, "Traceback" in err) == (
        130,
        True,
        False,
    ), err
    wait_until(lambda: not elsewhere.children_of(runner))
    elsewhere.arena("resume", "--trusted")
    assert elsewhere.json("leaderboard") == list(desk.run().values())


def test_limits_fire(elsewhere):
    elsewhere.bot("spins", "while True: pass")
    elsewhere.bot("sleeps", "time.sleep(999)", top="import time")
    elsewhere.league("seats = 2\n[limits]\nmove_seconds = 0.3")
    out = elsewhere.arena(
        "check", "bots/spins.py", "bots/sleeps.py", "--league", "league.toml", "--trusted", status=1
    ).stdout
    for name in ("spins", "sleeps"):
        assert re.search(rf'time limit of 0.3 s.*\s+File "{name}.py", line 7', out), out


def test_javascript_and_webassembly_play_as_they_do_confined(elsewhere, tmp_path_factory):
    here = Desk(tmp_path_factory.mktemp("here"))
    module = """(module (memory (export "memory") 40) (global $free (mut i32) (i32.const 8))
      (func (export "pokdeng_version") (result i32) (i32.const 1))
      (func (export "pokdeng_reserve") (param i32) (result i32)
        (global.get $free) (global.set $free (i32.add (global.get $free) (local.get 0))))
      (func (export "bet") (param i32) (result i32) (i32.const 20))
      (func (export "draw") (param i32) (result i32) (i32.const 1)))"""
    for each in (here, elsewhere):
        each.write("bots/ann.js", "class Bot { bet() { return 10; } draw() { return Math.random() < 0.5; } }")
        each.write("bots/bo.wasm", bytes(wasmtime.wat2wasm(module)))
        each.league("seed = 1", matches=200)
    elsewhere.arena("run", "league.toml", "--trusted", "--workers", 1)
    assert elsewhere.json("leaderboard") == list(here.run().values())


@pytest.mark.slow
@pytest.mark.parametrize("elsewhere", ["windows"], indirect=True)
def test_the_authors_guide(elsewhere):
    assert "accepted  ann" in follow_guide(elsewhere, "authors")
