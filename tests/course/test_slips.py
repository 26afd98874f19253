"""A lecturer's slips: each is stopped, or can be put right, and then leaves no trace in the marks."""

import re
from hashlib import sha256

import pytest
from classes import betting, sheet, zipped
from lecturing import IDS, YARDSTICKS, bets, collect, fill, folders, playing, roster, worksheet
from serving import InProcessSite, contest_in

CLASS = "id,name,username\n9001,Aa One,aone\n9002,Bb Two,btwo\n"


def stored(desk):
    tables = [name for [name] in desk.sql("select name from sqlite_master where type = 'table'")]
    return {
        name: desk.sql(f"select * from {name}")
        for name in tables
        if name not in ("sqlite_sequence", "assignments")
    }


def scores(desk, week="w1"):
    return {name: row["score"] for name, row in desk.marks("--league", f"{week}.toml").items()}


def test_another_assignments_download_and_worksheet_are_refused(course):
    roster(course, worksheet(10))
    collect(course, folders(10, [20, 30]))
    roster(course, worksheet(30))
    assert "a download of w1, and not of w3" in collect(course, folders(10, [20, 30]), "w3", status=2).stderr
    collect(course, folders(30, [40]), "w3")
    assert playing(course, "w3") == {"Aa One": 40}
    course.arena("run", "w1.toml")
    assert "the worksheet of w3" in fill(course, "Grade", status=2)
    assert (
        "the worksheet of w3" in course.arena("roster", "sheet.csv", "--league", "w1.toml", status=2).stderr
    )
    course.write("sheet.csv", sheet(worksheet(70)))
    assert "another assignment" in fill(course, "Grade", status=2)


@pytest.mark.parametrize(
    ("option", "expected"), [("--replace", {"Aa One": 40}), ("--add", {"Aa One": 40, "Bb Two": 30})]
)
def test_a_download_that_was_not_known_to_be_wrong_is_not_mixed_with_the_right_one(course, option, expected):
    collect(course, folders(10, [20, 30]), "w3")
    assert "--replace" in collect(course, folders(30, [40]), "w3", status=2).stderr
    collect(course, folders(30, [40]), "w3", option)
    assert playing(course, "w3") == expected
    course.arena("undo", "--yes")
    assert playing(course, "w3") == {"Aa One": 20, "Bb Two": 30}
    collect(course, folders(10, [20, 30]), "w1", "--replace")
    assert (playing(course, "w3"), playing(course)) == ({}, {"Aa One": 20, "Bb Two": 30})


def test_a_student_who_repeats_the_year_is_not_marked_on_last_years_work(course):
    roster(course, worksheet(10, ["Aa One", "Bb Two"]))
    collect(course, folders(10, [20, 30]))
    roster(course, worksheet(500, ["Cc Three", "Bb Two"]))
    assert "database of its own" in collect(course, folders(500, [40], ["Cc Three"]), status=2).stderr


@pytest.mark.parametrize("undone", [False, True])
def test_code_that_has_been_scored_keeps_its_score(course, undone):
    roster(course, CLASS)
    right = {"aone.py": 20, "btwo.py": 30}
    collect(course, right)
    course.arena("run", "w1.toml")
    first = scores(course)
    collect(course, {"aone.py": 90})
    course.arena("remark")
    assert scores(course) != first
    if undone:
        assert "arena remark" in course.arena("undo", "--yes").stderr
        assert course.marks()["Aa One"]["status"] == "not played"
    else:
        collect(course, right)
    course.arena("remark")
    course.arena("withdraw", "9002")
    course.arena("remark")
    course.arena("undo", "--yes")
    course.arena("remark")
    course.arena("forget", 1, 2)
    assert scores(course) == first
    assert len(course.export("--bot", "9001")) == 200


def test_late_joiners_groups_do_not_reach_an_individual_assignment(course):
    roster(course, worksheet(10, ["Aa One", "Bb Two"]))
    collect(course, folders(10, [20, 30]))
    roster(course, worksheet(20, groups=["Red", "Red", "Blue", "Blue"]))
    collect(course, folders(1, [40, 50], ["Red", "Blue"]), "w2")
    collect(course, folders(10, [20, 30, 60]))
    assert playing(course) == {"Aa One": 20, "Bb Two": 30, "Cc Three": 60}
    collect(course, folders(10, [20, 30, 60, 70]))
    assert bets(course) == dict(zip(IDS, (20, 30, 60, 70)))


def test_a_named_download_reveals_an_anonymous_week_and_its_old_pages_go(course, short_reviews):
    roster(course, worksheet(20, groups=["Red", "Red", "Blue", "Blue"]))
    collect(course, folders(1, [40, 50], ["Red", "Blue"]), "w2")
    roster(course, worksheet(30, masked=True))
    collect(course, folders(30, [20, 20], ["Participant"] * 2), "w3")
    course.arena("run", "w3.toml")
    course.write("pages/mine.html", "")
    course.arena("feedback", "--out", "pages")
    before = scores(course, "w3")["Participant 30"]
    said = collect(course, folders(30, [20, 20]), "w3").stderr
    assert "The same person: Participant 30 is Aa One (9001) and Participant 31 is Bb Two (9002)." in said
    assert scores(course, "w3")["Aa One"] == scores(course, "w3")["Bb Two"] == before
    assert "erase" not in course.arena("roster", course.write("s.csv", sheet(worksheet(30)))).stderr
    course.arena("feedback", "--out", "pages")
    assert sorted(path.name[:4] for path in (course / "pages").iterdir()) == [
        *IDS.values(),
        "high",
        "low.",
        "mine",
    ]


def test_groups_of_the_same_names_are_not_guessed_between(course):
    for week, first, groups in (("w2", 20, "RRBB"), ("w4", 40, "RBRB")):
        course.arena("roster", course.write(f"{week}-sheet.csv", sheet(worksheet(first, groups=groups))))
    work = folders(1, [40, 50], "RB")
    assert "w2-sheet.csv or w4-sheet.csv" in collect(course, work, "w4", status=2).stderr
    course.arena("roster", "w4-sheet.csv", "--league", "w4.toml")
    collect(course, work, "w4")
    assert playing(course, "w4") == dict(zip(IDS, (40, 50, 40, 50)))
    said = course.arena("roster", course.write("fixed.csv", sheet(worksheet(40, groups="RBRR")))).stderr
    assert "Other work in w4: Dd Four (9004)." in said


def test_someone_who_is_removed_comes_back_as_they_were(course):
    before = roster(course, CLASS)
    collect(course, {"aone.py": 20})
    course.arena("run", "w1.toml")
    marks = course.marks()
    assert "Taken off the roster: Aa One (9001)." in course.arena("roster", "--remove", "9001").stderr
    assert "Aa One (9001)" in course.arena("erase", "9001", "--dry-run").stderr
    assert (roster(course, CLASS), course.marks()) == (before, marks)


def test_each_change_can_be_tried_first_and_taken_back_without_a_trace(course):
    course.write("Aa One.py", betting(90))
    course.write("class.csv", "id,name,alias,group\n9001,Aa One,,x\n9002,Bb Two,bee,x\n9003,Cc Three,,")
    course.write("renamed.csv", "id,name,alias\n9002,Bb Married,wasp")
    course.write(
        "all.zip",
        zipped({"9002.py": betting(20), "9003.py": "(", "Cc Three.pdf": "", "Ee Five.py": betting(30)}),
    )
    course.arena("roster", "class.csv", "--dry-run")
    assert not (course / "arena.db").exists()
    course.arena("submit", "high.py")
    steps = {
        ("submit", "Aa One.py", "--league", "w1.toml"): "1 accepted",
        ("roster", "class.csv"): "Another alias: Aa One becomes",
        (
            "collect",
            "all.zip",
            "--league",
            "w2.toml",
        ): "New work in w2: Aa One (9001), Bb Two (9002) and Ee Five.",
        ("roster", "renamed.csv"): "Bb Two (9002) becomes Bb Married (9002)",
        ("withdraw", "9002"): "Withdrawn in w2: Aa One (9001) and Bb Married (9002).",
        ("roster", "--remove", "9003"): "Taken off the roster: Cc Three (9003).",
    }
    states = []
    for words, told in steps.items():
        states.append(stored(course))
        if words[0] in ("roster", "collect"):
            assert told in course.arena(*words, "--dry-run", status=None).stderr
            assert stored(course) == states[-1]
        assert told in course.arena(*words, status=None).stderr
    assert [row["of"] for row in course.json("undo", "--list")][2:5] == [
        "renamed.csv",
        "all.zip",
        "class.csv",
    ]
    assert "Added to the roster: Cc Three" in course.arena("undo", typed="n\n", status=1).stderr
    for state in reversed(states):
        course.arena("undo", typed="y\n")
        assert stored(course) == state
    course.arena("undo", "--yes")
    course.arena("undo", "--yes", status=2)


