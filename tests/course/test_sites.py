"""Groups, anonymous marking and each site's sheets: work and marks reach the right person, or nobody."""

import pytest
from classes import betting, zipped
from lecturing import bets, collect, fill, folders, playing, roster, worksheet
from serving import InProcessSite, contest_in

PLAIN = "id,name,username\n1130,Aa One,aone\n2002,Bb Two,btwo\n"
GROUPS = [
    ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum Grade"],
    ["Participant 41", "Aa One", "Submitted", "Red_team", "", "100.00"],
    ["Participant 42", "Bb Two", "Submitted", "Red_team", "", "100.00"],
    ["Participant 43", "Cc Three", "Submitted - 1 day late", "Blue", "", "100.00"],
    ["Participant 44", "Dd Four", "No submission", "Green", "", "100.00"],
]
BY_GROUP = {"Red team_44_assignsubmission_file/bot.py": 20, "Blue_45_assignsubmission_file/bot.py": 30}


@pytest.mark.parametrize("sheet_first", [True, False])
def test_a_moodle_group_shares_one_bot_and_its_number_is_nobodys(course, sheet_first):
    if sheet_first:
        roster(course, GROUPS)
    collect(course, BY_GROUP)
    assert len(roster(course, GROUPS)) == 4
    assert bets(course) == {"Aa One": 20, "Bb Two": 20, "Cc Three": 30}
    first, second, _, nothing = (row[2] for row in fill(course, "Grade")[1:])
    assert (first == second != "", nothing, len(course.json("bots"))) == (True, "", 2)
    assert course.marks()["Cc Three"]["late"] == "true"


def test_a_sheet_without_its_groups_gives_their_work_to_nobody(course):
    roster(course, [[*row[:3], *row[4:]] for row in GROUPS])
    assert "Red team" in collect(course, BY_GROUP, status=2).stderr
    assert (course.json("bots"), len(course.json("roster"))) == ([], 4)


def test_each_assignment_keeps_its_own_groups(course):
    roster(course, GROUPS)
    collect(course, BY_GROUP)
    roster(
        course,
        [
            GROUPS[0],
            *(
                [f"Participant 5{n}", row[1], "", "Blue" if n else "Red_team", "", "9"]
                for n, row in enumerate(GROUPS[1:])
            ),
        ],
    )
    collect(course, {name: bet + 40 for name, bet in BY_GROUP.items()}, "w2")
    assert bets(course, "w2") == {"Aa One": 60, "Bb Two": 70, "Cc Three": 70, "Dd Four": 70}
    assert bets(course, "w1") == {"Aa One": 20, "Bb Two": 20, "Cc Three": 30}
    course.arena("feedback", "--league", "w1.toml", "--out", "pages")
    assert len(list((course / "pages").glob("[A-D]*"))) == 4
    people = {row["bot"] for row in course.json("roster")}
    assert {row["bot"] for row in course.json("season", 1, 2)} == people | {"low", "high"}


def test_members_who_hand_in_different_bots_are_not_chosen_between(course):
    roster(course, "id,name,group\n1,Aa,x\n2,Bb,x\n3,Cc,y\n4,Dd,y\n5,Ee,z\n6,Ff,z")
    files = {"Aa.py": 20, "Bb.py": 30, "Cc.py": 40, "Dd.py": 40, "Ee.pdf": "", "Ff.py": 50}
    assert "different bots" in collect(course, files, status=1).stdout
    assert bets(course) == {"Cc": 40, "Dd": 40, "Ee": 50, "Ff": 50}


def test_gradescopes_partners_are_one_entrant_until_they_part(course):
    def export(*submitters):
        listed = "".join(
            f"submission_{n}:\n  :submitters:\n" + "".join(f"  - :name: {name}\n" for name in names)
            for n, names in enumerate(submitters)
        )
        files = {f"submission_{n}/bot.py": 10 * (n + len(submitters)) for n in range(len(submitters))}
        return files | {"submission_metadata.yml": listed}

    roster(course, PLAIN)
    collect(course, export(["Aa One", "Bb Two"]))
    assert (bets(course), len(course.json("bots"))) == ({"Aa One": 10, "Bb Two": 10}, 1)
    assert "Aa One + Bb Two" in course.arena("leaderboard", "--names").stdout
    course.arena("submit", course.write("aone.py", betting(90)), "--league", "w2.toml")
    assert bets(course, "w2") == {"Aa One": 90}
    course.arena("withdraw", course.marks("--run", 2)["Aa One"]["bot"], "--assignment", "w2")
    collect(course, export(["Aa One"], ["Bb Two"]))
    assert (bets(course), len(course.json("bots"))) == ({"Aa One": 20, "Bb Two": 30}, 2)


