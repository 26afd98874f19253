import hashlib
import os
import unicodedata
import zipfile

import pytest
from classes import betting, notebook
from classes import zipped as packed
from support import bot_source

from arena.league.bot_paths import read_bots

A, B = betting(10), betting(20)
FILES = {"bot.py": b"main", "data/ตาราง.txt": b"table"}


def read(path, secrets=()):
    return next(read_bots([path], secrets))


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def folder(desk):
    for name, content in FILES.items():
        desk.write(f"ann/{name}", content)
    return desk / "ann"


def test_a_folder_and_its_zips_are_one_bot(desk, folder):
    desk.write("ann/__pycache__/bot.pyc", "clutter")
    desk.write("ann/.git/config", "clutter")
    wrapped = {f"my bot/{name}": content for name, content in FILES.items()} | {
        "__MACOSX/my bot/._bot.py": "x",
        "my bot/": "",
        "README.txt": "x",
    }
    windows = {name.replace("/", "\\"): content for name, content in FILES.items()}
    (desk / "other").mkdir()
    for path in (
        folder,
        zipped(desk / "ann.zip", wrapped),
        zipped(desk / "other/ann.ZIP", windows),
    ):
        assert read(path).code == ("ann", FILES)


def test_the_hash_of_one_file_is_its_sha256sum(desk):
    assert read(desk.write("a.py", b"x = 1")).code.sha256 == hashlib.sha256(b"x = 1").hexdigest()


def test_names_have_one_spelling_and_no_control_characters(desk):
    assert read(desk.write(unicodedata.normalize("NFD", "José ป๊อก.py"), "")).name == "José ป๊อก"
    assert read(desk.write("a\x1b[2J\n.py", "")).name == "a\ufffd[2J"


def test_a_file_that_is_named_is_that_file_alone(desk):
    desk.write("Downloads/marks.csv", "private")
    assert read(desk.write("Downloads/bot.py", A)).code.files == {"bot.py": A.encode()}


@pytest.mark.parametrize(
    ("members", "main", "others"),
    [
        ({"my_bot.py": A, "report.pdf": "", "table.txt": ""}, "my_bot.py", ["table.txt"]),
        ({"Bot.py": A, "helper.py": ""}, "Bot.py", ["helper.py"]),
        (
            {"bot.py": A, "bot_old.py": B, "weights.zip": packed({"w": ""})},
            "bot.py",
            ["bot_old.py", "weights.zip"],
        ),
        ({"bot.py": "from mine import Bot", "mine.py": A}, "bot.py", ["mine.py"]),
        ({"hw/src/bot.py": A, "hw/tests/test_bot.py": B, "hw/setup.py": ""}, "hw/src/bot.py", []),
        (
            {"f/my_bot.py": A, "f/old.py": B, "f/bots/x.py": B, "f/arena.db": ""},
            "f/my_bot.py",
            ["bots/x.py", "old.py"],
        ),
        (
            {"old/bot.py": B, "final.ipynb": notebook("%pip install x", "%%bash\nls", A)},
            "final.ipynb",
            ["old/bot.py"],
        ),
        (
            {"Version 1/bot.py": B, "Version 2/final.zip": packed({"x/a.py": A})},
            "Version 2/final.zip/x/a.py",
            [],
        ),
        (
            {"p/bot.py": A, "p/e/pyvenv.cfg": ""} | {f"p/e/lib/m{n}.py": B for n in range(1200)},
            "p/bot.py",
            [],
        ),
        ({"a.py": A, "a copy.py": A}, "a.py", ["a copy.py"]),
    ],
)
def test_the_bot_is_found_wherever_a_reasonable_person_put_it(desk, members, main, others):
    for name, content in members.items():
        desk.write(f"folder/{name}", content)
    for found in (read(zipped(desk / "a.zip", members)), read(desk / "folder")):
        assert (found.file.replace(" copy", ""), len(found.code.files)) == (main, len(others) + 1)
        assert " copy" in found.file or sorted(found.code.files.keys() - {"bot.py"}) == others
        compile(found.code.files["bot.py"], "bot.py", "exec")


