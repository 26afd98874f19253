import hashlib
import os
import unicodedata
import zipfile

import pytest

from arena.entries.reading import read_bots

FILES = {"bot.py": b"main", "data/ตาราง.txt": b"table"}


def read(path, secrets=()):
    return next(read_bots([path], secrets, print))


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


def test_a_folder_its_bot_py_and_its_zips_are_one_bot(desk, folder):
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
        folder / "bot.py",
        zipped(desk / "ann.zip", wrapped),
        zipped(desk / "other/ann.ZIP", windows),
    ):
        assert read(path).code == ("ann", FILES)


def test_the_hash_of_one_file_is_its_sha256sum(desk):
    assert read(desk.write("a.py", b"x = 1")).code.sha256 == hashlib.sha256(b"x = 1").hexdigest()


def test_names_have_one_spelling_and_no_control_characters(desk):
    assert read(desk.write(unicodedata.normalize("NFD", "José ป๊อก.py"), "")).name == "José ป๊อก"
    assert read(desk.write("a\x1b[2J\n.py", "")).name == "a\ufffd[2J"


@pytest.mark.parametrize("rival", ["rival.py", "rival.zip", "rival/bot.py"])
def test_a_bot_py_among_other_bots_does_not_take_the_folder(desk, capsys, rival):
    mine = desk.write("handins/bot.py", "mine")
    desk.write(f"handins/{rival}", "class Bot: pass")
    desk.write("handins/marks.csv", "private")
    assert read(mine).code.files == {"bot.py": b"mine"}
    assert "taken alone" in capsys.readouterr().out


def test_the_database_is_left_out_of_a_folder(desk, folder):
    assert read(folder, secrets=[desk.write("ann/arena.db", "seed")]).code.files == FILES


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"bot.py": "", "../escape.py": ""}, "leaves"),
        ({"bot.py": "", "/escape.py": ""}, "leaves"),
        ({"main.py": ""}, "no bot.py at its top, only main.py"),
        ({"bot.py": "x".encode("utf-16")}, "save it as UTF-8"),
        ({}, "no bot.py"),
        ({"bot.py": "", "a": "", "a/b": ""}, "both a file and a folder"),
        ({"bot.py": "", "./bot.py": ""}, "twice"),
        ({"bot.py": "", "x" * 300: ""}, "path"),
        ({"bot.py": ""} | {f"{n}/" + "a/" * 100 + "x": "" for n in range(20)}, "files and folders"),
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
