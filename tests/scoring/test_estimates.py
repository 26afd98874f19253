"""Among equal bots the truth is known: an even share of wins, and no chips."""

import numpy as np
import pytest
from scipy.stats import t
from support import slow

from arena.authoring.compare import LOOKS, look_at, settle
from arena.authoring.evaluation import over_rotations
from arena.game.dealing import SeededDeals
from arena.game.presets import rules_from
from arena.game.tables import Tables
from arena.league.lineups import balanced_groups
from arena.scoring.estimates import Estimate, Samples, average, estimate, rank_ranges, student_t
from arena.scoring.measures import CHIPS, WINS
from arena.scoring.scores import scores_of


class RandomPlay:
    def __init__(self):
        self.chance = np.random.default_rng(1)

    def answer(self, tables, decision, who):
        """Any bet, and the usual draw but for one time in five."""
        if decision.name == "draw":
            return ((tables.judge.points[tables.hands] <= 4) != (self.chance.random(who.shape) < 0.2)) * who
        return self.chance.integers(len(decision.options), size=who.shape, dtype=np.uint16) * who


def leagues(count, bots, seats, deals):
    """Real matches on the real schedule. For each league, a samples of chips and one of wins."""
    rules, players = rules_from("classic"), RandomPlay()
    cards = SeededDeals("coverage", range(count * deals), rules.turns(seats), seats)
    starts = range(0, count * deals, deals)
    lineups = np.hstack([balanced_groups("s", bots, seats, range(start, start + deals)) for start in starts])
    scores = over_rotations(
        scores_of(Tables(rules, cards).play(players.answer), cards, lineups, turn) for turn in range(seats)
    )
    for start in starts:
        own = scores.of_deals(slice(start, start + deals))
        yield own.samples(CHIPS), own.samples(WINS)


@pytest.mark.parametrize(
    ("bots", "sizes", "deals", "count"),
    [(6, [6], 30, 400), slow(6, [6], 120, 200), (40, [6], 120, 30), slow(8, [2, 4, 8], 120, 100)],
)
def test_intervals_and_rank_ranges_hold_the_truth(bots, sizes, deals, count):
    held, misranked = [[], []], []
    for league in zip(*(leagues(count, bots, seats, deals * bots // seats) for seats in sizes)):
        for measure, truth in enumerate([0, np.mean([1 / seats for seats in sizes])]):
            found = average(
                [estimate(lambda samples=size[measure]: [samples], bots, True) for size in league]
            )
            held[measure] += list(np.abs(found.mean - truth) <= found.margin())
            misranked += [
                (low, high) != (1, bots) for _, low, high in rank_ranges(found, range(bots)).values()
            ]
    coverage = np.mean(held, axis=1)
    print(f"coverage of chips and wins {coverage}, ranges that rule out a place {np.mean(misranked):.3f}")
    assert coverage == pytest.approx([0.95, 0.95], abs=0.02)
    assert np.mean(misranked) <= 0.06


class AlikeButForBets:
    def answer(self, tables, decision, who):
        """Each bets its most or its least by its standing, and so runs short once in a long while."""
        if decision.name == "draw":
            return (tables.judge.points[tables.hands] <= 4) * who
        behind = tables.chips < tables.chips.max(axis=0)
        return (9 * (behind | (self.place > 0)) * (self.place < 2) * who).astype(np.uint16)


@pytest.mark.parametrize("deals", [100, 400, 2000])
def test_intervals_hold_where_only_rare_events_are_left_after_the_correction(deals):
    rules, seats, total, players = rules_from("classic"), 4, 40_000, AlikeButForBets()
    cards, lineups = SeededDeals("rare", range(total), rules.turns(seats), seats), np.arange(seats)[:, None]

    def rotation(turn):
        players.place = np.roll(lineups, turn, axis=0)
        return scores_of(Tables(rules, cards).play(players.answer), cards, lineups, turn)

    scores = over_rotations(map(rotation, range(seats)))

    def of(start, stop):
        return estimate(
            lambda: [scores._replace(totals=scores.totals[..., start:stop]).samples(CHIPS)], seats, False
        )

    truth, parts = of(0, total).mean, [of(start, start + deals) for start in range(0, total, deals)]
    held = np.mean([np.abs(each.mean - truth) <= each.margin() for each in parts])
    print(f"coverage {held:.3f}")
    assert held > 0.93


@pytest.mark.parametrize("same_bots", [True, False])
def test_pairing_sees_a_small_lead_through_shared_luck(same_bots):
    chance = np.random.default_rng(2)
    luck = chance.integers(-1000, 1000, 200)
    totals = np.array([luck + 10 + chance.integers(-5, 6, 200), luck, luck])
    bots = np.arange(3)[:, None].repeat(1 if same_bots else 200, axis=1)
    found = estimate(lambda: [Samples(bots, totals, 1)], 3, True)
    assert found.margin().min() > 50
    assert rank_ranges(found, [0, 1, 2]) == {0: (1, 1, 1), 1: (2, 2, 3), 2: (2, 2, 3)}


@pytest.mark.parametrize("alpha", [0.05, 0.05 / 99, 0.05 / 3999])
def test_the_critical_values(alpha):
    samples = np.array([30, 50, 1000])
    assert student_t(alpha, samples) == pytest.approx(t.isf(alpha / 2, samples - 1), rel=1e-3)


@pytest.mark.parametrize(
    ("outcomes", "negligible"),
    [(None, 0), ([3, -1, -1, -1] + [0] * 76, 0), ([-20] + [1] * 20 + [0] * 2000, 0.25)],
    ids=["normal", "rare and lopsided", "rarer, with a stop on what is negligible"],
)
def test_repeated_looks_give_few_false_verdicts(outcomes, negligible):
    chance = np.random.default_rng(3)

    def differences(count):
        return chance.choice(outcomes, count) if outcomes else chance.standard_normal(count)

    false = np.mean([settled(differences, negligible)[0] != "undecided" for _ in range(1000)])
    print(f"false verdicts {false:.3f}")
    assert false < 0.05


def settled(differences, negligible):
    """The verdict, and the matches that it took."""
    seen = np.empty(0)

    def play_up_to(matches):
        nonlocal seen
        seen = np.append(seen, differences(matches // 6 - len(seen)))
        deals, mean, variance = (
            np.array([each]) for each in (len(seen), seen.mean(), seen.var() / len(seen))
        )
        return look_at(Estimate(deals, mean, variance, None, mean, mean, mean), np.count_nonzero(seen))

    return settle(play_up_to, negligible).verdict, 6 * len(seen)


def test_a_comparison_stops_as_soon_as_it_is_settled():
    chance = np.random.default_rng(4)
    assert settled(lambda count: chance.normal(-1, 1, count), 0.01) == ("b", LOOKS[0])
    assert settled(np.zeros, 0.01) == ("undecided", LOOKS[1])
    assert settled(lambda count: chance.normal(0, 9, count), 0.01) == ("undecided", LOOKS[-1])
