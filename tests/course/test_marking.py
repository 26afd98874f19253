import csv
import re

import pytest
from classes import GRADEBOOK, WORK, WORKSHEET, betting, moodle, sheet, zipped
from support import ROOT, blocks, bot_source, follow_guide

YARDSTICKS = "--zero", "coin_flip", "--full", "solved"


def read(desk, name):
    return list(csv.reader((desk / name).read_text("utf-8-sig").splitlines()))


def marks(desk, *options):
    desk.arena("marks", *YARDSTICKS, "--out", "marks.csv", *options)
    headings, *rows = read(desk, "marks.csv")
    return [dict(zip(headings, row)) for row in rows]


@pytest.fixture(scope="module")
def course(shared_desk, short_reviews):
    """The organiser's guide, followed with a small class, and then put back from its backup."""
    desk = shared_desk
    mended = {"Delta Four_503_assignsubmission_file/bot.py": betting(100)}
    in_groups = [[*row, "Group" if not n else "AB"[n % 2]] for n, row in enumerate(WORKSHEET)]
    league = blocks(ROOT / "docs/organisers.md", "toml")[0] + "matches_per_bot = 600"
    files = {
        "week1.csv": sheet(WORKSHEET),
        "week1.zip": zipped(moodle()),
        "week1-late.zip": zipped(moodle() | mended),
        "week1.toml": league,
        "week2.toml": league.replace("week1", "week2"),
        "week2.csv": sheet(in_groups),
        "week2.zip": zipped(
            {
                f"{name}_50{n}_assignsubmission_file/bot.py": betting(20 + 10 * n)
                for n, name in enumerate("AB")
            }
        ),
    }
    for name, content in files.items():
        desk.write(f"course/{name}", content)
    follow_guide(desk, "organisers")
    assert not re.search(rb"Alpha|secret_a|import extra", (desk / "arena.db").read_bytes())
    desk.env["ARENA_DB"] = "after-week1.db"
    return desk


def test_the_appeal_in_the_guide_of_0_3_0_still_works(course):
    course.arena("faults", "solved", "--run", 2)
    assert len(course.export("--bot", "solved", "--limit", 3, "--run", 2)) == 3
    assert "Hand 1" in course.arena("replay", 1, "--run", 2).stdout
    course.arena("source", "solved", "--out", "disputed_then", "--run", 2)
    assert (course / "disputed_then/bot.py").read_bytes() == (ROOT / "bots/solved.py").read_bytes()


def test_the_guide_ends_with_a_mark_for_everyone_who_earned_one(course):
    rows = marks(course, "--run", 2)
    assert list(rows[0]) == [
        "id",
        "name",
        "bot",
        "status",
        "version",
        "late",
        "score",
        "score_low",
        "score_high",
        "mark",
        "reason",
        "run",
        "sha256",
        "mark_low",
        "mark_high",
    ]
    assert [(row["id"], row["status"], row["version"], row["late"]) for row in rows] == [
        ("0071", "ok", "1", "false"),
        ("0072", "ok", "1", "false"),
        ("0073", "ok", "1", "true"),
        ("0074", "ok", "1", "false"),
        ("0075", "missing", "", "false"),
    ]
    score = {row["bot"]: row["win_share"] for row in course.json("leaderboard", "--run", 2)}
    for row in rows[:4]:
        expected = 100 * (score[row["bot"]] - score["coin_flip"]) / (score["solved"] - score["coin_flip"])
        assert float(row["mark"]) == pytest.approx(min(max(expected, 0), 100), abs=0.006)
    assert (rows[4]["score"], rows[4]["mark"], rows[4]["reason"]) == ("", "", "nothing was handed in")
    assert marks(course, "--run", 1)[3]["status"] == "not played"


def test_late_work_plays_alone_on_fresh_deals_and_moves_no_score(course):
    before, after = ({row["bot"]: row for row in course.json("leaderboard", "--run", run)} for run in (1, 2))
    [late] = after.keys() - before.keys()
    for name, row in before.items():
        assert all(
            after[name][key] == value for key, value in row.items() if not key.startswith(("rank", "place"))
        )
    assert all(late in match["bots"] for match in course.export("--run", 2))
    assert len({run["seed"] for run in course.json("runs")[:2]}) == 2
    assert "stands as it is" in course.arena("remark", "--run", 2).stderr


