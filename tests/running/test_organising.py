import hashlib
import shutil

from support import bot_source


def versions(desk):
    return {bot["name"]: bot["version"] for bot in desk.json("bots")}


def test_submit_reports_each_and_goes_past_bad_ones(desk):
    desk.write("in/ann.py", bot_source())
    desk.write("in/bo/bot.py", bot_source("return True"))
    shutil.make_archive(desk / "in/สมชาย", "zip", desk / "in", "bo")
    bad = {"syntax.py": "def (", "wrong.py": bot_source(bet="return 15"), "torn.zip": "x", "essay.pdf": "x"}
    for name, content in (bad | {"README.md": "x"}).items():
        desk.write(f"in/{name}", content)
    out = desk.arena("submit", *sorted((desk / "in").iterdir()), "in/gone.py", status=1).stdout
    assert (out.count("accepted  "), out.count("refused   ")) == (3, 5)
    assert "bet returned 15" in out
    assert versions(desk) == {"ann": 1, "bo": 1, "สมชาย": 1}


def test_versions(desk):
    path = desk.write("ann.py", bot_source())
    desk.arena("submit", path)
    [first] = desk.json("bots")
    assert first["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert "unchanged" in desk.arena("submit", path).stdout
    assert desk.json("bots") == [first]

    desk.arena("submit", desk.write("second try.py", bot_source("return True")), "--name", "ann")
    desk.arena("submit", desk.write("ann.py", "broken"), status=1)
    assert versions(desk) == {"ann": 2}
    desk.arena("check", "ann")

    desk.arena("withdraw", "ann")
    assert versions(desk) == {}
    assert "no submitted bot" in desk.arena("withdraw", "ann", status=2).stderr
    desk.arena("submit", "second try.py", "--name", "ann")
    assert versions(desk) == {"ann": 3}


def test_two_hand_ins_of_one_name_are_reported_and_not_merged(desk):
    paths = [desk.write(name, bot_source()) for name in ("a/sam.py", "b/sam/bot.py", "kim.py")]
    assert "would share this name" in desk.arena("submit", *paths, status=1).stdout
    assert versions(desk) == {"kim": 1}


def test_a_dispute_leads_to_the_code_that_played_even_after_withdrawal(desk):
    desk.plain_bots(1)
    files = {"bot.py": bot_source("import helper\nreturn helper.DRAW"), "helper.py": "DRAW = True\r\n"}
    for name, content in files.items():
        desk.write(f"ann/{name}", content)
    desk.arena("submit", "ann", "bots/plain0.py")
    desk.league("submissions = true")
    assert desk.run().keys() == {"ann", "plain0"}

    desk.arena("withdraw", "ann")
    shutil.rmtree(desk / "ann")
    desk.arena("source", "ann", "--out", "again")
    assert {path.name: path.read_bytes().decode() for path in (desk / "again").iterdir()} == files
    [match] = desk.export("--bot", "ann", "--limit", 1)
    assert "ann" in desk.arena("replay", match["match"]).stdout
    assert "exists already" in desk.arena("source", "plain0", "--out", "again", status=2).stderr


def test_a_submission_cannot_stand_in_for_a_file_of_its_name(desk):
    desk.plain_bots(2)
    desk.arena("submit", desk.write("plain1.py", bot_source("return True")))
    desk.league("submissions = true")
    assert "arena withdraw plain1" in desk.arena("run", "league.toml", status=2).stderr


def test_a_closed_pipe_abandons_no_work_and_hides_no_failure(desk):
    desk.plain_bots(4)
    desk.write("bad.py", "def (")
    for words, status in ((["submit", *(desk / "bots").iterdir()], 0), (["check", "bad.py"], 1)):
        process = desk.start(*words)
        process.stdout.close()
        process.stderr.close()
        assert process.wait() == status
    assert len(versions(desk)) == 4
