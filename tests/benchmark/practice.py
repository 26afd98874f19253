"""A minute's practice round of 300 entrants on two cores, against release 0.2.0. It needs the git history."""

import os
from itertools import cycle

from commands import ARENA, say
from support import Desk, wait_until
from waits import install_release

ENTRANTS = 300


def first_round(home, arena, bots):
    """Its seconds, trials included, and its matches for each bot."""
    home.mkdir()
    desk = Desk(home)
    desk.command = [arena]
    desk.write("league.toml", "bots = ['bots/*']\nsubmissions = true\nminutes = 1")
    for number, path in zip(range(ENTRANTS), cycle(bots)):
        desk.write(f"bots/{path.stem}{number}.py", f"{path.read_text()}\n# {number}\n")
    server = desk.start("serve", "league.toml", "--port", 0)
    try:
        server.stdout.readline()
        finished = "select seconds, matches from runs where status = 'finished'"
        [(seconds, matches)] = wait_until(lambda: desk.sql(finished), 900)
    finally:
        server.terminate()
        server.communicate()
    return seconds, 6 * matches / ENTRANTS


def main(scratch):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    earlier = install_release(scratch / "release")
    bots = sorted(scratch.glob("release/bots/*.py"))
    rates = []
    for name, arena in {"release 0.2.0": earlier, "now": ARENA}.items():
        seconds, matches = first_round(scratch / name, arena, bots)
        say(name, f"{matches:,.0f} matches a bot in {seconds:.0f} s")
        rates.append(matches / seconds)
    say("matches in the same time", f"{rates[1] / rates[0]:.1f} times as many")
