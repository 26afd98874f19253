import json
import shutil
import socket
import subprocess
import sys
from unittest.mock import patch

import pytest
from support import ROOT, SCRIPTS, arena_with, slow, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, desk):
        self.desk = desk
        self._dask("scheduler", "--port", "0", "--scheduler-file", desk / "scheduler.json")
        wait_until(
            lambda: (
                (desk / "scheduler.json").exists()
                and (desk / "scheduler.json").read_text().strip().endswith("}")
            )
        )
        self.address = json.loads((desk / "scheduler.json").read_text())["address"]

    def _dask(self, *words):
        self.last = self.desk.start(*words, *LOOPBACK, command=[SCRIPTS / "dask"], stderr=subprocess.DEVNULL)
        return self.last

    def worker(self):
        return self._dask("worker", self.address, "--nthreads", "1", "--no-nanny")


@pytest.fixture
def cluster(desk):
    desk.plain_bots(3)
    desk.bot("snoop", f"open({str(desk / 'league.toml')!r})\nreturn True")
    desk.league("seed = 1\nseats = 2", matches=30_000)
    return Cluster(desk)


@pytest.mark.parametrize("kill", [slow(False), True])
def test_the_standings_equal_the_local_runs(desk, cluster, kill):
    workers = [cluster.worker(), cluster.worker()]
    runner = desk.start("run", "league.toml", "--cluster", cluster.address)
    wait_until(lambda: desk.matches_stored() or runner.poll() is not None)
    shutil.move(desk / "bots", desk / "away")  # the workers need no shared disk
    if kill:
        workers[0].kill()
    assert runner.wait() == 0, runner.communicate()
    remote = desk.json("leaderboard")
    shutil.move(desk / "away", desk / "bots")
    assert list(desk.run().values()) == remote
    assert (remote[-1]["bot"], "PermissionError" in remote[-1]["reason"]) == ("snoop", True)


@pytest.mark.slow
def test_a_worker_with_another_version_is_named_and_the_run_resumes(desk, cluster):
    shutil.copytree(ROOT / "arena", desk / "other/arena")
    with (desk / "other/arena/errors.py").open("a") as file:
        file.write("# changed\n")
    with patch.dict(desk.env, PYTHONPATH=str(desk / "other")):
        stranger = cluster.worker()
    error = desk.arena("run", "league.toml", "--cluster", cluster.address, status=1).stderr
    assert "a worker has version" in error
    assert f"arena resume --run 1 --cluster {cluster.address}" in error

    stranger.terminate()
    stranger.wait()
    cluster.worker()
    desk.arena("resume", "--cluster", cluster.address)
    assert desk.json("runs")[0]["status"] == "finished"


def test_losing_the_scheduler_ends_the_command(desk, cluster):
    scheduler = cluster.last
    cluster.worker()
    runner = desk.start("run", "league.toml", "--cluster", cluster.address)
    wait_until(desk.matches_stored)
    scheduler.kill()
    _, error = runner.communicate(timeout=120)
    assert (runner.returncode, "arena resume" in error, "Traceback" in error) == (1, True, False), error


def test_an_unreachable_scheduler_or_a_missing_extra(desk):
    desk.plain_bots(2)
    desk.league()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        hasty = arena_with("arena.workers.cluster", CONNECT_SECONDS=0.2)
        assert (
            "cannot reach"
            in desk.arena("run", "league.toml", "--cluster", address, command=hasty, status=1).stderr
        )
        without = "import sys; sys.modules['distributed'] = None; from arena.cli import main; main()"
        done = desk.arena("resume", "--cluster", address, command=[sys.executable, "-c", without], status=1)
    assert "[cluster]" in done.stderr
    desk.arena("resume")
    assert [run["status"] for run in desk.json("runs")] == ["finished"]
