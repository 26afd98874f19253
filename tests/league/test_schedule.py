from collections import Counter
from hashlib import sha256
from itertools import combinations

import numpy as np
import pytest

from arena.entries.limits import Limits
from arena.game.presets import rules_from
from arena.league.league import League
from arena.league.lineups import Apart
from arena.league.schedule import MOST_TABLES, Schedule
from arena.scoring.voids import Voids


def schedule(entrants, seats, matches, house=0):
    league = League(
        seats=tuple(seats),
        matches_per_bot=matches,
        gauntlet=bool(house),
        rules=rules_from("classic"),
        limits=Limits(),
    )
    return Schedule(league, "seed", range(house, house + entrants), range(house))


def bots_at(plan, block):
    slots, bot_in_slot = plan.lineups(block)
    assert (np.diff(np.sort(slots.astype(int), axis=0), axis=0) > 0).all(), (
        "one process has two seats of a table"
    )
    return np.array(bot_in_slot)[slots]


@pytest.mark.parametrize(
    ("entrants", "seats", "matches"),
    [(2, [2], 1), (7, [6], 1), (6, [6], 40_000), (9, [2, 5, 8], 700), (40, [6], 3000), (101, [8], 25_000)],
)
def test_every_bot_gets_as_many_matches_and_every_match_one_number(entrants, seats, matches):
    plan, played, numbers = schedule(entrants, seats, matches), Counter(), []
    for block in plan.blocks:
        assert len(block.deals) <= MOST_TABLES
        for bot, deals in enumerate(np.bincount(bots_at(plan, block).ravel())):
            played[block.seats, bot] += deals * block.seats
        numbers += [number for rotation in range(block.seats) for number in block.matches(rotation)]
    for size in seats:
        [each] = {played[size, bot] for bot in range(entrants)}
        assert matches <= each < matches + size * size
    assert sorted(numbers) == list(range(1, plan.matches + 1))
    assert [deal for block in plan.blocks for deal in block.deals] == list(
        range(1, plan.blocks[-1].deals.stop)
    )


def test_everyone_meets_and_follows_everyone_about_equally():
    plan = schedule(10, [4], 16_000)
    tables = np.hstack([bots_at(plan, block) for block in plan.blocks]).T.tolist()
    meetings = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    neighbours = Counter((table[place - 1], table[place]) for table in tables for place in range(4))
    for counts, pairs in ((meetings, 45), (neighbours, 90)):
        assert len(counts) == pairs
        assert max(counts.values()) < 1.35 * min(counts.values())


@pytest.mark.parametrize("house", [1, 2, 5, 9])
def test_a_gauntlet_gives_everyone_the_same_deals_and_opponents(house):
    plan = schedule(3, [6], 540, house)
    first, *others = (bots_at(plan, block) for block in plan.blocks)
    assert {block.deals for block in plan.blocks} == {range(1, 91)}
    assert [set(table[0]) for table in (first, *others)] == [{house}, {house + 1}, {house + 2}]
    assert all((table[1:] == first[1:]).all() for table in others)
    assert set(np.bincount(first[1:].ravel())) == {450 // house}


def test_the_golden_schedule():
    """An interrupted run resumes rightly only while this holds."""
    digest = sha256()
    for plan in (schedule(7, [2, 6], 40_000), schedule(2, [4], 30_000, house=2), schedule(90, [5], 20_000)):
        for block in plan.blocks:
            digest.update(repr((tuple(block), bots_at(plan, block).tolist())).encode())
    assert digest.hexdigest()[:16] == "055a2ed20e891ecf"


@pytest.mark.parametrize(
    ("bots", "pairs", "seats"),
    [
        (12, [(0, 1), (0, 2), (0, 3)], 6),
        (6, [(0, 1)], 5),
        (7, [(0, 1), (0, 2), (0, 3)], 4),
        (12, [(a, b) for a, b in combinations(range(12), 2) if a // 3 == b // 3], 4),
        (5, [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)], 2),
    ],
)
def test_pairs_that_are_kept_apart_never_meet_and_everyone_still_plays(bots, pairs, seats):
    field = Apart(range(bots), pairs)
    assert field.largest_table(6) == seats
    tables = field.groups("seed", seats, range(1, 1201))
    assert not Voids([seats], (), pairs).among(seats, tables).any()
    assert all(len(set(table)) == seats for table in tables.T.tolist())
    deals = np.bincount(tables.ravel())
    assert deals.min() >= (0.99 if bots == 12 else 0.4) * deals.max()