def test_undo_leaves_an_entrants_upload(course):
    roster(course, CLASS)
    collect(course, {"aone.py": 20})
    with contest_in(course, "w1.toml") as opened:
        site = InProcessSite(*opened)
        site.upload(course.json("invite", "9001")[0]["token"], betting(70))
        site.judge()
    course.arena("undo", "--yes")
    assert playing(course) == {"Aa One": 70}
    course.arena("undo", "--yes")
    assert (course.json("roster"), len(course.json("bots"))) == ([], 1)
    roster(course, CLASS)
    assert playing(course) == {"Aa One": 70}


def test_one_version_can_be_withdrawn_and_a_download_does_not_bring_it_back(course):
    roster(course, CLASS)
    for bet in (20, 30):
        collect(course, {"aone.py": bet})
    course.arena("run", "w1.toml")
    assert "it has 1, 2" in course.arena("withdraw", "aone", "--version", 3, status=2).stderr
    course.arena("withdraw", "aone", "--league", "w1.toml", "--version", 2)
    assert "withdrawn" in collect(course, {"aone.py": 30}).stdout
    assert (playing(course), course.marks()["Aa One"]["score"]) == ({"Aa One": 20}, "")
    course.arena("withdraw", "Aa One", "--league", "w1", "--version", 1)
    assert course.marks()["Aa One"]["status"] == "withdrawn"


def test_a_download_that_is_collected_again_does_not_undo_what_was_submitted_since(course):
    roster(course, CLASS)
    collect(course, {"aone.py": 20})
    course.arena("submit", course.write("9001.py", betting(30)), "--league", "w1.toml")
    assert "version 2 came later" in collect(course, {"aone.py": 20, "btwo.py": 40}).stdout
    assert playing(course) == {"Aa One": 30, "Bb Two": 40}


def test_a_yardstick_is_added_and_nobody_else_plays_again(course):
    roster(course, CLASS)
    collect(course, {"aone.py": 20})
    course.arena("run", "w1.toml")
    first = scores(course)
    course.write("top.py", betting(100))
    course.write("w1.toml", (course / "w1.toml").read_text().replace("'high.py'", "'high.py', 'top.py'"))
    assert (
        "arena remark"
        in course.arena("marks", "--zero", "low", "--full", "top", "--out", "m.csv", status=2).stderr
    )
    course.arena("remark", "--league", "w1.toml")
    assert (scores(course) == first | {"top": scores(course)["top"]}, course.json("runs")[1]["matches"]) == (
        True,
        200,
    )


def test_an_appeal_and_a_terms_marks_go_by_a_persons_id(course):
    roster(course, CLASS)
    collect(course, {"aone.py": 20, "btwo.py": 30})
    roster(course, "id,name,group\n9001,Aa One,x\n9002,Bb Two,x\n9003,Cc Three,", "--league", "w2.toml")
    collect(course, {"btwo.py": 40}, "w2")
    weeks = {}
    for week in ("w1", "w2"):
        course.arena("run", f"{week}.toml")
        weeks[week] = course.marks("--league", f"{week}.toml", *YARDSTICKS)
    term = course.marks("--league", "w1.toml", "--league", "w2", *YARDSTICKS)
    assert list(term.values()) == [
        {"id": IDS[name], "name": name} | {week: rows[name]["mark"] for week, rows in weeks.items()}
        for name in list(IDS)[:3]
    ]
    first, second = course.json("show", "aone")["assignments"]
    assert (first["group"], second["group"], second["partners"]) == (None, "x", ["Bb Two (9002)"])
    [result] = second["results"]
    assert (result["run"], result["version"], str(result["score"])) == (2, 1, weeks["w2"]["Aa One"]["score"])
    assert result["replay"] in course.arena("show", "9001").stdout
    assert second["bot"] in course.arena(*result["replay"].split()[1:]).stdout
    course.arena("source", "Aa One", "--league", "w1", "--out", "code")
    assert (course / "code/bot.py").read_text() == betting(20)
    assert (
        second["bot"]
        in course.arena("faults", "9001").stdout + course.arena("check", "aone", "--league", "w2.toml").stdout
    )
    assert "has no bot in run 2" in course.arena("replay", "--bot", "9003", status=2).stderr


GROUPS = "id,name,group\n9001,Aa One,x\n9002,Bb Two,x\n9003,Cc Three,y\n9004,Dd Four,y"


def upload(desk, person, bet):
    with contest_in(desk, "w1.toml") as opened:
        site = InProcessSite(*opened)
        site.upload(desk.json("invite", person)[0]["token"], betting(bet))
        site.judge()


@pytest.mark.parametrize("collected", [{"9003.py": 30}, {"9001.py": 70}], ids=["another's", "the same code"])
def test_undo_leaves_a_groups_upload(course, collected):
    roster(course, GROUPS)
    collect(course, collected)
    upload(course, "9001", 70)
    course.arena("undo", "--yes")
    assert playing(course) == {"Aa One": 70, "Bb Two": 70}


def test_groups_can_be_corrected_after_an_upload(course):
    roster(course, GROUPS)
    upload(course, "9001", 70)
    roster(course, GROUPS.replace("Two,x", "Two,z"))
    collect(course, {"9003.py": 30})
    assert playing(course) == {"Aa One": 70, "Bb Two": 70, "Cc Three": 30, "Dd Four": 30}
    roster(course, GROUPS.replace("Two,x", "Two,"), "--league", "w1.toml")
    collect(course, {"9002.py": 20})
    assert playing(course) == {"Aa One": 70, "Bb Two": 20, "Cc Three": 30, "Dd Four": 30}


def test_an_upload_that_was_waiting_is_judged_once_its_withdrawal_is_undone(course):
    roster(course, GROUPS)
    with contest_in(course, "w1.toml") as opened:
        site = InProcessSite(*opened)
        site.upload(course.json("invite", "9001")[0]["token"], betting(70))
        course.arena("withdraw", "9001")
        course.arena("undo", "--yes")
        site.judge()
    assert playing(course)["Aa One"] == 70


def test_a_download_that_replaces_another_keeps_withdrawals_and_fixes(course):
    roster(course, worksheet(110))
    right = folders(110, [20, 30, 40])
    collect(course, right)
    course.arena("withdraw", "9001")
    course.arena("submit", course.write("fix.py", betting(90)), "--name", "9002", "--league", "w1.toml")
    expected = {"Bb Two": 90, "Cc Three": 40}
    collect(course, right, "w1", "--replace")
    assert playing(course) == expected
    collect(course, {"9001.py": 50, "9003.py": 60}, "w1", "--replace")
    collect(course, right, "w1", "--replace")
    assert playing(course) == expected
    for _ in range(3):
        course.arena("undo", "--yes")
    assert playing(course) == expected


