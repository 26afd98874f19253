import json
import re
import signal
import traceback
from functools import partial

import pytest
from support import ROOT, arena_with, bot_source

import arena


def test_init_gives_a_league_that_ranks_the_starter(desk):
    desk.arena("init", ".")
    desk.write(
        "league.toml", (desk / "league.toml").read_text().replace("20000", "120").replace("= 6", "= 2")
    )
    board = desk.run()
    assert board.keys() == {"my_bot"} | {path.stem for path in (ROOT / "bots").glob("*.py")}
    assert {row["status"] for row in board.values()} == {"ok"}


def test_init_overwrites_nothing(desk):
    desk.write("mine/my_bot.py", "my work")
    assert "exists already" in desk.arena("init", "mine", status=2).stderr
    assert [path.read_text() for path in (desk / "mine").iterdir()] == ["my work"]


@pytest.mark.slow
def test_every_bundled_bot_passes_the_check(desk):
    bots = sorted((ROOT / "bots").glob("*.py"))
    out = desk.arena("check", *bots).stdout
    assert (out.count(": ok"), out.count("ms on average, of 2 ms"), out.count("Warning")) == (
        len(bots),
        len(bots),
        0,
    )
    assert not (desk / "arena.db").exists()


@pytest.mark.parametrize(
    ("condition", "where"),
    [("len(view.chips) == 7", "classic rules at 7 seats"), ("view.rules.preset == 'casino'", "casino rules")],
)
def test_check_finds_a_fault_at_any_size_and_under_any_rules(desk, condition, where):
    desk.bot("picky", f"if {condition}:\n    print('about to fail')\n    return 1 / 0\nreturn True")
    out = desk.arena("check", "bots/picky.py", status=1).stdout
    assert all(
        words in out
        for words in (where, "return 1 / 0", "ZeroDivisionError", "about to fail", "card_counts = (")
    )


def test_check_can_use_a_leagues_rules(desk):
    desk.bot("fixed", bet="return 10")
    desk.league("[rules]\nmin_bet = 25\nbet_step = 25")
    desk.arena("check", "bots/fixed.py")
    assert (
        "allowed: 25, 50, 75 or 100"
        in desk.arena("check", "bots/fixed.py", "--league", "league.toml", status=1).stdout
    )


def test_check_says_if_a_bot_does_not_repeat(desk):
    desk.bot("own", "return chance.random() < 0.5", top="import random; chance = random.Random()")
    desk.bot(
        "seeded", "return np.random.random() < 0.5 or hash(str(view.hand)) % 2", top="import numpy as np"
    )
    assert "does not repeat" in desk.arena("check", "bots/own.py").stdout
    assert "does not repeat" not in desk.arena("check", "bots/seeded.py").stdout


def test_debug_gives_print_and_breakpoints_and_needs_trusted(desk):
    desk.bot(
        "curious",
        "if not SEEN:\n    SEEN.append(print('hello'))\n    breakpoint()\nreturn True",
        top="SEEN = []",
    )
    assert "--trusted" in desk.arena("check", "bots/curious.py", "--debug", status=2).stderr
    out = desk.arena(
        "check", "bots/curious.py", "--debug", "--trusted", typed="p len(view.hand.cards) * 111\nc\n"
    ).stdout
    assert all(words in out for words in ("hello", "222", "curious: ok"))
    desk.bot("wrong", "return 5")
    assert "draw returned 5" in desk.arena("check", "bots/wrong.py", "--debug", "--trusted", status=1).stdout


def test_compare_tells_drawing_on_5_from_drawing_on_4(desk):
    bots = [desk.bot(f"on{limit}", f"return view.hand.points <= {limit}") for limit in (4, 5)]
    found = desk.json("compare", *bots, "--seats", 2, "--by", "chips", "--seed", 1)
    assert found["low"] < found["difference"] < found["high"]
    assert found["verdict"] == "b"


def test_compare_ends_on_twins_and_on_mismatches(desk):
    desk.write("old/mine.py", bot_source())
    desk.write("new/mine.py", bot_source())
    assert desk.json("compare", "old/mine.py", "new/mine.py", "--seats", 2)["verdict"] == "undecided"
    out = desk.arena("compare", desk.bot("reckless", "return True"), "new/mine.py", "--by", "chips").stdout
    assert all(
        words in out
        for words in (
            "mine is better than reckless, by ",
            "Each played 3,000 matches (6,000 in all)",
            "were bold, catcher, cautious",
        )
    )