def test_anonymous_work_is_marked_by_number_and_joins_its_author_once_revealed(course):
    roster(course, PLAIN)
    collect(course, {"aone.py": 50}, "w2")
    roster(course, "Identifier,Status,Grade,Maximum Grade\nParticipant 7,,,10.00\nParticipant 8,,,10.00")
    collect(course, {f"Participant_{n}_assignsubmission_file/bot.py": 10 * n for n in (7, 8)})
    assert bets(course) == {"Participant 7": 70, "Participant 8": 80}
    assert all(0 <= float(row[2]) <= 10 for row in fill(course, "Grade")[1:])
    named = roster(
        course, "Identifier,Full name,ID number\nParticipant 7,Bb Two,2002\nParticipant 8,Aa One,1130"
    )
    assert (len(named), bets(course), bets(course, "w2")) == (2, {"Aa One": 80, "Bb Two": 70}, {"Aa One": 50})


def test_canvas_with_split_names_two_sections_and_anonymous_files(course):
    people = roster(
        course,
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Essay (6),Bot (77),Final Score\n"
        "    Points Possible,,,,,,50.00,20.00,(read only)\nOne,Aa,501,0001,aone,S1,,0.00,\n"
        "Two,Bb,502,0002,btwo,S1,,0.00,\nOne,Aa,501,0001,aone,S2,,0.00,\n,Anon,503,0003,c,S1,,,\n,Dd,504,4,d,S1,,,",
    )
    collect(course, {"oneaa_501_9001_bot.py": 10, "anon_502_9002_bot.py": 30, "LATE_504_9003_bot.py": 40})
    assert (len(people), bets(course)) == (4, {"Aa One": 10, "Bb Two": 30, "Dd": 40})
    headings, _, first, _, again, *_ = fill(course, "Bot")
    assert (headings[5:], first[6], again[6]) == (["Section", "Bot (77)"], "20.00", "20.00")
    assert "remove --out-of" in fill(course, "Bot", "--out-of", 5, status=2)


@pytest.mark.parametrize(
    "receipt", [{}, {"My_Task_a_one_attempt_2027-01-04-17-30-00.txt": "Name: Aa One (a_one)\n"}]
)
def test_blackboard_takes_the_last_attempt_that_has_code(course, receipt):
    roster(
        course,
        (
            '"Last Name","First Name","Username","Student ID","Old [Total Pts: 5 Score] |1","Task [Total '
            'Pts: 8 Score] |2"\nOne,Aa,a_one,1,,\nTwo,Bb,one,2,,'
        ),
    )
    attempts = {
        "a_one_attempt_2027-01-04-09-00-00_bot.py": 90,
        "a_one_attempt_2027-01-04-17-30-00_mine.py": 10,
    }
    attempts |= {
        "one_attempt_2027-01-04-10-00-00_bot.py": 30,
        "one_attempt_2027-01-05-10-00-00_report.pdf": "",
    }
    collect(course, {f"My_Task_{name}": bet for name, bet in attempts.items()} | receipt)
    assert bets(course) == {"Aa One": 10, "Bb Two": 30}
    assert fill(course, "Task")[1] == ["One", "Aa", "a_one", "1", "8.00"]


def test_brightspaces_time_of_day_is_nobodys_id(course):
    roster(course, PLAIN)
    times = {"Mar 1, 2027 1130 AM": 90, "Mar 1, 2027 1205 PM": 10, "Feb 9, 2027 1130 PM": 80}
    collect(
        course,
        {f"54321-98765 - Bb Two - {time} - bot.py": bet for time, bet in times.items()} | {"index.html": ""},
    )
    assert bets(course) == {"Bb Two": 10}
    grades = (
        "OrgDefinedId,Username,Bot Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
        "#1130,#aone,,#\n#2002,#btwo,,#"
    )
    assert [row["name"] for row in roster(course, grades)] == ["Aa One", "Bb Two"]
    assert [row[2] for row in fill(course, "Bot")[1:]] == ["", "10.00"]