def test_a_version_that_was_taken_out_stays_out_when_it_is_submitted_with_others(course):
    for bet in (20, 90):
        course.arena("submit", course.write("ann.py", betting(bet)))
    course.arena("withdraw", "ann", "--version", 2)
    assert course.json("undo", "--list")[0]["of"] == "ann --version 2"
    assert "withdrawn  ann" in course.arena("submit", "ann.py", "low.py").stdout
    assert course.json("bots")[0]["version"] == 1


def with_status(*statuses, group=""):
    rows = [["Identifier", "Full name", "ID number", "Group", "Status", "Grade", "Maximum Grade"]]
    for number, (name, status) in enumerate(zip(IDS, statuses), 110):
        rows.append([f"Participant {number}", name, IDS[name], group, f"Submitted {status}", "", "100"])
    return rows


def test_a_members_lateness_does_not_lift_a_groups_withdrawal(course):
    roster(course, with_status("", "", group="x"), "--league", "w1.toml")
    collect(course, folders(110, [20, 20]))
    course.arena("withdraw", "9001")
    roster(course, with_status("- 2 hours late", "", group="x"))
    assert playing(course) == {}


def test_work_stays_on_time_when_a_late_version_follows_and_its_mark_is_not_written_in_silence(course):
    roster(course, with_status("", "- 1 hour late"))
    collect(course, folders(110, [20, 30]))
    course.arena("run", "w1.toml")
    roster(course, with_status("- 2 days late", "- 2 days late"))
    collect(course, folders(110, [40, 50]))
    for person, late in {"9001": [False, True], "9002": [True, True]}.items():
        assert [each["late"] for each in course.json("show", person)["assignments"][0]["versions"]] == late
    told = course.arena("marks", *YARDSTICKS, "--into", "sheet.csv", "--column", "Grade", "--out", "up.csv")
    assert "Aa One (9001) is marked on earlier work: version 2 has not been played" in told.stderr


@pytest.mark.parametrize(
    ("attempts", "late"),
    [
        ([("", 20), ("- 1 day late", "def broken(")], [False]),
        ([("", 20), ("", 30), ("- 1 day late", 40)], [False, False, True]),
        ([("", "def broken("), ("- 1 day late", 30), ("- 2 days late", 40)], [True, True]),
    ],
)
def test_each_attempt_is_as_late_as_the_sheet_of_its_day_said(course, attempts, late):
    for status, code in attempts:
        roster(course, with_status(status, ""))
        collect(course, folders(110, [code, 50]), status=int(isinstance(code, str)))
    assert [each["late"] for each in course.json("show", "9001")["assignments"][0]["versions"]] == late


def test_erasing_whoever_handed_in_leaves_the_group_late_and_no_files_name(course):
    roster(course, with_status("- 2 hours late", "- 2 hours late", group="x"), "--league", "w1.toml")
    collect(course, {"Aa One_110_assignsubmission_file/AaOneBot.py": 20})
    course.arena("erase", "9001", "--yes")
    [version] = course.json("show", "9002")["assignments"][0]["versions"]
    assert (version["late"], version["file"]) == (True, None)
    assert [row["of"] for row in course.json("undo", "--list")] == [None, "sheet.csv"]


def test_a_small_wrong_download_does_not_outlast_the_right_one(course):
    roster(course, "Student,ID,SIS User ID,SIS Login ID\nAa One,501,9001,a\nBb Two,502,9002,b")
    collect(course, {"oneaa_501_7001_bot.py": 20})
    collect(course, {"twobb_502_9002_bot.py": 90})  # of a later week
    right = {"oneaa_501_7001_bot.py": 20, "twobb_502_7002_bot.py": 30}
    assert "older attempts" in collect(course, right, status=2).stderr
    collect(course, right, "w1", "--replace")
    assert playing(course) == {"Aa One": 20, "Bb Two": 30}


def test_erasing_everyone_counts_no_group_as_a_person(course):
    roster(course, with_status("", "", group="x"), "--league", "w1.toml")
    collect(course, folders(110, [20, 20]))
    assert "Erased Aa One (9001) and Bb Two (9002)." in course.arena("erase", "--all", "--yes").stderr


def test_a_canvas_download_in_which_every_file_is_new_is_not_mixed_in_unasked(course):
    roster(course, "Student,ID,SIS User ID,SIS Login ID\nAa One,501,9001,a\nBb Two,502,9002,b")
    collect(course, {"oneaa_501_7001_bot.py": 20, "twobb_502_7002_bot.py": 30})
    refused = collect(course, {"oneaa_501_8001_bot.py": 40, "twobb_502_8002_bot.py": 50}, status=2)
    assert "--replace, which takes out all.zip from w1" in refused.stderr
    collect(course, {"oneaa_501_8001_bot.py": 40})
    assert playing(course) == {"Aa One": 40, "Bb Two": 30}


def test_last_weeks_groups_are_not_taken_for_individual_work(course):
    roster(course, GROUPS)
    collect(course, {"9001.py": 20, "9003.py": 30})
    alone = {"9002.py": 40, "9003.py": 50, "9004.py": 60}
    assert "--no-groups" in collect(course, alone, "w2", status=2).stderr
    collect(course, alone, "w2", "--no-groups")
    collect(course, alone | {"9001.py": 70}, "w2")
    assert playing(course, "w2") == {"Aa One": 70, "Bb Two": 40, "Cc Three": 50, "Dd Four": 60}
    assert playing(course) == {"Aa One": 20, "Bb Two": 20, "Cc Three": 30, "Dd Four": 30}


def test_a_leaver_who_handed_in_does_not_take_the_groups_work_away(course):
    roster(course, GROUPS)
    collect(course, {"9001.py": 20, "9004.py": 30})
    course.arena("roster", "--remove", "9004")
    roster(course, GROUPS.rpartition("\n")[0], "--league", "w1.toml")
    assert playing(course) == {"Aa One": 20, "Bb Two": 20, "Cc Three": 30}


def test_regrouping_takes_work_with_whoever_handed_it_in(course):
    roster(course, GROUPS)
    collect(course, {"9001.py": 20})
    roster(course, GROUPS.replace("One,x", "One,z"))
    collect(course, {"9001.py": 20}, "w1", "--regroup")
    assert playing(course) == {"Aa One": 20}


def test_another_weeks_groups_are_refused_or_give_way_to_the_right_worksheet(course):
    wrong = course.write("w2.csv", sheet(worksheet(120, groups="xxyy")))
    course.arena("roster", wrong, "--league", "w1.toml")
    roster(course, worksheet(110), "--league", "w1.toml")
    collect(course, folders(110, [20, 30]))
    assert playing(course) == {"Aa One": 20, "Bb Two": 30}
    assert "not the worksheet of w1" in course.arena("roster", wrong, "--league", "w1.toml", status=2).stderr


def test_a_mistyped_id_is_pointed_out(course):
    roster(course, GROUPS)
    assert "90011 is nobody on the roster" in course.arena("submit", "low.py", "--name", 90011).stderr


CANVAS = "Student,ID,SIS User ID,SIS Login ID\nAa One,501,9001,a\nBb Two,502,9002,b\nCc Three,503,9003,c"


def test_another_weeks_download_is_not_mixed_into_an_anonymous_one(course):
    roster(course, worksheet(110, ["Aa One"]))  # so that the other is a late joiner
    roster(course, worksheet(130, masked=True), "--league", "w1.toml")
    collect(course, folders(130, [20, 30], ["Participant"] * 2))
    assert "another assignment" in collect(course, folders(140, [40, 50, 60]), status=2).stderr
    slip = "roster", course.write("w4.csv", sheet(worksheet(140))), "--league", "w1.toml"
    assert "none of the numbers that Moodle has given in w1" in course.arena(*slip, typed="y\n").stderr
    assert "another assignment" in collect(course, folders(140, [40, 50, 60]), status=2).stderr
    assert "w1" in course.arena("show", "Participant 130").stdout
    course.arena("run", "w1.toml")
    course.write("sheet.csv", sheet(worksheet(130)))
    assert "still anonymous" in fill(course, "Grade", status=2)


