"""A run through the library, in this process."""

import os
import threading
from collections import Counter
from statistics import mean

import pytest
from support import bot_source

from arena.errors import ArenaError
from arena.league.file import read_league_file
from arena.running import referee
from arena.running import run as task
from arena.running.league_planner import LeaguePlanner
from arena.running.worker_options import WorkerOptions
from arena.store.database import for_writing
from arena.store.habits import habits_in
from arena.store.runs import find_run
from arena.store.stages import schedules
from arena.store.standings import standings

# A trial's table has 2 or 4 seats, so this is found only in play.
FAILS_AT_THREE = "assert len(view.chips) != 3\nreturn False"


def start(desk, **options):
    return task.start(desk / "arena.db", read_league_file(desk / "league.toml"), **options)


def finish(runner):
    steps = list(iter(runner.advance, None))
    return steps, standings(runner.db, runner.run)


@pytest.fixture(scope="module")
def spoiled(shared_desk):
    desk = shared_desk
    desk.plain_bots(4)
    desk.bot("broken", FAILS_AT_THREE)
    desk.league("seats = [2, 3, 4]\nseed = 1", matches=300)
    with start(desk) as runner:
        return desk, *finish(runner)


def test_the_deals_of_a_disqualified_bot_are_void_and_are_made_up(spoiled):
    desk, _, board = spoiled
    assert (board[-1].bot, board[-1].status, board[-1].matches, board[-1].chips) == (
        "broken",
        "disqualified",
        0,
        None,
    )
    matches = desk.export()
    assert [match.get("void", False) for match in matches] == ["broken" in match["bots"] for match in matches]
    counted = [match for match in matches if "void" not in match]
    played = Counter((bot, len(match["bots"])) for match in counted for bot in match["bots"])
    assert (len(played), min(played.values()) >= 300) == (12, True)
    for row in desk.json("leaderboard", "--seats", 3)[:-1]:
        own = [
            m["scores"][m["bots"].index(row["bot"])]
            for m in counted
            if row["bot"] in m["bots"] and len(m["bots"]) == 3
        ]
        assert (row["matches"], row["raw_chips"]) == (len(own), pytest.approx(mean(own) - 1000))
    void = next(match["match"] for match in matches if "void" in match)
    assert "void" in desk.arena("replay", void).stdout


def test_progress_only_grows_and_ends_whole(spoiled):
    desk, steps, _ = spoiled
    done = [step.done for step in steps if step.what == "matches"]
    assert done == sorted(done)
    assert steps[-1].done == steps[-1].total == desk.json("runs")[0]["matches"]


def test_leaving_at_any_step_and_resuming_gives_the_same_run(spoiled):
    desk, steps, board = spoiled
    with start(desk, options=WorkerOptions(size=1)) as runner:
        runner.advance()
        number = runner.run.id
    for _ in range(len(steps)):
        with task.resume(desk / "arena.db", number, WorkerOptions(size=1)) as runner:
            if not all(runner.advance() for _ in range(7)):
                assert standings(runner.db, runner.run) == board
                break
        assert desk.json("runs")[-1]["status"] == "interrupted"
    assert desk.export("--run", number) == desk.export("--run", 1)


def test_another_thread_can_stop_a_run_that_is_stuck_and_nobody_can_take_it_meanwhile(desk):
    desk.plain_bots(1)
    desk.bot("sleeper", "time.sleep(1000)", top="import time")
    desk.league("[limits]\nmove_seconds = 3000")
    environment = dict(os.environ)
    with start(desk) as runner:
        assert runner.advance().done == 0
        assert runner.advance().done == 1
        assert desk.json("runs")[0]["status"] == "running"
        with pytest.raises(ArenaError, match="running already"), task.resume(desk / "arena.db"):
            pass
        threading.Timer(0.1, runner.stop).start()
        assert runner.advance() is None
    assert desk.json("runs")[0]["status"] == "interrupted"
    assert dict(os.environ) == environment
    assert sorted(path.name for path in desk.folder.iterdir()) == ["arena.db", "bots", "league.toml"]


def test_a_bot_that_faults_in_its_trial_is_found_by_a_short_first_stage(desk):
    desk.plain_bots(2)
    desk.bot("draws_badly", "return 'yes'")
    desk.bot("raises", "raise OSError", "raise OSError")
    desk.league("seats = 2", matches=6000)
    with start(desk) as runner:
        _, board = finish(runner)
    assert [row.status for row in board] == ["ok", "ok", "disqualified", "not entered"]
    assert (len(desk.export("--bot", "draws_badly")), desk.export("--bot", "raises")) == (1200, [])


def test_a_league_with_one_bot_left_ranks_nobody(desk):
    desk.plain_bots(1)
    desk.bot("draws_badly", "return 'yes'")
    desk.league()
    assert [(row["status"], row["rank"]) for row in desk.run().values()] == [
        ("ok", None),
        ("disqualified", None),
    ]
    desk.arena("report", "--out", "board.html")


def test_a_gauntlet_names_no_leader_until_everyone_has_played(desk):
    desk.plain_bots(5)
    desk.write("house.py", bot_source())
    desk.league("house = ['house.py']\nseats = 2", matches=200)
    with start(desk, options=WorkerOptions(size=1)) as runner:
        while runner.advance()[:2] != ("matches", 400):
            pass
    rows = desk.json("leaderboard")
    assert [(row["rank"], row["matches"]) for row in rows] == [(None, 200)] * 2 + [(None, 0)] * 3
    assert "Nobody is ranked yet: 2 of 5" in desk.arena("leaderboard").stdout
    desk.arena("report", "--out", "board.html")


def test_habits_are_kept_when_deals_become_void_and_no_stage_follows(desk):
    """As when the others have all the matches that they need without those."""
    desk.plain_bots(5)
    desk.league("seats = 2\nseed = 1")
    desk.run()
    with for_writing(desk / "arena.db") as db:
        run = find_run(db)
        db.execute(
            "update runs set status = 'interrupted', settings = json_set(settings, '$.matches_per_bot', 10)"
        )
        db.execute(
            "update entries set status = 'disqualified', failure = 'faults', reason = '' where bot = 4"
        )
        assert not referee.review(db, run, LeaguePlanner(), schedules(db, run)[-1], print)
        assert habits_in(db, run)
