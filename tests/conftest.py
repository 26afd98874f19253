import pytest

pytest.register_assert_rewrite("support", "referee")

from support import Desk  # noqa: E402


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
