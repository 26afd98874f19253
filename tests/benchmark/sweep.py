"""Twenty settings by `arena.compare`, against twenty `arena compare` commands of the same length."""

import subprocess
import sys
import time

from commands import say, timed

SETTINGS, MATCHES = 20, 3000
BOT = """
class Bot:
    gap = GAP

    def bet(self, view):
        return view.legal_bets[-1 if max(view.chips) - view.chips[view.seat] > self.gap else 0]

    def draw(self, view):
        return view.hand.points <= 4
"""
SWEEP = f"""
import arena
{BOT.replace("GAP", "0")}
if __name__ == "__main__":
    bots = [type(f"gap{{n}}", (Bot,), {{"gap": 20 * n}}) for n in range({SETTINGS})]
    arena.compare(bots, matches={MATCHES})
"""


def main(scratch):
    (scratch / "settings.py").write_text(SWEEP)
    start = time.perf_counter()
    subprocess.run([sys.executable, scratch / "settings.py"], check=True)
    sweep = time.perf_counter() - start
    paths = [scratch / f"gap{number}.py" for number in range(SETTINGS + 1)]
    for number, path in enumerate(paths):
        path.write_text(BOT.replace("GAP", str(20 * number)))
    commands = sum(timed("compare", paths[0], path, "--matches", str(2 * MATCHES)) for path in paths[1:])
    say("a sweep of twenty", f"{sweep:.1f} s against {commands:.1f} s: {sweep / commands:.2f} of the time")
