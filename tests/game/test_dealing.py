from hashlib import sha256, shake_256

import numpy as np
from scipy.stats import chisquare

from arena import DECK
from arena.game.dealing import SeededDeals


def test_dealing_is_uniform_and_never_repeats_a_card():
    tops = SeededDeals("uniform", range(30_000), 2, 8).cards.reshape(2, 24, -1).astype(int)
    assert (np.diff(np.sort(tops, axis=1), axis=1) > 0).all()
    for place in tops.reshape(48, -1):
        assert chisquare(np.bincount(place, minlength=52)).pvalue > 0.0001
    pairs = np.bincount(tops[0, 0] * 52 + tops[0, 23], minlength=52 * 52)[~np.eye(52, dtype=bool).ravel()]
    across_hands = np.bincount(tops[0, 0] * 52 + tops[1, 0])
    assert min(chisquare(pairs).pvalue, chisquare(across_hands).pvalue) > 0.001


def test_a_deal_depends_on_its_number_and_not_on_its_batch():
    assert (
        SeededDeals("s", [7], 6, 2).cards[..., 0] == SeededDeals("s", range(10), 6, 2).cards[..., 7]
    ).all()


def test_the_method_that_the_docs_give():
    stream = shake_256(sha256(b"golden").digest() + b"cards 1").digest(4 * 6)
    deck = list(range(52))
    for place in range(6):
        pick = place + (int.from_bytes(stream[4 * place : 4 * place + 4], "little") * (52 - place) >> 32)
        deck[place], deck[pick] = deck[pick], deck[place]
    assert SeededDeals("golden", [1], 6, 2).cards[0].ravel().tolist() == deck[:6]


def test_the_golden_deal():
    """Stored matches replay only while this holds."""
    deals = SeededDeals("golden", [1], 6, 2)
    assert " ".join(str(DECK[card]) for card in deals.cards[5].ravel()) == "As 2s 8s 4s Ac 3c"
    assert deals.lots[0].ravel().tolist() == [1442105704, 585278382]
