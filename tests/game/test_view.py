import copy
import pickle
import random

import numpy as np
import pytest

from arena import Hand, View, play


def test_an_example_view_of_a_draw():
    view = View.example(hand="7d Ks", chips=[5, 900, 20], is_banker=True, shown=[None, "9c Jc", None])
    assert (view.hand.points, view.chips, view.banker, view.seat) == (7, (5, 900, 20), 0, 0)
    assert (view.shown[1], view.legal_bets, view.rules.bank_turns) == (Hand.parse("9c Jc"), (), 3)


def test_an_example_view_of_a_bet():
    view = View.example(seat=0, chips=(35, 1000))
    assert (view.hand, view.legal_bets, view.bets, view.history) == (None, (10, 20, 30), (0, 0), ())


def test_an_example_view_checks_its_fields():
    with pytest.raises(TypeError, match="no field 'chip'"):
        View.example(chip=1)
    with pytest.raises(ValueError, match="seats"):
        View.example(chips=(1, 2), bets=(1, 2, 3))


def test_a_view_holds_plain_values_and_cannot_be_changed():
    view = View.example(hand="2c 3d", rules="casino")
    assert {type(each) for each in (*view.chips, *view.bets, *view.balances, view.seat, view.banker)} == {int}
    assert {type(each) for each in (*view.seated, view.is_banker)} == {bool}
    assert isinstance(view, View)
    assert copy.deepcopy(view).hand == view.hand
    for target, field in ((view, "hand"), (view, "chips"), (view.rules, "hands")):
        with pytest.raises(AttributeError):
            setattr(target, field, None)


def answering(bet, draw):
    return type("Bot", (), {"bet": lambda *_: bet, "draw": lambda *_: draw})


def test_equal_values_count_as_answers():
    plain = play([answering(50, True), answering(10, False)], matches=60)
    assert play([answering(50.0, 1), answering(np.int64(10), np.False_)], matches=60) == plain
    assert plain[0].chips == -plain[1].chips != 0


@pytest.mark.parametrize("bet", [15, 160, None, "50", [50], True, float("nan"), np.array([10, 20])])
def test_any_other_answer_says_what_was_allowed(bet):
    with pytest.raises(Exception, match=r"allowed: 10, 20, 30, .*100"):
        play([answering(bet, True), answering(10, True)], matches=2)


def test_play_makes_a_bot_for_each_match_and_repeats():
    made = []

    class Bot:
        def __init__(self):
            made.append(self)

        def bet(self, view):
            return random.choice(view.legal_bets)

        def draw(self, view):
            return np.random.random() < 0.5

    before = random.getstate()
    first = play([Bot, answering(10, False)], matches=100, seed=3)
    assert len(made) == first[0].matches == 100
    assert play([Bot, answering(10, False)], matches=100, seed="3") == first
    assert random.getstate() == before


def test_a_view_can_be_pickled_with_its_history_and_no_other_match():
    kept = []

    class Keeper:
        def bet(self, view):
            kept.append(view)
            return 10

        draw = lambda self, view: bool(kept.append(view))  # noqa: E731

    play([Keeper, Keeper], matches=400)
    for view in (kept[0], kept[len(kept) // 3], kept[-1]):
        packed = pickle.dumps(view)
        again = pickle.loads(packed)
        assert (repr(again), repr(again.history), again.rules) == (repr(view), repr(view.history), view.rules)
        assert len(packed) < 2000


def test_play_keeps_a_win_share_within_0_and_1():
    class Sound:
        bet, draw = lambda self, view: 100, lambda self, view: view.hand.points <= 4

    class Timid(Sound):
        def stay(self, view):
            return view.hand_number < 20 and view.chips[view.seat] > 10_000

    rules = {"preset": "casino", "rake_percent": 100}
    results = play([Timid, *[Sound] * 6], matches=210, rules=rules, seed=2)
    assert min(each.win_share_low for each in results) == 0
    assert max(each.win_share_high for each in results) <= 1