def test_earlier_anonymous_attempts_on_canvas_leave_no_extra_person(course):
    roster(course, CANVAS)
    first = {"anon_aaaaa_7001_bot.py": 20, "anon_bbbbb_7002_bot.py": 30, "anon_ccccc_7003_bot.py": 40}
    collect(course, first)
    assert (
        "another assignment"
        in collect(course, {"oneaa_501_81_bot.py": 10, "twobb_502_82_bot.py": 90}, status=2).stderr
    )
    collect(course, {"anon_aaaaa_7001_bot.py": 20, "anon_bbbbb_7004_bot.py": 50})
    collect(course, {"oneaa_501_7001_bot.py": 20, "twobb_502_7004_bot.py": 50, "threecc_503_7005_bot.py": 60})
    assert playing(course) == {"Aa One": 20, "Bb Two": 50, "Cc Three": 60}
    assert (len(course.json("roster")), len(course.json("bots"))) == (3, 3)
    assert len(course.json("show", "9002")["assignments"][0]["versions"]) == 2


def two_group_weeks(desk):
    for week, first, groups, theirs in (("w1", 110, "xxyy", [20, 30]), ("w2", 120, "xyxy", [40, 50])):
        desk.arena(
            "roster",
            desk.write(f"{week}.csv", sheet(worksheet(first, groups=groups))),
            "--league",
            f"{week}.toml",
        )
        collect(desk, folders(1, theirs, "xy"), week)
    return playing(desk), playing(desk, "w2")


def test_another_group_weeks_worksheet_is_asked_about_and_the_right_one_mends_both(course):
    before = two_group_weeks(course)
    slip = "roster", "w2.csv", "--league", "w1.toml"
    assert "that w2 has, and would lose" in course.arena(*slip, typed="n\n", status=None).stderr
    assert (playing(course), playing(course, "w2")) == before
    course.arena(*slip, "--yes")
    course.arena("roster", "w1.csv", "--league", "w1.toml", "--yes")
    assert (playing(course), playing(course, "w2")) == before


def test_a_groups_code_goes_with_those_who_wrote_it_though_its_name_is_used_again(course):
    two_group_weeks(course)
    course.arena("run", "w1.toml")
    said = course.arena("erase", "9001", "9002", "--yes").stderr
    assert ("in w1) goes too" in said, "in w2) stays, for Cc Three." in said) == (True, True)
    assert b"return 20" not in (course / "arena.db").read_bytes()
    assert playing(course, "w2") == {"Cc Three": 40, "Dd Four": 50}


def test_namesakes_are_told_why_they_have_no_work_and_an_id_after_the_name_settles_it(course):
    roster(course, "id,name\n9001,Sam Lee\n9002,Sam Lee\n9003,Cc Three")

    def download(first, second):
        names = enumerate([first, second, "Cc Three"])
        return {f"7{n}-81 - {name} - Sep 11, 2026 417 PM/bot.py": 20 + 10 * n for n, name in names}

    collect(course, download("Sam Lee", "Sam Lee"), status=1)
    assert "namesakes" in course.json("show", "9002")["assignments"][0]["refused"]
    collect(course, download("Sam Lee 9001", "Sam Lee 9002"))
    assert [len(course.json("show", person)["assignments"][0]["versions"]) for person in (9001, 9002)] == [
        1,
        1,
    ]
    assert len(course.json("roster")) == 3


@pytest.mark.parametrize("undone", [False, True], ids=["corrected", "undone"])
def test_ids_that_were_swapped_leave_everyone_their_own_code_and_score(course, undone):
    work = {"Aa One/bot.py": 20, "Bb Two/bot.py": 90}
    roster(course, "id,name\n9002,Aa One\n9001,Bb Two")
    collect(course, work)
    course.arena("run", "w1.toml")
    before = {name: (row["sha256"], row["score"]) for name, row in course.marks().items()}
    for _ in range(2 * undone):
        course.arena("undo", "--yes")
    roster(course, "id,name\n9001,Aa One\n9002,Bb Two")
    if undone:
        collect(course, work)
    course.arena("remark")
    assert {name: (row["sha256"], row["score"]) for name, row in course.marks().items()} == before
    course.arena("erase", "9002", "--yes")
    assert re.findall(rb"return 90|Bb Two", (course / "arena.db").read_bytes()) == []


def test_the_advice_for_a_mistyped_id_keeps_the_mark(course):
    roster(course, "id,name\n9010,Aa One\n9002,Bb Two")
    work = {"Aa One/bot.py": 20, "Bb Two/bot.py": 90}
    collect(course, work)
    course.arena("run", "w1.toml")
    before = {name: row["score"] for name, row in course.marks().items()}
    said = course.arena("roster", course.write("right.csv", "id,name\n9001,Aa One\n9002,Bb Two")).stderr
    assert "`arena roster --remove 9010 --same-as 9001`" in said
    course.arena("roster", "--remove", "9010")
    assert "It takes the place of all.zip." in collect(course, work, "w1", "--replace").stderr
    course.arena("remark")
    assert {name: row["score"] for name, row in course.marks().items()} == before
    assert "(9010), who has been taken off" in course.arena("erase", "9001", "--dry-run").stderr


@pytest.mark.parametrize("own_sheet", [[], ["--league", "w1.toml"]], ids=["the class's", "its own"])
def test_uploads_go_to_their_senders_when_a_wrong_sheet_of_groups_is_undone(course, own_sheet):
    roster(course, "id,name,group\n9001,Aa One,\n9002,Bb Two,\n9003,Cc Three,", *own_sheet)
    upload(course, "9001", 70)
    roster(course, "id,name,group\n9001,Aa One,x\n9002,Bb Two,x\n9003,Cc Three,x", *own_sheet)
    upload(course, "9002", 80)
    course.arena("undo", "--yes")
    assert playing(course) == {"Aa One": 70, "Bb Two": 80}


def test_a_group_that_the_worksheet_says_has_no_submission_is_not_given_another_weeks_work(course):
    rows = with_status("", "", group="x")
    rows.append(["Participant 112", "Cc Three", "9003", "y", "No submission", "", "100"])
    roster(course, rows, "--league", "w1.toml")
    assert "work of y, whose rows" in collect(course, folders(1, [20, 30], "xy"), status=2).stderr
    collect(course, folders(1, [20, 30], "xy"), "w1", "--add")
    course.arena("run", "w1.toml")
    told = course.arena("marks", *YARDSTICKS, "--into", "sheet.csv", "--column", "Grade", "--out", "up.csv")
    assert "Cc Three (9003) has a mark, though their row says No submission" in told.stderr


def test_canvas_groups_can_be_collected_again_and_do_not_reach_files_that_bear_peoples_names(course):
    rows = ["Student,ID,SIS User ID,SIS Login ID,group", "Aa One,501,9001,a,Red", "Bb Two,502,9002,b,Red"]
    roster(course, "\n".join([*rows, "Cc Three,503,9003,c,Blue", "Dd Four,504,9004,d,Gold"]))
    work = {"red_501_7001_bot.py": 20, "blue_503_7002_bot.py": 30}
    for more in ({}, {}, {"gold_504_7003_bot.py": 40}):
        collect(course, work | more)
    assert playing(course) == {"Aa One": 20, "Bb Two": 20, "Cc Three": 30, "Dd Four": 40}
    assert "--no-groups" in collect(course, {"oneaa_501_8001_bot.py": 50}, "w2", status=2).stderr


def test_a_members_different_bot_is_noticed_though_its_file_is_the_older(course):
    roster(course, "Student,ID,SIS User ID,SIS Login ID,group\nAa One,501,9001,a,x\nBb Two,502,9002,b,x")
    later = {"twobb_502_7002_bot.py": 20}
    collect(course, later)
    assert "different bots" in collect(course, {"oneaa_501_7001_bot.py": 30} | later, status=1).stdout


