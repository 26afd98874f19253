"""Builds bots with their languages' real compilers."""

import os
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import lacking

from arena.authoring.starters import LANGUAGES

# Each needs all that the starter does of its compiler, and nothing of the arena's.
SMALLEST = {
    "c": "#include <stdlib.h>\nvoid *made(void) { return malloc(1); }",
    "cpp": "#include <stdlib.h>\nint *made() { return new int; }",
    "rust": "pub fn made() {}",
}


def build(language, folder):
    program, *words = shlex.split(LANGUAGES[language].build)
    found = shutil.which(program, path=f"/usr/bin:{os.environ['PATH']}")  # the system's has the libraries
    return found and subprocess.run([found, *words], cwd=folder, capture_output=True, text=True)


@cache
def can_build(language):
    """A compiler may be there without its linker, or its libraries for WebAssembly."""
    if language not in SMALLEST:
        return True
    with TemporaryDirectory() as folder:
        Path(folder, LANGUAGES[language].source).write_text(SMALLEST[language])
        done = build(language, folder)
    return bool(done) and done.returncode == 0


def need_compilers(*languages):
    if missing := [language for language in languages if not can_build(language)]:
        lacking(f"a compiler to WebAssembly for {', '.join(missing)}, as docs/languages.md lists them")


def built(desk, language, source=None, rules="classic"):
    """Gives the bot's path. It is the starter, unless there is a `source`."""
    need_compilers(language)
    folder, chosen = desk / f"{language}-{rules}", LANGUAGES[language]
    desk.arena("init", folder, "--language", language, "--rules", rules)
    if source:
        (folder / chosen.source).write_text(source)
    if chosen.build:
        done = build(language, folder)
        assert (done.returncode, "" if source else done.stderr) == (0, ""), done.stderr
    return folder / chosen.bot


def refusal(desk, path, words=()):
    """One that is to run out of memory gets the time for that, however slow the machine."""
    seconds = 10 if "memory limit" in words else 0.2
    desk.write("quick.toml", f"seats = 2\n[limits]\nmove_seconds = {seconds}\nmemory_mb = 100")
    return desk.arena("check", path, "--league", "quick.toml", status=1).stdout