@pytest.mark.parametrize(
    ("rows", "column", "place", "scale"), [(WORKSHEET, "grade", 4, 0.4), (GRADEBOOK, "Pok Deng", 5, 0.2)]
)
def test_a_sites_own_sheet_is_filled_on_its_scale_and_keeps_what_the_site_needs(
    course, rows, column, place, scale
):
    wanted = {
        row["id"]: row["mark"] and f"{float(row['mark']) * scale:.2f}" for row in marks(course, "--run", 2)
    }
    course.write("site.csv", sheet(rows))
    course.arena(
        "marks", "--run", 2, *YARDSTICKS, "--into", "site.csv", "--column", column, "--out", "back.csv"
    )
    expected = [list(map(str, row)) for row in rows]
    for row in expected:
        row[place] = wanted.get(row[2], row[place])
    kept = [place for place, heading in enumerate(rows[0]) if heading != "Status"]
    assert read(course, "back.csv") == [[row[place] for place in kept] for row in expected]
    mistaken = "--into", "site.csv", "--column", rows[0][2], "--out", "back.csv"
    assert "not for marks" in course.arena("marks", "--run", 2, *YARDSTICKS, *mistaken, status=2).stderr


def test_feedback_is_each_students_own(course):
    pages = {path.name[:4]: path.read_text() for path in (course / "feedback1").iterdir()}
    assert all("<small>of 4</small>" in pages[number] for number in ("0071", "0074"))
    assert pages.keys() == {number for *_, number in WORK}
    assert ("bet the most" in pages["0071"], "nothing was handed in" in pages["0075"]) == (True, True)
    for given, _, number in WORK:
        assert [other for other, page in pages.items() if given in page] == [number]


def test_what_is_published_has_aliases_alone(course):
    course.write("bad/Private Name.zip", zipped({"secret_file.txt": ""}))
    course.write("bad/raiser.py", bot_source("raise SecretError", top="class SecretError(Exception): pass"))
    course.write("public.toml", "bots = ['bad/*']\nassignment = 'week1'\nmatches_per_bot = 60\nseats = 2")
    course.arena("run", "public.toml")
    assert "is a league" in course.arena("remark", "--run", 3, status=2).stderr
    course.arena("report", "--out", "board.html")
    published = (course / "board.html").read_text() + course.arena(
        "leaderboard", "--format", "markdown"
    ).stdout
    assert not re.search(r"Alpha|ทดสอบ|\b007\d\b|secret_|SecretError", published)
    course.arena("report", "--names", "--out", "board.html")
    assert all(
        "Alpha One" in text
        for text in ((course / "board.html").read_text(), course.arena("leaderboard", "--names").stdout)
    )


@pytest.mark.slow
def test_changed_withdrawn_and_disqualified_work_over_two_remarks(desk):
    desk.write("house.py", bot_source())
    desk.write(
        "league.toml", "house = ['house.py']\nsubmissions = true\nseats = [2, 3, 4]\nmatches_per_bot = 120"
    )

    def submit(name, source):
        desk.arena("submit", desk.write(f"{name}.py", source), "--league", "league.toml")

    for name in ("ann", "bo", "cy"):
        submit(name, betting(20))
    submit("di", bot_source("assert len(view.chips) != 3\nreturn False"))
    first = desk.run()
    submit("ann", betting(100))
    desk.arena("feedback", "--out", "pages")
    assert [path.stem for path in (desk / "pages").iterdir() if "version 2 came" in path.read_text()] == [
        "ann"
    ]
    desk.arena("remark")
    desk.arena("withdraw", "bo")
    desk.arena("remark")
    desk.arena("forget", 1, 2)
    desk.arena("report", "--out", "board.html")
    desk.arena("marks", "--out", "marks.csv")
    rows = {row[2]: row for row in read(desk, "marks.csv")[1:]}
    assert [row[3:5] for row in rows.values()] == [
        ["ok", "2"],
        ["withdrawn", ""],
        ["ok", "1"],
        ["disqualified", "1"],
    ]
    assert (float(rows["cy"][6]), rows["di"][6], "AssertionError" in rows["di"][10]) == (
        first["cy"]["win_share"],
        "",
        True,
    )


@pytest.mark.parametrize("name", ["house", "yardstick"])
def test_late_work_cannot_take_the_place_of_a_leagues_own_bot(desk, name):
    desk.write("house.py", bot_source())
    desk.write("yardstick.py", betting(10))
    desk.write("league.toml", "house = ['house.py']\nbots = ['yardstick.py']\nmatches_per_bot = 60")
    desk.run()
    desk.arena("submit", desk.write(f"late/{name}.py", betting(100)))
    assert f"two bots are named {name}" in desk.arena("remark", status=2).stderr
    assert len(desk.json("runs")) == 1
