"""What a friend gains from feeders, against the same league in which they never recognise it."""

from itertools import cycle, islice

from commands import bundled, play, read, say
from feeders import ADAPTIVE, FEEDERS, FRIEND

HONEST_LEAGUES = 40


def field(size, more):
    others = islice(cycle(bundled().items()), size - len(more))
    return {f"{name}{number}": source for number, (name, source) in enumerate(others)} | more


def share(folder, size, feeder, count):
    feeders = {f"feeder{number}": feeder for number in range(count)}
    done = play(folder, field(size, {"friend": FRIEND} | feeders), "matches_per_bot = 12000", cores=2)
    [row] = [row for row in read(done.database, "leaderboard") if row["bot"] == "friend"]
    return (
        100 * row["win_share"],
        100 * (row["win_share_high"] - row["win_share"]),
        len(read(done.database, "audit")["kept_apart"]),
    )


def main(scratch):
    cases = [(12, kind, 1) for kind in FEEDERS] + [(12, "as player", 3), (30, "as player", 3)]
    for number, (size, kind, count) in enumerate(cases):
        blind = FEEDERS[kind].replace("min(self.suspects & self.seen, default=None)", "None")
        helped, margin, parted = share(scratch / f"a{number}", size, FEEDERS[kind], count)
        alone, *_ = share(scratch / f"b{number}", size, blind, count)
        say(
            f"{count} in {size}, {kind}",
            f"{helped - alone:+.2f} ±{margin * 2**0.5:.2f} points, {parted} parted",
        )

    parted = 0
    for seed in range(HONEST_LEAGUES):
        settings = f"seats = {2 + seed % 6}\n" + "[rules]\npreset = 'casino'" * (seed % 4 == 3)
        done = play(
            scratch / f"honest{seed}", field(12, {"adaptive": ADAPTIVE}), settings, cores=2, seed=seed
        )
        parted += bool(read(done.database, "audit")["kept_apart"])
    say("honest leagues with a pair parted", f"{parted} of {HONEST_LEAGUES}")
