"""What a friend gains from feeders, against the same league in which they never recognise it."""

import re
from itertools import cycle, islice

from commands import bundled, play, read, say
from feeders import ADAPTIVE, CASINO_GIVERS, FEEDERS, FRIEND, SIGNING_FRIEND

HONEST_LEAGUES = 20
CASINO = "[rules]\npreset = 'casino'"


def field(size, more):
    others = islice(cycle(bundled().items()), size - len(more))
    return {f"{name}{number}": source for number, (name, source) in enumerate(others)} | more


def share(folder, size, feeder, casino):
    bots = field(size, {"friend": SIGNING_FRIEND if casino else FRIEND, "feeder": feeder})
    done = play(folder, bots, CASINO * casino, cores=2)
    [row] = [row for row in read(done.database, "leaderboard") if row["bot"] == "friend"]
    return (
        100 * row["win_share"],
        100 * (row["win_share_high"] - row["win_share"]),
        len(read(done.database, "audit")["kept_apart"]),
    )


def gain(scratch, size, kind, feeder, casino):
    blind = re.sub(r"min\(self\.s\w+ . self\.\w+, default=None\)", "None", feeder)
    helped, margin, parted = share(scratch / f"{size} {kind}", size, feeder, casino)
    if parted:
        return say(f"in {size}, {kind}", "parted")
    alone, *_ = share(scratch / f"{size} {kind}, blind", size, blind, casino)
    say(f"in {size}, {kind}", f"{helped - alone:+.2f} ±{margin * 2**0.5:.2f} points, hidden")


def honest(scratch):
    parted = 0
    for seed in range(100, 100 + HONEST_LEAGUES):
        settings = f"seats = {2 + seed % 6}\n" + CASINO * (seed % 4 == 3)
        done = play(
            scratch / f"honest{seed}", field(12, {"adaptive": ADAPTIVE}), settings, cores=2, seed=seed
        )
        parted += bool(read(done.database, "audit")["kept_apart"])
    say("honest leagues with a pair parted", f"{parted} of {HONEST_LEAGUES}")


def main(scratch):
    for size in (12, 30):
        for givers in (FEEDERS, CASINO_GIVERS):
            for kind, feeder in givers.items():
                gain(scratch, size, kind, feeder, givers is CASINO_GIVERS)
    honest(scratch)
