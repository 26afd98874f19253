"""What `check` and `submit` accept, a league ranks."""

import os
import re
import resource

import pytest
from support import bot_source, kept_pool, slow

from arena.authoring.fitness import measured
from arena.entries.code import MAIN, BotCode
from arena.entries.limits import Limits
from arena.game.presets import rules_from
from arena.league.file import usual_league
from arena.league.resource_use import ResourceUse, tables_in_a_batch

THINK = """
import time
def think(milliseconds):
    until = time.process_time() + milliseconds / 1000
    while time.process_time() < until: pass
"""
SMALL = "[limits]\nmemory_mb = 48\naverage_move_ms = 0.4\nmove_seconds = 0.2"


def keeping(size):
    return bot_source() + f"    def __init__(self): self.table = bytearray({size})"


HUNGRY = {
    "keeps": keeping(200_000),
    "keeps_after_a_peak": f"bytearray(40_000_000)\n{keeping(100_000)}",
    "builds_once": bot_source(
        "think(150 * (str(view.hand) == 'As 5h' and not SEEN and not SEEN.append(1)))\nreturn False",
        top=f"{THINK}SEEN = []",
    ),
    "grows": bot_source(bet="vars(self).setdefault('notes', []).append(bytes(40_000))\nreturn 10"),
    "slow_at_the_end": bot_source("think(0.9 * (view.hands_left == 0))\nreturn False", top=THINK),
    "slow_at_the_start": bot_source(top=THINK) + "    def __init__(self): think(1)",
}


@pytest.mark.parametrize(
    ("more", "matches"),
    [("seats = 2", 2), slow("seats = 2", 1000), slow("seats = 3\nhouse = ['house.py']", 450)],
)
def test_hungry_bots_within_the_limits_are_made_to_fit(desk, more, matches):
    desk.write("house.py", keeping(100_000))
    paths = [desk.write(f"bots/{name}.py", source) for name, source in HUNGRY.items()]
    desk.league(f"{more}\n{SMALL}", matches)
    if matches == 2:
        desk.arena("check", *paths, "--league", "league.toml")
        desk.arena("submit", *paths, "--league", "league.toml")
    assert {(row["status"], row["faults"], row["matches"] >= matches) for row in desk.run().values()} == {
        ("ok", 0, True)
    }


def test_cutting_blocks_finer_for_one_bot_changes_no_match(desk):
    desk.bot("first", "return view.hand.points <= 5")
    desk.bot("second", bet="return view.legal_bets[-1]")
    desk.write("bots/third.py", keeping(1))
    desk.league(f"seats = 2\nseed = 1\n{SMALL}", matches=600)
    desk.run()
    desk.write("bots/third.py", f"KEPT = []\n{keeping(200_000)}; KEPT.append(self)")
    desk.run()
    [(whole,), (cut,)] = desk.sql("select count(*) from blocks group by run")
    assert (whole, cut > 3) == (1, True)
    assert desk.export("--run", 1) == desk.export("--run", 2)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (
            bot_source("think(2)\nreturn False", top=THINK),
            r"took [01]\.\d\d ms a decision on average.* 0\.4 ms",
        ),
        (bot_source("time.sleep(0.003)\nreturn False", top=THINK), r"ms a decision on average.* 0\.4 ms"),
        (keeping(1_700_000), r"used [67]\d MB.* limit of 48 MB, with 40 matches"),
        (keeping(2_000_000_000), r"used over [\d,]+ MB.* limit of 48 MB"),
    ],
    ids=["thinks", "sleeps", "keeps", "keeps far more"],
)
def test_a_refusal_has_the_figure_used_and_the_figure_allowed(desk, source, words):
    desk.plain_bots(2)
    desk.write("bots/greedy.py", source)
    desk.league(f"seats = 2\n{SMALL}")
    for command in ("check", "submit"):
        assert re.search(
            words, desk.arena(command, "bots/greedy.py", "--league", "league.toml", status=1).stdout
        )
    row = desk.run()["greedy"]
    assert (row["status"], bool(re.search(words, row["reason"]))) == ("not entered", True)


