"""A notebook plays as the bot that Jupyter would leave defined, or is refused with the cell and line."""

import subprocess
import sys

import pytest
from classes import betting, notebook

from arena.entries.code import write_files
from arena.league.bot_paths import read_bots

BOT = betting("BET")
BETS_40 = {
    "timed": ["BET = 10", "%time BET = 40", BOT],
    "timed value": ["BET = %time 4 * 10", BOT],
    "timed in a block": ["BET = 10\nif 'é':\n    %time BET = 40", BOT],
    "timed cell": ["BET = 10", "\n%%time\n!ls\nBET = 40", "%%capture\n" + BOT],
    "as the main module": ["BET = 10\nif __name__ == '__main__':\n    BET = 40", BOT],
    "timeit calls": ["BET = 10\ndef train():\n    global BET\n    BET = 40", "%timeit -n 1 -r1 train()", BOT],
    "captured": ["%%capture out\nBET = 40", "out.show()", BOT],
    "timeit keeps nothing": ["BET = 40", "%timeit BET = 10", "%%timeit\nBET = 20", BOT],
    "shell": [
        "! pip install x",
        "!pip install x \\\n  y",
        "here = !ls\nprint(here)",
        "len?",
        "pip install x",
        betting(40),
    ],
    "other languages": ["%%bash\necho 'BET = 10", "%matplotlib inline\nBET = 40", BOT],
    "shown": [betting(40), "display(Bot)"],
    "a modulo": ["BET = (140\n  % 100)\ntext = '''\n%time BET = 10\n!x'''\nassert '!x' in text", BOT],
    "files": [
        "%%writefile knobs.py\nBET = 30",
        "%%writefile -a knobs.py\nBET += 10",
        "%%writefile a.toml\nx = true",
        "from knobs import BET",
        BOT,
    ],
    "only written": ["%%writefile my_bot.py\n" + betting(40), "!arena check my_bot.py"],
    "written and changed": [
        "%%writefile bot.py\nBET = 10\n" + BOT,
        "import bot\nfrom bot import Bot\nbot.BET = 40",
    ],
    "run and changed": [
        "%%writefile b.py\n" + betting("self.most") + "\n    most = 10",
        "%run b",
        "Bot.most = 40",
    ],
    "run": ["BET = 10", "%%writefile knobs.py\nBET = 40", "%run knobs.py", BOT],
    "colab": [
        "from google.colab import drive, files\ndrive.mount('/content/drive')",
        betting(40),
        "files.download('x')",
    ],
    "colab if there": ["try:\n    import google.colab\n    BET = 10\nexcept ImportError:\n    BET = 40", BOT],
    "future": ["BET = 40", "from __future__ import annotations\nx: Unknown = 1", BOT],
    "environment": ["%env BET=40", "import os\nBET = int(os.environ['BET'])", BOT],
}


@pytest.mark.parametrize("name", BETS_40)
def test_it_plays_as_it_would_in_jupyter(desk, name):
    [read] = read_bots([desk.write("mine.ipynb", notebook(*BETS_40[name]))], [])
    write_files(desk / "out", read.code.files)
    program = "import bot; print(bot.Bot().bet(None))"
    done = subprocess.run([sys.executable, "-c", program], cwd=desk / "out", capture_output=True, text=True)
    assert (done.stdout.split()[-1:], done.stderr) == (["40"], "")


@pytest.mark.parametrize(
    ("cells", "place"),
    [
        (["x = 1", "\n!pip install \\\n  x\n1 / 0", betting(10)], "cell 2, line 4"),
        (["%%time\nx = 1\nx = (]", betting(10)], "cell 1, line 3"),
        (["BET = 10", "%store -r BET", BOT], "cell 2, line 1"),
        (["fast = !nproc\nBET = 40 if fast else 10", BOT], "cell 1, line 2"),
        (
            ["%%writefile p.py\nBET = 40", "from p import BET", "%%writefile p.py\nBET = 10", BOT],
            "cell 2, line 1",
        ),
        (["%%writefile p.py\nBET = 40", "%run p", "%%writefile p.py\nBET = 10", BOT], "cell 2, line 1"),
        (
            ["%%writefile a.txt\n40", "BET = int(open('a.txt').read())", "%%writefile a.txt\n10", BOT],
            "cell 2, line 1",
        ),
        (
            ["%%writefile a.txt\n4", "try: open('a.txt')\nexcept: pass", "%%writefile a.txt\n1", betting(10)],
            "changes a.txt",
        ),
        (
            [
                "%%writefile p.py\nA = 1",
                "import importlib, p\nA = p.A",
                "%%writefile p.py\nA = 2",
                "importlib.reload(p)",
                betting(10),
            ],
            "changes p.py",
        ),
        (["%%writefile -a a.txt\n40", betting(10)], "cell 1, line 1"),
        (["%%writefile data/a.txt\n1", "%cd data", "%%writefile a.txt\n2", betting(10)], "cell 3, line 1"),
        ([betting(10), "%%writefile bot.py\n" + betting(40)], "writes another to bot.py"),
        (["name = 'p'", "%%writefile {name}.py\nBET = 40", BOT], "cell 2, line 1"),
        (["import math", betting("math.sqrt(-1)")], "cell 2, line 4"),
    ],
)
def test_a_refusal_names_the_cell_and_line(desk, cells, place):
    assert place in desk.arena("submit", desk.write("mine.ipynb", notebook(*cells)), status=1).stdout


