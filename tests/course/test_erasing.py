"""Erasing, and backups."""

import re
import sqlite3
import sys
from contextlib import closing

import pytest
from classes import betting, zipped
from lecturing import collect, folders, playing, roster, worksheet
from serving import InProcessSite, contest_in
from support import bot_source, wait_until


@pytest.fixture
def marked(desk):
    """Zed is in a league that has finished, one that failed, and a refusal."""
    desk.arena(
        "roster",
        desk.write(
            "class.csv",
            "id,name,email,group\n650099,Zed Quux,zq@uni,\n650001,Ann,,x\n650002,Bo,,x\n650003,Cy,,",
        ),
    )
    desk.write("league.toml", "submissions = true\nmatches_per_bot = 600\nseats = 2")
    faulty = (
        "print('zedsoutput')\nif view.hand_number == 2 and random.random() < 0.02: raise ZedsError\n"
        "return False"
    )
    zed = bot_source(faulty, top="import random  # by Zed Quux\nclass ZedsError(Exception): pass")
    files = {"650099/zedsfile.py": zed, "Ann.py": betting(20, "# annscode"), "Cy.py": betting(30)}
    desk.arena("collect", desk.write("all.zip", zipped(files)), "--league", "league.toml")
    desk.arena("submit", desk.write("zedsfile.py", "zedsbroken("), "--name", "650099", status=1)
    desk.arena("invite")
    desk.run()
    return desk


def stored_bytes(desk):
    return b"".join(path.read_bytes() for path in desk.folder.glob("arena.db*"))


def test_erasing_leaves_no_byte_of_a_person_and_moves_no_figure(marked):
    before = marked.json("leaderboard")
    [alias] = [row["bot"] for row in marked.json("roster") if row["id"] == "650099"]
    traces = [b"Zed Quux", b"650099", b"zq@uni", b"zedsoutput", b"ZedsError", b"zedsfile", alias.encode()]
    marked.arena("erase", "650099", typed="n\n", status=1)
    assert [trace for trace in traces if trace not in stored_bytes(marked)] == []
    marked.arena("erase", "zed quux", typed="y\n")
    assert [trace for trace in traces if trace in stored_bytes(marked)] == []
    after = marked.json("leaderboard")
    assert [row | {"bot": 0} for row in after] == [row | {"bot": 0} for row in before]
    for words in (
        ["replay", 1],
        ["report", "--out", "a.html"],
        ["audit"],
        ["source", "--all", "--out", "code"],
    ):
        marked.arena(*words)
    assert len(marked.run()) == 2


def test_a_groups_code_goes_with_its_last_member(marked):
    assert "stays" in marked.arena("erase", "Ann", "--yes").stderr
    assert marked.marks()["Bo"]["status"] == "ok"
    marked.arena("roster", "--remove", "Bo")
    marked.arena("erase", "--all", "--yes")
    assert (b"annscode" in stored_bytes(marked), marked.json("roster"), marked.json("bots")) == (
        False,
        [],
        [],
    )


def test_a_bot_is_not_erased_from_a_run_that_could_go_on(marked):
    marked.sql("update runs set status = 'interrupted'")
    assert "arena forget 1" in marked.arena("erase", "Cy", "--yes", status=2).stderr
    assert len(marked.json("roster")) == 4


def test_files_named_after_a_person_and_bots_of_removed_people_can_be_erased(desk):
    desk.arena("roster", desk.write("class.csv", "id,name\n1,Zed Quux\n2,Bo"))
    desk.plain_bots(2)
    desk.write("bots/Zed Quux.py", betting(10, "# zedscode"))
    desk.league()
    desk.run()
    desk.arena("submit", desk.write("Bo.py", betting(10, "# boscode")))
    desk.arena("roster", "--remove", "Bo")
    desk.arena("erase", "1", desk.json("bots")[0]["name"], "--yes")
    assert not re.search(b"Quux|zedscode|boscode", stored_bytes(desk))