def test_a_student_whose_name_has_changed_gets_the_work_that_has_her_number(course):
    roster(course, worksheet(110))
    roster(course, "id,name\n9001,Aa Zed")
    for _ in range(2):
        collect(course, folders(110, [20, 30]))
    assert (playing(course), len(course.json("roster"))) == ({"Aa Zed": 20, "Bb Two": 30}, 4)
    course.arena("erase", "9001", "--yes")
    assert re.findall(rb"Aa One|Aa Zed|return 20", (course / "arena.db").read_bytes()) == []


def test_a_wrong_download_of_groups_does_not_leave_its_worksheet_behind(course):
    for week, groups in ((1, "xxyy"), (2, "xyxy")):
        course.arena("roster", course.write(f"{week}.csv", sheet(worksheet(100 + 10 * week, groups=groups))))
        work = folders(1, [20 * week, 20 * week + 10], "xy")
        course.write(f"{week}.zip", zipped({name: betting(bet) for name, bet in work.items()}))
    course.arena("collect", "1.zip", "--league", "w2.toml")
    assert "add --replace" in course.arena("collect", "2.zip", "--league", "w2.toml", status=2).stderr
    for _ in range(2):
        course.arena("collect", "2.zip", "--league", "w2.toml", "--replace")
    course.arena("collect", "1.zip", "--league", "w1.toml")
    assert playing(course, "w2") == {"Aa One": 40, "Bb Two": 50, "Cc Three": 40, "Dd Four": 50}
    assert playing(course) == {"Aa One": 20, "Bb Two": 20, "Cc Three": 30, "Dd Four": 30}


def test_nobody_is_said_to_have_handed_in_nothing_who_may_have(course):
    roster(course, worksheet(10, ["Aa One", "Bb Two"]))
    collect(course, folders(10, [20]))
    late_only = collect(course, folders(10, [None, 30])).stdout
    assert "Aa One: this download has nothing of theirs; version 1 is still in play" in late_only
    roster(course, worksheet(30, ["Aa One", "Bb Two"], masked=True))
    said = collect(course, folders(30, [40], ["Participant"]), "w3").stdout
    course.arena("run", "w3.toml")
    reason = course.marks()["Aa One"]["reason"]
    assert (reason, f"Aa One: {reason}" in said) == ("any work of theirs is still anonymous", True)
    assert "still anonymous" in course.arena("show", "9001").stdout
    roster(course, worksheet(30, ["Aa One", "Bb Two"]))
    assert course.marks()["Bb Two"]["reason"] == "nothing was handed in"


def test_a_note_tells_namesakes_apart(course):
    roster(course, "id,name\n9001,Sam Lee\n9002,Sam Lee")
    assert "Sam Lee (9002): nothing was handed in" in collect(course, {"9001.py": 20}).stdout


@pytest.mark.parametrize("undone", [False, True], ids=["corrected", "undone"])
def test_uploads_go_with_their_senders_when_groups_are_corrected(course, undone):
    roster(course, GROUPS.replace(",group", ",section"))
    swapped = "id,name,group\n9001,Aa One,y\n9002,Bb Two,x\n9003,Cc Three,x\n9004,Dd Four,y"
    roster(course, swapped, "--league", "w1.toml")
    for person, bet in [("9002", 20), ("9001", 70), ("9003", 30), ("9002", "(")]:
        upload(course, person, bet)
    course.arena("run", "w1.toml")
    first = scores(course)
    if undone:
        course.arena("undo", "--yes")
        assert playing(course) == {"Aa One": 70, "Bb Two": 20, "Cc Three": 30}
    roster(course, GROUPS, "--league", "w1.toml")
    assert playing(course) == {"Aa One": 70, "Bb Two": 70, "Cc Three": 30, "Dd Four": 30}
    course.arena("remark")
    assert [scores(course)[name] for name in IDS] == [first["Aa One"]] * 2 + [first["Cc Three"]] * 2
    assert ["refused" in row["reason"] for row in course.marks().values() if row["id"]] == [
        True,
        True,
        False,
        False,
    ]
    with contest_in(course, "w1.toml") as opened:
        own = InProcessSite(*opened).request("GET", "/api/me", course.json("invite", "9001")[0]["token"]).json
    assert [each["version"] for each in own["submissions"]] == [1, 2, None]


def test_each_member_who_uploaded_the_same_bot_has_it_if_they_are_parted(course):
    roster(course, GROUPS, "--league", "w1.toml")
    for person in ("9001", "9002"):
        upload(course, person, 70)
    roster(course, GROUPS.replace("Two,x", "Two,"), "--league", "w1.toml")
    assert playing(course) == {"Aa One": 70, "Bb Two": 70}


def test_a_bot_that_a_slip_made_is_not_called_withdrawn_and_is_in_no_season(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20, "9002.py": 30})
    course.arena("submit", course.write("typo.py", betting(40)), "--league", "w1.toml")
    course.arena("run", "w1.toml")
    course.arena("undo", "--yes")
    said = course.arena("remark")
    assert ("taken back" in said.stdout, "withdrawn" in said.stdout, "faults" in said.stderr) == (
        True,
        False,
        False,
    )
    assert "typo" not in course.arena("season", 2).stdout


def test_versions_have_their_numbers_again_once_wrong_groups_are_undone(course):
    roster(course, CLASS)
    for person, bet in [("9001", 20), ("9002", 30), ("9001", 40), ("9002", 50)]:
        upload(course, person, bet)
    before = [course.json("show", person) for person in (9001, 9002)]
    roster(course, GROUPS, "--league", "w1.toml")
    assert playing(course) == {"Aa One": 50, "Bb Two": 50}
    course.arena("undo", "--yes")
    assert [course.json("show", person) for person in (9001, 9002)] == before


@pytest.mark.parametrize(("named", "left"), [("x", {}), ("9001", {"Bb Two": 30})])
def test_parting_a_group_leaves_out_all_that_was_withdrawn_by_that_name(course, named, left):
    roster(course, GROUPS, "--league", "w1.toml")
    upload(course, "9001", 20)
    upload(course, "9002", 30)
    course.arena("withdraw", named, "--league", "w1.toml")
    roster(course, GROUPS.replace("Two,x", "Two,"), "--league", "w1.toml")
    assert playing(course) == left


def test_next_weeks_groups_do_not_move_uploads_on_moodle(course):
    roster(course, GROUPS)
    upload(course, "9001", 20)
    upload(course, "9003", 30)
    roster(course, worksheet(10), "--league", "w1.toml")
    roster(course, GROUPS.replace("Two,x", "Two,y").replace("Four,y", "Four,x"))
    assert playing(course) == {"Aa One": 20, "Cc Three": 30}


def brightspace(*hand_ins):
    """Each is an account, a name and a bet. The later ones were sent on later days."""
    return {
        f"7{account}-81 - {name} - Sep 1{account}, 2026 417 PM/bot.py": bet for account, name, bet in hand_ins
    }


def bots_of_the_sams(desk, week="w1"):
    shown = (desk.json("show", person)["assignments"] for person in (9001, 9002))
    versions = (
        [each for work in own if work["assignment"] == week for each in work["versions"]] for own in shown
    )
    bet_of = {sha256(betting(bet).encode()).hexdigest(): bet for bet in range(10, 101, 10)}
    return [
        next((bet_of[each["sha256"]] for each in own if each["status"] == "in play"), None)
        for own in versions
    ]


