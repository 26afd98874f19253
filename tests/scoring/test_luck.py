"""Luck must average to nothing whatever the bots do, and yet explain most of what happens."""

import numpy as np
import pytest

from arena import play
from arena.game.dealing import SeededDeals
from arena.game.presets import rules_from
from arena.game.tables import Tables
from arena.scoring.luck import luck_of
from arena.scoring.measures import FINE, WHOLE_WIN, results_of
from arena.scoring.win_model import win_chances


def odd_bots(tables, decision, who):
    """By seat: all-in, random, a card counter, one that always draws, a chaser, and one that never draws."""
    points, last = tables.judge.points[tables.hands], len(decision.options) - 1
    random = np.random.default_rng(tables.turn * 100 + len(decision.name)).integers(last + 1, size=who.shape)
    if decision.name == "draw":
        others_drew = (tables.card_counts == 3).sum(axis=0)
        counting = points <= 3 + others_drew + 2 * (tables.shown >= 0).any(axis=0)
        moves = [points <= 4, random, counting, 1, points <= 5, 0]
    elif decision.name == "bet":
        moves = [last, random, last // 2, 0, last * (tables.chips < tables.chips.max(axis=0)), last]
    else:
        moves = [random * (decision.name != "stay" or tables.turn == 9)] * 6
    return np.choose(tables.seat % 6, np.broadcast_arrays(who, *moves)[1:]).astype(np.uint16) * who


def usual_bots(tables, decision, who):
    if decision.name == "draw":
        return (tables.judge.points[tables.hands] <= 4) * who
    return odd_bots(tables, decision, who) * (decision.name == "bet")


def played(rules, seats, count, answer):
    rules = rules_from(rules)
    deals = SeededDeals("luck", range(count), rules.turns(seats), seats)
    return Tables(rules, deals).play(answer), deals


@pytest.mark.parametrize(
    ("rules", "seats", "count"),
    [
        ({}, 2, 60_000),
        ({}, 6, 20_000),
        ({"chips": 120}, 8, 8000),
        ({"max_bet": 1000}, 3, 30_000),
        ({"preset": "casino"}, 6, 10_000),
        ({"preset": "casino", "buy_in": 500, "balance": 1000, "hands": 5}, 2, 40_000),
    ],
)
def test_luck_averages_to_nothing_for_odd_bots(rules, seats, count):
    luck = luck_of(*played(rules, seats, count, odd_bots))
    z = luck.mean(axis=2) / luck.std(axis=2) * count**0.5
    print(f"largest z {np.abs(z).max():.1f}")
    assert np.abs(z).max() < 3.5


def test_it_explains_most_of_an_ordinary_match():
    tables, deals = played({}, 6, 3000, usual_bots)
    results = results_of(tables)
    left = (results - luck_of(tables, deals) / FINE).var(axis=2) / results.var(axis=2)
    assert left[0].max() < 0.2
    assert left[1].max() < 0.1


def test_a_tables_luck_does_not_depend_on_the_others_in_its_batch():
    rules = rules_from({"max_bet": 10_000_000, "bet_step": 99_999, "chips": 100_000_000})

    def luck(numbers):
        deals = SeededDeals("s", numbers, rules.turns(8), 8)
        return luck_of(Tables(rules, deals).play(lambda tables, _, who: who * (tables.seat % 2)), deals)

    assert np.array_equal(
        luck(range(2000))[..., 1500:1505], np.dstack([luck([1500 + each]) for each in range(5)])
    )


def test_chances_add_up_come_true_about_as_often_as_they_say_and_end_on_the_winner():
    tables, _ = played({}, 6, 5000, usual_bots)
    chances, wins = win_chances(tables), results_of(tables)[0] / WHOLE_WIN
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert chances[-1] == pytest.approx(wins)
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        said = (chances[:-1] >= low) & (chances[:-1] < low + 0.2)
        assert np.broadcast_to(wins, said.shape)[said].mean() == pytest.approx(
            chances[:-1][said].mean(), abs=0.08
        )


class Steady:
    limit = 4

    def bet(self, view):
        return 50

    def draw(self, view):
        return view.hand.points <= self.limit


class Nearly(Steady):
    def draw(self, view):
        return super().draw(view) != (str(view.hand) == "As 5h")


def test_where_duplicates_cancel_the_luck_the_correction_adds_none():
    for twin in play([Steady] * 3, matches=300):
        assert (twin.win_share_low, twin.win_share, twin.win_share_high, twin.chips_high) == (
            1 / 3,
            1 / 3,
            1 / 3,
            0,
        )
    nearly, _ = play([Nearly, Steady], matches=4000)
    assert 0 < nearly.chips_high - nearly.chips < 0.5


def test_a_very_short_run_shows_plain_means():
    class Bold(Steady):
        limit = 6

    short, long = (play([Bold, Steady], matches=matches)[0] for matches in (58, 60))
    assert (short.chips == short.raw_chips, long.chips == long.raw_chips) == (True, False)