def test_the_database_is_left_out_of_a_folder(desk, folder):
    assert read(folder, secrets=[desk.write("ann/arena.db", "seed")]).code.files == FILES


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"bot.py": "", "../escape.py": ""}, "leaves"),
        ({"bot.py": "", "/escape.py": ""}, "leaves"),
        ({"a.py": "", "b.py": "x"}, "none of its files has a class Bot, only a.py, b.py"),
        ({"a.py": A, "b.py": B}, "could be any of a.py, b.py"),
        ({"my_bot.c": "int bet() {}", "rival.py": B}, "could be rival.py or my_bot.c; compile that"),
        ({"my_bot.wasm": "", "my_bot.c": "", "bot.c": "int bet() {}"}, "could be my_bot.wasm or bot.c"),
        ({"a.ipynb": notebook("def fit():\n    %time limit = 4", A)}, "cell 1, line 2: in a function, %time"),
        ({"bot.rs": "fn bet() {}", "rival.js": "class Bot {}"}, "could be rival.js or bot.rs; compile that"),
        ({"src/bot.py": A, "final.ipynb": notebook(B)}, "could be any of final.ipynb, src/bot.py"),
        ({"a.ipynb": "{"}, "notebook is damaged"),
        ({"a.zip": packed({"b.zip": packed({"c.zip": packed({"bot.py": A})})})}, "zips inside zips"),
        ({f"{n}.zip": packed({"x.py": bytes(19_000_000)}) for n in range(6)}, "over 100 MB"),
        ({"C:/bot.py": ""}, "leaves"),
        ({"bot.py": "x".encode("utf-16")}, "save it as UTF-8"),
        ({}, "no .py, .js or .wasm file"),
        ({"bot.py": "", "a": "", "a/b": ""}, "both a file and a folder"),
        ({"bot.py": A, "./bot.py": A}, "twice"),
        ({"bot.py": "", "x" * 300: ""}, "path"),
        ({"bot.py": ""} | {f"{n}/" + "a/" * 40 + "x": "" for n in range(30)}, "files and folders"),
        ({"bot.py": bytes(21_000_000)}, "over 20 MB"),
        ({"bot.py": ""} | {f"{n}.txt": "" for n in range(1000)}, "over 1,000 files"),
    ],
)
def test_bad_zips_are_refused(desk, members, words):
    assert words in read(zipped(desk / "a.zip", members)).problem


def test_zips_that_are_large_damaged_or_oddly_packed_are_refused(desk):
    assert (
        "over 10 MB"
        in read(zipped(desk / "a.zip", {"bot.py": bytes(11_000_000)}, zipfile.ZIP_STORED)).problem
    )
    assert "compression" in read(zipped(desk / "a.zip", FILES, zipfile.ZIP_BZIP2)).problem
    whole = zipped(desk / "a.zip", FILES).read_bytes()
    for place in range(len(whole)):
        damaged = read(desk.write("b.zip", whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]))
        assert damaged.problem or damaged.code.files["bot.py"] == b"main"


def test_folders_nested_without_end_are_refused(folder):
    (folder / ("a/" * 200)).mkdir(parents=True)
    assert "path" in read(folder).problem


def test_links_and_special_files_are_refused(desk, folder):
    secret = desk.write("secret.py", "private")
    (desk / "link.py").symlink_to(secret)
    assert "link" in read(desk / "link.py").problem

    member = zipfile.ZipInfo("data")
    member.external_attr = 0o120777 << 16
    assert "link" in read(zipped(desk / "a.zip", {"bot.py": "", member: str(secret)})).problem

    for target in (secret, desk.folder, folder / "loot"):
        (folder / "loot").symlink_to(target)
        assert "link" in read(folder).problem
        (folder / "loot").unlink()
    os.mkfifo(folder / "pipe")
    assert "not an ordinary file" in read(folder).problem