def test_a_match_by_name_is_doubted_once_a_namesake_joins_and_one_id_settles_every_week(course):
    roster(course, "id,name\n9001,Sam Lee")
    collect(course, brightspace((2, "Sam Lee", 20)))
    said = course.arena("roster", course.write("new.csv", "id,name\n9001,Sam Lee\n9002,Sam Lee")).stderr
    assert ("No work now in w1: Sam Lee (9001)" in said, bots_of_the_sams(course)) == (True, [None, None])
    week_2 = {
        path.replace("-81", "-82"): bet
        for path, bet in brightspace((1, "Sam Lee", 30), (2, "Sam Lee", 40)).items()
    }
    collect(course, week_2, "w2", status=1)
    assert bots_of_the_sams(course, "w2") == [None, None]
    collect(course, brightspace((1, "Sam Lee 9001", 10), (2, "Sam Lee 9002", 20)))
    assert (bots_of_the_sams(course), bots_of_the_sams(course, "w2")) == ([10, 20], [30, 40])


def test_ids_that_were_put_after_the_wrong_names_can_be_corrected(course):
    roster(course, "id,name\n9001,Sam Lee\n9002,Sam Lee")
    collect(course, brightspace((1, "Sam Lee 9002", 10), (2, "Sam Lee 9001", 20)))
    collect(course, brightspace((1, "Sam Lee 9001", 10), (2, "Sam Lee 9002", 20)))
    assert bots_of_the_sams(course) == [10, 20]


def test_next_weeks_groups_give_nobody_a_mark_in_a_week_of_uploads(course):
    roster(course, GROUPS)
    upload(course, "9001", 20)
    course.arena("run", "w1.toml")
    roster(course, GROUPS.replace("Three,y", "Three,x"))
    assert playing(course) == {"Aa One": 20, "Bb Two": 20}


def test_submit_says_whose_work_it_has_replaced(course):
    roster(course, CLASS)
    collect(course, {"9002.py": 20})
    said = course.arena("submit", course.write("9002.py", betting(30)), "--league", "w1.toml").stderr
    assert "Other work in w1: Bb Two (9002)" in said


def test_a_worksheet_that_was_given_the_wrong_league_is_free_again_once_that_is_corrected(course):
    roster(course, worksheet(20), "--league", "w1.toml")
    roster(course, worksheet(10), "--league", "w1.toml")
    collect(course, folders(10, [20, 30]))
    course.arena("run", "w1.toml")
    course.write("sheet.csv", sheet(worksheet(20)))
    assert "worksheet of another assignment" in fill(course, "Grade", status=2)
    collect(course, folders(20, [40, 50]), "w2")
    assert playing(course, "w2") == {"Aa One": 40, "Bb Two": 50}


def test_a_withdrawal_by_a_persons_id_follows_them_when_groups_are_corrected(course):
    roster(course, GROUPS.replace("Two,x", "Two,y").replace("Three,y", "Three,x"), "--league", "w1.toml")
    collect(course, {"9001.py": 20, "9004.py": 30})
    course.arena("withdraw", "9002", "--league", "w1.toml")
    roster(course, GROUPS, "--league", "w1.toml")
    assert playing(course) == {"Cc Three": 30, "Dd Four": 30}
    course.arena("erase", "9002", "--yes")
    assert playing(course) == {"Cc Three": 30, "Dd Four": 30}
    collect(course, {"9001.py": 40})
    assert playing(course) == {"Aa One": 40, "Cc Three": 30, "Dd Four": 30}


def test_erasing_a_namesake_reaches_whoever_a_download_had_added_under_the_name(course):
    roster(course, "id,name\n9001,Sam Lee\n9003,Cc Three")
    collect(course, brightspace((1, "Sam Lee", 10), (3, "Cc Three", 30)))
    week_2 = brightspace((2, "Sam Lee", 20), (3, "Cc Three", 40))
    collect(course, {path.replace("-81", "-82"): bet for path, bet in week_2.items()}, "w2", status=None)
    roster(course, "id,name\n9001,Sam Lee\n9002,Sam Lee")
    assert "taken off the roster" not in course.arena("erase", "9001", "9002", "--yes").stderr
    assert course.sql("select name from people") == [("Cc Three",)]


def test_a_fix_that_was_withdrawn_does_not_hide_a_refusal(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20, "9002.py": 30})
    course.arena("run", "w1.toml")
    course.arena("submit", course.write("9001.py", betting(40)), "--league", "w1.toml")
    course.arena("withdraw", "9001", "--version", 2)
    roster(course, GROUPS, "--league", "w1.toml")
    assert "different bots" in course.marks()["Bb Two"]["reason"]


@pytest.mark.parametrize("groups", [None, ["Red", "Blue"]], ids=["alone", "in groups"])
def test_an_anonymous_upload_joins_its_author_at_the_reveal(course, groups):
    names = ["Aa One", "Bb Two"]
    roster(course, CLASS)
    roster(course, worksheet(10, names, groups, masked=True), "--league", "w1.toml")
    upload(course, "Participant 10", 70)
    course.arena("run", "w1.toml")
    before = course.marks()
    assert "still anonymous" in before["Aa One"]["reason"]
    roster(course, worksheet(10, names, groups), "--league", "w1.toml")
    after = course.marks()
    assert after["Aa One"]["score"] == before["Participant 10"]["score"] != ""
    assert after["Bb Two"]["reason"] == "nothing was handed in"


def test_a_link_from_an_anonymous_week_is_its_authors_after_the_reveal(course):
    roster(course, CLASS)
    roster(course, worksheet(10, masked=True), "--league", "w1.toml")
    [invitation] = course.json("invite", "Participant 10")
    roster(course, worksheet(10), "--league", "w1.toml")
    with contest_in(course, "w1.toml") as opened:
        site = InProcessSite(*opened)
        site.upload(invitation["token"], betting(70))
        site.judge()
    assert playing(course) == {"Aa One": 70}
    assert "Aa One" not in [each["person"] for each in course.json("invite")]
    course.arena("invite", "9001")
    assert course.sql("select count(*) from links") == [(4,)]


def test_an_anonymous_weeks_numbers_are_in_no_other_weeks_marks(course):
    roster(course, CLASS)
    for week, first in (("w1", 10), ("w2", 20)):
        roster(course, worksheet(first, masked=True), "--league", f"{week}.toml")
        collect(course, folders(first, [20, 30], ["Participant"] * 2), week)
    assert "Participant" not in collect(course, {"9001.py": 20}, "w3").stdout
    course.arena("run", "w1.toml")
    numbers = [name for name in course.marks() if name.startswith("Participant")]
    assert numbers == [f"Participant {number}" for number in range(10, 14)]


@pytest.mark.parametrize("old_one_first", [True, False])
def test_an_old_download_and_then_the_new_one_leave_withdrawals_and_fixes(course, old_one_first):
    old, new = folders(10, [20, 20, 20]), folders(10, [30, 30, 30])
    roster(course, worksheet(10))
    for files in [old, new] if old_one_first else [new]:
        collect(course, files)
    course.arena("withdraw", "9001", "--league", "w1.toml")
    course.arena("submit", course.write("fix.py", betting(90)), "--name", "9002", "--league", "w1.toml")
    collect(course, old)
    assert playing(course)["Cc Three"] == 20
    collect(course, new)
    assert playing(course) == bets(course) == {"Bb Two": 90, "Cc Three": 30}


def test_late_work_that_was_scored_for_the_wrong_group_keeps_that_score(course):
    roster(course, GROUPS, "--league", "w1.toml")
    collect(course, {"9001.py": 20, "9003.py": 30})
    course.arena("run", "w1.toml")
    first = scores(course)
    collect(course, {"9002.py": 70})
    course.arena("remark")
    late = scores(course)["Bb Two"]
    matches = course.export("--bot", "9002")
    roster(course, GROUPS.replace("Two,x", "Two,"), "--league", "w1.toml")
    collect(course, {"9004.py": 40})
    course.arena("remark")
    assert "that run stands" in course.arena("remark").stderr
    collect(course, {"9004.py": 50})
    course.arena("remark")
    course.arena("forget", 1, 2, 3)
    assert (scores(course)["Aa One"], scores(course)["Bb Two"]) == (first["Aa One"], late)
    assert [each["scores"] for each in course.export("--bot", "9002")] == [each["scores"] for each in matches]
    for person in ("9001", "9002"):
        [work] = course.json("show", person)["assignments"]
        assert work["bot"] in course.arena(*work["results"][0]["replay"].split()[1:]).stdout


