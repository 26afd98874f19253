"""A contest under load, on two cores and the loopback address, while a round plays."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median, quantiles

from commands import bundled, say
from serving import Server
from support import Desk, bot_source, wait_until

VIEWERS, UPLOADS, TRIERS, POLL_SECONDS = 200, 20, 50, 2


def receipt(server, token, source):
    start = time.perf_counter()
    assert server.upload(token, source).status == 202
    while server.request("GET", "/api/me", token).json()["submissions"][0]["status"] == "waiting":
        time.sleep(0.5)
    return time.perf_counter() - start


def try_it(server, token):
    start = time.perf_counter()
    asked = server.request("POST", "/api/tries", token, fields={"file": ("bot.py", bot_source())})
    while "page" not in server.request("GET", f"/api/tries/{asked.json()['id']}", token).json():
        time.sleep(0.1)
    return time.perf_counter() - start


def trying(server):
    """While no round plays."""
    uploader, *tokens = server.invite(*(f"trier{number}" for number in range(TRIERS + 1)))
    first, *later = (try_it(server, tokens[0]) for _ in range(6))
    say("Try it", f"{first:.1f} s the first time, and then {median(later):.1f} s")
    with ThreadPoolExecutor(TRIERS) as threads:
        say(
            f"  the slowest of {TRIERS} at once", f"{max(threads.map(partial(try_it, server), tokens)):.1f} s"
        )
        crowd = threads.map(partial(try_it, server), tokens)
        say("  a receipt while they all try again", f"{receipt(server, uploader, bot_source()):.1f} s")
        list(crowd)


def main(scratch):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    desk = Desk(scratch)
    for name, source in list(bundled().items())[:9]:
        desk.write(f"bots/{name}.py", source)
    desk.league(matches=20_000)
    server = Server(desk)
    last, *tokens = server.invite(*(f"entrant{number}" for number in range(UPLOADS + 1)))
    wait_until(server.board, 120)
    desk.arena("submit", desk.bot("spark"))
    wait_until(lambda: server.status()["playing"])
    waits, statuses, over = [], [], threading.Event()

    def view(number):
        """Far busier than a real viewer, who loads the page once and then asks only for the status."""
        over.wait(POLL_SECONDS * number / VIEWERS)
        for _ in range(100):
            start = time.perf_counter()
            statuses.append(server.request("GET", "/").status)
            waits.append(time.perf_counter() - start)
            if over.wait(POLL_SECONDS):
                return

    def enter(token):
        return receipt(server, token, bot_source(top=f"# {token[:4]}"))

    try:
        with ThreadPoolExecutor(VIEWERS + UPLOADS) as threads:
            viewers = [threads.submit(view, number) for number in range(VIEWERS)]
            say(f"slowest receipt of {UPLOADS} at once", f"{max(threads.map(enter, tokens)):.1f} s")
            start = time.perf_counter()
            say("one more receipt", f"{enter(last):.1f} s")
            while "entrant0" not in server.board() and time.perf_counter() - start < 180:
                time.sleep(0.5)
            board = server.board()
            matches = min(row["matches"] for row in board.values())
            say(
                f"  its place among {len(board)}",
                f"{time.perf_counter() - start:.0f} s, from {matches:,} matches each",
            )
            over.set()
            errors = sum(bool(each.exception()) for each in viewers) + sum(each >= 300 for each in statuses)
        say(
            f"{VIEWERS} viewers, {len(waits):,} pages",
            f"95% within {1000 * quantiles(waits, n=20)[-1]:.0f} ms, {errors} errors",
        )
        wait_until(lambda: not server.status()["playing"], 180)
        trying(server)
    finally:
        over.set()
        server.stop()