def test_a_backup_has_what_is_still_in_the_journal(marked):
    with closing(sqlite3.connect(marked / "arena.db")) as holder:
        holder.execute("pragma wal_autocheckpoint = 0")
        with holder:
            holder.execute("update people set name = 'Renamed' where name = 'Cy'")
        marked.arena("backup", "copies/copy.db", in_process=False)
    assert (marked / "copies/copy.db").stat().st_mode & 0o77 == 0
    for command in ("roster", "leaderboard"):
        assert marked.json(command, "--db", "copies/copy.db") == marked.json(command)
    assert "exists already" in marked.arena("backup", "arena.db", status=2).stderr


def test_erasing_whoever_handed_in_for_a_group_costs_nobody_a_mark(marked):
    before = marked.marks()["Bo"]
    refused = marked.arena("erase", before["bot"], "--yes", status=2).stderr
    assert "the group of Ann and Bo" in refused
    said = marked.arena("erase", "650001", "--dry-run").stderr
    assert "Their group's work (1 version with no assignment) stays, for Bo." in said
    assert "Ann" in marked.marks()
    marked.arena("erase", "650001", "--yes")
    marked.arena("roster", marked.write("again.csv", "id,name\n650002,Bo"))
    assert marked.marks()["Bo"] == before


def test_erasing_reaches_what_undo_keeps_and_undo_brings_nobody_back(course):
    course.arena("submit", course.write("Aa One.py", betting(90, "# aascode")), "--league", "w2.toml")
    roster(course, worksheet(30, masked=True))
    collect(course, folders(30, [betting(20, "# aascode"), 30], ["Participant"] * 2))
    roster(course, worksheet(30))
    collect(course, {"9001.py": betting(40, "# aascode"), "9002.py": 50}, "w1", "--replace")
    course.arena("roster", "--remove", "9001")
    course.arena("erase", "9001", "--yes")
    traces = rb"Aa One|\b9001\b|aascode|Participant 30"
    assert re.findall(traces, stored_bytes(course)) == []
    for _ in range(2):
        course.arena("undo", "--yes")
    assert playing(course) == {"Bb Two": 30}
    while course.json("undo", "--list"):
        course.arena("undo", "--yes")
        assert re.findall(traces, stored_bytes(course)) == []


def test_a_name_goes_from_the_uploads_that_were_made_for_a_group(course):
    roster(course, "id,name,group\n9001,Zed Quux,x\n9002,Bb Two,x")
    with contest_in(course, "w1.toml") as opened:
        site = InProcessSite(*opened)
        token = course.json("invite", "9001")[0]["token"]
        for source in (betting(20, "# by Zed Quux"), "zed_quux(", betting(30)):
            site.upload(token, source, "zed_quux.py")
            site.judge()
    course.arena("run", "w1.toml")
    before = course.marks()["Bb Two"]
    question = course.arena("erase", "9001", "--dry-run").stderr
    assert "stays, for Bb Two, except for 1 version of theirs" in question
    assert "still named" not in course.arena("erase", "9001", "--yes").stderr
    assert (re.findall(rb"(?i)quux", stored_bytes(course)), course.marks()["Bb Two"]) == ([], before)


def test_code_that_others_are_marked_on_stays_and_no_message_suggests_erasing_it(course):
    roster(course, "id,name,group\n9001,Zed Quux,x\n9002,Bb Two,x")
    collect(course, {"9001.py": betting(20, "# by Zed Quux")})
    said = course.arena("erase", "9001", "--yes").stderr
    assert ("still named" in said, "arena erase" in said, playing(course)) == (True, False, {"Bb Two": 20})


def test_erasing_succeeds_when_there_is_no_room_to_rewrite_the_file(marked):
    size = (marked / "arena.db").stat().st_size
    limited = f"import resource, signal; resource.setrlimit(resource.RLIMIT_FSIZE, ({size * 9 // 10},) * 2)\n"
    limited += "from arena.cli import main; main()"
    said = marked.arena("erase", "650099", "--yes", command=[sys.executable, "-c", limited]).stderr
    assert ("no room" in said, "Erased Zed Quux" in said, "Zed Quux" in marked.marks()) == (True, True, False)


