"""Bots in JavaScript and C against their Python twins, and the Thai table against classic, on one core."""

import shlex
import sqlite3
import subprocess
from contextlib import closing

from commands import play, say
from speed import SIMPLE

from arena.authoring.starters import LANGUAGES, starter_files
from arena.game.presets import PRESETS

MATCHES = "matches_per_bot = 120000"
JS = """
class Bot {
  bet(view) { return view.chips[view.seat] < Math.max(...view.chips) ? 100 : 10; }
  draw(view) { return view.hand.points <= LIMIT; }
}
"""
JS_OBJECT = JS.replace("class Bot", "export default").replace("}\n  draw", "},\n  draw")
C = """
#include "pokdeng.h"
int bet(const View *view) {
    for (int seat = 0; seat < view->seats; seat++)
        if (view->chips[seat] > view->chips[view->seat]) return 100;
    return 10;
}
bool draw(const View *view) { return view->hand.points <= LIMIT; }
"""
# Each tries a thousand third cards.
SEARCH_PYTHON = """
class Bot:
    def bet(self, view):
        return 10

    def draw(self, view):
        points, state, better = view.hand.points, view.hand_number, 0
        for _ in range(1000):
            state = (state * 75 + 74) % 65537
            better += (points + min(state % 13 + 1, 10)) % 10 > points
        return better > 400
"""
SEARCH_C = """
#include "pokdeng.h"
int bet(const View *view) { return 10; }
bool draw(const View *view) {
    int points = view->hand.points, state = view->hand_number, better = 0;
    for (int tried = 0; tried < 1000; tried++) {
        state = (state * 75 + 74) % 65537;
        int rank = state % 13 + 1;
        better += (points + (rank < 10 ? rank : 10)) % 10 > points;
    }
    return better > 400;
}
"""


def compiled(folder, source):
    for name, content in (starter_files(PRESETS["classic"](), "c") | {"my_bot.c": source.encode()}).items():
        (folder / name).write_bytes(content)
    subprocess.run(shlex.split(LANGUAGES["c"].build), cwd=folder, check=True)
    return (folder / "my_bot.wasm").read_bytes()


def six(source, suffix=""):
    return {f"bot{number}{suffix}": source.replace("LIMIT", str(3 + number % 3)) for number in range(6)}


def main(scratch):
    python = play(scratch / "python", six(SIMPLE), MATCHES)
    modules = {name: compiled(scratch, source) for name, source in six(C, ".wasm").items()}
    others = {"JavaScript": six(JS, ".js"), "JavaScript, as objects": six(JS_OBJECT, ".js"), "C": modules}
    for name, bots in others.items():
        done = play(scratch / name, bots, MATCHES)
        say(f"six bots in {name}", f"{done.rate / python.rate:.2f} times Python's decisions a second")
    thai = play(scratch / "thai", six(SIMPLE), f"{MATCHES}\n[rules]\npreset = 'thai'")
    say("the Thai table", f"{python.seconds / thai.seconds:.2f} times classic's matches a second")

    searchers = {"c.wasm": compiled(scratch, SEARCH_C), "python": SEARCH_PYTHON}
    done = play(scratch / "search", searchers, "matches_per_bot = 4000")
    with closing(sqlite3.connect(done.database)) as db:
        each = dict(db.execute("select name, seconds / decisions from entries"))
    say("a bot that searches", f"{each['python'] / each['c']:.0f} times faster in C")
