"""How the time to read a hand-in grows, for awkward inputs. Ten times is as it should be."""

import io
import time
import warnings
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from classes import betting, notebook, zipped
from commands import say

from arena.authoring.copies.likeness import _fingerprint
from arena.authoring.copies.similarity import _read_runs
from arena.course.downloads import read_download
from arena.course.roster import read_roster
from arena.entries.code import BotCode
from arena.entries.finding import find_bot
from arena.entries.members import Member
from arena.errors import ArenaError
from arena.languages.javascript.modules import Module

SIZE = 40_000  # bytes, of the smaller input
FILLERS = [
    " ",
    "\n",
    "a",
    "a ",
    "run ",
    "from a import ",
    "export{",
    "export ",
    "Bot ",
    "'",
    '"""',
    "/*",
    "(",
    "-s",
    "%",
    "1_",
]


def found_among(files):
    find_bot(
        [Member(PurePosixPath(name), partial(io.BytesIO, text.encode())) for name, text in files.items()]
    )


def in_cells(start, end=""):
    written = "%%writefile other.py\n" + betting(10)
    return lambda text, _: found_among({"a.ipynb": notebook(written, start + text + end, betting(20))})


def audited(main):
    def read(text, _):
        _fingerprint(code := BotCode("a", {main: text.encode()}))
        _read_runs(code)

    return read


def as_sheet(text, path):
    path.write_text(f"id,name\n1,{text}")
    read_roster(path)


def as_download(text, path):
    """Its name is the awkward part, and a zip limits that."""
    path.write_bytes(zipped({f"{text[: len(text) // 8]}x/bot.py": "", "b/bot.py": ""}))
    read_download(path, [], lambda _: False, lambda _: None)


READERS = {
    "a notebook's comment": in_cells("# "),
    "a notebook's command": in_cells("pip ", "\nx y"),
    "a notebook's %prun": in_cells("%prun "),
    "a notebook's %%capture": in_cells("%%capture ", "!\nx = 1"),
    "a folder of Python": lambda text, _: found_among({"a.py": text, "b.py": "", "a.pdf": ""}),
    "a folder of JavaScript": lambda text, _: found_among({"a.js": text, "b.js": ""}),
    "a module's imports": lambda text, _: Module(text, is_main=True).as_function(),
    "audit of Python": audited("bot.py"),
    "audit of JavaScript": audited("bot.js"),
    "a sheet": as_sheet,
    "a download's names": as_download,
}
LEFT_TO_THE_CAP = {("a module's imports", "/*")}  # on which the parser's library takes quadratic time


def seconds(read, text, path):
    best = []
    for _ in range(3):
        start = time.process_time()
        with suppress(ArenaError), warnings.catch_warnings(action="ignore"):
            read(text, path)
        best.append(time.process_time() - start)
    return max(min(best), 0.002)  # less than that is noise


def main(scratch):
    for name, read in READERS.items():
        times = {
            filler: [
                seconds(read, filler * (size // len(filler)), scratch / "file") for size in (SIZE, 10 * SIZE)
            ]
            for filler in FILLERS
            if (name, filler) not in LEFT_TO_THE_CAP
        }
        filler, (small, large) = max(times.items(), key=lambda pair: pair[1][1] / pair[1][0])
        say(name, f"at worst {large / small:.0f} times as long, and {large:.2f} s, for {filler!r}")