def test_a_backup_that_is_killed_leaves_nothing(marked):
    program = """import os, pathlib
pathlib.Path.replace = lambda *_: os.kill(os.getpid(), 9)
from arena.cli import main; main()"""
    marked.arena("backup", "copies/copy.db", command=[sys.executable, "-c", program], status=-9)
    wait_until(lambda: not list((marked / "copies").iterdir()))


def test_a_members_own_bot_that_the_group_was_never_marked_on_goes(course):
    roster(course, "id,name,group\n9001,Aa One,x\n9002,Bb Two,x")
    collect(course, {"9001.py": 20, "9002.py": 90}, status=1)
    course.arena("erase", "9002", "--yes")
    assert (b"return 90" in stored_bytes(course), playing(course)) == (False, {"Aa One": 20})


WRONG_GROUPS = "id,name,group\n9001,Aa One,x\n9002,Bb Two,x"


@pytest.mark.parametrize("how", ["a sheet", "--regroup"])
def test_code_that_was_kept_for_a_wrong_group_goes_when_that_is_taken_back(course, how):
    roster(course, "id,name\n9001,Aa One\n9002,Bb Two\n9003,Cc Three")
    download = {"9001.py": betting(20, "# aascode"), "9003.py": 30}
    collect(course, download)
    roster(course, WRONG_GROUPS, "--league", "w2.toml")
    collect(course, {"9002.py": 40}, "w2")
    if how == "a sheet":
        roster(course, WRONG_GROUPS, "--league", "w1.toml")
    else:
        roster(course, WRONG_GROUPS)
        collect(course, download, "w1", "--regroup")
    course.arena("run", "w1.toml")
    course.arena("erase", "9001", "--yes")
    assert playing(course) == {"Bb Two": 20, "Cc Three": 30}
    question = course.arena("undo", typed="n\n", status=1).stderr
    assert "its author has been erased: work of the group x in w1" in question
    assert b"aascode" in stored_bytes(course)
    course.arena("undo", "--yes")
    assert b"aascode" not in stored_bytes(course)
    course.arena("remark", "--league", "w1.toml")
    assert (playing(course), playing(course, "w2")) == ({"Cc Three": 30}, {"Bb Two": 40})


def test_code_that_was_kept_for_a_group_outlasts_slips_that_take_the_group_away(course):
    roster(course, WRONG_GROUPS, "--league", "w1.toml")
    collect(course, {"9001.py": 20})
    course.arena("erase", "9001", "--yes")
    for group in ("y", "x", "z"):
        roster(course, f"id,name,group\n9002,Bb Two,{group}", "--league", "w1.toml")
    for _ in range(3):
        course.arena("undo", "--yes")
    assert playing(course) == {"Bb Two": 20}


@pytest.mark.parametrize("own_sheet", [[], ["--league", "w1.toml"]], ids=["the class's", "its own"])
def test_an_upload_that_was_kept_for_a_wrong_group_goes_too(course, own_sheet):
    roster(course, "id,name\n9001,Aa One\n9002,Bb Two")
    roster(course, WRONG_GROUPS, *own_sheet)
    with contest_in(course, "w1.toml") as opened:
        site = InProcessSite(*opened)
        for person, source in [
            ("9002", betting(30)),
            ("9001", betting(20, "# aascode")),
            ("9001", "aascode("),
        ]:
            site.upload(course.json("invite", person)[0]["token"], source)
            site.judge()
    course.arena("run", "w1.toml")
    course.arena("erase", "9001", "--yes")
    assert playing(course) == {"Bb Two": 20}
    assert "its author has been erased" in course.arena("undo", "--yes").stderr
    assert (b"aascode" in stored_bytes(course), playing(course)) == (False, {"Bb Two": 30})


