"""A play-off always ends with an order, and anyone can check a published result."""

import base64
import hashlib
import io
import json
import re
import zipfile
from itertools import chain, count

import numpy as np
import pytest
from classes import betting, zipped
from support import ROOT, bot_source, follow_guide, on_the_kept_pool, ticking

from arena.entries.bundled import bundled_bots
from arena.game.presets.classic import Classic
from arena.running import playoff
from arena.running.run import resume
from arena.running.worker_options import WorkerOptions
from arena.scoring.collusion.by_results import lead_holds
from arena.scoring.measures import CHIPS
from arena.scoring.playoff import Playoff
from arena.scoring.scores import Scores
from arena.scoring.standings import Contender, Estimates
from arena.store.stages import schedules


@pytest.fixture(scope="module")
def played(shared_desk):
    """A sealed league with a broken bot, two that play alike, and a play-off."""
    desk = shared_desk
    chaser = (ROOT / "bots/chaser.py").read_text()
    for name, source in {"first": chaser, "again": f"# the same\n{chaser}"}.items():
        desk.arena("submit", desk.write(f"{name}.py", source))
    desk.write("bots/bold.py", betting(100))
    desk.write("bots/timid.py", bot_source("return False"))
    desk.write("bots/broken.py", bot_source("return 1 / (view.hand.points < 7) > 0"))
    desk.league(
        "submissions = true\nseats = 3\n[playoff]\nhouse = ['bots/bold.py']\nminutes = 1", matches=900
    )
    desk.seal = desk.json("seal", "league.toml")["seal"]
    assert desk.json("seal", "league.toml")["seal"] == desk.seal
    assert "sealed" in desk.arena("run", "league.toml", "--seed", 1, status=2).stderr
    desk.printed = desk.arena("run", "league.toml").stdout
    desk.arena("publish", "--code", "--out", "results.zip")
    return desk


def test_a_league_is_followed_by_its_playoff_and_both_are_shown(played):
    rows = played.json("leaderboard")
    assert [(row["bot"], row["rank"], row["decided"]) for row in rows] == [
        ("first", 1, "by entry time"),
        ("again", 2, "by entry time"),
        ("bold", 3, "clear"),
    ]
    assert [run["role"] for run in played.json("runs")] == ["league", "playoff"]
    assert "decided" not in played.json("leaderboard", "--run", 1)[0]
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
    assert "partial" in desk.arena("leaderboard").stdout
    with resume(desk / "arena.db", options=WorkerOptions(clock=ticking(3))) as runner:
        while runner.advance():
            pass
    assert [row["rank"] for row in desk.json("leaderboard")] == [1, 2, 3, 4]
    desk.arena("publish", "--out", "results.zip")
    assert "not sealed" in desk.arena("verify", "results.zip").stdout


def test_a_playoff_that_runs_out_of_time_ends_there_and_verifies(close_league):
    desk = close_league
    # The trials and the first stage's eight batches are quick, and then the machine stalls.
    clock = chain(range(10), count(100))
    with playing_off(desk, clock.__next__) as runner:
        while runner.advance():
            pass
        assert len(schedules(runner.db, runner.run)) == 2
        assert runner.run.matches < runner.run.planned_matches
    assert "on points" in [row["decided"] for row in desk.json("leaderboard")]
    desk.arena("publish", "--out", "results.zip")
    assert "not sealed" in desk.arena("verify", "results.zip").stdout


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


def test_a_published_file_verifies_with_no_database_and_its_seal_is_spent(played):
    said = played.arena("verify", "results.zip", "--seal", played.seal.upper()).stdout
    assert ("follows from your seal" in said, "not ranked: broken" in said) == (True, True)
    assert (
        "not the one that you gave" in played.arena("verify", "results.zip", "--seal", "ab", status=1).stderr
    )
    assert played.json("seal", "league.toml")["seal"] != played.seal
    assert hashlib.sha256(played.json("runs")[0]["seed"].encode()).hexdigest() != played.seal


