"""Advice says what to change, in code that gains what it was said to."""

import json
import random
import re
from types import SimpleNamespace

import numpy as np
import pytest
from following import STYLES, gains_in, made_up, versions
from support import ROOT, slow

from arena import View
from arena.authoring.advice.changes import Change, Questions, answers_to, situations_of
from arena.game.presets import PRESETS, rules_from
from arena.languages.javascript.engines import new_engine
from arena.league.trial_game import TrialGame
from arena.strategy.history import Histories
from arena.strategy.layout import Game
from arena.strategy.views import Views


@pytest.fixture
def shorter(monkeypatch):
    """For one test alone, as others here check the gains."""
    monkeypatch.setattr("arena.authoring.review.MOST_MATCHES", 3000)


HOUSE = f"house = {json.dumps([str(ROOT / 'bots/*.py')])}"


@pytest.mark.parametrize(("rules", "least"), [("classic", 8), slow("thai", 8), slow("casino", 6)])
def test_the_starters_are_told_what_to_change(desk, rules, least):
    desk.arena("init", ".", "--rules", rules)
    advice = desk.json("review", "my_bot.py", "--league", "league.toml")["advice"]
    assert len(advice) <= 3
    assert sum(each["gain"] for each in advice) >= least
    assert all(0 < each["low"] < each["gain"] < each["high"] for each in advice)
    if rules != "casino":
        first = advice[0]
        assert re.fullmatch(r"When you .*lead.*, bet the most\. You bet 10 there\.", first["words"])
        behind = {"view": View.example(chips=(900, 1100), seat=0, banker=1)}
        assert (first["decision"], eval(first["when"], behind), eval(first["answer"], behind)) == (
            "bet",
            True,
            100,
        )


SETTINGS = {
    "plain": "seats = [2, 3]\nrank_by = 'chips'",
    "notes": "seats = 3",
    "batched": "seats = 3\n[rules]\npreset = 'casino'\nhands = 6",
    "js": "seats = 3\n[rules]\npreset = 'thai'\nbank_turns = 2",
}


@pytest.mark.parametrize("style", ["notes", *(slow(style) for style in STYLES if style != "notes")])
def test_the_code_gains_in_a_league_what_the_review_said(desk, style):
    source, ending = made_up(style, random.Random("a test"))
    desk.write("own.toml", SETTINGS[style])
    review = desk.json("review", desk.write(f"mine{ending}", source), "--league", "own.toml")
    for number, version in enumerate(versions(source, review["advice"])):
        desk.write(f"bots/v{number}{ending}", version)
    desk.league(f"{HOUSE}\n{SETTINGS[style]}", matches=20_000)
    desk.arena("run", "league.toml")
    standings = desk.json("leaderboard")
    assert (len(review["advice"]) > 1, {row["faults"] for row in standings}) == (True, {0})
    for advice, gain in zip(review["advice"], gains_in(standings, len(review["advice"]), review["by"])):
        # The league has luck of its own. The benchmark counts how often the intervals themselves hold.
        assert gain == pytest.approx(advice["gain"], abs=advice["high"] - advice["low"])


def test_a_bot_that_nothing_helps_is_told_so(desk, shorter):
    desk.write("own.toml", "seats = 2\nrank_by = 'chips'\n[rules]\nmax_bet = 10")
    said = desk.arena("review", ROOT / "bots/solved.py", "--league", "own.toml").stdout
    assert ("no simple change was found" in " ".join(said.split()), "do not add up" in said) == (True, True)


def test_code_that_is_copied_from_the_terminal_loads(desk, shorter):
    source = "class Bot:\n    def bet(self, view): return 10\n    def draw(self, view): return False\n"
    printed = desk.arena("review", desk.write("mine.py", source)).stdout
    copied = re.findall(r"run first:\n\n(.*?)\n\n", printed, re.S)
    assert copied
    assert "no faults" in desk.arena("check", desk.write("mine.py", "\n".join([source, *copied]))).stdout


@pytest.mark.slow
def test_any_number_of_workers_gives_the_same_advice(desk):
    desk.write("own.toml", "seats = 2")
    one, two = (
        desk.json("review", desk.bot("mine"), "--league", "own.toml", "--workers", each) for each in (1, 2)
    )
    assert one["advice"] and one == two


def questions_of(rules, seats):
    """By decision, some from real matches."""
    found = {}

    def ask(decision, questions, past):
        found.setdefault(rules.decisions[decision], []).append(questions[:12].copy())
        return np.zeros(len(questions), np.uint16)

    TrialGame(rules, seats, range(1, 200)).play(SimpleNamespace(methods=dict(rules.decisions), ask=ask))
    return {decision: np.concatenate(rows) for decision, rows in found.items()}


