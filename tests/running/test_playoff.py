"""A play-off always ends with an order, which is then its league's result."""

from collections import Counter
from itertools import chain, count

import numpy as np
import pytest
from classes import betting
from support import ROOT, blocks, bot_source, follow_guide, on_the_kept_pool, ticking

from arena.entries.bundled import bundled_bots
from arena.entries.faults import BotStats, Cause
from arena.game.presets.classic import Classic
from arena.running import playoff
from arena.running.run import resume
from arena.running.worker_options import WorkerOptions
from arena.scoring.collusion.by_results import lead_holds
from arena.scoring.measures import CHIPS
from arena.scoring.playoff import Playoff
from arena.scoring.scores import Scores
from arena.scoring.standings import Contender, Estimates
from arena.store.entries import add_stats
from arena.store.stages import schedules


@pytest.fixture(scope="module")
def played(shared_desk):
    """A league with a broken bot, two that play alike, and a play-off."""
    desk = shared_desk
    chaser = (ROOT / "bots/chaser.py").read_text()
    for name, source in {"first": chaser, "again": f"# the same\n{chaser}"}.items():
        desk.arena("submit", desk.write(f"{name}.py", source))
    desk.arena("submit", desk.write("first.py", f"{chaser}\n# sent again, which keeps its entry time"))
    desk.write("bots/bold.py", betting(100))
    desk.write("bots/timid.py", bot_source("return False"))
    desk.write("bots/broken.py", bot_source("return 1 / (view.hand.points < 7) > 0"))
    desk.league(
        "submissions = true\nseats = 3\n[playoff]\nhouse = ['bots/bold.py']\nminutes = 1", matches=900
    )
    desk.printed = desk.arena("run", "league.toml").stdout
    return desk


def test_a_league_is_followed_by_its_playoff_and_both_are_shown(played):
    rows = played.json("leaderboard")
    assert [(row["bot"], row["rank"], row["decided"]) for row in rows] == [
        ("first", 1, "by entry time"),
        ("again", 2, "by entry time"),
        ("bold", 3, "clear"),
    ]
    assert [run["role"] for run in played.json("runs")] == ["league", "playoff"]
    league = played.json("leaderboard", "--run", 1)
    assert "decided" not in league[0]
    assert {row["bot"]: row["place"] for row in league} == {
        "first": 1,
        "again": 2,
        "bold": 3,
        "timid": 4,
        "broken": None,
    }
    played.arena("report", "--out", "board.html")
    for shown in (
        played.printed,
        played.arena("leaderboard", "--run", 1).stdout,
        (played / "board.html").read_text(),
    ):
        assert ("first won the play-off, by entry time" in shown, "timid" in shown) == (True, True)
    assert all(match["bots"].count("bold (house)") == 2 for match in played.export("--limit", 50))
    assert (
        played.json("runs")[1]["matches"] < 40_000,
        "again" in played.arena("replay", "--bot", "again").stdout,
    ) == (True, True)


@pytest.fixture
def close_league(desk):
    for name in "abcd":
        desk.bot(
            name, bet="return random.choice(view.legal_bets)", top=f"import random; random.seed({name!r})"
        )
    desk.league("seats = 2")
    desk.run()
    with on_the_kept_pool():
        yield desk


def playing_off(desk, clock):
    """For one minute by that clock."""
    wanted = playoff.Wanted(minutes=1, house=bundled_bots()[:1])
    return playoff.start(desk / "arena.db", None, wanted, WorkerOptions(clock=clock), print)


def test_an_interrupted_playoff_resumes_and_a_short_one_still_gives_an_order(close_league):
    desk = close_league
    with playing_off(desk, ticking(3)) as runner:
        while runner.advance().what != "matches" or not runner.run.matches:
            pass
    assert "Nobody has a place until the play-off has ended" in desk.arena("leaderboard").stdout
    assert {(row["rank"], row["place"], row.get("decided")) for row in desk.json("leaderboard")} == {
        (None,) * 3
    }
    assert {row["place"] for row in desk.json("leaderboard", "--run", 1)} == {None}
    for command in (["season", 1], ["publish", "--run", 1, "--out", "early.zip"]):
        assert "`arena resume --run 2`" in desk.arena(*command, status=2).stderr
    with resume(desk / "arena.db", options=WorkerOptions(clock=ticking(3))) as runner:
        while runner.advance():
            pass
    assert [row["rank"] for row in desk.json("leaderboard")] == [1, 2, 3, 4]
    desk.arena("publish", "--out", "results.zip")
    assert "not sealed" in desk.arena("verify", "results.zip").stdout


