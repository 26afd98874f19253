"""What a class or a contest waits for, on two cores, against release 0.2.0. It needs the git history."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import time
from itertools import cycle
from pathlib import Path

from commands import ARENA, say

ROOT = Path(__file__).parents[2]
RELEASE = "ab39d34"
RUN = ["run", "league.toml"]
HOUSE = ["bold", "cautious", "chaser", "counter", "steady"]  # as in tournaments/gauntlet.toml
GAUNTLET = "house = ['house/*.py']\nmatches_per_bot = 12000"
# Each league has so many copies of that release's bundled bots, and these settings and timed commands.
LEAGUES = {
    "a default league of 100 bots": (100, "", [RUN]),
    "a gauntlet of 20 students": (20, GAUNTLET, [RUN, ["feedback", "--out", "pages"]]),
    "43,000 matches among 12 bots": (12, "matches_per_bot = 21500", [RUN, ["export"]]),
}


def seconds(arena, folder, words):
    start = time.perf_counter()
    subprocess.run([arena, *words], cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return time.perf_counter() - start


def write_league(folder, bots, house, count, settings):
    (folder / "bots").mkdir(parents=True)
    (folder / "house").mkdir()
    for name in HOUSE:
        shutil.copy(house / f"{name}.py", folder / "house")
    for number, path in zip(range(count), cycle(bots)):
        (folder / f"bots/{path.stem}{number}.py").write_text(f"{path.read_text()}\n# {number}\n")
    (folder / "league.toml").write_text(f"bots = ['bots/*.py']\n{settings}")


def install_release(folder, release=RELEASE):
    """Gives its command."""
    archive = subprocess.run(["git", "archive", release], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", folder], check=True, capture_output=True)
    return folder / "venv/bin/arena"


def main(scratch):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    release = scratch / "release"
    earlier = install_release(release)
    bots = sorted(release.glob("bots/*.py"))
    for name, (count, settings, commands) in LEAGUES.items():
        folder = scratch / name
        # Each has its own copies as the house, since it need not confine those.
        write_league(folder / "before", bots, release / "bots", count, settings)
        write_league(folder / "now", bots, ROOT / "bots", count, settings)
        for words in commands:
            before, now = seconds(earlier, folder / "before", words), seconds(ARENA, folder / "now", words)
            say(f"{name}: {words[0]}", f"{now:.1f} s against {before:.1f} s: {before / now:.2f} times sooner")
