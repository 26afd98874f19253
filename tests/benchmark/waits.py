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

from commands import say

ROOT = Path(__file__).parents[2]
RELEASE = "ab39d34"
RUN = ["run", "league.toml"]
# Each league has so many copies of that release's bundled bots, and these settings and timed commands.
LEAGUES = {
    "a default league of 100 bots": (100, "", [RUN]),
    "a gauntlet of 20 students": (20, "house = ['house/*.py']", [RUN, ["feedback", "--out", "pages"]]),
    "43,000 matches among 12 bots": (12, "matches_per_bot = 21500", [RUN, ["export"]]),
}


def seconds(source, folder, words):
    command = [sys.executable, "-c", "from arena.cli import main; main()", *words]
    env = os.environ | {"PYTHONPATH": str(source)}
    start = time.perf_counter()
    subprocess.run(
        command, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    return time.perf_counter() - start


def write_league(folder, bots, count, settings):
    shutil.copytree(bots, folder / "house")
    (folder / "bots").mkdir()
    for number, path in zip(range(count), cycle(sorted(bots.glob("*.py")))):
        (folder / f"bots/{path.stem}{number}.py").write_text(f"{path.read_text()}\n# {number}\n")
    (folder / "league.toml").write_text(f"bots = ['bots/*.py']\nseed = 1\n{settings}")


def main(scratch):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(scratch / "release", filter="data")
    sources = {"before": scratch / "release", "now": ROOT}
    for name, (count, settings, commands) in LEAGUES.items():
        for when, source in sources.items():  # its own bots, which each release knows and need not confine
            bots = scratch / "release/bots"
            write_league(scratch / name / when, bots, count, settings)
            for path in (scratch / name / when / "house").iterdir():
                shutil.copy(source / "bots" / path.name, path)
        for words in commands:
            before, now = (seconds(source, scratch / name / when, words) for when, source in sources.items())
            say(f"{name}: {words[0]}", f"{now:.1f} s against {before:.1f} s: {before / now:.2f} times sooner")
