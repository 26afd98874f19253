"""Decisions a second, against the peers and under other loads."""

import os
from statistics import mean, median

import peers
from commands import league, say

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

ATTEMPTS = 5
CASINO = '[rules]\npreset = "casino"'


def on_one_core(measure):
    every_core = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(every_core)])
    found = measure()
    os.sched_setaffinity(0, every_core)
    return found


def beside_open_spiel(folder, source):
    """The league, and its multiple of OpenSpiel's rate just before and after, as machines drift."""
    before, done, after = on_one_core(peers.open_spiel), league(folder, source), on_one_core(peers.open_spiel)
    return done, done.rate / mean([before, after])


def spread(ratios):
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main(scratch):
    runs, ratios = zip(*(beside_open_spiel(scratch / f"six{each}", SIMPLE) for each in range(ATTEMPTS)))
    six = sorted(runs)[ATTEMPTS // 2]
    say("six bots, 120,000 matches, one core", f"{six.rate:,.0f} decisions/s, {six.seconds:.1f} s")
    say("  times OpenSpiel's Leduc poker", spread(ratios))
    for name, measure in {
        "pokdeng": peers.pokdeng,
        "one pipe round trip a decision": peers.pipe_round_trips,
    }.items():
        rate = on_one_core(measure)
        say(f"  {name}", f"{rate:,.0f} decisions/s; the arena is {six.rate / rate:.2f} times that")

    def against_six(name, source, **settings):
        done = league(scratch / name, source, **settings)
        ratio = f"{done.rate / six.rate:.2f} times the six"
        say(name, f"{done.rate:,.0f} decisions/s, {ratio}, {done.seconds:.1f} s, {done.megabytes:.0f} MB")
        return done

    against_six("without the correction for luck", SIMPLE, more="correct_luck = false")
    against_six("two workers", SIMPLE, cores=2)
    against_six("100 bots, 12,000 matches each", SIMPLE, bots=100, matches=12_000)
    against_six("reading history at every decision", WITH_HISTORY)
    against_six("casino, with bid, rebuy and stay", WITH_CASINO_MOVES, more=CASINO)
    against_six("casino, with draw alone", SIMPLE, more=CASINO)