@pytest.mark.parametrize(
    "names",
    [
        ["Bot task/bot.py", "Bot task/bot(1).py"],
        ["777 - Bb Two - 1 mars 2027 1130 - bot.py"],
        ["54321-9 - Bb Two - 1 févr. 2027 1130 - bot.py"],
        ["Task_x_y_attempt_2027-01-04-09-00-00_bot.py"],
        ["aone.py", "upload 7.py", "upload 8.py"],
    ],
)
def test_a_layout_that_is_not_understood_stores_nothing(course, names):
    people = roster(course, PLAIN)
    collect(course, dict.fromkeys(names, 20), status=2)
    assert (course.json("roster"), course.json("bots")) == (people, [])


def test_a_sheet_that_gives_no_maximum_or_a_scale_of_words_is_not_guessed_at(course):
    roster(course, "Here is the list:\n```csv\nid,name,Mark\n1,Aa One,\n```\nAnything else?")
    collect(course, {"Aa One.py": 10})
    assert (bets(course), len(course.json("roster"))) == ({"Aa One": 10}, 1)
    assert "--out-of" in fill(course, "Mark", status=2)
    assert fill(course, "Mark", "--out-of", 30) == [["id", "name", "Mark"], ["1", "Aa One", "30.00"]]
    roster(course, 'Identifier,Full name,Grade,Scale\nParticipant 41,Aa One,,"Fail\nPass"')
    assert "on a scale" in fill(course, "Grade", "--out-of", 30, status=2)


def test_new_groups_do_not_reach_back_into_an_earlier_assignment(course):
    roster(course, "id,name\n1,Aa\n2,Bb\n3,Cc")
    collect(course, {"Aa.py": 10})
    roster(course, "id,name,group\n1,Aa,x\n2,Bb,x\n3,Cc,x")
    assert "keeps the groups that it had" in collect(course, {"Bb.py": 20}).stderr
    collect(course, {"Aa.py": 50}, "w2")
    collect(course, {"Bb.py": 20}, "w1", "--keep-groups")
    assert bets(course) == {"Aa": 10, "Bb": 20}
    collect(course, {"Bb.py": 30}, "w1", "--regroup")
    assert bets(course) == {"Aa": 30, "Bb": 30, "Cc": 30}


def test_a_link_leads_to_the_group_that_did_the_served_assignment(course):
    roster(course, "id,name,group\n1,Aa,x\n2,Bb,y")
    collect(course, {"Aa.py": betting(10, "# of x"), "Bb.py": betting(20, "# of y")})
    [token] = (row["token"] for row in course.json("invite", "Bb"))
    roster(course, "id,name,group\n1,Aa,y\n2,Bb,x")
    with contest_in(course, "w1.toml") as opened:
        seen = InProcessSite(*opened).seen_by(token)
    assert ("# of y" in seen, "# of x" in seen) == (True, False)


def test_a_brightspace_groups_number_is_nobodys(course):
    roster(course, PLAIN)
    collect(course, {"501-9 - Aa One - Mar 1, 2027 1130 AM/bot.py": 10})
    report = {"501-10 - Group 2 - Bb Two - Mar 9, 2027 1130 AM/report.zip": zipped({"notes.txt": ""})}
    collect(course, {"501-10 - Group 2 - Bb Two - Mar 8, 2027 1130 AM/bot.py": 20} | report, "w2")
    assert (bets(course, "w2"), len(course.json("roster"))) == ({"Bb Two": 20}, 2)


CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Bot (77)\n    Points Possible,,,,,20.00\n"
    '"One, Aa",501,9001,aone,S1,\n"Two, Bb",502,9002,btwo,S1,{}\n'
)


