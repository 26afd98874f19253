"""Every command, page and Python tool, on a small input and on one ten times as large."""

import random
import time
from collections import defaultdict
from functools import partial

from classes import sheet, zipped
from commands import say
from serving import InProcessSite, contest_in
from support import Desk, bot_source

import arena

STUDENTS, MATCHES = 30, 36_000
CLASS = """
roster class.csv
collect class.zip --league week.toml
seal week.toml
run week.toml
submit late.py --league week.toml
remark
marks --zero low --full high --out marks.csv
season 2
audit
bots
faults
leaderboard
report --out board.html
source --all --out code
invite
withdraw late
erase --all --yes
"""
LEAGUE = """
run league.toml
leaderboard
report --out board.html
runs
replay --bot chaser --worst
export --bot chaser --limit 1000
publish --out results.zip
verify results.zip
backup copy.db
forget 1
"""
AUTHOR = """
init mine
check mine/my_bot.py
compare mine/my_bot.py chaser
review mine/my_bot.py
"""
PAGES = [
    "/",
    "/projector",
    "/rules",
    "/api/standings",
    "/api/board",
    "/me",
    "/me/progress",
    "/me/feedback",
    "/api/me",
]
HOSTS_PAGES = ["/organiser", "/organiser/overview", "/organiser/board", "/organiser/audit"]


def student(number):
    """Each has habits of its own, as a class would."""
    chance = random.Random(number)
    bet = chance.choice(["0", "-1", "len(view.history) % 2", "-(view.chips[view.seat] < max(view.chips))"])
    draw = f"view.hand.points + view.is_banker * {chance.randrange(3)} <= {chance.randrange(3, 7)}"
    return bot_source(f"return {draw}", f"return view.legal_bets[{bet}]", f"NUMBER = {number}")


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typed(desk, commands):
    for line in commands.strip().splitlines():
        yield line.split()[0], seconds(partial(desk.arena, *line.split(), in_process=False))


def a_class(desk, times):
    numbers = range(STUDENTS * times)
    desk.write("class.csv", sheet([["id", "name"], *([1000 + n, f"Student {n}"] for n in numbers)]))
    desk.write("class.zip", zipped({f"{1000 + n}/bot.py": student(n) for n in numbers}))
    for name, source in {
        "low": bot_source("return False"),
        "high": bot_source(),
        "late": student(-1),
    }.items():
        desk.write(f"{name}.py", source)
    desk.write("house.py", student(-2))
    settings = "assignment = 'week'\nbots = ['low.py', 'high.py']\nhouse = ['house.py']\nseats = 2"
    desk.write("week.toml", f"{settings}\nmatches_per_bot = 2000")
    return typed(desk, CLASS)


def a_league(desk, times):
    desk.bundled_bots()
    desk.league(matches=times * MATCHES * 6 // len(list(desk.folder.glob("bots/*.py"))))
    return typed(desk, LEAGUE)


def a_contest(desk, times):
    for number in range(STUDENTS * times - 1):
        desk.write(f"bots/rival{number}.py", student(number))
    desk.league("submissions = true\nseats = 2", matches=600)
    with contest_in(desk) as opened:
        site = InProcessSite(*opened)
        token = site.join("entrant")
        site.upload(token, student(-1))
        site.judge()
        site.play()

        def get(path, reader):
            assert site.request("GET", path, reader).status_code == 200, path

        for path in PAGES + HOSTS_PAGES:
            yield path, seconds(partial(get, path, token if path in PAGES else "host"))


def python_tools(desk, times):
    names = {}
    exec(student(1), names)
    yield "play", seconds(lambda: arena.play([names["Bot"]] * 6, matches=2000 * times))
    yield "compare", seconds(lambda: arena.compare([names["Bot"]] * 2, matches=2000 * times))
    yield "View.example", seconds(lambda: [arena.View.example(hand="2c 3d") for _ in range(10 * times)])


def desk_in(home):
    home.mkdir()
    return Desk(home)


def main(scratch):
    for name, taken in typed(desk_in(scratch / "author"), AUTHOR):
        say(f"author: {name}", f"{taken:.2f} s")
    for jobs in (a_class, a_league, a_contest, python_tools):
        found = defaultdict(list)
        for times in (1, 10):
            for name, taken in jobs(desk_in(scratch / f"{jobs.__name__}{times}"), times):
                found[name].append(taken)
        for name, (small, large) in found.items():
            growth = f"{small:.3f} s, and {large:.3f} s for ten times the size: {large / small:.1f} times"
            say(f"{jobs.__name__.replace('_', ' ')}: {name}", growth)
