"""A practice round of 300 entrants, on two cores, against release 0.2.0. It needs the git history."""

import os
from itertools import cycle

from commands import ARENA, say
from support import Desk, wait_until
from waits import install_release

ENTRANTS = 300
FINISHED = "select id, seconds, matches from runs where status = 'finished' order by id"


def second_round(home, arena, bots, settings):
    """Its seconds, and its matches for each bot. It follows one new entrant, as most rounds do."""
    home.mkdir()
    desk = Desk(home)
    desk.command = [arena]
    desk.write("league.toml", f"submissions = true\n{settings}")
    *first, last = [
        desk.write(f"bots/{path.stem}{number}.py", f"{path.read_text()}\n# {number}\n")
        for number, path in zip(range(ENTRANTS), cycle(bots))
    ]
    desk.arena("submit", *first, "--league", "league.toml")
    server = desk.start("serve", "league.toml", "--port", 0)
    try:
        server.stdout.readline()
        wait_until(lambda: desk.sql(FINISHED), 900)
        desk.arena("submit", last, "--league", "league.toml")
        [(_, seconds, matches)] = wait_until(lambda: desk.sql(FINISHED)[1:], 900)
    finally:
        server.terminate()
        server.communicate()
    return seconds, 6 * matches / ENTRANTS


def main(scratch):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    earlier = install_release(scratch / "release")
    bots = sorted(scratch.glob("release/bots/*.py"))
    seconds, before = second_round(scratch / "before", earlier, bots, "")
    say("release 0.2.0", f"{before:,.0f} matches a bot in {seconds:.0f} s")
    took, now = second_round(scratch / "now", ARENA, bots, f"minutes = {seconds / 60:.2f}")
    say("given the same time", f"{now:,.0f} matches a bot in {took:.0f} s: {now / before:.1f} times as many")