def opened(desk):
    """The published file's record, its league's matches, and all its files."""
    with zipfile.ZipFile(desk / "results.zip") as archive:
        files = {path: archive.read(path) for path in archive.namelist()}
    return (
        json.loads(files["results.json"]),
        list(map(json.loads, files["matches.jsonl"].splitlines())),
        files,
    )


def forged(desk, record, matches, files):
    """With its checksums redone."""
    lines = "".join(f"{json.dumps(match)}\n" for match in matches).encode()
    record["files"]["matches.jsonl"] = hashlib.sha256(lines).hexdigest()
    return desk.write(
        "forged.zip", zipped(files | {"results.json": json.dumps(record), "matches.jsonl": lines})
    )


CHANGES = {
    "score": (None, lambda match: match["scores"].__setitem__(0, 1), "has scores"),
    "seating": (None, lambda match: match["bots"].reverse(), "does not seat"),
    "seed": (lambda record: record["runs"][0].update(seed="1"), None, "seed does not follow"),
    "secret": (lambda record: record.update(secret="1"), None, "its secret"),
    "hash": (lambda record: record["runs"][0]["bots"][0].update(sha256="0" * 64), None, "field of bots"),
    "name": (lambda record: record["runs"][0]["bots"][-1].update(name="other"), None, "has bot 'timid'"),
    "standing": (
        lambda record: record["runs"][0]["standings"][1].update(win_share=0.9),
        None,
        "win_share 0.9",
    ),
    "playoff": (lambda record: record["runs"][1]["standings"].reverse(), None, "playoff's standings"),
    "void": (lambda record: record["runs"][0]["apart"].append([0, 1]), None, "standings"),
    "rules": (lambda record: record["runs"][0]["settings"]["rules"].update(chips=900), None, "match"),
    "plan": (lambda record: record["runs"][0]["stages"][0]["matches"].update({"3": 10**9}), None, "far more"),
    "nonsense": (lambda record: record["runs"][0]["settings"].update(rank_by=[]), None, "damaged"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_any_change_fails_and_says_what(played, name):
    in_record, in_match, words = CHANGES[name]
    record, matches, files = opened(played)
    in_record(record) if in_record else in_match(matches[0])
    assert re.search(words, played.arena("verify", forged(played, record, matches, files), status=1).stderr)


def test_a_forgery_that_changes_nothing_verifies(played):
    """So none of the others is caught by its checksums."""
    assert "Verified" in played.arena("verify", forged(played, *opened(played))).stdout


def test_the_replay_catches_a_changed_move_when_the_checksums_have_been_redone(played):
    record, matches, files = opened(played)
    # Seat 1's first bet, in a match where that hand was won or lost, and nobody ran short of chips.
    told = next(
        match
        for match in played.export("--run", 1)
        if match["hands"][0]["chips_after"][1] != 1000
        and min(min(hand["chips_after"]) for hand in match["hands"]) >= 600
    )
    [match] = [each for each in matches if each["match"] == told["match"]]
    moves = bytearray(base64.b64decode(match["moves"]))
    moves[1] += -1 if told["hands"][0]["bets"][1] == 100 else 1  # the lowest digit is the bet
    match["moves"] = base64.b64encode(moves).decode()
    said = played.arena("verify", forged(played, record, matches, files), status=1).stderr
    assert f"match {match['match']} has scores {match['scores']}, where its cards and moves give" in said


def test_a_damaged_or_huge_file_is_refused(played):
    whole = (played / "results.zip").read_bytes()
    added = io.BytesIO(whole)
    with zipfile.ZipFile(added, "a") as archive:
        archive.writestr("winner.html", "me")
    for content in (
        b"",
        whole[:-99],
        zipped({"results.json": bytes(200_000_000)}),
        zipped({"a": ""}),
        added.getvalue(),
    ):
        assert "does not verify" in played.arena("verify", played.write("bad.zip", content), status=1).stderr


@pytest.mark.slow
def test_the_guide(desk):
    assert "Verified" in follow_guide(desk, "winners", matches=600)
