"""How often and how soon a play-off names a bot that leads by 0.1 points, among 100."""

import os
from itertools import cycle, islice

from commands import bundled, play, read, say, timed

RUNS = int(os.environ.get("RUNS", 10))
LEAD = 0.1
GAPS = [0, *(LEAD * step for step in range(1, 10))]  # of the ten best, in points
# It plays a share of its matches carelessly, so its score is a straight line in that share.
BOT = """
import random

class Bot:
    def __init__(self):
        self.careless = random.random() < SHARE

    def bet(self, view):
        behind = view.chips[view.seat] < max(view.chips)
        return view.legal_bets[-1 if behind and not self.careless else 0]

    def draw(self, view):
        return view.hand.points <= 4
"""
WEAKER = ["cautious", "coin_flip", "steady"]


def cost_of_carelessness(scratch):
    """In points, among the play-off's house."""
    paths = [scratch / "careful.py", scratch / "careless.py"]
    for share, path in enumerate(paths):
        path.write_text(BOT.replace("SHARE", str(share)))
    return 100 * read(scratch / "none.db", "compare", *paths, "--seed", "1")["difference"]


def main(scratch):
    cost = cost_of_carelessness(scratch)
    field = {f"top{place}": BOT.replace("SHARE", str(gap / cost)) for place, gap in enumerate(GAPS)}
    field |= {f"{name}{n}": bundled()[name] for n, name in enumerate(islice(cycle(WEAKER), 90))}
    for seed in range(RUNS):
        league = play(scratch / str(seed), field, "", cores=2, seed=seed)
        [best, *_] = read(league.database, "leaderboard")
        # To part two bots, each one's interval must be under the lead over the square root of 2.
        margin = 100 * (best["win_share_high"] - best["win_share"])
        by_precision = league.seconds * (margin * 2**0.5 / LEAD) ** 2
        seconds = timed("playoff", "--places", "1", "--db", league.database)
        [first, *_] = read(league.database, "leaderboard")
        say(
            f"seed {seed}: {first['bot']}, {first['decided']}",
            f"{league.seconds:.0f} s and {seconds:.0f} s more; `precision` would need {by_precision:.0f} s",
        )
