"""The core stands alone, and each product stands on it."""

import ast
import gzip
import re
import shutil
import sys
import sysconfig
import venv

import pytest
from classes import betting, zipped
from support import ROOT

PRODUCTS = ("authoring", "course", "contest", "training")
PACKAGE = ROOT / "arena"


def imported_folders(path):
    names = []
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("arena.")}


def test_each_folder_imports_only_those_before_it_and_no_product_but_authoring():
    order = re.findall(r"^\| `(\w+)/`", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert set(order) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert tuple(order[-len(PRODUCTS) :]) == PRODUCTS
    for place, folder in enumerate(order):
        barred = {*order[place:], *PRODUCTS[1:]} - {folder}
        for path in (PACKAGE / folder).rglob("*.py"):
            assert imported_folders(path).isdisjoint(barred), path


@pytest.fixture
def core(desk):
    """A desk whose arena has had the products' folders deleted."""
    clone = desk.folder.with_name("clone")
    shutil.copytree(PACKAGE, clone / "arena")
    shutil.copytree(ROOT / "bots", clone / "bots")
    for product in PRODUCTS:
        shutil.rmtree(clone / "arena" / product)
    # A Python with nothing installed, so that the bots' processes cannot find the whole arena either.
    venv.create(clone / "bare", symlinks=True)
    (clone / "arena-0.dist-info").mkdir()
    desk.env["PYTHONPATH"] += f":{clone}:{sysconfig.get_path('purelib')}"
    desk.command = [clone / "bare/bin/python", "-c", "from arena.cli import main; main()"]
    return desk


def test_it_takes_bots_from_files_to_a_proof_without_the_products(core):
    core.plain_bots(2)
    core.write("bots/script.js", "class Bot { bet() { return 10; } draw() { return false; } }")
    core.league("submissions = true\nseats = 2\n[rules]\nbank_turns = 1")
    only_the_core = "from arena.products import is_installed\nassert not is_installed('authoring')"
    core.arena("submit", core.write("ann.zip", zipped({"bot.py": betting(100, only_the_core)})))
    seal = core.json("seal", "league.toml")["seal"]
    board = core.run()
    assert {name: row["status"] for name, row in board.items()} == dict.fromkeys(
        ["ann", "plain0", "plain1", "script"], "ok"
    )
    assert "won the play-off" in core.arena("playoff", "--minutes", 0.02, "--house", "steady").stdout
    core.arena("report", "--names", "--out", "board.html")
    assert "won the play-off" in (core / "board.html").read_text()
    core.arena("publish", "--out", "results.zip")
    assert "follows from your seal" in core.arena("verify", "results.zip", "--seal", seal).stdout
    assert re.findall(r"^  (verify|serve|marks|check) ", core.arena("--help").stdout, re.M) == ["verify"]


def test_without_its_product_a_class_or_a_contest_is_not_played_wrongly(core):
    core.write("arena.db", gzip.decompress((ROOT / "tests/store/format_3.db.gz").read_bytes()))
    core.write("league.toml", "assignment = 'week2'")
    assert "needs the folder arena/" in core.arena("run", "league.toml", status=1).stderr


def test_a_plain_run_loads_no_product(desk):
    desk.plain_bots(2)
    desk.arena("submit", desk.write("ann.py", betting(100)))
    desk.league("submissions = true")
    program = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    program += "from arena.cli import main; main()"
    printed = desk.arena("run", "league.toml", command=[sys.executable, "-c", program]).stdout
    loaded = set(re.findall(r"\barena\.(\w+)", printed))
    assert ("running" in loaded, loaded.intersection(PRODUCTS)) == (True, set())
