"""Damaged files are read, or refused with a reason. None gives any other error."""

import io
import random
import zipfile
from functools import partial
from pathlib import Path, PurePosixPath

import pytest
from classes import GRADEBOOK, WORKSHEET, betting, moodle, notebook, sheet, zipped
from support import ROOT, slow

from arena.authoring.copies.likeness import _fingerprint
from arena.course.downloads import read_download
from arena.course.roster import read_roster
from arena.entries.code import BotCode
from arena.entries.finding import find_bot
from arena.entries.members import Member, in_zip
from arena.errors import ArenaError
from arena.languages.javascript.modules import Module
from arena.running.proof.verify import verified

PIECES = [
    *b"\0 \r \n \\ % %% ! ? \" ' ` , ; ( ) { } [ ] : / .. -1 1e999 99999999999999999999 null \xff \xef\xbb\xbf".split(
        b" "
    ),
    *[
        b"\\ud800",
        b"\\u0000",
        b"\\n",
        b"%%writefile ",
        b"%time ",
        b"export ",
        b"import ",
        b"await ",
        b"default ",
        b"\xe2\x80\xa8",
    ],
]
CELLS = ["%%writefile a.py\nBET = 20", "%time x = 1\n!ls", "%%capture out\nfrom a import BET", betting("BET")]
SCRIPT = b"""import a, { b as c } from "./a.js"; export * as d from './d.js'; export const { e, f: [g] } = await import("./e.js");
export default class Bot { bet(view) { return `${import.meta.url}`; } draw() {} }
(() => { var h = 1; require_bot(); })();"""


def damaged(chance, content):
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 5])):
        start = chance.randrange(len(content) + 1)
        stop = start + chance.choice([0, 1, 1, 4, 40])
        moved = content[chance.randrange(len(content) + 1) :][:20]
        content[start:stop] = chance.choice(
            [b"", chance.choice(PIECES), chance.randbytes(stop - start), moved]
        )
    return bytes(content)


def with_damage_inside(chance, content):
    """A good zip, in which a file or its name is damaged."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(sorted(files))
    if chance.random() < 0.5:
        return zipped(files | {name: damaged(chance, files[name])})
    other = damaged(chance, name.encode()).decode(errors="replace").replace("\0", "") or "x"
    return zipped({other if each == name else each: text for each, text in files.items()})


def a_zip(chance, content):
    return chance.choice([damaged, with_damage_inside])(chance, content)


def read_notebook(chance, path):
    cells = [damaged(chance, cell.encode()).decode(errors="replace") for cell in CELLS]
    content = chance.choice([notebook(*cells).encode(), damaged(chance, notebook(*CELLS).encode())])
    find_bot([Member(PurePosixPath("mine.ipynb"), partial(io.BytesIO, content))])


def read_scripts(chance, path):
    script = damaged(chance, SCRIPT)
    Module(script.decode(errors="replace"), is_main=True).as_function()
    _fingerprint(BotCode("a", {"bot.js": script}))
    _fingerprint(BotCode("a", {"bot.py": damaged(chance, betting(10).encode())}))


def read_zip(chance, path):
    files = {"a/mine.ipynb": notebook(*CELLS), "a/b.zip": zipped({"c.js": SCRIPT}), "a/README.md": "x"}
    find_bot(in_zip(a_zip(chance, zipped(files)), 100))


def read_class(chance, path):
    path.write_bytes(a_zip(chance, zipped(moodle())))
    read_download(path, [], lambda _: False, lambda _: None)


def read_sheet(chance, path):
    path.write_bytes(damaged(chance, sheet(chance.choice([GRADEBOOK, WORKSHEET]))))
    read_roster(path)


def read_results(chance, path):
    path.write_bytes(a_zip(chance, Path(ROOT, "tests/store/results_1.zip").read_bytes()))
    with verified(path, None, None, lambda *_: None):
        pass


QUICK_SHARE = {
    read_notebook: 300,
    read_scripts: 300,
    read_zip: 300,
    read_class: 100,
    read_sheet: 500,
    read_results: 15,
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("times", [1, slow(10)])
@pytest.mark.parametrize("read", QUICK_SHARE)
def test_a_damaged_file_gives_no_other_error(tmp_path, read, times):
    refused = 0
    for case in range(QUICK_SHARE[read] * times):
        try:
            read(random.Random(f"{times} {case}"), tmp_path / "file")
        except ArenaError:
            refused += 1
    assert refused or read is read_scripts
