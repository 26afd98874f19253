import compileall

import pytest

pytest.register_assert_rewrite("support", "referee")
pytest_plugins = ["browsing"]

from support import ROOT, Desk  # noqa: E402


def pytest_sessionstart():
    """As an install does. Where Python writes no bytecode, each process would compile the package anew."""
    compileall.compile_dir(ROOT / "arena", quiet=1)


@pytest.fixture
def desk(tmp_path):
    made = Desk(tmp_path)
    yield made
    made.close()


@pytest.fixture(scope="module")
def shared_desk(tmp_path_factory):
    made = Desk(tmp_path_factory.mktemp("shared"))
    yield made
    made.close()