def test_compare_takes_a_leagues_sizes_measure_and_field(desk):
    desk.plain_bots(2)
    desk.bot("broken", "return 7", "return 7")
    bots = [
        desk.write(f"bots/{name}.py", (ROOT / f"bots/{name}.py").read_text()) for name in ("chaser", "steady")
    ]
    desk.league("seats = [2, 3]\nrank_by = 'chips'")
    desk.write("bots/steady.py", bot_source("return False"))
    done = desk.arena("compare", *bots, "--league", "league.toml", "--seed", 1, "--format", "json")
    found = json.loads(done.stdout)
    assert (found["seats"], found["by"], found["field"]) == ([2, 3], "chips", ["plain0", "plain1"])
    assert "Left out broken" in done.stderr

    desk.write("league.toml", "bots = ['the organiser has these/*']\nseats = 3")
    found = desk.json("compare", *bots, "--league", "league.toml", "--seed", 1)
    assert (found["verdict"], found["seats"], len(found["field"]) >= 10) == ("a", [3], True)


def test_review_puts_a_price_on_bets_and_on_draws(desk):
    steady = desk.json("review", ROOT / "bots/steady.py")
    assert 5 < steady["cost_of_bets_low"] < steady["cost_of_bets"] < steady["cost_of_bets_high"] < 10
    assert 0 < steady["cost_of_draws_low"] < steady["cost_of_draws_high"] < 2
    leading, behind = (
        next(each for each in steady["bets"] if each["standing"] == word) for word in ("leading", "behind")
    )
    assert [(round(each["bet"]), round(each["reference"])) for each in (leading, behind)] == [
        (50, 10),
        (50, 100),
    ]


def test_compare_refuses_to_judge_a_broken_bot(desk):
    assert (
        "cannot be judged"
        in desk.arena("compare", desk.bot("fine"), desk.bot("broken", "return 7"), status=1).stderr
    )
    assert "no file nobody" in desk.arena("compare", "bots/fine.py", "nobody", status=2).stderr


@pytest.mark.parametrize(
    ("rules", "phrases"),
    [
        (
            "chips = 120",
            ["♠", "Pok 9", "2 deng", " pays ", " short.", "holds the bank", "wins with", "100% to win"],
        ),
        ("preset = 'casino'\nbuy_in = 500", ["draws the bank", "Rake: ", "buys in for another 500"]),
    ],
)
def test_replay_tells_the_story(desk, rules, phrases):
    for name in "abcd":
        desk.bot(name, bet="return 100")
    desk.league(f"seed = 1\n[rules]\n{rules}", matches=12)
    desk.run()
    told = "".join(desk.arena("replay", match).stdout for match in (1, 5, 9))
    assert [phrase for phrase in phrases if phrase not in told] == []


def test_compare_predicts_the_gap_in_a_league_that_has_both(desk):
    for name in ("chaser", "bold", "cautious"):
        desk.write(f"bots/{name}.py", (ROOT / f"bots/{name}.py").read_text())
    desk.league("seats = 3\nseed = 1", matches=9000)
    board = desk.run()
    found = desk.json("compare", "bots/chaser.py", "bots/bold.py", "--league", "league.toml", "--seed", 2)
    assert found["low"] < board["chaser"]["win_share"] - board["bold"]["win_share"] < found["high"]
    assert (found["meet"], found["field"], found["matches"]) == (
        True,
        ["cautious"],
        2 * found["matches_each"],
    )


def test_compare_stops_at_a_budget_or_ctrl_c_with_what_is_known(desk):
    bots = [
        desk.bot(
            name,
            "return view.hand.points <= 4",
            "return random.choice(view.legal_bets)",
            f"import random; random.random() if {name!r} < 'b' else 0",
        )
        for name in "ab"
    ]
    found = desk.json("compare", *bots, "--matches", 1200, "--seed", 1)
    assert (found["matches"], found["stopped"], found["low"] < 0 < found["high"]) == (1200, "matches", True)
    assert "too few matches" in desk.arena("compare", *bots, "--minutes", 0.0001).stdout
    talkative = arena_with("arena.cli.console", LOG_SECONDS=0)
    process = desk.start("compare", *bots, "--seed", 1, "--format", "json", command=talkative)
    assert "A less B is between" in next(line for line in process.stderr if "between" in line)
    process.send_signal(signal.SIGINT)
    found = json.load(process.stdout)
    assert (process.wait(), found["stopped"], found["matches"] > 0) == (130, "interrupted", True)


def test_review_judges_a_leagues_own_rules_sizes_and_measure(desk):
    desk.arena("init", ".", "--rules", "casino")
    desk.write("small.toml", "seats = [2, 3]\nrank_by = 'chips'\n[rules]\npreset = 'casino'\nhands = 4")
    found = desk.json("review", "my_bot.py", "--league", "small.toml")
    assert [found[key] for key in ("rules", "seats", "by", "against")] == ["casino", [2, 3], "chips", "shark"]
    assert (list(found["costs"]), found["costs"]["draw"]["low"] > 0) == (
        ["rebuy", "bid", "draw", "stay"],
        True,
    )
    assert [found[key] for key in ("cost_of_bets", "bets", "loss_as_player", "mistakes")] == [None] * 4
    itself = desk.json("review", "my_bot.py", "--league", "small.toml", "--against", "my_bot.py")
    assert {cost["cost"] for cost in itself["costs"].values()} == {0}


