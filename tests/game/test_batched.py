"""A batched bot is told just what an ordinary one is, and is held to the same rules."""

import numpy as np
import pytest
from support import ROOT

from arena import play
from arena.strategy.view import FIELDS

TWIN = """
import numpy as np

class Bot:
    batched = True

    def bet(self, views):
        behind = views.chips[np.arange(len(views)), views.seat] < views.chips.max(axis=1)
        return np.where(behind, views.legal_bets[:, -1], views.legal_bets[:, 0])

    def draw(self, views):
        return views.hand.points <= 4
"""


def batched(draw, top=""):
    return top + TWIN.replace("return views.hand.points <= 4", draw.replace("\n", "\n        "))


def hand_of(hands, *at):
    """As a Hand has it."""
    cards = [(rank, suit) for rank, suit in zip(hands.cards.rank[at], hands.cards.suit[at]) if rank]
    return (cards, hands.kind[at], hands.points[at], hands.deng[at]) if hands.points[at] >= 0 else None


def plain(hand):
    return hand and ([(card.rank, card.suit) for card in hand.cards], hand.kind, hand.points, hand.deng)


def row_of(views, row):
    found = {name: getattr(views, name)[row].tolist() for name in set(FIELDS) - {"hand", "shown"}}
    seats, past = range(views.chips.shape[1]), views.history
    found |= {
        "hand": views.hand and hand_of(views.hand, row),
        "shown": [hand_of(views.shown, row, seat) for seat in seats],
    }
    found["legal_bets"] = sorted(set(found["legal_bets"]))
    found["history"] = [
        (
            banker,
            past.bets[row, at].tolist(),
            [hand_of(past.hands, row, at, seat) for seat in seats],
            past.chips_after[row, at].tolist(),
        )
        for at, banker in enumerate(past.banker[row])
        if banker >= 0
    ]
    return found


def as_row(view):
    found = {
        name: list(value) if isinstance(value := getattr(view, name), tuple) else value for name in FIELDS
    }
    found |= {
        "hand": plain(view.hand),
        "shown": list(map(plain, view.shown)),
        "banker": -1 if view.banker is None else view.banker,
    }
    found["history"] = [
        (each.banker, list(each.bets), list(map(plain, each.hands)), list(each.chips_after))
        for each in view.history
    ]
    return found


@pytest.mark.parametrize("rules", [{"chips": 150}, {"preset": "casino", "buy_in": 600, "hands": 8}])
def test_views_hold_what_each_view_does(rules):
    ordinary, kept = [], []
    moves = {"bet": 100, "draw": True, "bid": 1, "rebuy": True, "stay": True}

    def noting(notes, answer):
        return {
            name: lambda _, seen, move=move: (notes.append(seen), answer(seen, move))[1]
            for name, move in moves.items()
        }

    one = type("One", (), noting(ordinary, lambda _, move: move))
    other = type("Other", (), noting([], lambda _, move: move))
    many = type("Many", (), noting(kept, lambda views, move: [move] * len(views)) | {"batched": True})
    for bot in (one, many):
        play([bot, other, other], matches=30, rules=rules)
    assert [row_of(views, row) for views in kept for row in range(len(views))] == list(map(as_row, ordinary))
    with pytest.raises(ValueError, match="read-only"):
        kept[0].chips[0, 0] = 1
    assert (kept[0].features.dtype, kept[0].rank_by) == (np.float32, "wins")


@pytest.mark.parametrize("preset", ["classic", "casino"])
def test_it_plays_move_for_move_as_its_ordinary_twin(desk, preset):
    desk.plain_bots(2)
    desk.league(f"seed = 1\n[rules]\npreset = '{preset}'")
    for source in ((ROOT / "bots/chaser.py").read_text(), TWIN):
        desk.write("bots/twin.py", source)
        desk.run()
    assert desk.export("--run", 1) == desk.export("--run", 2)


def test_an_authors_tools_take_one(desk):
    path = desk.write("twin.py", TWIN)
    desk.arena("check", path)
    assert (
        "scored the same at every deal"
        in desk.arena("compare", path, ROOT / "bots/chaser.py", "--seats", 2).stdout
    )


@pytest.mark.parametrize(
    ("draw", "words", "whole_call"),
    [
        ("return np.where(views.hand.points == 7, 7, 0)", "draw returned 7; allowed: False or True", False),
        (
            "return [None if points == 7 else 1.0 for points in views.hand.points]",
            "draw returned None",
            False,
        ),
        (
            "return views.hand.points[:, None] <= 4",
            "1); expected an answer for each of the views: shape (",
            True,
        ),
        ("return True", "draw returned True; expected an answer for each", True),
        ("return 10**5000", "draw returned a huge number; expected", True),
        ("return views.chipz", "views have no field 'chipz'", True),
    ],
)
def test_a_fault_is_for_its_row_or_for_the_call(desk, draw, words, whole_call):
    desk.league("seats = 2")
    out = desk.arena("check", desk.write("a.py", batched(draw)), "--league", "league.toml", status=1).stdout
    faults, decisions = (int(out.split()[place].replace(",", "")) for place in (1, 4))
    assert (words in out, faults > decisions / 3) == (True, whole_call), out


def test_a_call_has_the_time_of_all_its_questions_and_no_more(desk):
    desk.league("seats = 2\n[limits]\nmove_seconds = 0.02\naverage_move_ms = 20")
    slow = desk.write(
        "slow.py", batched("time.sleep(0.003 * len(views))\nreturn views.hand.points <= 4", "import time")
    )
    desk.arena("check", slow, "--league", "league.toml")
    stuck = desk.write("stuck.py", batched("time.sleep(999)", "import time"))
    assert "time limit" in desk.arena("check", stuck, "--league", "league.toml", status=1).stdout


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (batched("return (views.hand.points <= 4).squeeze()"), "shape (1,)"),
        (batched("return [True] * len(views)").replace("batched = True", ""), "needs batched = True"),
        (batched("return open('model.bin')"), "only the files that were entered"),
    ],
)
def test_check_finds_the_usual_slips(desk, source, words):
    desk.league("seats = 2")
    assert (
        words in desk.arena("check", desk.write("a.py", source), "--league", "league.toml", status=1).stdout
    )
