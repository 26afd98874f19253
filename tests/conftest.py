import compileall
import os
import sys

import pytest

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests keep every core busy already
pytest.register_assert_rewrite("support", "referee")
pytest_plugins = ["browsing"]

from support import ROOT, Desk  # noqa: E402


def pytest_configure(config):
    """Each quick test keeps to one core, with all that it starts, since waking a bot on another core is slow.

    The slow tests have every core, and so do the rest under `pytest -n 0`.
    """
    if hasattr(config, "workerinput") and config.option.markexpr != "slow" and sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        number = int(config.workerinput["workerid"].removeprefix("gw"))
        os.sched_setaffinity(0, {cores[number % len(cores)]})


def pytest_sessionstart():
    """As an install does. Where Python writes no bytecode, each process would compile the package anew."""
    compileall.compile_dir(ROOT / "arena", quiet=1)


@pytest.fixture
def desk(tmp_path, request):
    made = Desk(tmp_path, request.node.name)
    yield made
    made.close()


@pytest.fixture(scope="module")
def shared_desk(tmp_path_factory, request):
    made = Desk(tmp_path_factory.mktemp("shared"), request.node.name)
    yield made
    made.close()


@pytest.fixture(scope="module")
def short_reviews():
    """For tests of what a review says, and not of how closely it measures the costs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arena.authoring.review.MOST_MATCHES", 3000)
        yield