def test_a_stage_that_time_cuts_short_is_dropped(close_league):
    desk = close_league
    # The trials and the first stage's eight batches are quick, and then the machine stalls.
    clock = chain(range(10), count(100))
    with playing_off(desk, clock.__next__) as runner:
        most = 0
        while runner.advance():
            most = max(most, len(schedules(runner.db, runner.run)))
        assert (most, len(schedules(runner.db, runner.run))) == (2, 1)
    assert {row["matches"] for row in desk.json("leaderboard")} == {1000}
    assert len(desk.export()) == desk.json("runs")[1]["matches"] == 4000
    assert "on points" in [row["decided"] for row in desk.json("leaderboard")]
    desk.arena("publish", "--out", "results.zip")
    assert "stopped after stage 1 as there was no time" in desk.arena("verify", "results.zip").stdout


def test_bots_with_the_same_results_are_not_alike_unless_their_moves_are(desk):
    """A fault is the default move, which is to stand, as the others do on 5."""
    desk.bot("a")
    desk.bot("b", top="# the same")
    desk.bot(
        "c", "1 / ((str(view.hand.cards[0]), view.hand.points) != ('5c', 5))\nreturn view.hand.points <= 4"
    )
    desk.bot("weak", "return True")  # whom each meets at other deals, so that the league parts them
    desk.league(
        "seats = 2\n[rules]\nbank_turns = 1\n[playoff]\nplaces = 4\nminutes = 0.0001\nhouse = ['bots/a.py']",
        3000,
    )
    rows = desk.run()
    assert (rows["c"]["faults"] > 0, rows["c"]["raw_chips"]) == (True, rows["a"]["raw_chips"])
    assert {bot: (row["decided"], row["matches"]) for bot, row in rows.items() if bot != "weak"} == {
        "a": ("by entry time", 1000),
        "b": ("by entry time", 1000),
        "c": ("by the league", 1000),
    }
    league = [row["bot"] for row in desk.json("leaderboard", "--run", 1)]
    assert list(rows)[:3] == (["c", "a", "b"] if min("abc", key=league.index) == "c" else ["a", "b", "c"])


def test_a_wrong_bot_is_seldom_called_clear():
    chance = np.random.default_rng(1)
    contenders = [Contender(bot, str(bot), "ok", 0, None, None) for bot in range(2)]
    clear = 0
    for _ in range(100):
        parts = []
        for _ in range(8):
            totals = chance.integers(-100, 100, (2, 2, 50 * 2 ** len(parts)))
            parts.append(Scores(2, np.arange(2)[:, None], totals))
            found = Playoff(Estimates(lambda _, parts=parts: parts, [2], 2, CHIPS), [0, 1], 1, Classic())
            if not found.unsettled:
                break
        clear += found.standings(contenders)[0].decided == "clear"
    assert clear <= 5


@pytest.mark.parametrize("only_with", [None, 5])
def test_a_lead_that_rests_on_one_rival_does_not_hold(only_with):
    chance = np.random.default_rng(1)
    bots = np.array([chance.permutation(8)[:3] for _ in range(4000)]).T
    helped = (bots == only_with).any(axis=0) * 3 if only_with else 1
    totals = chance.integers(-100, 100, (2, *bots.shape)) + 30 * (bots == 0) * helped
    found = Estimates(lambda _: [Scores(3, bots, totals)], [3], 8, CHIPS)
    assert lead_holds(found, [3], list(range(8))) == (only_with is None)


@pytest.mark.slow
def test_the_guide(desk):
    [playoff_keys] = blocks(ROOT / "docs/winners.md", "toml")
    ending = playoff_keys.replace("minutes = 5", "minutes = 0.05")
    assert "Verified" in follow_guide(desk, "winners", matches=600, ending=ending)


def test_a_season_counts_a_league_and_its_playoff_as_one_week(played):
    week = played.json("season", 1)
    assert [row["bot"] for row in week] == ["first", "again", "bold", "broken", "timid"]
    assert [row["points"] for row in week] == [100, 66.67, 33.33, 0, 0]
    assert played.json("season", 2) == played.json("season", 1, 2) == week