def test_the_question_lists_work_that_is_not_in_play(course):
    roster(course, WRONG_GROUPS)
    collect(course, {"9001.py": 20, "9002.py": 90}, status=1)
    assert "not in play: 1 hand-in in w1" in course.arena("erase", "9002", "--dry-run").stderr


@pytest.mark.parametrize("slip", ["9001,Aa One,x\n9002,Bb Two,y", "9001,Aa One,\n9002,Bb Two,x"])
def test_the_question_names_a_partner_whom_a_slip_may_have_parted_and_the_code_keeps_its_score(course, slip):
    roster(course, WRONG_GROUPS, "--league", "w1.toml")
    collect(course, {"9001.py": 20})
    course.arena("run", "w1.toml")
    score = course.marks()["Bb Two"]["score"]
    assert "slip" not in course.arena("erase", "9001", "--dry-run").stderr
    roster(course, f"id,name,group\n{slip}", "--league", "w1.toml")
    said = course.arena("erase", "9001", "--yes").stderr
    assert "Until `arena roster sheet.csv`, for w1, their group in w1 had Bb Two (9002)" in said
    course.arena("undo", "--yes")
    course.arena("remark")
    collect(course, {"9002.py": 20})
    course.arena("remark")
    assert course.marks()["Bb Two"]["score"] == score


def test_what_was_submitted_under_the_id_of_someone_who_has_left_goes_with_them(course):
    roster(course, "id,name\n9001,Aa One\n9002,Bb Two")
    course.arena("roster", "--remove", "9001")
    course.arena("submit", course.write("9001.py", betting(20, "# aascode")))
    course.arena("erase", "9001", "--yes")
    assert re.findall(rb"Aa One|\b9001\b|aascode", stored_bytes(course)) == []


def test_a_hand_in_that_goes_with_a_namesake_earns_the_other_nothing_until_it_is_collected_again(course):
    roster(course, "id,name\n9001,Sam Lee")
    download = {"Sam Lee_LATE/bot.py": betting(20, "# samscode")}
    collect(course, download)
    course.arena("run", "w1.toml")
    before = course.marks()["Sam Lee"]
    roster(course, "id,name\n9001,Sam Lee\n9002,Sam Lee")
    course.arena("erase", "9002", "--yes")
    assert (b"samscode" in stored_bytes(course), course.marks()["Sam Lee"]["status"]) == (False, "missing")
    collect(course, download)
    assert course.marks()["Sam Lee"] == before
    course.arena("source", "9001", "--out", "code")


def test_whoever_joins_an_erased_group_does_not_get_its_mark(course):
    roster(course, "id,name,group\n9001,Aa One,x\n9002,Bb Two,", "--league", "w1.toml")
    roster(course, "id,name,group\n9002,Bb Two,x", "--league", "w2.toml")
    collect(course, {"9001.py": 20})
    course.arena("run", "w1.toml")
    course.arena("erase", "9001", "--yes")
    roster(course, "id,name,group\n9002,Bb Two,x", "--league", "w1.toml")
    assert course.marks()["Bb Two"]["status"] == "missing"


@pytest.mark.parametrize("sheet", ["9002,Bb Two,Team 1", "9001,Aa One,Team 1\n9002,Bb Two,Team 1"])
def test_work_that_was_kept_for_a_group_follows_it_to_a_new_name(course, sheet):
    roster(course, f"{WRONG_GROUPS}\n9003,Cc Three,y", "--league", "w1.toml")
    collect(course, {"9001.py": 20})
    course.arena("run", "w1.toml")
    course.arena("erase", "9001", "--yes")
    score = course.marks()["Bb Two"]["score"]
    roster(course, f"id,name,group\n{sheet}", "--league", "w1.toml")
    assert course.marks()["Bb Two"]["score"] == score != ""
    roster(course, "id,name,group\n9002,Bb Two,y", "--league", "w1.toml")
    assert "Cc Three" not in playing(course)
