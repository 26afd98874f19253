"""Drives the installed `arena` command in a folder of its own.

A plain command runs in this process, on a real worker that is kept: starting Pythons is most of its time.
"""

import csv
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import chdir, closing, suppress
from functools import cache
from itertools import count
from pathlib import Path
from textwrap import dedent, indent
from unittest.mock import patch

import psutil
import pytest
from click.testing import CliRunner
from seeded.sitecustomize import seed_secrets

from arena.cli import arena
from arena.course.people import ADJECTIVES
from arena.workers.pool import Pool

ROOT = Path(__file__).parents[1]
SCRIPTS = Path(sys.executable).parent
SETTINGS = ("ARENA_DB", "COLUMNS")
OWN_PROCESS = {"--cluster", "--debug", "--help", "--workers", "serve"}
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


def bot_source(draw="return view.hand.points <= 4", bet="return view.legal_bets[0]", top=""):
    bet, draw = (indent(dedent(body).strip(), " " * 8) for body in (bet, draw))
    return (
        f"{dedent(top)}\nclass Bot:\n    def bet(self, view):\n{bet}\n\n    def draw(self, view):\n{draw}\n"
    )


def arena_with(module, **waits):
    """The command, with some of a module's waits made shorter."""
    change = f"import {module}; vars({module}).update({waits!r})"
    return [sys.executable, "-c", f"{change}; from arena.cli import main; main()"]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def ticking(seconds):
    """A clock on which each step of a run takes so long, however busy the machine is."""
    return count(0, seconds).__next__


class KeptPool(Pool):
    def __exit__(self, *_):
        self._dismiss(self._busy)


@cache
def kept_pool():
    return KeptPool(1)


def on_the_kept_pool():
    return patch("arena.running.worker_options.Pool", lambda _: kept_pool())


