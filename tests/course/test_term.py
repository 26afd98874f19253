"""A season, and near copies."""

import random
import subprocess

import pytest
from browsing import PHONE, fits, flaws_in_tables
from classes import betting
from support import ROOT, bot_source
from tools import needed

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


def test_a_long_season_fits_a_phone_and_a_sheet_of_paper_and_shows_a_missed_week(desk, browse):
    for name, bet in {"Somchai Wongsawatdichai": 10, "สมชาย วงศ์สวัสดิ์": 20, "absent": 30}.items():
        desk.write(f"bots/{name}.py", betting(bet))
    desk.league("seats = 2\nname = 'Probability and games, week by week'", matches=4)
    desk.run("--trusted")
    (desk / "bots/absent.py").unlink()
    for _ in range(13):
        desk.run("--trusted")
    printed = desk.arena("season", *range(1, 15), "--out", "season.html").stdout
    assert next(line for line in printed.splitlines() if "absent" in line).split()[-13:] == ["-"] * 13
    page = browse((desk / "season.html").as_uri(), viewport=PHONE)
    assert (flaws_in_tables(page), fits(page)) == ([], True)
    page.pdf(path=desk / "season.pdf", prefer_css_page_size=True)
    text = subprocess.check_output([needed("pdftotext"), desk / "season.pdf", "-"], text=True)
    assert [week for week in range(1, 15) if f"run {week}\n" not in text] == []
