import os
import resource
import shutil
import signal

import psutil
import pytest
from support import slow, still_running, wait_until

MATCHES = 60_000


def prepare(desk):
    desk.plain_bots(3)
    desk.league("seed = 1\nseats = 2", matches=MATCHES * 2 // 3)


@pytest.fixture(scope="module")
def unbroken(shared_desk):
    prepare(shared_desk)
    return list(shared_desk.run().values())


@pytest.fixture
def midway(desk):
    """A run that has stored something, and all its processes so far."""
    prepare(desk)
    runner = desk.start("run", "league.toml", "--workers", 2, start_new_session=True)
    wait_until(desk.matches_stored)
    return runner, psutil.Process(runner.pid).children(recursive=True)


def assert_whole(desk, unbroken):
    assert desk.json("leaderboard") == unbroken
    assert desk.sql("select count(*), max(match) from matches where run = 1") == [(MATCHES, MATCHES)]
    assert desk.json("runs")[0]["matches"] == MATCHES


def assert_resumes(desk, processes, unbroken):
    wait_until(lambda: not still_running(processes) and not list(desk.temporary.iterdir()))
    assert desk.sql("pragma integrity_check") == [("ok",)]
    [run] = desk.json("runs")
    assert (run["status"], run["matches"] < MATCHES) == ("interrupted", True)
    shutil.rmtree(desk / "bots")
    (desk / "league.toml").unlink()
    desk.arena("resume", "--workers", 3)
    assert_whole(desk, unbroken)


@pytest.mark.parametrize("number", [signal.SIGINT, slow(signal.SIGTERM)])
def test_an_interrupt_prints_the_command_to_resume(desk, unbroken, midway, number):
    runner, processes = midway
    os.killpg(runner.pid, number)
    _, err = runner.communicate()
    assert (runner.returncode, err.splitlines()[-1].endswith("arena resume --run 1")) == (130, True), err
    assert "Traceback" not in err
    assert_resumes(desk, processes, unbroken)


@pytest.mark.parametrize("kill", [os.kill, slow(os.killpg)])
def test_kill_9_of_the_runner(desk, unbroken, midway, kill):
    runner, processes = midway
    kill(runner.pid, signal.SIGKILL)
    assert_resumes(desk, processes, unbroken)


def test_a_bot_that_hangs_does_not_outlive_its_runner(desk):
    desk.plain_bots(2)
    desk.bot("spinner", f"open({str(desk / 'began')!r}, 'w')\nwhile True: pass")
    desk.league("[limits]\nmove_seconds = 3000")
    runner = desk.start("run", "league.toml", "--trusted")
    wait_until((desk / "began").exists)
    processes = psutil.Process(runner.pid).children(recursive=True)
    runner.kill()
    wait_until(lambda: not still_running(processes) and not list(desk.temporary.iterdir()))
    assert "--trusted" in desk.arena("resume", status=2).stderr


def test_a_full_disk(desk, unbroken):
    prepare(desk)
    done = desk.arena(
        "run",
        "league.toml",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000,) * 2),
    )
    assert "arena resume --run 1" in done.stderr
    assert_resumes(desk, [], unbroken)


@pytest.mark.parametrize("depth", [1, slow(2), 3], ids=["worker", "fork server", "bot"])
def test_a_killed_process_costs_nothing(desk, unbroken, midway, depth):
    runner, _ = midway

    def kill_one():
        try:
            level = [each for each in psutil.Process(runner.pid).children() if each.children()]
            for _ in range(depth - 1):
                level = [child for each in level for child in each.children()]
            level[0].kill()
        except (IndexError, psutil.NoSuchProcess):
            return False
        return True

    wait_until(kill_one)
    assert runner.wait() == 0, runner.communicate()
    assert_whole(desk, unbroken)
    assert not list(desk.temporary.iterdir())


def test_the_leaderboard_and_page_work_during_a_run_and_say_partial(desk, midway):
    runner, _ = midway
    wait_until(lambda: desk.sql("select 1 from blocks where rotations = seats"))
    runner.send_signal(signal.SIGSTOP)
    assert "partial: run 1 is running" in desk.arena("leaderboard").stdout
    assert "partial" in desk.arena("leaderboard", "--format", "json").stderr
    assert all(0 < row["matches"] < MATCHES * 2 // 3 for row in desk.json("leaderboard"))
    desk.arena("report", "--out", "board.html")
    assert "partial" in (desk / "board.html").read_text()


def test_two_resumes_count_no_match_twice(desk, unbroken, midway):
    midway[0].kill()
    midway[0].wait()
    both = [desk.start("resume") for _ in range(2)]
    assert 0 in [each.wait() for each in both]
    assert_whole(desk, unbroken)


def test_nor_do_two_runners_that_cannot_see_each_other(desk, unbroken, midway):
    (desk / "arena.db-run1.lock").unlink()
    desk.arena("resume")
    assert midway[0].wait() == 0
    assert_whole(desk, unbroken)


def test_two_runs_share_a_new_database(desk, unbroken):
    prepare(desk)
    both = [desk.start("run", "league.toml") for _ in range(2)]
    assert [each.wait() for each in both] == [0, 0]
    assert desk.json("leaderboard", "--run", 1) == desk.json("leaderboard", "--run", 2) == unbroken
