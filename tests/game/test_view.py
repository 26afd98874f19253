import copy
import pickle
import random

import numpy as np
import pytest

from arena import Hand, View, Views, play
from arena.game.presets import PRESETS
from arena.strategy.view import FIELDS


def test_an_example_view_of_a_draw():
    view = View.example(hand="7d Ks", chips=[50, 900, 20], is_banker=True, shown=[None, "9c Jc", None])
    assert (view.hand.points, view.chips, view.banker, view.seat) == (7, (50, 900, 20), 0, 0)
    assert (view.shown[1], view.legal_bets, view.rules.bank_turns) == (Hand.parse("9c Jc"), (), 3)


def test_an_example_view_fills_in_what_follows_from_the_rest():
    last = View.example(seat=0, hands_left=0)
    assert (last.banker, last.hand_number, len(last.history)) == (5, 12, 11)
    gone = View.example(hand="2c 3d", seated=[True, False, True])
    assert (gone.seat, gone.chips[1], gone.bets, gone.card_counts, gone.hands_left) == (
        2,
        0,
        (0, 0, 10),
        (2, 0, 2),
        5,
    )
    casino = View.example(hand="2c 3d", rules="casino", seats=3)
    assert (casino.bets, casino.hands_left, casino.legal_bets) == ((0, 1000, 1000), 19, ())
    bidding = View.example(rules="casino")
    assert (bidding.banker, bidding.legal_bets) == (None, ())
    assert View.example(rules="casino", decision="rebuy").chips[1] == 0
    assert len(View.example(rules="casino", decision="stay", hand_number=3).history) == 3


@pytest.mark.parametrize(
    "fields",
    [
        {"hands_left": 12},
        {"hands_left": 0, "hand_number": 1},
        {"is_banker": True},
        {"seat": 1, "seated": [True, False, True]},
        {"hand": "9c Kd"},
        {"hand": "2c 3d", "bets": [10, 10], "banker": 0},
        {"hand": "2c 3d", "seat": 1, "banker": 0, "card_counts": [3, 2]},
        {"hand": "2c 3d", "rules": "casino", "shown": [None, None, "9c Kd"]},
        {"rules": "casino", "decision": "bet"},
        {"rules": "casino", "seats": 8},
        {"history": [{}], "hand_number": 5},
    ],
)
def test_a_view_that_no_game_gives_is_refused(fields):
    with pytest.raises(ValueError, match=r"game|view|table|rules|history"):
        View.example(**fields)


@pytest.mark.parametrize("rules", PRESETS)
def test_every_view_that_a_game_gives_can_be_made_as_an_example(rules):
    seen = []

    def method(name, answer):
        return lambda _, view: seen.append((name, view)) or answer(view)

    answers = {
        "bet": lambda view: random.choice(view.legal_bets),
        "bid": lambda _: random.choice((0, 1, 10)),
        "stay": lambda _: random.random() < 0.95,
        "draw": lambda _: random.random() < 0.5,
        "catch": lambda _: random.choice((0, 2, 3)),
    }
    bot = type("Bot", (), {name: method(name, answer) for name, answer in answers.items()})
    play([bot] * 3, matches=6, rules=rules)
    for name, view in seen[::7]:
        fields = {field: getattr(view, field) for field in FIELDS}
        assert View.example(decision=name, rules=rules, history=view.history, **fields) == view


def test_examples_have_histories_and_make_views_for_a_batched_bot():
    won = {"bets": [0, 50], "hands": ["2c 3d", "9c Jc"]}
    early, later = View.example(seats=2), View.example(history=[won, {}])
    assert (later.chips, later.hand_number, later.history[0].hands[1].deng) == ((900, 1100), 3, 2)
    views = Views.of([early, later])
    assert views.history.banker.tolist() == [[-1, -1], [0, 1]]
    assert (views.hand.points.tolist(), views.chips[1].tolist(), views[1]) == ([-1, -1], [900, 1100], later)
    assert ("2 views of bet" in repr(views), "chips=(900, 1100)" in repr(views)) == (True, True)
    with pytest.raises(ValueError, match="one decision"):
        Views.of([early, View.example(seats=2, hand="2c 3d")])


def test_an_example_view_of_a_bet():
    view = View.example(seat=0, chips=(35, 1000))
    assert (view.hand, view.legal_bets, view.bets, view.banker) == (None, (10, 20, 30), (0, 0), 1)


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