POLICY = "import pickle\nclass Policy:\n    bet = 40"
ONLY_IN_THE_ARENA = {
    "pickle": [POLICY, "BET = pickle.loads(pickle.dumps(Policy())).bet"],
    "await": [
        "import asyncio\nasync def half():\n    await asyncio.sleep(0.01)\n    return await asyncio.to_thread(int, 20)",
        "BET = sum(await asyncio.gather(half(), half()))",
    ],
    "run": ["%%writefile helper.py\nimport sys\nBET = int(sys.argv[1])", "%run helper 40 # it's mine"],
    "variables": [
        "%%writefile helper.py\nimport sys\nN = sys.argv[1]",
        "k = 4\n%run helper $k\n%env M={k - 4}",
        "import os\nBET = int(N + os.environ['M'])",
    ],
    "another folder": [
        "%%writefile data/bet.txt\n40",
        "%%writefile bet.txt\n10",
        "%cd /content/drive\n%cd ..",
        "cd data",
        "BET = int(open('bet.txt').read())",
    ],
    "run beside its own modules": [
        "%%writefile knobs.py\nN = 10",
        "%%writefile lib/knobs.py\nN = 40",
        "%%writefile lib/helper.py\nfrom knobs import N as BET",
        "%run lib/helper.py",
    ],
    "imports from another folder": [
        "%%writefile knobs.py\nBET = 10",
        "%%writefile lib/knobs.py\nBET = 40",
        "%cd lib",
        "from knobs import BET",
    ],
    "autoreload": [
        "%%writefile knobs.py\nN = 40",
        "%load_ext autoreload\n%aimport math, knobs\n%aimport -absent",
        "BET = math.floor(knobs.N)",
    ],
    "run with no sign": ["%%writefile helper.py\nBET = 40", "run helper"],
    "run with a pickle": [
        f"%%writefile helper.py\n{POLICY}\nsaved = pickle.dumps(Policy())\nBET = pickle.loads(saved).bet",
        "%run helper",
        "assert pickle.loads(saved).bet == 40",
    ],
    "no file": ["BET = 10 if '__file__' in globals() else 40"],
    "run apart": ["%%writefile helper.py\nN = 40\ndef bet(): return N", "%run helper", "N = 10\nBET = bet()"],
}


@pytest.mark.parametrize("name", ONLY_IN_THE_ARENA)
def test_it_can_do_what_ipython_can(desk, name):
    cells = [*ONLY_IN_THE_ARENA[name], "assert BET == 40", BOT]
    assert "accepted" in desk.arena("submit", desk.write("mine.ipynb", notebook(*cells))).stdout


def test_a_pickle_from_the_main_script_loads_or_is_told_why_not(desk):
    desk.write("ann/policy.pkl", b"c__main__\nPolicy\n)\x81.")
    loading = f"BET = pickle.load(open('policy.pkl', 'rb')).bet\n{BOT}"
    desk.write("ann/bot.py", f"{POLICY}\n{loading}")
    assert "accepted" in desk.arena("submit", "ann").stdout
    desk.write("ann/bot.py", f"import pickle\n{loading}")
    assert "its pickle needs Policy from the script" in desk.arena("submit", "ann", status=1).stdout


def test_confined_notebooks_have_what_jupyter_gives(desk):
    paths = [desk.write(f"{name}.ipynb", notebook(*BETS_40[name])) for name in ("shell", "colab", "run")]
    shown = desk.write(
        "html.ipynb", notebook("from IPython.display import HTML, display\ndisplay(HTML('x'))", betting(40))
    )
    assert desk.arena("submit", *paths, shown).stdout.count("accepted") == 4
