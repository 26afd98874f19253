import pytest
from classes import GRADEBOOK, LAYOUTS, STATUSES, WORK, WORKSHEET, betting, moodle, sheet, zipped

from arena.authoring.copies.likeness import fingerprint
from arena.course.people import Directory, Person
from arena.entries.code import MAIN, BotCode
from arena.entries.starters import all_starters

STARTER = all_starters()[0].files["bot.py"].decode()
IDS = [number for *_, number in WORK]


def collect(desk, files, status=1, as_folder=False):
    desk.write("quick.toml", "seats = 2")
    if as_folder:
        for name, content in files.items():
            desk.write(f"unzipped/{name}", content)
    path = desk / "unzipped" if as_folder else desk.write("download.zip", zipped(files))
    return desk.json("collect", path, "--league", "quick.toml", status=status)


def test_every_layout_gives_each_person_the_same_one_bot(desk):
    desk.arena("roster", desk.write("gradebook.csv", sheet(GRADEBOOK)))
    first = collect(desk, LAYOUTS["canvas"])
    assert [(row["id"], row["status"]) for row in first] == list(zip(IDS, STATUSES))
    assert [(row["file"], row["late"]) for row in first[:3]] == [
        ("bot.py", False),
        ("mine.py", True),
        ("work.zip/w/src/bot.py", False),
    ]
    assert "secret_a.py, secret_b.py" in first[3]["reason"]
    bots = desk.json("bots")
    for number, (name, files) in enumerate(LAYOUTS.items()):
        rows = collect(desk, files) + (collect(desk, files, as_folder=True) if number == 0 else [])
        expected = [(row["bot"], row["status"].replace("accepted", "unchanged")) for row in first]
        assert [(row["bot"], row["status"]) for row in rows] == expected * (len(rows) // 5), name
    assert desk.json("bots") == bots


def test_without_a_roster_people_are_known_from_week_to_week_and_get_their_ids_later(desk):
    first = collect(desk, moodle())
    later = {path.replace("Alpha One", "ALPHA one"): each for path, each in moodle(700).items()}
    assert [row["bot"] for row in collect(desk, later)] == [row["bot"] for row in first]
    roster = desk.json("roster", desk.write("worksheet.csv", sheet(WORKSHEET)))
    assert [(row["id"], row["bot"]) for row in roster[:4]] == list(zip(IDS, (row["bot"] for row in first)))


def test_moodles_worksheet_says_who_was_late(desk):
    desk.arena("roster", desk.write("worksheet.csv", sheet(WORKSHEET)))
    assert [row["late"] for row in collect(desk, moodle())] == [False, False, True, False, False]
    statuses = ["Status", "Submitted - 3 days late", *["Submitted"] * 4]
    newer = [[*row[:3], status] for row, status in zip(WORKSHEET, statuses)]
    desk.arena("roster", desk.write("worksheet.csv", sheet(newer)))
    rows = collect(desk, moodle())
    assert [row["late"] for row in rows] == [True, False, False, False, False]
    assert desk.sql("select name from submissions join entrants on entrants.id = entrant where late") == [
        (rows[0]["bot"],)
    ]


@pytest.mark.parametrize(
    ("listed", "written", "same"),
    [
        ("สุดา ใจดี", "สีดา ใจดี", False),
        ("สุดา ใจดี", "ใจดี สุดา", True),
        ("Bình", "Bính", False),
        ("José", "jose", True),
    ],
)
def test_only_accents_may_be_left_out_of_a_name(listed, written, same):
    assert bool(Directory([Person(listed, alias="alias")]).named(written)) == same


def test_a_bot_submitted_under_a_persons_name_goes_by_their_alias(desk):
    desk.write("quick.toml", "seats = 2")
    files = {f"{name}.py": betting(10) for name in ("Ann Wu", "Bo Li", "Cy Oh")}
    ann, bo, cy = (desk.write(f"in/{name}", source) for name, source in files.items())
    desk.arena("submit", ann, bo, "--league", "quick.toml")
    assert collect(desk, {ann.name: files[ann.name]}, status=0)[0]["status"] == "unchanged"
    roster = desk.json("roster", desk.write("class.csv", "id,name\n1,Ann Wu\n2,Bo Li\n3,Cy Oh"))
    desk.arena("submit", cy, "--league", "quick.toml")
    names = {each["name"] for each in desk.json("bots")}
    assert (names, names & {"Ann Wu", "Bo Li", "Cy Oh"}) == ({each["bot"] for each in roster}, set())


def test_a_persons_files_go_together_and_the_organisers_sheet_is_nobodys(desk):
    desk.arena("roster", desk.write("class.csv", "id,name\n1001,Ann Wu"))
    rows = collect(desk, {"1001_bot.py": betting(10), "1001_report.pdf": "", "class.csv": ""}, status=0)
    assert [(row["id"], row["status"]) for row in rows] == [("1001", "accepted")]


def test_code_that_is_passed_over_is_named_and_canvas_keeps_the_names_of_data(desk):
    reads = betting(20, "open('table-1.csv'), open('table-2.csv')")
    own = {"bot-1.py": betting(10), "bot-2.py": reads, "table-1.csv": "", "table-2.csv": ""}
    files = {f"wuann_11_{500 + n}_{name}": content for n, (name, content) in enumerate(own.items())}
    said = desk.arena("collect", desk.write("all.zip", zipped(files | {"emailed.py": betting(10)}))).stderr
    assert ("1 accepted" in said, "emailed.py" in said, "500_bot-1.py" in said) == (True, True, True)


def test_a_mistake_on_the_roster_is_pointed_out_and_can_be_removed(desk):
    desk.arena("roster", desk.write("class.csv", "id,name\n1010,Ann Wu"))
    assert "--remove 1010" in desk.arena("roster", desk.write("class.csv", "id,name\n1001,Ann Wu")).stderr
    assert [each["id"] for each in desk.json("roster", "--remove", "1010")] == ["1001"]


def test_namesakes_are_told_apart_by_number_or_get_a_message(desk):
    rows = [
        ["Identifier", "Full name", "ID number"],
        ["Participant 1", "Same Name", "a1"],
        ["Participant 2", "Same Name", "a2"],
    ]
    desk.arena("roster", desk.write("worksheet.csv", sheet(rows)))

    def week(first):
        return {f"Same Name_{first + n}_assignsubmission_file/bot.py": betting(10 + 10 * n) for n in range(2)}

    assert [row["status"] for row in collect(desk, week(1), status=0)] == ["accepted"] * 2
    rows = collect(desk, week(11))
    assert [row["status"] for row in rows] == ["missing"] * 2 + ["refused"] * 2
    assert (
        "version 1 is still in play" in rows[0]["reason"],
        "(a1) or Same Name (a2)" in rows[2]["reason"],
    ) == (True, True)


def test_the_latest_of_a_persons_files_counts_whatever_their_case(desk):
    files = {
        "ann.py": betting(10),
        "Ann (2).py": betting(20),
        "bo.py": betting(10),
        "bo_LATE.py": betting(30),
        "README.md": "",
    }
    assert [(row["file"], row["late"]) for row in collect(desk, files, status=0)] == [
        ("Ann (2).py", False),
        ("bo_LATE.py", True),
    ]


def test_a_withdrawn_bot_stays_out_until_it_changes_and_a_refusal_names_what_plays(desk):
    files = {"ann.py": betting(10), "bo.py": betting(20)}
    ann, _ = (row["bot"] for row in collect(desk, files, status=0))
    desk.arena("withdraw", ann)
    rows = collect(desk, files | {"bo.py": betting(15)})
    assert [row["status"] for row in rows] == ["withdrawn", "refused"]
    assert rows[1]["reason"].endswith("version 1 is still in play")
    assert [row["status"] for row in collect(desk, files | {"ann.py": betting(30)}, status=0)] == [
        "accepted",
        "unchanged",
    ]

    paths = [desk.write(f"in/{name}", source) for name, source in files.items()]
    desk.arena("submit", *paths, "--league", "quick.toml")
    desk.arena("withdraw", ann)
    assert f"withdrawn  {ann}" in desk.arena("submit", *paths, "--league", "quick.toml").stdout


def test_refusals_say_what_to_do(desk):
    helper = zipped({"bot.py": betting(10, "import ช่วย"), "XXXX.py": ""}).replace(
        b"XXXX", "ช่วย".encode("cp874")
    )
    files = {
        "a.py": betting(10).replace("class Bot", "class MyBot"),
        "b.py": betting(10, "NAME = 'ไทย'").encode("cp874"),
        "c.zip": helper,
        "d.docx": "",
        "e.zip": zipped(
            {"mine.py": betting(10).replace("class Bot", "class MyBot"), "old/v1.py": betting(10)}
        ),
        "f.zip": zipped({"my_bot.py": STARTER, "old_faithful.py": betting(10)}),
    }
    cures = [
        "rename the class MyBot to Bot",
        "save it again",
        "garbled",
        ".wasm file or notebook, only d.docx",
        "no class Bot in e.zip/mine.py",
        "any of f.zip/my_bot.py, f.zip/old_faithful.py",
    ]
    assert [cure for cure, row in zip(cures, collect(desk, files)) if cure not in row["reason"]] == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_whole_class_is_not_one_bot(desk, layout):
    assert "refused" in desk.arena("submit", desk.write("all.zip", zipped(LAYOUTS[layout])), status=1).stdout


ROWS = [["id", "name", "alias", "team"], ["007", "Alpha One", "", "red"], ["008", "One, Beta", "bee", ""]]


@pytest.mark.parametrize(
    "saved",
    [
        sheet(ROWS, ";"),
        sheet(ROWS, "\t"),
        sheet([["Class list"], [], [" ID ", "Name", "ALIAS", "Team", ""], *ROWS[1:], ["", "", "", ""]]),
        b"sep=;\n" + sheet([ROWS[0], ['="007"', "Alpha\u00a0 One ", "", "red"], ROWS[2]], ";")[3:],
        sheet([ROWS[0], ["7", *ROWS[1][1:]], ROWS[2]]),
    ],
)
def test_a_sheet_as_a_spreadsheet_saves_it_changes_nobody(desk, saved):
    clean = desk.json("roster", desk.write("clean.csv", sheet(ROWS)))
    assert [(row["id"], row["team"]) for row in clean] == [("007", "red"), ("008", None)]
    assert desk.json("roster", desk.write("saved.csv", saved)) == clean


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ("id,name\n1,ไทย".encode("cp874"), "CSV UTF-8"),
        (b"id,name\n6.50012E+09,A", "format that column as text"),
        (b"id,name\n1,A\n1,B", "row 3: the id 1"),
        (b"id,name\n1,One, Alpha", "put quotes"),
        (b"id,name,alias\n1,A,x\n2,B,x", "the alias x"),
        (b"a,b\n1,2", "headings"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_explained(desk, saved, words):
    desk.arena("roster", desk.write("clean.csv", sheet(ROWS[:1] + ROWS[2:])))
    assert words in desk.arena("roster", desk.write("saved.csv", saved), status=2).stderr
    assert len(desk.json("roster")) == 1


def test_team_mates_are_never_seated_together(desk):
    desk.plain_bots(5)
    rows = [["name", "alias", "team"], *([f"P{n}", f"plain{n}", "Red" if n < 2 else ""] for n in range(5))]
    desk.arena("roster", desk.write("teams.csv", sheet(rows)))
    desk.league("seats = 3")
    assert min(row["matches"] for row in desk.run().values()) >= 120
    assert not any({"plain0", "plain1"} <= set(match["bots"]) for match in desk.export())


def test_audit_lists_copies(desk):
    desk.arena("init", ".")
    original = "LIMIT = 5\nclass Bot:\n  def bet(self, view): self.x = 20; return self.x"
    original += "\n  def draw(self, view): return view.hand.points <= LIMIT"
    disguised = """
most = 5  # mine
class Bot:
    "My own work."
    def draw(me, v: object) -> bool:
        return (v.hand.points
                <= most)
    def bet(me, v):
        me.stake = 20
        return me.stake
"""
    files = {
        "ann": original,
        "bo": disguised,
        "cy": original.replace("5", "6"),
        "di": original.replace("points", "deng"),
    }
    files |= {
        "ed": (desk / "my_bot.py").read_text(),
        "flo": "# mine\n" + (desk / "bots/chaser.py").read_text(),
    }
    desk.write("quick.toml", "seats = 2")
    desk.arena(
        "submit",
        *(desk.write(f"in/{name}.py", source) for name, source in files.items()),
        "--league",
        "quick.toml",
    )
    assert desk.json("audit")["copies"] == [["ann", "bo"], ["ed", "starter"], ["flo", "chaser"]]


@pytest.mark.parametrize(
    ("main", "path"),
    [
        ("from brain import Bot", "brain/__init__.py"),
        ("from สมอง import Bot", "สมอง.py"),
        ("table = open('my table (1).txt')", "my table (1).txt"),
        ("tables = glob('*.npy')", "weights.npy"),
    ],
)
def test_bots_that_differ_in_a_file_that_they_use_are_not_copies(main, path):
    first, other, noted = (
        fingerprint(BotCode("x", {MAIN: main.encode(), path: used, "notes.md": notes}))
        for used, notes in ((b"1", b""), (b"2", b""), (b"1", b"mine"))
    )
    assert first == noted != other


def test_a_blank_cell_leaves_a_team_and_a_sheet_without_the_column_does_not(desk):
    sheets = ("id,name,team\n1,Ann,Red", "id,name\n1,Ann", "id,name,team\n1,Ann,")
    teams = [desk.json("roster", desk.write("class.csv", each))[0]["team"] for each in sheets]
    assert teams == ["Red", "Red", None]
