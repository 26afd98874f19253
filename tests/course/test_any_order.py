"""Marks depend on what was handed in, and not on the order of commands or on slips that were taken back."""

import random
from hashlib import sha256

import pytest
from classes import betting, sheet, zipped
from lecturing import IDS, LEAGUE, YARDSTICKS, folders, worksheet
from support import slow

EARLY = list(IDS)[:3]  # the fourth joins late
FILES = {
    "w1.csv": worksheet(110, EARLY),
    "w1.zip": folders(110, [20, None, "broken("]),
    "w1-late.csv": worksheet(110),
    "w1-late.zip": folders(110, [20, 30, "broken(", 40]),
    "w2.csv": worksheet(120, groups=["Red", "Red", "Blue", "Blue"]),
    "w2.zip": folders(1, [50, 60], ["Red", "Blue"]),
    "w3.csv": worksheet(130, masked=True),
    "w3.zip": folders(130, [70, 80, None, 90], ["Participant"] * 4),
    "w3-revealed.csv": worksheet(130),
    "w3-named.zip": folders(130, [70, 80, None, 90]),
    "w4.csv": worksheet(140, groups=["Red", "Blue", "Red", "Blue"]),
    "w4.zip": folders(1, [100, 20], ["Red", "Blue"]),
}
WRONG = {
    "other.csv": [
        ["id", "name", "alias", "group"],
        ["9001", "Aa Wrong", "wrong", "Red"],
        ["77", "Bb Two", "", "Red"],
    ],
    "other.zip": {"9001.py": 10, "Bb Two.py": "(", "Zz Stranger.py": 10},
}
WEEKS = ("w1", "w2", "w3", "w4")
# By week, the bet of each person's bot.
STRAIGHT = {
    "w1": [20, 30, None, 40],
    "w2": [50, 50, 60, 60],
    "w3": [70, 80, None, 90],
    "w4": [100, 20, 100, 20],
}


def command(name, week=None):
    return (
        ("roster", name)
        if name.endswith(".csv")
        else ("collect", name, "--league", f"{week or name[:2]}.toml")
    )


def slip(desk, chance):
    """Gives whether it changed anything, and so has to be taken back."""
    week, person = chance.choice(WEEKS), chance.choice(list(IDS.values()))
    words = chance.choice(
        [
            command(chance.choice([*FILES, *WRONG]), week),
            (*command(chance.choice([name for name in FILES if name.endswith(".zip")]), week), "--replace"),
            (
                "roster",
                chance.choice([name for name in FILES | WRONG if name.endswith(".csv")]),
                "--league",
                f"{week}.toml",
            ),
            ("roster", "--remove", person),
            ("withdraw", person, "--league", f"{week}.toml"),
            ("submit", "low.py", "--name", person, "--league", f"{week}.toml"),
        ]
    )
    return desk.arena(*words, "--yes", status=None).returncode != 2


def marks_after(desk, names, chance=None):
    waiting = [command(name) for name in names]
    for _ in range(100):
        if not waiting:
            break
        slips = sum(slip(desk, chance) for _ in range(chance.choice([0, 0, 1, 2]))) if chance else 0
        for _ in range(slips):
            desk.arena("undo", "--yes")
        words = waiting.pop(0)
        done = desk.arena(*words, status=None)
        if done.returncode == 2:  # it stored nothing, and said what to do
            assert chance, done.stderr
            sheet_for = ("roster", f"{words[1][:2]}.csv", "--league", f"{words[1][:2]}.toml")
            waiting += [sheet_for] * ("--league" in done.stderr) + [words]
    assert not waiting
    found = {}
    for week in WEEKS:
        desk.arena("run", f"{week}.toml")
        rows = desk.marks("--league", f"{week}.toml", *YARDSTICKS)
        found[week] = {name: row | {"bot": None} for name, row in rows.items()}
    return found


@pytest.mark.parametrize("seed", [0, *(slow(seed) for seed in range(1, 12))])
def test_any_order_with_slips_gives_the_marks_of_the_straight_path(course, seed):
    for week in WEEKS:
        course.write(f"{week}.toml", f"{LEAGUE}assignment = '{week}'\nseed = 'the same deals'")
    for name, content in (FILES | WRONG).items():
        if name.endswith(".zip"):
            content = zipped(
                {path: betting(bet) if isinstance(bet, int) else bet for path, bet in content.items()}
            )
        course.write(name, sheet(content) if name.endswith(".csv") else content)
    straight = marks_after(course, FILES)
    for week, bets in STRAIGHT.items():
        hashes = [sha256(betting(bet).encode()).hexdigest() if bet else "" for bet in bets]
        assert {name: row["sha256"] for name, row in straight[week].items()} == dict(zip(IDS, hashes))
    (course / "arena.db").unlink()
    chance = random.Random(seed)
    assert marks_after(course, chance.sample(list(FILES), len(FILES)), chance) == straight