@pytest.mark.parametrize("revealed_first", [False, True])
def test_canvas_anonymous_work_keeps_its_score_when_its_author_is_known(course, revealed_first):
    roster(course, CANVAS.format(""))
    helped = betting(30, "import helper")
    anonymous = {
        "anon_k3Xq9_7001_bot.py": 20,
        "LATE_anon_0pQw4_7002_bot.py": helped,
        "LATE_anon_0pQw4_7003_helper.py": "",
    }
    named = {
        "oneaa_501_7001_bot.py": 20,
        "twobb_LATE_502_7002_bot.py": helped,
        "twobb_LATE_502_7003_helper.py": "",
    }
    collect(course, named if revealed_first else anonymous)
    course.arena("run", "w1.toml")
    before = [(row["score"], row["late"]) for row in course.marks().values() if row["version"]]
    collect(course, anonymous if revealed_first else named)
    after = course.marks()
    assert list(after) == ["One, Aa", "Two, Bb", "high", "low"]
    assert [(row["score"], row["late"]) for row in list(after.values())[:2]] == before
    assert [late for _, late in before] == ["false", "true"]


def test_an_excused_student_stays_excused(course):
    roster(course, CANVAS.format("EX"))
    collect(course, {"oneaa_501_7001_bot.py": 10, "twobb_502_7002_bot.py": 10})
    course.arena("run", "w1.toml")
    assert [row[-1] for row in fill(course, "Bot")[2:]] == ["20.00", "EX"]


def test_a_canvas_groups_work_is_nobodys_until_a_sheet_gives_its_members(course):
    roster(course, CANVAS.format(""))
    assert "group column" in collect(course, {"redteam_501_7001_bot.py": 20}, status=1).stdout
    assert playing(course) == {}
    roster(course, 'id,name,group\n9001,"One, Aa",Red Team\n9002,"Two, Bb",Red Team')
    assert playing(course) == {"One, Aa": 20, "Two, Bb": 20}


def test_an_older_canvas_download_does_not_bring_back_an_older_attempt(course):
    roster(course, CANVAS.format(""))
    collect(course, {"oneaa_501_7001_bot.py": 20, "twobb_502_7009_bot-1.py": 40})
    collect(course, {"oneaa_501_7001_bot.py": 20, "twobb_502_7002_bot.py": 30})
    assert playing(course) == {"One, Aa": 20, "Two, Bb": 40}
    assert "older attempts" in collect(course, {"twobb_502_6000_bot.py": 50}, status=2).stderr
    assert "a download of w1" in collect(course, {"oneaa_501_7001_bot.py": 20}, "w2", status=2).stderr


@pytest.mark.parametrize(
    "none",
    [
        "Not a member of any group, so unable to make submissions.",
        "Member of more than one group, so unable to",
    ],
)
def test_moodles_words_for_no_group_are_no_group_and_an_ampersand_is_understood(course, none):
    roster(course, worksheet(11, groups=["Salt & Pepper", "Blue", none, none]))
    collect(course, folders(4, [20, 30], ["Salt amp; Pepper", "Blue"]))
    course.arena("submit", course.write("9003.py", betting(40)), "--league", "w1.toml")
    assert playing(course) == {"Aa One": 20, "Bb Two": 30, "Cc Three": 40}


def test_students_own_words_are_read_and_are_not_written_back(course):
    headings = ["Identifier", "Full name", "Status", "Grade", "Last modified (grade)", "Online text"]
    roster(course, [headings, ["Participant 11", "=Aa One", "Submitted", "", "-", "=cmd " * 40_000]])
    collect(course, folders(11, [10]))
    course.arena("run", "w1.toml")
    assert fill(course, "Grade", "--out-of", 5) == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 11", "'=Aa One", "5.00", "-"],
    ]


def test_a_later_brightspace_upload_with_no_bot_adds_to_the_earlier_and_a_name_may_have_a_dash(course):
    roster(
        course,
        "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#9001,One,Aa,#\n#9002,Two - Hall,Bb,#",
    )
    files = {
        "71-88 - Aa One - Sep 29, 2026 417 PM/bot.py": betting(20, "import helper"),
        "71-88 - Aa One - Sep 29, 2026 419 PM/helper.py": "",
        "72-88 - Bb Two - Hall - Sep 29, 2026 1201 AM/bot.py": 30,
    }
    assert "2 accepted" in collect(course, files).stderr
    assert [row["name"] for row in course.json("roster")] == ["Aa One", "Bb Two - Hall"]


def test_a_groups_name_may_be_typed_in_another_case_or_width(course):
    rows = roster(course, "id,name,group\n1,Aa,Équipe 1\n2,Bb,équipe 1\n3,Cc,Équipe １")
    assert {row["group"] for row in rows} == {"Équipe 1"}
