"""Times whole `arena` commands, from the start of the process to its end."""

import json
import os
import resource
import select
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ARENA = Path(sys.executable).with_name("arena")
USUAL_OPEN_FILES = 1024


class Measured(NamedTuple):
    seconds: float
    decisions: int
    matches: int
    megabytes: float  # the most seen, of all its processes
    parent_share: float  # of the CPU time
    database: Path

    @property
    def rate(self):
        return self.decisions / self.seconds


def say(what, figure):
    print(f"{what:<50} {figure}", flush=True)


def read(database, *words):
    done = subprocess.run(
        [ARENA, *words, "--db", database, "--format", "json"], capture_output=True, check=True
    )
    return json.loads(done.stdout)


def bundled():
    return {path.stem: path.read_text() for path in sorted(Path(__file__).parents[2].glob("bots/*.py"))}


def timed(*arguments):
    start = time.perf_counter()
    subprocess.run([ARENA, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def league(folder, source, *, bots=6, matches=120_000, cores=1, more=""):
    """Of bots that differ only in their LIMIT."""
    folder.mkdir()
    (folder / "house.py").write_text(source.replace("LIMIT", "4"))
    sources = {f"bot{number}": source.replace("LIMIT", str(3 + number % 3)) for number in range(bots)}
    return play(folder, sources, f"matches_per_bot = {matches}\n{more}", cores)


def play(folder, sources, settings, cores=1, seed=1):
    (folder / "bots").mkdir(parents=True)
    for name, source in sources.items():
        path = folder / "bots" / (name if "." in name else f"{name}.py")
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
    (folder / "league.toml").write_text(f'bots = ["bots/*"]\nseed = {seed}\n{settings}')

    def restrict():
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
        resource.setrlimit(resource.RLIMIT_NOFILE, (USUAL_OPEN_FILES, USUAL_OPEN_FILES))

    before, start, peak = _children_cpu(), time.perf_counter(), 0
    run = psutil.Popen(
        [ARENA, "run", "league.toml"], cwd=folder, stdout=subprocess.DEVNULL, preexec_fn=restrict
    )
    # Reading its memory slows it, so that is done seldom. It is reaped only after its CPU time is read.
    ended = os.pidfd_open(run.pid)
    while not select.select([ended], [], [], 4)[0]:
        peak = max(peak, _memory(run))
    os.close(ended)
    seconds, parent = time.perf_counter() - start, sum(run.cpu_times()[:2])
    assert run.wait() == 0
    share = parent / (_children_cpu() - before)

    [done] = read(folder / "arena.db", "runs")
    return Measured(seconds, done["decisions"], done["matches"], peak / 1e6, share, folder / "arena.db")


def _children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _memory(run):
    total = 0
    for process in [run, *run.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            try:
                total += process.memory_full_info().pss
            except psutil.AccessDenied:  # only root may look into a bot; this counts shared pages in full
                total += process.memory_info().rss
    return total
