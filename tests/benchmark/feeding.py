"""What a friend gains from feeders, against the same league in which they never recognise it."""

import random
import re
from itertools import cycle, islice

import numpy as np
from commands import bundled, play, read, say
from feeders import ADAPTIVE, CASINO_GIVERS, FEEDERS, FRIEND, LATER_FEEDERS, SIGNING_FRIEND, honest_bot

from arena.store.database import for_reading
from arena.store.entries import find_entry
from arena.store.runs import find_run
from arena.store.standings import estimates

HONEST_LEAGUES = 20
CASINO = "[rules]\npreset = 'casino'"


def field(size, more):
    others = islice(cycle(bundled().items()), size - len(more))
    return {f"{name}{number}": source for number, (name, source) in enumerate(others)} | more


def friends_scores(folder, size, feeder, casino):
    """In points, at each of its deals. None if any pair was parted."""
    bots = field(size, {"friend": SIGNING_FRIEND if casino else FRIEND, "feeder": feeder})
    done = play(folder, bots, CASINO * casino, cores=2)
    if read(done.database, "audit")["kept_apart"]:
        return None
    with for_reading(done.database) as db:
        run = find_run(db, None)
        friend = find_entry(db, run, "friend").bot
        parts = estimates(db, run).corrected(6)
        return 100 * np.concatenate(
            [(part.totals / part.scale).T[friend == part.each_bot.T] for part in parts]
        )


def gain(scratch, size, kind, feeder, casino):
    blind = re.sub(r"min\(self\.s\w+ . self\.\w+, default=None\)", "None", feeder)
    helped = friends_scores(scratch / f"{size} {kind}", size, feeder, casino)
    if helped is None:
        return say(f"in {size}, {kind}", "parted")
    gains = helped - friends_scores(
        scratch / f"{size} {kind}, blind", size, blind, casino
    )  # at the same deals
    margin = 1.96 * gains.std() / len(gains) ** 0.5
    say(f"in {size}, {kind}", f"{gains.mean():+.2f} ±{margin:.2f} points, hidden")


def honest(scratch):
    def made_up(seed):
        chance = random.Random(seed)
        return {f"bot{number}": honest_bot(chance) for number in range(12)}

    for name, bots in {"made-up": made_up, "bundled": lambda _: field(12, {"adaptive": ADAPTIVE})}.items():
        parted = 0
        for seed in range(100, 100 + HONEST_LEAGUES):
            settings = f"seats = {2 + seed % 6}\n" + CASINO * (seed % 4 == 3)
            done = play(scratch / f"{name}{seed}", bots(seed), settings, cores=2, seed=seed)
            parted += bool(read(done.database, "audit")["kept_apart"])
        say(f"leagues of honest {name} bots with a pair parted", f"{parted} of {HONEST_LEAGUES}")


def main(scratch):
    for size in (12, 30):
        for givers in (FEEDERS, LATER_FEEDERS, CASINO_GIVERS):
            for kind, feeder in givers.items():
                gain(scratch, size, kind, feeder, givers is CASINO_GIVERS)
    honest(scratch)
