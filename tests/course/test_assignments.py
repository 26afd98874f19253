"""One database through two assignments, a practice server and a remark."""

from hashlib import sha256

import pytest
from classes import betting, zipped
from serving import InProcessSite, contest_in

QUICK = "seats = 2\nmatches_per_bot = 60\n"
GAUNTLET = f"bots = ['low.py']\nhouse = ['house.py']\nsubmissions = true\n{QUICK}"
WORK = {
    name: betting(bet, f"# {name}")
    for name, bet in {"ann 1": 20, "bo 1": 30, "cy 1": 40, "ann 2": 50}.items()
}
SCRATCH = betting(10, "# scratch")


def digest(work):
    return sha256(WORK.get(work, work).encode()).hexdigest()


def collect(desk, league, *work):
    download = desk.write("all.zip", zipped({f"{name.split()[0]}.py": WORK[name] for name in work}))
    return desk.json("collect", download, "--league", league)


@pytest.fixture
def week_1(desk):
    desk.write("low.py", betting(10))
    desk.write("house.py", betting(60))
    desk.write("marking.toml", GAUNTLET)
    desk.write("league.toml", f"bots = ['house.py']\nsubmissions = true\n{QUICK}")
    desk.arena("roster", desk.write("class.csv", "id,name,alias\n1,Ann,a\n2,Bo,b\n3,Cy,c"))
    collect(desk, "marking.toml", "ann 1", "bo 1")
    desk.arena("run", "marking.toml")
    return desk.marks()


def test_every_mark_is_from_the_work_and_the_run_that_were_meant(desk, week_1):
    desk.arena("run", "league.toml")
    with contest_in(desk) as opened:
        site = InProcessSite(*opened)
        site.upload(desk.json("invite", "Ann")[0]["token"], SCRATCH)
        site.judge()
        site.play()
        assert desk.marks() == week_1
        assert "Using marking (run 1)" in desk.arena("marks", "--out", "marks.csv").stderr
        assert "stands as it is" in desk.arena("remark").stderr

        collect(desk, "marking.toml", "ann 1", "bo 1", "cy 1")
        desk.arena("remark")
        remarked = desk.marks()
        assert remarked["Ann"] == week_1["Ann"] | {"run": "4"}
        assert remarked["Cy"]["sha256"] == digest("cy 1")
        collect(desk, "marking.toml", "ann 2")
        site.play()
        assert {row["bot"]: row["sha256"] for row in site.site.board.shown.standings}["a"] == digest(SCRATCH)

    desk.write("week2.toml", f"assignment = 'week2'\n{GAUNTLET}")
    collect(desk, "week2.toml", "ann 2")
    assert "week2 (run 6, week2)" in desk.arena("run", "week2.toml").stdout
    second = desk.marks("--league", "week2.toml")
    assert (second["Ann"]["sha256"], second["Ann"]["version"]) == (digest("ann 2"), "1")
    assert (second["Bo"]["status"], second["Bo"]["score"]) == ("missing", "")
    for command in ("marks --out marks.csv", "feedback --out pages", "remark"):
        assert "--run 4  marking (run 4, a remark of run 1)" in desk.arena(*command.split(), status=2).stderr
    roles = ["league", "league", "practice", "remark", "practice", "league"]
    assert [run["role"] for run in desk.json("runs")] == roles
    assert "a practice round" in desk.arena("leaderboard", "--run", 3).stdout

    assert "--assignment week2" in desk.arena("withdraw", "a", status=2).stderr
    assert "pick one with --league" in desk.arena("check", "a", status=2).stderr
    desk.arena("withdraw", "a", "--assignment", "week2")
    assert desk.marks("--league", "marking")["Ann"]["score"] == week_1["Ann"]["score"]


def test_uploads_play_only_in_the_league_that_was_served_or_in_its_assignment(desk, week_1):
    for name, more in {"cup": "", "week2": "assignment = 'week2'\n"}.items():
        desk.write(f"{name}.toml", f"{more}bots = ['house.py']\nsubmissions = true\n{QUICK}")
        with contest_in(desk, f"{name}.toml") as opened:
            site = InProcessSite(*opened)
            site.upload(site.join(f"in {name}"), SCRATCH)
            site.judge()
    desk.write("marking2.toml", f"assignment = 'week2'\n{GAUNTLET}")

    def field(league):
        desk.arena("run", f"{league}.toml")
        return {row["bot"] for row in desk.json("leaderboard")} - {"house", "low"}

    assert (field("league"), field("cup"), field("marking2")) == (
        {"a", "b"},
        {"a", "b", "in cup"},
        {"in week2"},
    )
    assert [(bot["assignment"], bot["contest"]) for bot in desk.json("bots")][-2:] == [
        (None, "cup"),
        ("week2", "week2"),
    ]


def test_marks_has_the_entrants_that_the_league_file_names(desk, week_1):
    assert (list(week_1), week_1["low"]["status"]) == (["Ann", "Bo", "Cy", "low"], "ok")


def test_a_dispute_can_be_settled_on_a_remark_even_once_the_first_run_is_forgotten(desk, week_1):
    own = desk.export("--bot", "a")
    told = desk.arena("replay", own[0]["match"]).stdout
    collect(desk, "marking.toml", "cy 1")
    desk.arena("remark")
    desk.arena("withdraw", "b")
    desk.arena("remark")
    late = desk.export("--bot", "c")
    for forgotten in (None, 1, 2):
        if forgotten:
            desk.arena("forget", forgotten)
        assert (desk.export("--bot", "a"), desk.export("--bot", "c")) == (own, late)
        assert desk.arena("replay", own[0]["match"]).stdout == told
    assert len(own) == len(late) == 60
    desk.arena("source", "a", "--league", "marking", "--out", "disputed")
    assert (desk / "disputed/bot.py").read_text() == WORK["ann 1"]
