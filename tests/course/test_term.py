"""A season, near copies, backups and erasing."""

import random
import re
import sqlite3
from contextlib import closing

import pytest
from classes import betting, zipped
from support import ROOT, bot_source

from arena.authoring.copies.similarity import similar
from arena.entries.code import MAIN, BotCode
from arena.entries.starters import all_starters

STARTER = all_starters()[0].files["bot.py"].decode()


def honest_bot(chance, rules):
    """Written from the phrases that every student uses."""
    amounts = (
        "view.chips[view.seat]",
        "max(view.chips)",
        "view.hands_left",
        "sum(view.bets)",
        "view.hand_number",
    )

    def test():
        return f"{chance.choice(amounts)} {chance.choice('<>')} {chance.choice([*amounts, 2, 3, 500, 1000])}"

    bets = "".join(
        f"if {test()}:\n    return view.legal_bets[{chance.choice([0, -1, 4])}]\n" for _ in range(rules)
    )
    draw = f"if view.is_banker:\n    return view.hand.points <= {chance.randint(3, 5)}\n" * chance.randint(
        0, 1
    )
    return bot_source(f"{draw}return view.hand.points <= {chance.randint(3, 5)}", bets + "return 10")


@pytest.mark.parametrize("seed", range(3))
def test_near_copies_are_found_and_honest_small_bots_are_not(seed):
    chance = random.Random(seed)
    sources = {f"honest{n}": honest_bot(chance, chance.randint(1, 3)) for n in range(200)}
    sources |= {f"starter{n}": STARTER.replace("<= 2", f"<= {n}") for n in range(7)}
    solved = (ROOT / "bots/solved.py").read_text()
    sources |= {f"borrowed{n}": f"{solved}\nMINE = {n}" for n in range(3)}
    sources["ann"] = honest_bot(chance, 7)
    sources["bo"] = "import math\n" + sources["ann"].replace("view", "v").replace(
        "return 10", "x = 1  # mine\n        return 10"
    )
    bots = [BotCode(name, {MAIN: source.encode()}) for name, source in sources.items()]
    given = [BotCode("", {MAIN: source.encode()}) for source in (STARTER, solved)]
    found = similar(bots, given)
    assert (("ann", "bo") in [pair[:2] for pair in found], len(found) <= 5) == (True, True), found


def test_audit_lists_a_copy_with_one_line_added(desk):
    source = honest_bot(random.Random(1), 6)
    for name, text in {"ann": source, "bo": f"import math\n{source}", "cy": betting(10)}.items():
        desk.write(f"bots/{name}.py", text)
    desk.league()
    desk.run()
    [pair] = desk.json("audit")["similar"]
    assert (pair["a"], pair["b"], pair["share"] > 0.9) == ("ann", "bo", True)
    assert "ann, bo" in desk.arena("audit").stdout


def test_a_season_counts_the_bots_beaten(desk):
    desk.write("house.py", bot_source())
    desk.league("house = ['house.py']\nseats = 2\nrank_by = 'chips'", matches=400)
    for name, draw in {"a": "<= 4", "<b>": "<= 4", "c": "<= 7", "d": "/ 0"}.items():
        desk.bot(name, f"return view.hand.points {draw}")
    desk.run()
    (desk / "bots/a.py").unlink()
    desk.run()
    rows = desk.json("season", 1, 2, "--out", "season.html")
    assert [tuple(row.values()) for row in rows] == [
        (1, "<b>", 175, {"1": 75, "2": 100}),
        (2, "a", 75, {"1": 75, "2": 0}),
        (3, "c", 0, {"1": 0, "2": 0}),
        (3, "d", 0, {"1": 0, "2": 0}),
    ]
    assert "&lt;b&gt;" in (desk / "season.html").read_text()
    assert desk.json("season", 1, 2, "--best", 1)[0]["points"] == 100
    assert "twice" in desk.arena("season", 1, 1, status=2).stderr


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
