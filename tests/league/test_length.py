"""Asking for a precision or a time, in place of a number of matches."""

import re
from math import inf

import pytest
from support import bot_source

from arena.league.file import usual_league
from arena.league.position import Field, Position
from arena.league.resource_use import ResourceUse
from arena.league.schedule import Schedule
from arena.league.stages import matches_to_play, plan_stage


def widest(board, column):
    return max(row[f"{column}_high"] - row[column] for row in board.values())


@pytest.mark.parametrize(
    ("more", "column", "wanted"),
    [
        ("precision = 0.5", "win_share", 0.005),
        ("precision = 0.8\nrank_by = 'chips'\nhouse = ['house.py']", "chips", 0.8),
    ],
)
def test_a_run_goes_on_until_it_has_the_precision_and_not_much_longer(desk, more, column, wanted):
    desk.plain_bots(3)
    desk.write("house.py", bot_source())
    desk.write("league.toml", f"bots = ['bots/*']\nseats = [2, 3]\nseed = 1\n{more}")
    assert 0.8 * wanted < widest(desk.run(), column) <= wanted
    assert desk.sql("select count(*) > 1, (select matches = planned_matches from runs) from stages") == [
        (1, 1)
    ]


@pytest.mark.parametrize("more", ["precision = 0.001", "minutes = 60"])
def test_matches_per_bot_is_then_the_most_to_play(desk, more):
    desk.plain_bots(2)
    desk.league(more, matches=2000)
    assert "stopped at matches_per_bot" in desk.arena("run", "league.toml").stderr
    assert {row["matches"] for row in desk.json("leaderboard")} == {2000}


def test_a_run_that_is_out_of_time_still_ends_on_whole_deals(desk):
    desk.plain_bots(3)
    desk.write("league.toml", "bots = ['bots/*']\nminutes = 0.0001\nprecision = 0.001")
    assert {row["matches"] for row in desk.run().values()} in [{3 * deals} for deals in range(1, 30)]


@pytest.mark.parametrize("minutes", [0.25, 5, 120])
@pytest.mark.parametrize("matches_a_second", [30, 5000])
def test_stages_fill_the_minutes(minutes, matches_a_second):
    """On a pretended machine, where a stage takes half a second to start."""
    league = usual_league().changed(minutes=minutes, matches_per_bot=10**8)
    field = Field(
        list(range(6)),
        [],
        [],
        dict.fromkeys(range(6), ResourceUse(decision_seconds=0.004 / matches_a_second)),
    )
    now = Position({6: 0}, 1)
    while matches := matches_to_play(league, field, now):
        last = Schedule(league, "s", field.entrants, [], plan_stage(league, field, matches, now, None))
        now = Position(
            {6: now.played[6] + matches[6]}, now.seconds + 0.5 + matches[6] / matches_a_second, inf, last
        )
    assert now.seconds == pytest.approx(60 * minutes, rel=0.05, abs=2)


def planned(bots, workers, **changes):
    league = usual_league().changed(**changes)
    field = Field(list(range(bots)), [], [], dict.fromkeys(range(bots), ResourceUse()))
    now = Position({6: 0})
    stage = plan_stage(league, field, matches_to_play(league, field, now), now, workers)
    return Schedule(league, "s", field.entrants, [], stage)


@pytest.mark.parametrize(
    ("bots", "workers", "batches"),
    [(15, None, 6), (15, 2, 6), (15, 16, 12), (15, 24, 24), (15, 500, 42), (100, None, 12), (100, 2, 6)],
)
def test_a_league_is_cut_into_as_many_batches_as_can_play_at_once(bots, workers, batches):
    schedule = planned(bots, workers)
    assert (6 * len(schedule.blocks), schedule.matches) == (batches, planned(bots, None).matches)


def test_the_seed_repeats_a_run_whatever_the_workers(desk):
    desk.plain_bots(2)
    desk.league(matches=2400)
    first = desk.run("--workers", 4)
    assert desk.run("--seed", desk.json("runs")[0]["seed"]) == first
    assert desk.sql("select count(*) from batches group by run") == [(4,), (4,)]


def test_a_large_field_does_not_spend_its_minutes_on_starting_bots():
    """On a pretended machine, where a stage takes 20 s to start and a match for each bot 4 ms."""
    league = usual_league().changed(minutes=1)
    field = Field(list(range(300)), [], [], dict.fromkeys(range(300), ResourceUse(decision_seconds=2e-6)))
    now = Position({6: 0})
    while matches := matches_to_play(league, field, now):
        last = Schedule(league, "s", field.entrants, [], plan_stage(league, field, matches, now, 2))
        now = Position({6: now.played[6] + matches[6]}, now.seconds + 20 + 0.004 * matches[6], inf, last)
    assert (now.played[6] > 2500, now.seconds < 63) == (True, True)


def test_too_close_to_call_says_how_to_ask_and_asking_settles_it(desk):
    desk.bot("on4", bet="return 100")
    desk.bot("on5", "return view.hand.points <= 5", "return 100")
    desk.league("rank_by = 'chips'\nseed = 3", matches=200)
    said = desk.arena("run", "league.toml").stdout
    [ask] = re.findall(
        r"Too close to call.*\n.* about \d+ \w+ of play would probably settle it: have (precision = [\d.]+)",
        said,
    )
    desk.write("league.toml", f"bots = ['bots/*']\nrank_by = 'chips'\nseed = 3\n{ask}")
    assert "on5 won" in desk.arena("run", "league.toml").stdout


def test_the_correction_narrows_intervals_and_can_be_turned_off(desk):
    desk.plain_bots(6)
    desk.league("seed = 1", matches=1200)
    corrected = desk.run()
    desk.league("seed = 1\ncorrect_luck = false", matches=1200)
    plain = desk.run()
    assert all(
        row["win_share"] == row["raw_win_share"] == corrected[name]["raw_win_share"]
        for name, row in plain.items()
    )
    assert all(widest(corrected, column) < 0.6 * widest(plain, column) for column in ("win_share", "chips"))


def test_a_bot_is_told_what_the_league_ranks_by(desk):
    for name in ("first", "second"):
        desk.bot(name, bet="return {'wins': 20, 'chips': 30}[view.rank_by]")
    desk.league("rank_by = 'chips'", matches=2)
    desk.run()
    assert desk.export()[0]["hands"][0]["bets"] == [0, 30]
