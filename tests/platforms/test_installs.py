"""Linux as it is installed."""

import os
import resource
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from support import ROOT
from tools import lacking, needed

OLD_SQLITE = os.environ.get("ARENA_TEST_OLD_SQLITE")
MAIN = "from arena.cli import main; main()"
LIBRARIES = Path(sysconfig.get_path("purelib"))


@pytest.fixture
def bare_python(desk):
    """With no packages of its own."""
    desk.arena("-m", "venv", "--without-pip", "bare", command=[sys.executable])
    desk.bot("fourier", "import numpy.fft\nreturn bool(numpy.fft.fft([1, 0])[0])")
    desk.bot("snoop", f"open({str(desk / 'league.toml')!r})")
    desk.league("seats = 2")
    shutil.copytree(ROOT / "arena", desk / "target/arena")
    (desk / "target/arena-0.dist-info").mkdir()
    desk.command = [desk / "bare/bin/python", "-c", MAIN]
    return desk / "bare/lib" / LIBRARIES.parent.name / "site-packages"


def assert_the_sandbox_fits(desk):
    out = desk.arena("check", "bots/fourier.py", "bots/snoop.py", "--league", "league.toml", status=1).stdout
    assert ("fourier: ok" in out, "raised PermissionError" in out) == (True, True), out


def test_packages_on_pythonpath_as_pip_target_leaves_them(desk, bare_python):
    desk.env["PYTHONPATH"] = f"{desk / 'target'}:{LIBRARIES}"
    assert_the_sandbox_fits(desk)


def test_packages_in_another_environment_as_uv_run_with_leaves_them(desk, bare_python):
    (bare_python / "overlay.pth").write_text(f"{desk / 'target'}\n{LIBRARIES}\n")
    assert_the_sandbox_fits(desk)


def test_packages_that_are_links_into_a_cache_as_uv_can_leave_them(desk, bare_python):
    (bare_python / "arena.pth").write_text(f"{desk / 'target'}\n")
    desk.arena("-rs", f"{LIBRARIES}/.", bare_python, command=[needed("cp")])
    assert_the_sandbox_fits(desk)


def test_a_cage_that_bots_could_not_live_in_is_the_arenas_fault(desk):
    desk.plain_bots(1)
    script = "from arena.sandbox import confinement as c; c.readable = list; c.confine('bots')"
    done = desk.start("-c", script, command=[sys.executable]).communicate()[1]
    assert "they could not read" in done


def test_the_oldest_sqlite(desk):
    if not OLD_SQLITE:
        lacking("the oldest SQLite, named by ARENA_TEST_OLD_SQLITE as in .ci/run")
    desk.env["LD_PRELOAD"] = OLD_SQLITE
    # This Python was built for a later one, with functions that the arena does not call.
    old = "import os, sys; sys.setdlopenflags(os.RTLD_LAZY); "
    old += "import sqlite3; assert sqlite3.sqlite_version < '3.35'"
    desk.command = [sys.executable, "-c", f"{old}; {MAIN}"]
    desk.plain_bots(2)
    desk.bot("faulty", "return 'yes'")
    desk.league("seats = 2\nsubmissions = true")
    for words in (
        "submit bots/plain0.py",
        "run league.toml",
        "report --out a.html",
        "export --bot faulty",
        "forget 1",
    ):
        desk.arena(*words.split(), in_process=False)
    assert desk.json("runs") == []


def test_a_full_temporary_folder_is_named(monkeypatch):
    from arena.errors import ResourceError
    from arena.workers.jobs import explaining_resource_errors

    with pytest.raises(ResourceError, match="TMPDIR"), explaining_resource_errors():
        Path("/dev/full").write_text("a bot")


def test_too_few_open_files_are_named(desk):
    desk.plain_bots(40)
    desk.league("seats = 2", matches=2)
    done = desk.arena(
        "run",
        "league.toml",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)),
    )
    assert "ulimit -n" in done.stderr