class Desk:
    def __init__(self, home, seed=""):
        self.folder, self.temporary = home / "desk", home / "temporary"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.secrets = home / "secrets"
        self.secrets.mkdir()
        (self.secrets / "seed").write_text(f"{os.environ.get('ARENA_TEST_SEED', '')} {seed}", "utf-8")
        seed_secrets(self.secrets)
        self.env = {key: value for key, value in os.environ.items() if key not in SETTINGS}
        self.env |= {"TMPDIR": str(self.temporary), "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
        self.env["PYTHONPATH"] = str(ROOT / "tests/seeded")
        self.command, self._started = [SCRIPTS / "arena"], []
        self._at_first = self._setting()

    def _setting(self):
        return self.command, {key: value for key, value in self.env.items() if key not in SETTINGS}

    def __truediv__(self, name):
        return self.folder / name

    def write(self, name, content):
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def bot(self, name, *parts, **named):
        return self.write(f"bots/{name}.py", bot_source(*parts, **named))

    def plain_bots(self, count):
        """Each different, and one of them random."""
        for number in range(count):
            draw = f"return view.hand.points <= {2 + number % 5}"
            bet = f"return view.legal_bets[{number} % len(view.legal_bets)]"
            self.bot(
                f"plain{number}",
                draw,
                bet if number else "return random.choice(view.legal_bets)",
                "import random",
            )

    def bundled_bots(self):
        shutil.copytree(ROOT / "bots", self / "bots", dirs_exist_ok=True)

    def league(self, more="", matches=120):
        return self.write("league.toml", f'bots = ["bots/*"]\nmatches_per_bot = {matches}\n{dedent(more)}')

    def start(self, *arguments, command=None, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        words = [*(command or self.command), *map(str, arguments)]
        process = subprocess.Popen(words, cwd=self.folder, env=self.env, encoding="utf-8", **pipes | options)
        self._started.append(process)
        return process

    def arena(self, *arguments, status=0, typed=None, in_process=True, **options):
        plain = self._setting() == self._at_first and not options and OWN_PROCESS.isdisjoint(arguments)
        if in_process and plain:
            seed_secrets(self.secrets)
            with chdir(self.folder), on_the_kept_pool():
                env = {key: self.env.get(key) for key in SETTINGS}
                done = CliRunner().invoke(
                    arena, list(map(str, arguments)), typed, env, catch_exceptions=False
                )
            code, out, err = done.exit_code, done.stdout, done.stderr
        else:
            process = self.start(*arguments, **options)
            out, err = process.communicate(typed, timeout=900)
            code = process.returncode
        assert status in (code, None), out + err
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(arguments, code, out, err)

    def json(self, *arguments, **options):
        return json.loads(self.arena(*arguments, "--format", "json", **options).stdout)

    def run(self, *options):
        """Plays league.toml, and gives the standings by name."""
        self.arena("run", "league.toml", *options)
        return {row["bot"]: row for row in self.json("leaderboard")}

    def marks(self, *options):
        """By name."""
        self.arena("marks", "--out", "marks.csv", *options)
        return {
            row["name"]: row
            for row in csv.DictReader((self / "marks.csv").read_text("utf-8-sig").splitlines())
        }

    def export(self, *options):
        return [json.loads(line) for line in self.arena("export", *options).stdout.splitlines()]

    def sql(self, query, database="arena.db"):
        with (
            closing(sqlite3.connect(f"{(self / database).as_uri()}?mode=rw", uri=True, timeout=30)) as db,
            db,
        ):
            return db.execute(query).fetchall()

    def matches_stored(self):
        with suppress(sqlite3.OperationalError):
            return self.sql("select sum(matches) from runs")[0][0] or 0
        return 0

    def children_of(self, runner):
        """The other Pythons that were started for this desk. Under Wine they are nobody's children."""
        found = []
        for process in psutil.process_iter(["cmdline"]):
            with suppress(psutil.Error):
                ours = process.environ().get("TMPDIR") == str(self.temporary) and process.pid != runner.pid
                found += [process] * (ours and "python" in "".join(process.info["cmdline"][:1]))
        return still_running(found)

    def close(self):
        for process in self._started:
            process.kill()
            process.communicate()


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def follow_guide(desk, name, matches=None, ending=""):
    """Types its commands, which use only what a Unix shell and PowerShell share. Gives what was printed.

    A block of text straight after some commands must be what they print. The league file gets the `ending`.
    """
    printed = ""
    page = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
    for commands, shown in re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", page, re.S | re.M):
        output = "".join(_typed(desk, line, matches, ending) for line in commands.splitlines())
        assert_shows(shown, output)
        printed += output
    return printed


def _typed(desk, line, matches, ending):
    assert not re.search(r"[&|<>$*\\]", line), line
    program, *words = shlex.split(line, comments=True)
    if program == "cd":
        desk.folder /= words[0]
        if matches:
            desk.write(
                "league.toml", (desk / "league.toml").read_text().replace("20000", str(matches)) + ending
            )
    elif program == "cp":
        shutil.copy(desk / words[0], desk / words[1])
        desk.write("my_bot.py", (desk / "my_bot.py").read_text().replace("points <= 2", "points <= 4"))
    else:
        assert program == "arena"
        done = desk.arena(*words, status=int(words[:2] == ["collect", "week1.zip"]), typed="y\n")
        return done.stdout + done.stderr
    return ""


def assert_shows(shown, output):
    """Each line, but for its figures, made-up aliases, charts and spacing. `...` stands for anything."""

    def shape(text):
        text = re.sub(r"\b[0-9a-f]{12,}\b|[-+±]?\d[\d,.]*(-\d+)?", "0", text)
        text = re.sub(rf"\b({'|'.join(ADJECTIVES.split())})-[a-z]+", "alias", text)
        return re.sub(r"\s|[-·│━┿●]", "", text)

    for piece in re.split(r"\n|\.\.\.", shown):
        assert shape(piece) in shape(output), f"{piece}\nis not in\n{output}"


def still_running(processes):
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running


def slow(*values):
    """One more case of a long test, left to `pytest -m slow`."""
    return pytest.param(*values, marks=pytest.mark.slow)