def test_late_work_has_the_score_that_the_same_code_has_already(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20})
    course.arena("run", "w1.toml")
    collect(course, {"9002.py": 20})
    course.arena("remark")
    assert scores(course)["Aa One"] == scores(course)["Bb Two"] != ""


def test_someone_who_comes_back_is_not_said_to_have_new_work(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20})
    course.arena("roster", "--remove", "9001")
    assert course.arena("roster", "sheet.csv").stderr == "Added to the roster: Aa One (9001).\n"


def test_submit_says_when_work_is_for_no_assignment(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20})
    assert "for no assignment" in course.arena("submit", "low.py", "--name", "9002").stderr


@pytest.mark.parametrize("broken", ["broken(", None], ids=["refused", "unread"])
def test_a_fix_for_refused_work_stands_through_old_and_repeated_downloads(course, broken):
    new = folders(10, [30, broken]) | {"Bb Two_11_assignsubmission_file/notes.txt": ""}
    roster(course, worksheet(10))
    collect(course, new, status=1)
    course.arena("submit", course.write("fix.py", betting(90)), "--name", "9002", "--league", "w1.toml")
    collect(course, folders(10, [20, 20]))
    collect(course, new, status=1)
    assert bets(course) == {"Aa One": 30, "Bb Two": 90}
    assert course.marks()["Bb Two"]["reason"] == ""


def test_late_work_is_late_still_when_it_is_submitted_after_a_withdrawal(course):
    roster(course, CLASS)
    collect(course, {"9001_LATE.py": 20})
    course.arena("withdraw", "9001", "--league", "w1.toml")
    course.arena("submit", course.write("a.py", betting(20)), "--name", "9001", "--league", "w1.toml")
    course.arena("run", "w1.toml")
    assert course.marks()["Aa One"]["late"].lower() == "true"


def test_the_bot_that_was_chosen_for_a_wrong_group_goes_with_its_author(course):
    roster(
        course,
        "id,name,group\n9001,Aa One,x\n9002,Bb Two,y\n9003,Cc Three,x\n9004,Dd Four,y",
        "--league",
        "w1.toml",
    )
    collect(course, {"9001.py": 20, "9002.py": 20, "9003.py": 30, "9004.py": 30}, status=1)
    course.arena("submit", course.write("y.py", betting(30)), "--name", "9002", "--league", "w1.toml")
    roster(course, GROUPS, "--league", "w1.toml")
    assert playing(course) == dict(zip(IDS, (20, 20, 30, 30)))


@pytest.mark.parametrize("names", ["zw", "yx"], ids=["new names", "swapped names"])
@pytest.mark.parametrize("first", [(), ("--league", "w1.toml")], ids=["the class's", "its own"])
def test_a_leavers_work_stays_with_the_group_under_another_name(course, first, names):
    roster(course, GROUPS, *first)
    collect(course, {"9001.py": 20, "9003.py": 30})
    course.arena("roster", "--remove", "9001")
    rows = "id,name,group\n9002,Bb Two,{0}\n9003,Cc Three,{1}\n9004,Dd Four,{1}".format(*names)
    roster(course, rows, "--league", "w1.toml")
    assert playing(course) == {"Bb Two": 20, "Cc Three": 30, "Dd Four": 30}


def test_a_sheet_that_moves_one_person_does_not_take_their_partner_along(course):
    roster(course, GROUPS, "--league", "w1.toml")
    collect(course, {"9001.py": 20, "9003.py": 30})
    roster(course, "id,name,group\n9002,Bb Two,z", "--league", "w1.toml")
    assert playing(course) == {"Aa One": 20, "Cc Three": 30, "Dd Four": 30}


@pytest.mark.parametrize("downloads", [[4], [2, 4], [4, 1, 4]])
def test_a_refused_attempt_leaves_the_last_good_one_in_play_whenever_it_was_collected(course, downloads):
    attempts = [20, 30, "broken(", "still broken("]
    roster(course, CLASS)
    for count in downloads:
        files = {f"11-9 - Aa One - Mar {1 + day}, 2027 105 PM/bot.py": attempts[day] for day in range(count)}
        collect(course, files, status=None)
    assert bets(course) == {"Aa One": 30}
    assert "a later hand-in was refused" in course.marks()["Aa One"]["reason"]


def test_a_second_run_of_an_assignment_says_that_every_score_will_move(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20})
    assert "arena remark" not in course.arena("run", "w1.toml").stderr
    assert "Run 1 has scored w1 already" in course.arena("run", "w1.toml").stderr
    assert "No mark (missing): Bb Two (9002)" in course.arena("marks", "--out", "m.csv").stderr


def test_work_from_a_second_drop_box_stays_when_the_first_is_collected_again(course):
    roster(course, worksheet(10))
    collect(course, folders(10, [20, 20]))
    collect(course, folders(90, [30]), "w1", "--add")
    collect(course, folders(10, [20, 40]))
    assert playing(course) == {"Aa One": 30, "Bb Two": 40}
    collect(course, folders(10, [50, 40]))
    assert playing(course) == {"Aa One": 50, "Bb Two": 40}


@pytest.mark.parametrize("moved", [False, True], ids=["replaced", "moved to its own week"])
def test_the_right_download_takes_the_wrong_ones_place_before_fixes_and_withdrawals(course, moved):
    wrong, right = folders(20, [20, 20, 20]), folders(10, [30, 30, 30])
    roster(course, CLASS)
    collect(course, wrong)
    course.arena("submit", course.write("fix.py", betting(90)), "--name", "9001", "--league", "w1.toml")
    course.arena("withdraw", "9002", "--league", "w1.toml")
    if moved:
        collect(course, wrong, "w2", "--replace")
    collect(course, right, "w1", *["--replace"] * (not moved))
    collect(course, right)
    # What was withdrawn has gone to another week, if the download was moved.
    assert (
        playing(course) == bets(course) == {"Aa One": 90, "Cc Three": 30} | ({"Bb Two": 30} if moved else {})
    )
    assert "out of date" in course.arena("show", "9001").stdout
    collect(course, folders(10, [40, 40, 40]))
    assert playing(course) == {"Aa One": 40, "Bb Two": 40, "Cc Three": 40}


def test_groups_that_were_read_for_the_class_and_then_for_one_week_are_doubted_in_the_next(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20, "9003.py": 30})
    roster(course, GROUPS)
    roster(course, GROUPS, "--league", "w1.toml")
    assert "individual work" in collect(course, {"9003.py": 40, "9004.py": 50}, "w2", status=2).stderr


@pytest.mark.parametrize("again", [20, 90], ids=["the same code", "other code"])
def test_a_wrong_download_of_groups_that_is_replaced_withdraws_nobody_who_had_come_back(course, again):
    right = folders(10, [20, 30])
    roster(course, worksheet(10))
    collect(course, right)
    course.arena("withdraw", "9001", "--league", "w1.toml")
    course.arena("submit", course.write("a.py", betting(again)), "--name", "9001", "--league", "w1.toml")
    roster(course, worksheet(20, groups=["Red", "Red", "Blue", "Blue"]), "--league", "w2.toml")
    wrong = {
        path.replace("Aa One", "Red-Aa One").replace("Bb Two", "Red-Bb Two"): 50
        for path in folders(20, [1, 1])
    }
    collect(course, wrong, "w1", "--replace")
    collect(course, right, "w1", "--replace")
    assert playing(course) == {"Aa One": again, "Bb Two": 30}