def test_submit_holds_a_bot_to_the_limits_at_any_table_and_to_no_more(desk):
    desk.write("slow.py", bot_source(top=THINK) + "    def __init__(self): think(20)")
    desk.write("picky.py", bot_source("return view.chips[5] > 1000"))
    out = desk.arena("submit", "slow.py", "picky.py", status=1).stdout
    assert ("refused   slow" in out, "accepted  picky" in out) == (True, True)


@pytest.mark.slow
def test_check_reports_the_time_that_counts_on_a_busy_machine(desk):
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})}
    for _ in range(3):
        desk.start("-c", "while :; do :; done", command=["sh"], **one_core)
    desk.bot("steady", "think(1)\nreturn False", "think(1)\nreturn 10", THINK)
    desk.league("seats = 2")
    out = desk.arena("check", "bots/steady.py", "--league", "league.toml", **one_core).stdout
    assert re.search(r"deciding  1\.[0-4]\d\d ms on average, of 2 ms", out)


def test_a_bot_that_slows_down_after_its_trial_is_disqualified(desk):
    desk.plain_bots(3)
    desk.bot("sly", "think(10 * (len(view.chips) == 3))\nreturn False", top=THINK)
    desk.league(f"seats = [2, 3, 4]\n{SMALL}", matches=90)
    assert "ms a decision on average" in desk.run()["sly"]["reason"]


def test_a_run_names_the_bots_that_took_its_time(desk):
    desk.plain_bots(2)
    desk.bot("ponderer", "think(1)\nreturn False", top=THINK)
    desk.league(matches=240)
    assert re.fullmatch(
        r"Most of the bots' time went to ponderer \(.*\)\.\n", desk.arena("run", "league.toml").stderr
    )


def test_one_slow_bot_among_thirty_makes_many_short_batches():
    rules, ordinary = rules_from("classic"), [ResourceUse(0.002, 0.00001, 1, 0.008, 1)] * 29
    assert tables_in_a_batch(ordinary, rules, Limits(), 6) == 5000
    tables = tables_in_a_batch([*ordinary, ResourceUse(decision_seconds=0.001)], rules, Limits(), 6)
    assert 1 < tables * 19 * 0.001 < 5  # seconds
    assert 20_000 / tables > 4 * 16  # batches


def test_bots_import_side_by_side(desk):
    """Each waits, on import, for the other to have begun."""
    meet = """
    import pathlib, time
    folder = pathlib.Path({folder!r})
    (folder / __file__.split("/")[-3]).touch()
    while len(list(folder.iterdir())) > 2 and len(list(folder.iterdir())) % 2:
        time.sleep(0.01)
    """
    (desk / "begun").mkdir()
    for name in ("first", "second"):
        desk.bot(name, top=meet.format(folder=str(desk / "begun")))
    desk.league(matches=2)
    assert {(row["status"], row["faults"]) for row in desk.run("--trusted", "--workers", 1).values()} == {
        ("ok", 0)
    }
    assert len(list((desk / "begun").iterdir())) == 6


@pytest.mark.parametrize("limit", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_a_low_ulimit_stops_the_run_and_blames_nobody(desk, limit):
    desk.plain_bots(1)
    desk.bot("large", top="import mmap\nTABLE = mmap.mmap(-1, 1500 << 20, mmap.MAP_PRIVATE)")
    desk.league("[limits]\nmemory_mb = 2000")
    done = desk.arena(
        "run", "league.toml", status=1, preexec_fn=lambda: resource.setrlimit(limit, (1200 << 20,) * 2)
    )
    assert ("raise `ulimit" in done.stderr, "arena resume" in done.stderr) == (True, True)
    desk.arena("resume")
    assert {(row["status"], row["faults"]) for row in desk.json("leaderboard")} == {("ok", 0)}


def test_a_trial_measures_how_long_a_bot_takes_to_load():
    code = BotCode("slow", {MAIN: bot_source(top=f"{THINK}think(300)").encode()})
    [needs] = measured([code], usual_league(), False, kept_pool())
    assert 0.29 < needs.start_seconds < 1.5
