"""The Thai table and the house rules, against the rule sheet's own examples."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from support import ROOT

from arena import Card, Hand, View, payoff
from arena.game.dealing import SeededDeals
from arena.game.presets import rules_from
from arena.game.tables import Tables
from arena.scoring.luck import luck_of
from arena.scoring.measures import FINE, results_of
from arena.strategy.features import NAMES, names_of
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Seating


@pytest.mark.parametrize(
    ("settings", "player", "banker", "change"),
    [
        ({"aces": "high"}, "Qc Kd Ah", "Jh Qh Ks", 150),
        ({"aces": "high"}, "Ac 2d 3h", "4c 3d", -50),
        ({"aces": "high"}, "Ac Ad Ah", "Kc Kd Kh", 250),
        ({"aces": "both"}, "Ac 2d 3h", "2c 3d 4h", -150),
        ({"aces": "both"}, "Kc Ad 2h", "2c 2d", -100),
        ({"ties": "difference"}, "7c 8c", "2d 3d Kd", -50),
    ],
)
def test_what_a_hand_pays(settings, player, banker, change):
    assert 50 * payoff(player, banker, settings) == change


def test_a_hand_keeps_to_its_rules():
    drawn = View.example(hand="Qc Kd", rules="thai").hand.plus("Ah")
    assert (drawn.kind, Hand.parse("Qc Kd Ah").kind, eval(repr(drawn))) == ("straight", "points", drawn)
    assert Hand.parse("Qc Kd", "thai") == Hand.parse("Qc Kd")


def test_the_worked_example_of_a_catch():
    hands = "3c 2c 2d", "2s 3h Ks", "Ah Ad Qc", "6s Kd 9h"
    cards = np.array([[Card.parse(card).index for card in hand.split()] for hand in hands])
    deals = SimpleNamespace(cards=cards[None, :, :, None], lots=None)
    answers = {"bet": [0] * 4, "catch": [2] * 4, "draw": [1, 1, 1, 0]}
    tables = Tables(rules_from("thai"), deals)
    tables.play(lambda _, decision, who: np.array(answers[decision.name])[:, None] * who, turns=1)
    assert (tables.chips[:, 0] - 1000).tolist() == [30, 0, -20, -10]
    assert tables.record[0].caught[:, 0].tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"catch_min": 4}, "catch_min"),
        ({"aces": "top"}, "aces"),
        ({"preset": "thai", "must_draw_below": 8}, "must_draw_below"),
        ({"preset": "casino", "catching": True}, "catching"),
    ],
)
def test_a_setting_that_makes_no_sense_is_refused_by_name(settings, key):
    with pytest.raises(ValueError, match=f"^{key}: "):
        rules_from(settings)


class Peeking:
    """As banker it catches those who drew, and then goes by their third cards."""

    batched = True

    def bet(self, views):
        return views.legal_bets[:, -1]

    def catch(self, views):
        return np.full(len(views), 3)

    def draw(self, views):
        winning = (views.shown.points * views.caught).max(axis=1) < views.hand.points
        return np.where(views.caught.any(axis=1), winning, views.hand.points <= 4)


@pytest.mark.parametrize("settings", [{}, {"ties": "difference", "must_draw_below": 4, "chips": 300}])
def test_the_luck_of_a_banker_who_has_seen_third_cards_averages_to_nothing(settings):
    rules, count = rules_from({"preset": "thai", **settings}), 40_000
    deals = SeededDeals("peek", range(count), rules.turns(4), 4)
    lineups = np.arange(4)[:, None].repeat(count, axis=1)
    # One seat alone peeks, or the seats' errors would cancel.
    plain = type("Plain", (Peeking,), {"catch": None})
    agents = {seat: LocalAgent(plain if seat else Peeking, rules, 4, count) for seat in range(4)}
    tables = Tables(rules, deals).play(Seating(lineups, agents).answer)
    luck, results = luck_of(tables, deals) / FINE, results_of(tables)
    removed = results[:, 0].var(axis=1) / (results - luck)[:, 0].var(axis=1)
    print(settings, "variance of wins and chips is smaller by", removed)
    assert np.abs(luck.mean(axis=2) / luck.std(axis=2) * count**0.5).max() < 3.5
    assert (removed > 2).all()


def test_a_thai_league_from_start_to_finish(desk, short_reviews):
    desk.arena("init", ".", "--rules", "thai")
    desk.write(
        "league.toml", (desk / "league.toml").read_text().replace("20000", "300").replace("= 6", "= 3")
    )
    assert {row["faults"] for row in desk.run().values()} == {0}
    match = next(
        match
        for match in desk.export("--bot", "my_bot")
        if any(hand["caught"] and len(hand["cards"][hand["banker"]]) == 3 for hand in match["hands"])
    )
    assert re.search(r"catches .*\n(.*\n)+.*then draws", desk.arena("replay", match["match"]).stdout)
    desk.arena("publish", "--out", "results.zip")
    desk.arena("verify", "results.zip")
    review = desk.json("review", ROOT / "bots/chaser.py", "--league", "league.toml")
    assert (review["against"], list(review["costs"]), review["loss_as_player"] > 0) == (
        "catcher",
        ["bet", "draw", "catch"],
        True,
    )
    assert (names_of(rules_from("classic")), len(names_of(rules_from("thai")))) == (NAMES, 93)