def test_erasing_reaches_a_file_that_was_submitted_as_someone_elses(course):
    roster(course, "id,name\n9001,Aa One\n9002,Bb Twomey")
    collect(course, {"9001.py": 20})
    course.write("Bb Twomey.py", betting(90, "# by Bb Twomey"))
    course.arena("submit", "Bb Twomey.py", "--name", "9001", "--league", "w1.toml")
    course.arena("run", "w1.toml")
    course.arena("withdraw", "9001", "--version", 2, "--league", "w1.toml")
    assert "still named" not in course.arena("erase", "9002", "--yes").stderr
    assert (b"Twomey" in (course / "arena.db").read_bytes(), playing(course)) == (False, {"Aa One": 20})


def test_erasing_reaches_their_code_where_it_was_first_submitted_as_someone_elses(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20})
    course.write("fix.py", betting(90, "# a secret"))
    course.arena("submit", "fix.py", "--name", "9001", "--league", "w1.toml")
    course.arena("withdraw", "9001", "--version", 2, "--league", "w1.toml")
    course.arena("submit", "fix.py", "--name", "9002", "--league", "w1.toml")
    course.arena("erase", "9002", "--yes")
    assert (b"a secret" in (course / "arena.db").read_bytes(), playing(course)) == (False, {"Aa One": 20})


def test_an_older_worksheet_leaves_no_late_joiners_in_another_weeks_group(course):
    roster(course, worksheet(20, groups=["Red", "Red", "Blue", "Blue"]))
    collect(course, folders(1, [40, 50], ["Red", "Blue"]), "w2")
    roster(course, worksheet(10, ["Aa One", "Bb Two"]))
    collect(course, {"9001.py": 20, "9002.py": 30, "9003.py": 60}, "w3")
    assert playing(course, "w3") == {"Aa One": 20, "Bb Two": 30, "Cc Three": 60}


def test_individual_work_is_noticed_the_first_time_that_the_rosters_groups_are_used(course):
    roster(course, GROUPS)
    work = {f"{number}.py": bet for number, bet in zip(IDS.values(), (20, 30, 40, 50))}
    assert "--no-groups" in collect(course, work, status=2).stderr


@pytest.mark.parametrize("removed_first", [False, True])
def test_a_corrected_id_takes_every_weeks_work_fixes_and_withdrawals_along(course, removed_first):
    def with_typo(rows):
        return [[cell.replace("9001", "9010") for cell in row] for row in rows]

    for week, first in (("w1", 10), ("w2", 20), ("w3", 30)):
        roster(course, with_typo(worksheet(first)))
        collect(course, folders(first, [20, 20 + first]), week)
    course.arena("submit", course.write("fix.py", betting(90)), "--name", "9010", "--league", "w2.toml")
    course.arena("withdraw", "9010", "--league", "w3.toml")
    course.arena("run", "w1.toml")
    before = scores(course)
    roster(course, worksheet(40))
    if removed_first:
        course.arena("roster", "--remove", "9010")
    course.arena("roster", "--remove", "9010", "--same-as", "9001")
    collect(course, folders(10, [20, 30]))
    assert [playing(course, week).get("Aa One") for week in ("w1", "w2", "w3")] == [20, 90, None]
    assert (scores(course), course.marks()["Aa One"]["id"]) == (before, "9001")
    for _ in range(2 + removed_first):
        course.arena("undo", "--yes")
    assert [each["id"] for each in course.json("roster") if each["name"] == "Aa One"] == ["9010", "9001"]
    course.arena("roster", "--remove", "9010", "--same-as", "9001")
    roster(course, "id,name\n9010,Ee Five")
    assert playing(course) == {"Aa One": 20, "Bb Two": 30}
    course.arena("erase", "9001", "--yes")
    assert b"Aa One" not in (course / "arena.db").read_bytes()


def test_nobody_whose_work_was_taken_out_is_said_to_have_handed_in_nothing(course):
    old, new = (
        {"oneaa_501_7001_bot.py": 20, "twobb_502_7002_bot.py": 20},
        {"oneaa_501_7003_bot.py": 30, "twobb_502_7002_bot.py": 20},
    )
    roster(course, CLASS)
    collect(course, old)
    collect(course, new)
    course.arena("withdraw", "9001", "--version", 2, "--league", "w1.toml")
    collect(course, new, "w1", "--replace")
    assert "an earlier attempt than version 1, which was withdrawn" in collect(course, old).stdout
    course.arena("run", "w1.toml")
    assert course.marks()["Aa One"]["status"] == "withdrawn"


@pytest.mark.parametrize("erased, partner", [("9001", "9002"), ("9002", "9001")])
def test_erasing_a_member_leaves_each_of_the_groups_versions_as_late_as_it_was(course, erased, partner):
    for status, bet in {"": 20, "- 2 days late": 40}.items():
        roster(course, with_status(status, status, group="x"), "--league", "w1.toml")
        collect(course, folders(110, [bet, bet]))
    course.arena("erase", erased, "--yes")
    versions = course.json("show", partner)["assignments"][0]["versions"]
    assert [each["late"] for each in versions] == [False, True]


def test_code_that_comes_back_as_a_new_version_is_marked_as_that_version(course):
    roster(course, CLASS)
    collect(course, {"9001.py": 20})
    course.arena("run", "w1.toml")
    course.arena("withdraw", "9001", "--league", "w1.toml")
    course.arena("submit", course.write("again.py", betting(20)), "--name", "9001", "--league", "w1.toml")
    assert course.marks()["Aa One"]["version"] == "2"


def test_a_worksheet_that_is_read_again_for_its_league_gives_a_later_contest_no_groups(course):
    grouped = worksheet(10, groups="xxyy")
    roster(course, grouped)
    roster(course, grouped, "--league", "w2.toml")
    course.write("cup.toml", "seats = 2")
    with contest_in(course, "cup.toml") as opened:
        site = InProcessSite(*opened)
        tokens = [each["token"] for each in course.json("invite")]
        assert len({site.request("GET", "/api/me", token).json["name"] for token in tokens}) == 4
    refused = course.arena("roster", "sheet.csv", "--league", "cup.toml", status=2)
    assert "has no `assignment`" in refused.stderr


@pytest.mark.parametrize("repair", [[], ["--replace"]])
def test_withdrawals_and_submits_are_as_they_were_once_a_wrong_replace_is_repaired(course, repair):
    old, new = folders(10, [20, 20, 20, 20]), folders(10, [30, 40, 50, 20])
    roster(course, worksheet(10), "--league", "w1.toml")
    collect(course, old)
    for person in ("9003", "9004"):
        course.arena("submit", course.write("mail.py", betting(90)), "--name", person, "--league", "w1.toml")
    collect(course, new)
    course.arena("withdraw", "9001", "--league", "w1.toml")
    course.arena("withdraw", "9002", "--version", 2, "--league", "w1.toml")
    straight = playing(course)
    assert sorted(straight.values()) == [20, 50, 90]
    collect(course, folders(70, [60, 60, 60, 60]), "w1", "--replace")
    collect(course, new, "w1", *repair)
    assert sorted(playing(course).values()) == [50, 90]  # the version before a withdrawn one is only in `old`
    collect(course, old, "w1", "--replace")
    collect(course, new)
    assert playing(course) == straight


@pytest.mark.parametrize("newer", [[], ["--replace"]])
@pytest.mark.parametrize(("status", "late"), [("", False), ("- 1 hour late", True)])
def test_an_older_download_that_is_collected_again_is_as_late_as_it_was(course, newer, status, late):
    roster(course, with_status("", ""))
    collect(course, folders(110, [10, 50]))
    roster(course, with_status(status, ""))
    collect(course, folders(110, [20, 50]))
    roster(course, with_status("- 2 days late", ""))
    collect(course, folders(110, [40, 50]), "w1", *newer)
    collect(course, folders(110, [20, 50]))
    assert playing(course)["Aa One"] == 20
    versions = course.json("show", "9001")["assignments"][0]["versions"]
    assert [each["late"] for each in versions if each["status"] == "in play"] == [late]
