import base64
import runpy
from itertools import permutations

import numpy as np
import pytest
import referee
from draw_tables import closers_table
from support import ROOT

from arena import DECK, Hand
from arena.authoring.solver.charts import chart
from arena.authoring.solver.equilibrium import banker_gains, losses, player_gains, solve
from arena.authoring.solver.payoffs import CODES, DEALS, HIGH, JUDGE, KIND, LOW, POK, payoffs
from arena.game.codes import encode
from arena.game.presets import rules_from
from arena.game.presets.classic import Classic

POINTS = JUDGE.points[CODES]


def drawing_up_to(points):
    return np.array([points >= POINTS] * 3, float)


def value_of(player, banker):
    standing, drawing = player_gains(banker, Classic())
    return float(standing @ (1 - player[0]) + drawing @ player[0])


def test_there_are_169_kinds():
    assert len(set(KIND)) == 169


def test_the_known_edge_of_5_against_4():
    assert round(100 * value_of(drawing_up_to(5), drawing_up_to(4)), 4) == 0.6751


def test_payoffs_agree_with_counting_one_by_one():
    chance, names = np.random.default_rng(1), list(map(str, DECK))
    for player, banker in chance.choice(np.flatnonzero(~POK), (12, 2)):
        mine, theirs = ([names[LOW[hand]], names[HIGH[hand]]] for hand in (player, banker))
        rest = [card for card in names if card not in mine + theirs]
        for drew, bank_drew in np.ndindex(2, 2):
            thirds = permutations(rest, 2) if len(rest) == 48 else []
            total = sum(
                referee.multiple(mine + [a] * drew, theirs + [b] * bank_drew, referee.CLASSIC_ORDER)
                for a, b in thirds
            )
            assert payoffs(Classic())[drew, bank_drew, player, banker] * DEALS == pytest.approx(total)


def test_neither_sides_best_response_gains_anything():
    """Over all 1,326 hands, so not even by telling suits apart."""
    draws, value = solve(Classic())
    assert player_gains(draws, Classic()).max(axis=0).sum() == pytest.approx(value, abs=1e-12)
    assert banker_gains(draws, Classic()).max(axis=1).sum() == pytest.approx(-value, abs=1e-12)
    assert min(losses(drawing_up_to(5), Classic())) > 0.001


def test_the_solved_bot_and_the_docs_hold_the_solvers_charts():
    bot, docs = runpy.run_path(str(ROOT / "bots/solved.py")), (ROOT / "docs/solution.md").read_text()
    charts = [chart(draws) for draws in solve(Classic()).draws]
    for name, lines in zip(["PLAYER", "BANKER_AGAINST_A_STAND", "BANKER_AGAINST_A_DRAW"], charts):
        assert bot[name].strip("\n") == "\n".join(map(str.rstrip, lines))
    assert "\n".join("    ".join(row).rstrip() for row in zip(*charts)) in docs
    assert f"{-100 * solve(Classic()).value:.4f}%" in docs


def test_the_solved_bots_review_finds_no_loss(desk, short_reviews):
    found = desk.json("review", ROOT / "bots/solved.py")
    nothing = ("loss_as_player", "loss_as_banker", "cost_of_bets", "cost_of_bets_low", "cost_of_draws_high")
    assert ({found[key] for key in nothing}, found["mistakes"]) == ({0}, [])


def test_a_review_measures_a_threshold_bot_exactly(desk, short_reviews):
    bot = desk.bot("four")
    found = desk.json("review", bot)
    assert [found["loss_as_player"], found["loss_as_banker"]] == pytest.approx(
        100 * np.array(losses(drawing_up_to(4), Classic()))
    )
    against_perfect = solve(Classic()).value - value_of(drawing_up_to(4), solve(Classic()).draws)
    assert sum(each["cost"] for each in found["mistakes"] if each["situation"] == "player") == pytest.approx(
        100 * against_perfect
    )
    text = desk.arena("review", bot, "--details").stdout
    assert all(
        words in text
        for words in ("As banker against a draw", "s*", "should draw", "under classic rules at 6 seats")
    )


def test_a_review_estimates_a_random_bot_and_sees_suits(desk, short_reviews):
    draw = """
    points, heart_first = view.hand.points, view.hand.cards[0].suit == "h"
    return random.random() < 0.3 if points == 5 else points < 5 or heart_first
    """
    found = desk.json("review", desk.bot("mixed", draw, top="import random"))
    hearts = np.mean([LOW % 4 == 2, HIGH % 4 == 2], axis=0)
    truth = np.array([np.select([POINTS == 5, POINTS < 5], [0.3, 1], hearts)] * 3)
    assert [found["loss_as_player"], found["loss_as_banker"]] == pytest.approx(
        100 * np.array(losses(truth, Classic())), abs=0.03
    )


def test_a_broken_bot_is_not_reviewed(desk):
    assert "raised KeyError" in desk.arena("review", desk.bot("broken", "{}[0]"), status=1).stderr


def test_a_league_agrees_with_the_enumerated_gain(desk):
    desk.write("bots/solved.py", (ROOT / "bots/solved.py").read_bytes())
    desk.bot("four")
    desk.league("seed = 1\n[rules]\nchips = 1_000_000\nmin_bet = 100\nmax_bet = 100", matches=100_000)
    row = desk.run()["solved"]
    perfect, four = solve(Classic()).draws, drawing_up_to(4)
    expected = 3 * 100 * (value_of(perfect, four) - value_of(four, perfect))
    print(f"enumerated {expected:.2f}, league {row['chips_low']:.2f} to {row['chips_high']:.2f}")
    assert 0 < row["chips_low"] < expected < row["chips_high"]


def test_closers_table_is_the_judges():
    assert base64.b64decode(runpy.run_path(ROOT / "bots/closer.py")["TABLE"]) == closers_table().tobytes()


def test_the_solver_follows_house_rules():
    thai, forced = (
        solve(rules_from(rules)) for rules in ("thai", {"must_draw_below": 6, "ties": "difference"})
    )
    queen_king = np.flatnonzero(np.isin(CODES, [encode(Hand.parse("Qc Kd"))]))
    gains = [
        player_gains(solution.draws, rules)[1, queen_king]
        for solution, rules in ((thai, rules_from("thai")), (thai, Classic()))
    ]
    assert (gains[0] > gains[1]).all()
    assert len({round(solution.value, 6) for solution in (thai, forced, solve(Classic()))}) == 3