def test_a_bot_that_may_play_on_without_a_file_is_told_so(desk):
    desk.write("ann.ipynb", notebook("!pip install x\n!unzip tuned.zip", A))
    assert "its !unzip is not run" in desk.arena("submit", "ann.ipynb").stdout
    assert "its !unzip is not run" in desk.arena("check", "ann.ipynb").stdout
    desk.write("cy.ipynb", notebook("%%bash\necho 4 > limit.txt", A))
    assert "its %%bash is not run" in desk.arena("submit", "cy.ipynb").stdout
    desk.write("bob/bot.wasm", b"")
    desk.write("bob/tuned.txt", "4")
    assert "a module cannot open tuned.txt" in desk.arena("check", "bob", status=1).stdout


BASE = "LIMIT = 2\n" + bot_source("return 1 // (LIMIT == 4)")


@pytest.mark.parametrize("name", ["tuned.ipynb", "main.py"])
def test_a_file_that_tunes_the_bot_is_not_passed_over(desk, name):
    tuning = "from base import Bot\nimport base\nbase.LIMIT = 4"
    desk.write("ann/base.py", BASE)
    desk.write(f"ann/{name}", tuning if name.endswith(".py") else notebook(tuning))
    assert "could be any of" in desk.arena("submit", "ann", status=1).stdout
    (desk / "ann" / name).rename(desk / "ann" / f"bot.{name.partition('.')[2]}")
    assert "accepted" in desk.arena("submit", "ann").stdout


@pytest.mark.parametrize(
    "cells",
    [
        ["%run base", "KNOBS['limit'] = 4"],
        ["%run base.py", "KNOBS.update(limit=4)"],
        ["%run -i base", "KNOBS = {'limit': 4}"],
        ["from base import *", "KNOBS['limit'] += 2"],
        ["from base import Bot, KNOBS", "KNOBS['limit'] = 4"],
        ["import base\nfrom base import *", "base.KNOBS = {'limit': 4}"],
    ],
)
def test_a_notebook_that_changes_what_it_has_loaded_is_not_passed_over(desk, cells):
    desk.write("ann/base.py", "KNOBS = {'limit': 2}\n" + bot_source("return 1 // (KNOBS['limit'] == 4)"))
    desk.write("ann/tuned.ipynb", notebook(*cells))
    assert "could be any of" in desk.arena("submit", "ann", status=1).stdout
    (desk / "ann/tuned.ipynb").rename(desk / "ann/bot.ipynb")
    assert "accepted" in desk.arena("submit", "ann").stdout


def test_a_notebook_that_only_tries_the_bot_is_passed_over(desk):
    desk.write("ann/mine.py", A)
    desk.write(
        "ann/tried.ipynb", notebook("import os\n%run mine", "seen = {}\nseen['a'] = os.environ['A'] = 'b'")
    )
    assert "mine.py" in desk.arena("submit", "ann").stdout


def test_a_notebook_can_run_the_bot_py_that_it_writes(desk):
    cells = (
        f"%%writefile bot.py\n{BASE.replace('Bot', 'Base')}",
        "pwd",
        "%run -i bot.py",
        "LIMIT = 4\nclass Bot(Base): pass",
    )
    assert "accepted" in desk.arena("submit", desk.write("ann.ipynb", notebook(*cells))).stdout


@pytest.mark.parametrize(
    ("top", "below"), [("bot.js", "old/bot.py"), ("bot.js", "train/bot.py"), ("mine.js", "old/bot.py")]
)
def test_a_bot_py_further_down_does_not_take_the_place_of_a_script(desk, top, below):
    desk.write(f"ann/{top}", "class Bot { bet() { return 10 } draw() { return false } }")
    desk.write(f"ann/{below}", A)
    assert f"from {top}" in desk.arena("submit", "ann").stdout
