from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import referee
from pokdeng import card as their_card
from pokdeng.hand import Hand as TheirHand

from arena import DECK, Card, Hand, payoff
from arena.game import codes
from arena.game.presets import PRESETS

TWOS, THREES = ([Hand.of(cards) for cards in combinations(DECK, size)] for size in (2, 3))


def test_the_counts_of_two_card_hands():
    counts = Counter((hand.points if hand.kind == "pok" else "other", hand.deng) for hand in TWOS)
    assert counts == {(9, 1): 96, (9, 2): 32, (8, 1): 84, (8, 2): 40, ("other", 1): 756, ("other", 2): 318}


def test_the_counts_of_three_card_hands():
    assert Counter((hand.kind, hand.deng) for hand in THREES) == {
        ("tong", 5): 52,
        ("straight_flush", 5): 44,
        ("straight", 3): 660,
        ("three_courts", 3): 144,
        ("points", 3): 1100,
        ("points", 1): 20_100,
    }


def test_the_pokdeng_package_agrees_except_on_straights_with_an_ace():
    ranks = {rank.description: rank for rank in their_card.Rank}
    suits = {suit.description.lower(): suit for suit in their_card.Suit}
    differing = Counter()
    for hand in TWOS + THREES:
        theirs = TheirHand(
            cards=[their_card.Card(ranks[str(card)[0]], suits[card.suit]) for card in hand.cards]
        )
        if (theirs.score(), theirs.deng()) != (hand.points, hand.deng):
            differing[tuple(card.rank for card in hand.cards)] += 1
    assert differing == {(1, 2, 3): 64, (1, 12, 13): 64}


@pytest.mark.parametrize(
    ("preset", "order"), [("classic", referee.CLASSIC_ORDER), ("casino", referee.CASINO_ORDER)]
)
def test_the_engines_arrays_order_every_hand_as_the_referee_does(preset, order):
    hands = TWOS + THREES
    judge, found = PRESETS[preset]().judge, np.array(list(map(codes.encode, hands)))
    values = [referee.value(str(hand).split()) for hand in hands]
    keys = [order.index(kind) * 100 + height for kind, height, _ in values]
    assert (
        np.unique(keys, return_inverse=True)[1] == np.unique(judge.strength[found], return_inverse=True)[1]
    ).all()
    assert judge.deng[found].tolist() == [deng for *_, deng in values]
    assert list(map(judge.hand, found.tolist())) == hands


@pytest.mark.parametrize(
    ("player", "banker", "change"),
    [
        ("9c Jc", "8d Ks", 100),
        ("8d Ks", "4c 4h", 0),
        ("8d Ks", "5c 5h 5s", 50),
        ("2c 3d 4h", "Qh Kd Ks", 150),
        ("Qc Kd Ah", "2c Td", -50),
        ("7c 8c", "2d 3d Kd", 0),
        ("2c 2d 5h", "3s 4s", 50),
        ("4h 6h 5h", "Ac Ad As", -250),
    ],
)
def test_worked_examples(player, banker, change):
    assert 50 * payoff(Hand.parse(player), Hand.parse(banker)) == change


def test_in_casino_a_straight_flush_beats_a_tong():
    assert 50 * payoff(Hand.parse("4h 6h 5h"), Hand.parse("Ac Ad As"), "casino") == 250


def test_hands_and_cards_are_immutable_and_hashable():
    hand = Hand.parse("9c Jc")
    assert {hand.plus("2d"), hand.plus(Card(2, "d"))} == {Hand.parse("9c Jc 2d")}
    assert [str(card) for card in hand.cards] == ["9c", "Jc"]
    for target, field in ((hand, "points"), (hand.cards[0], "rank")):
        with pytest.raises(AttributeError):
            setattr(target, field, 1)


@pytest.mark.parametrize("text", ["", "9c", "9c 9c", "9c Jx", "1c 2c", "Ac 2c 3c 4c"])
def test_a_bad_hand_is_refused(text):
    with pytest.raises(ValueError, match=r"card"):
        Hand.parse(text)