@pytest.mark.parametrize("preset", PRESETS)
def test_each_situation_and_answer_means_the_same_to_every_kind_of_bot(preset):
    rules = rules_from({"preset": preset} | ({"buy_in": 2000} if preset == "casino" else {"chips": 400}))
    game = Game(rules.at(4), 4, "wins")
    engine = new_engine()
    asked = questions_of(rules, 4)
    assert asked.keys() == set(rules.decisions)
    for decision, rows in asked.items():
        views = Views(decision.name, rows, game, Histories.given(game, 0, []))
        each_view = [views[row] for row in range(len(rows))]
        answers = answers_to(decision)
        situations = situations_of(decision.name, rules)
        known = Questions(decision.name, rows, game)
        codes = [Change(decision.name, each, answers[0]).condition for each in situations]
        codes += [answer.code for answer in answers]
        played = [known.within(each) for each in situations]
        played += [np.take(decision.options, known.as_played(answer.option)) for answer in answers]
        python = compile(f"[{', '.join(code.python for code in codes)}]", "", "eval")
        in_python = [eval(python, {"view": view}) for view in each_view]
        js = f"(view) => [{', '.join(code.js for code in codes)}]"
        engine.run(f"globalThis.all = (text) => JSON.stringify(JSON.parse(text).map({js}))")
        assert json.loads(engine.call("all", json.dumps(list(map(plain, each_view))))) == in_python
        for code, expected, found in zip(codes, played, zip(*in_python)):
            assert (eval(code.arrays, {"views": views, "np": np}) == np.array(found)).all(), code
            # A bet that a seat cannot afford becomes its largest.
            assert (expected == np.array(found)).all() or (
                decision.name == "bet" and code.python.isdigit()
            ), code


def plain(view):
    fields = ("seat", "banker", "is_banker", "hands_left", "legal_bets", "chips", "balances", "seated")
    hand = view.hand and {"points": view.hand.points, "deng": view.hand.deng}
    return {name: getattr(view, name) for name in (*fields, "card_counts", "caught")} | {"hand": hand}


def test_the_thai_yardstick_draws_soundly_after_a_catch_that_it_would_not_have_made(desk, shorter):
    catcher = (ROOT / "bots/catcher.py").read_text()
    desk.write("own.toml", "seats = 4\n[rules]\npreset = 'thai'")
    eager = "class Bot:\n    bet = lambda self, view: 10\n    catch = lambda self, view: 3\n"
    found = desk.json(
        "review",
        desk.write("eager.py", f"{eager}    draw = lambda self, view: view.hand.points <= 3"),
        "--league",
        "own.toml",
    )
    assert found["cost_of_draws"] > 0
    assert (found["mistakes"], found["loss_as_player"] > 0) == (None, True)
    names = {}
    exec(catcher, names)
    table = {"seat": 0, "banker": 0, "rules": "thai", "seats": 3, "card_counts": (2, 3, 2)}
    caught = {"caught": (False, True, False), "shown": ("7c Kd", "2c 2d Ks", None)}
    assert not names["Bot"]().draw(View.example(hand="7c Kd", **table, **caught))


def test_draws_that_the_rules_force_are_no_mistakes(desk, shorter):
    desk.write("own.toml", "seats = 2\n[rules]\nmust_draw_below = 4")
    found = desk.json("review", desk.bot("timid", "return False"), "--league", "own.toml")
    assert min(mistake["points"] for mistake in found["mistakes"]) == 4


def test_a_bot_that_checks_its_own_notes_is_judged_and_gets_no_change_that_makes_it_fault(desk):
    desk.write("own.toml", "seats = 2")
    draw = "assert view.is_banker or view.bets[view.seat] == self.last\nreturn view.hand.points <= 2"
    bot = desk.bot("notes", draw, "self.last = 10\nreturn 10")
    done = desk.arena("review", bot, "--league", "own.toml", "--format", "json")
    assert ({each["decision"] for each in json.loads(done.stdout)["advice"]}, done.stderr) == ({"draw"}, "")


def test_a_slow_bot_is_told_that_its_review_was_short(desk, monkeypatch):
    monkeypatch.setattr("arena.authoring.review.SECONDS", 0.01)
    bot = desk.bot("mine", "sum(range(5000))\nreturn True")
    assert "may have been missed" in " ".join(desk.arena("review", bot).stdout.split())
