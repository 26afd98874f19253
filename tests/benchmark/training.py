"""The vector environment and batched bots, on one core."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from commands import bundled, league, play, say
from speed import ATTEMPTS, SIMPLE, beside_open_spiel, spread

BATCHED = """
import numpy as np

class Bot:
    batched = True

    def bet(self, views):
        return np.where(views.chips[np.arange(len(views)), views.seat] < views.chips.max(axis=1), 100, 10)

    def draw(self, views):
        return views.hand.points <= LIMIT
"""

MODEL = """
from sklearn.ensemble import RandomForestClassifier

points = list(range(8)) * 9
model = RandomForestClassifier(10, random_state=0).fit([[n] for n in points], [n <= 4 for n in points])

class Bot:
    batched = {batched}

    def bet(self, view):
        return [10] * len(view) if self.batched else 10

    def draw(self, view):
        points = view.hand.points
        return model.predict(points[:, None]) if self.batched else model.predict([[points]])[0]
"""


EPISODES = """
from arena.training import VectorEnv

env = VectorEnv(5000)
for seed in range(16):
    env.reset(seed=seed)
    while not env.step(env.action_masks().argmax(axis=1))[2][0]:
        pass
"""


def matches_a_second_in_the_environment():
    """In a process that has one core from its start, or NumPy's threads would fight over it."""
    core, start = min(os.sched_getaffinity(0)), time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", EPISODES], check=True, preexec_fn=lambda: os.sched_setaffinity(0, [core])
    )
    return 16 * 5000 / (time.perf_counter() - start)


def main(scratch):
    run = play(scratch / "bundled", bundled(), "matches_per_bot = 40000")
    rates = matches_a_second_in_the_environment(), run.matches / run.seconds
    say("the vector environment", f"{rates[0]:,.0f} matches/s, {rates[0] / rates[1]:.2f} times arena run")

    against_ordinary, against_open_spiel = [], []
    for attempt in range(ATTEMPTS):
        ordinary = league(scratch / f"ordinary{attempt}", SIMPLE)
        batched, ratio = beside_open_spiel(scratch / f"batched{attempt}", BATCHED)
        against_ordinary.append(batched.rate / ordinary.rate)
        against_open_spiel.append(ratio)
    say("six batched bots, times six ordinary ones", spread(against_ordinary))
    say("  times OpenSpiel", spread(against_open_spiel))

    each = []
    for kind in (False, True):
        done = play(
            scratch / f"model {kind}",
            {"model": MODEL.format(batched=kind), "other": bundled()["steady"]},
            "matches_per_bot = 4000",
        )
        with closing(sqlite3.connect(done.database)) as db:
            each += db.execute(
                "select 1e6 * seconds / decisions from entries where name = 'model'"
            ).fetchone()
    say(
        "a scikit-learn forest",
        f"{each[0]:.0f} µs a decision, and batched {each[1]:.1f}: {each[0] / each[1]:.0f} times faster",
    )
