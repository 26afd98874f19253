import pytest
from classes import betting
from lecturing import LEAGUE


@pytest.fixture
def course(desk):
    desk.write("house.py", betting(10))
    desk.write("low.py", betting(10).replace("<= 4", "<= 7"))
    desk.write("high.py", betting(10, "# the top of the scale"))
    for week in ("w1", "w2", "w3", "w4"):
        desk.write(f"{week}.toml", f"{LEAGUE}assignment = '{week}'")
    return desk