@pytest.mark.parametrize(
    "does",
    [
        "open('log.txt', 'a')",
        "import socket; socket.socket()",
        "import subprocess; subprocess.run(['true'])",
        "import os; os.mkdir('cache')",
        "import sqlite3; sqlite3.connect('new.db')",
        "open(OUTSIDE)",
    ],
)
def test_a_trusted_check_fails_where_confinement_would(desk, does):
    desk.bot("wide", top=does.replace("OUTSIDE", repr(str(desk.write("mine.txt", "")))))
    assert (
        "will fail when it is confined" in desk.arena("check", "bots/wide.py", "--trusted", status=1).stdout
    )
    desk.arena("check", "bots/wide.py", status=1)


def test_a_trusted_check_passes_what_confinement_allows(desk):
    top = (
        "import os, sqlite3, scipy.stats\nopen('README.md'), open(os.devnull, 'w'), "
        "sqlite3.connect(':memory:')"
    )
    desk.write("mine/bot.py", bot_source(top=top) + "    def batched(self): pass")
    desk.write("mine/README.md", "")
    desk.write("quick.toml", "seats = 2")
    desk.arena("check", "mine", "--trusted", "--league", "quick.toml")
    assert "name its folder" in desk.arena("check", "mine/bot.py", "--league", "quick.toml", status=1).stdout
    (desk / "mine/README.md").unlink()
    assert "name its folder" not in desk.arena("check", "mine", "--league", "quick.toml", status=1).stdout


def test_replay_finds_a_bots_first_and_worst_match_and_one_hand(desk):
    desk.plain_bots(4)
    desk.league("seats = 2", matches=60)
    desk.run()
    own = desk.export("--bot", "plain3")
    worst = min(own, key=lambda match: match["scores"][match["bots"].index("plain3")])
    for match, more in ((own[0], []), (worst, ["--worst"])):
        assert (
            desk.arena("replay", "--bot", "plain3", *more).stdout
            == desk.arena("replay", match["match"]).stdout
        )
    assert re.findall(r"Hand \d", desk.arena("replay", 1, "--hand", 2).stdout) == ["Hand 2"]
    for words in ([], ["--worst"], [1, "--hand", 99]):
        desk.arena("replay", *words, status=2)


class Drawing:
    def __init__(self, limit):
        self.limit = limit

    def bet(self, view):
        return 100

    def draw(self, view):
        return view.hand.points <= 12 / self.limit


def test_a_sweep_in_python_plays_the_same_deals(desk):
    bots = [
        partial(Drawing, 3),
        lambda: Drawing(3),
        desk.bot("same", bet="return 100"),
        partial(Drawing, limit=1),
    ]
    first, *same, worse = found = arena.compare(
        bots, [partial(Drawing, 3)], matches=900, seats=3, rank_by="chips", workers=2
    )
    assert [result.name for result in found] == ["Drawing(3)", "Drawing", "same", "Drawing(limit=1)"]
    assert ([result.difference for result in same], worse.high < 0) == ([0, 0], True)
    assert (first.matches, "chips a match" in repr(worse), "compare" in dir(arena)) == (900, True, True)
    with pytest.raises(ZeroDivisionError):
        arena.compare({"broken": lambda: Drawing(0)}, matches=60, workers=2)


def test_a_bot_can_call_play_while_it_loads_confined(desk):
    """As a notebook does, since all its cells run."""
    tuning = "from arena import play\nassert play([Bot, Bot], matches=4)[0].matches == 4"
    desk.write("quick.toml", "seats = 2")
    said = desk.arena("check", desk.write("tuned.py", bot_source() + tuning), "--league", "quick.toml").stdout
    assert "tuned: ok" in said


class Exhausted(Drawing):
    def bet(self, view):
        return next(bet for bet in view.legal_bets if view.seat != 2)


@pytest.mark.parametrize(
    "tool", [arena.play, partial(arena.compare, workers=1), partial(arena.compare, workers=2)]
)
def test_a_bots_stop_iteration_is_raised_and_does_not_end_the_matches_early(tool):
    with pytest.raises(RuntimeError) as raised:
        tool([partial(Exhausted, 3), partial(Drawing, 3), partial(Drawing, 2)], matches=60)
    assert "view.seat != 2" in "".join(traceback.format_exception(raised.value))
