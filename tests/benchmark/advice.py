"""What `review` advises the starters, how long it takes against 0.3.0, and whether its intervals hold."""

import json
import random
import subprocess
from itertools import product
from statistics import median

from commands import ARENA, play, read, say
from following import STYLES, gains_in, made_up, versions
from waits import ROOT, install_release, seconds

from arena.game.presets import PRESETS

RELEASE = "371ec23"
REVIEW = ["review", "my_bot.py", "--league", "league.toml"]
REPEATS = 3
MATCHES = 60_000  # ten times or so what a gain is measured on
SETTINGS = [
    "",
    "seats = 2",
    "seats = [3, 5]\nrank_by = 'chips'",
    "seats = 4\n[rules]\npreset = 'thai'\nmust_draw_below = 3",
    "seats = 4\n[rules]\npreset = 'casino'\nhands = 10",
]


def advice_for(folder, words):
    done = subprocess.run([ARENA, *words, "--format", "json"], cwd=folder, check=True, capture_output=True)
    return json.loads(done.stdout)


def starters(scratch):
    earlier = install_release(scratch / "release", RELEASE)
    for preset in PRESETS:
        subprocess.run([ARENA, "init", scratch / preset, "--rules", preset], check=True, capture_output=True)
        gains = [each["gain"] for each in advice_for(scratch / preset, REVIEW)["advice"]]
        say(f"the {preset} starter gains", f"{sum(gains):.1f} points, by {len(gains)} changes")
        for name, words in {"review": REVIEW, "review, as JSON": [*REVIEW, "--format", "json"]}.items():
            pairs = [
                [seconds(arena, scratch / preset, words) for arena in (ARENA, earlier)]
                for _ in range(REPEATS)
            ]
            ratios = [now / before for now, before in pairs]
            figure = f"{median(ratios):.1f} times as long ({min(ratios):.1f} to {max(ratios):.1f})"
            say(f"  {name}", f"{median(now for now, _ in pairs):.1f} s, {figure}")


def coverage(scratch):
    held = []
    for number, (settings, style, _) in enumerate(product(SETTINGS, STYLES, range(2))):
        source, ending = made_up(style, random.Random(number))
        folder = scratch / f"bot{number}"
        folder.mkdir()
        (folder / f"mine{ending}").write_text(source)
        (folder / "own.toml").write_text(settings)
        review = advice_for(folder, ["review", f"mine{ending}", "--league", "own.toml"])
        advice = review["advice"]
        bots = {f"v{place}{ending}": each for place, each in enumerate(versions(source, advice))}
        house = json.dumps([str(ROOT / "bots/*.py")])
        league = f"house = {house}\nmatches_per_bot = {MATCHES // len(review['seats'])}\n{settings}"
        done = play(folder, bots, league, cores=2, seed=number)
        gains = gains_in(read(done.database, "leaderboard"), len(advice), review["by"])
        held += [(style, each["low"] <= gain <= each["high"], gain > 0) for each, gain in zip(advice, gains)]
    for style in [*STYLES, None]:
        own = [each for each in held if style in (None, each[0])]
        inside, gained = (sum(each[column] for each in own) for column in (1, 2))
        say(
            f"changes to {style or 'all'} bots",
            f"{len(own)}: {inside} in their intervals, and {gained} gained",
        )


def main(scratch):
    starters(scratch)
    coverage(scratch)
