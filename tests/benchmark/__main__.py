"""The benchmark: `python tests/benchmark`. Linux only, with two cores or more. It takes about ten minutes."""

import os
import tempfile
from pathlib import Path

import peers
from commands import league, timed

SIMPLE = """
class Bot:
    def bet(self, view):
        return 100 if view.chips[view.seat] < max(view.chips) else 10

    def draw(self, view):
        return view.hand.points <= LIMIT
"""

WITH_CASINO_MOVES = f"""{SIMPLE}
    def bid(self, view):
        return 10 if view.chips[view.seat] < max(view.chips) else 0

    def rebuy(self, view):
        return True

    def stay(self, view):
        return view.chips[view.seat] < 25_000
"""

WITH_HISTORY = """
def lost_last_hand(view):
    history = view.history
    return bool(history) and history[-1].chips_after[view.seat] < history[-1].chips_before[view.seat]

class Bot:
    def bet(self, view):
        return 100 if lost_last_hand(view) else 10

    def draw(self, view):
        return view.hand.points <= LIMIT + lost_last_hand(view)
"""

CASINO = '[rules]\npreset = "casino"'


def say(what, figure):
    print(f"{what:<48}{figure}", flush=True)


def measure_peers():
    every_core = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(every_core)])
    bot = {}
    exec(SIMPLE.replace("LIMIT", "4"), bot)
    rates = {
        "OpenSpiel, Leduc poker": peers.open_spiel(),
        "pokdeng": peers.pokdeng(),
        "one pipe round trip a decision": peers.pipe_round_trips(),
        "bare calls of the same bots": peers.bare_calls(bot["Bot"]()),
    }
    os.sched_setaffinity(0, every_core)
    return rates


def main(scratch):
    six = league(scratch / "six", SIMPLE)
    say("six bots, 120,000 matches, one core", f"{six.rate:,.0f} decisions/s, {six.seconds:.1f} s")
    for name, rate in measure_peers().items():
        say(f"  {name}", f"{rate:,.0f} decisions/s; the arena is {six.rate / rate:.2f} times that")

    def against_six(name, source, **settings):
        done = league(scratch / name, source, **settings)
        ratio = f"{done.rate / six.rate:.2f} times the six"
        say(name, f"{done.rate:,.0f} decisions/s, {ratio}, {done.seconds:.1f} s, {done.megabytes:.0f} MB")
        return done

    two = against_six("two workers", SIMPLE, cores=2)
    against_six("100 bots, 12,000 matches each", SIMPLE, bots=100, matches=12_000)
    against_six("reading history at every decision", WITH_HISTORY)
    against_six("casino, with bid, rebuy and stay", WITH_CASINO_MOVES, more=CASINO)
    against_six("casino, with draw alone", SIMPLE, more=CASINO)

    ten = league(scratch / "ten", SIMPLE, matches=1_200_000, cores=2)
    growth = (
        f"{ten.seconds / two.seconds:.1f} times as long, {ten.megabytes / two.megabytes:.2f} times the memory"
    )
    say("ten times the matches, two workers", growth)
    say(
        "  the parent's share of the CPU time",
        f"{ten.parent_share:.1%}, enough for {1 / ten.parent_share - 1:.0f} workers",
    )
    say("  database", f"{ten.database.stat().st_size / ten.matches:.0f} bytes a match")
    say("  leaderboard", f"{timed('leaderboard', '--db', ten.database):.2f} s")
    say("  report", f"{timed('report', '--db', ten.database, '--out', scratch / 'board.html'):.2f} s")
    say("arena --help", f"{min(timed('--help') for _ in range(5)):.2f} s")

    for name, settings in {
        "500 in a league, 600 matches each": {"bots": 500, "matches": 600},
        "2,000 in a heads-up gauntlet, 200 matches each": {
            "bots": 2000,
            "matches": 200,
            "more": 'house = ["house.py"]\nseats = 2',
        },
    }.items():
        done = league(scratch / name, SIMPLE, cores=2, **settings)
        say(name, f"{done.seconds:.0f} s, {done.megabytes:.0f} MB, within 1,024 open files")


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