def test_feedback_gives_the_place_in_the_result(played, short_reviews):
    played.arena("feedback", "--out", "pages")
    page = (played / "pages/again.html").read_text()
    assert "Place</dt><dd>2 <small>of 4" in page
    assert ("first won the play-off" in page, "Your bot came 2nd of 4" in page) == (True, True)


def test_a_withdrawn_bot_keeps_its_place_until_a_later_playoff(desk):
    for name, bet in {"ann": 100, "bo": 50, "cy": 10}.items():
        desk.arena("submit", desk.write(f"{name}.py", betting(bet)))
    desk.write("league.toml", "submissions = true\nseats = 3\nmatches_per_bot = 300")
    winner = next(iter(desk.run()))
    desk.arena("withdraw", winner)
    assert desk.json("leaderboard")[0]["place"] == 1
    desk.arena("playoff", "--minutes", 0.001, "--house", "steady")
    league = desk.json("leaderboard", "--run", 1)
    assert (league[0]["rank"], league[0]["place"], league[0]["cannot_win"]) == (1, None, "withdrawn")
    assert sorted(row["place"] for row in league[1:]) == [1, 2]


def test_a_dropped_stage_leaves_no_counts_behind(close_league):
    desk = close_league

    def counts(db):
        tables = {"faults": "*", "habits": "*", "highlights": "*", "entries": "decisions"}
        rows = [
            sorted(db.execute(f"select {what} from {table} where run = 2")) for table, what in tables.items()
        ]
        return rows, list(db.execute("select decisions from runs"))

    with playing_off(desk, chain(range(10), count(100)).__next__) as runner:
        while runner.advance() and len(schedules(runner.db, runner.run)) < 2:
            pass
        before = counts(runner.db)
        add_stats(runner.db, runner.run, 0, BotStats(decisions=900, counts=Counter({Cause.EXCEPTION: 3})))
        while runner.advance():
            pass
        assert (len(schedules(runner.db, runner.run)), counts(runner.db)) == (1, before)
    assert [row["faults"] for row in desk.json("leaderboard")] == [0] * 4


@pytest.mark.parametrize("out", [[1], [0, 1, 2, 3]], ids=["one", "all"])
def test_finalists_that_go_out_in_a_dropped_stage_stay_out_and_it_verifies(close_league, out):
    desk = close_league
    with playing_off(desk, chain(range(10), count(100)).__next__) as runner:
        while runner.advance() and len(schedules(runner.db, runner.run)) < 2:
            pass
        for bot in out:
            add_stats(runner.db, runner.run, bot, BotStats(counts=Counter({Cause.EXCEPTION: 5000})))
        while runner.advance():
            pass
    assert [row["status"] for row in desk.json("leaderboard")].count("disqualified") == len(out)
    desk.arena("report", "--out", "board.html")
    assert "It was disqualified in the play-off, so it has no place" in (desk / "board.html").read_text()
    desk.arena("publish", "--out", "results.zip")
    assert "these are not ranked" in desk.arena("verify", "results.zip").stdout


def test_erasing_the_winner_moves_nobody_up_in_their_feedback(desk, short_reviews):
    desk.arena("roster", desk.write("class.csv", "id,name,alias\n1,Ann Wu,ann\n2,Bo Chan,bo"))
    for name, source in {"ann": bot_source(), "bo": bot_source("return True")}.items():
        desk.arena("submit", desk.write(f"{name}.py", source))
    desk.write("league.toml", "submissions = true\nmatches_per_bot = 600")
    assert list(desk.run()) == ["ann", "bo"]
    desk.arena("erase", "ann", "--yes")
    desk.arena("feedback", "--out", "pages")
    [page] = (desk / "pages").iterdir()
    assert "Place</dt><dd>2 <small>of 2" in page.read_text()


def test_a_playoff_whose_league_is_forgotten_places_nobody(close_league):
    desk = close_league
    desk.arena("playoff", "--minutes", 0.001, "--house", "steady")
    desk.arena("forget", 1)
    assert {row["place"] for row in desk.json("leaderboard")} == {None}
    assert "league has been forgotten" in desk.arena("leaderboard").stdout
