import pytest
from feeders import ADAPTIVE, CASINO_FEEDERS, CASINO_FRIEND, FEEDERS, FRIEND
from support import ROOT, assert_shows, blocks, slow


def parted(desk):
    return [(each["giver"], each["taker"], each["role"]) for each in desk.json("audit")["kept_apart"]]


def assert_never_together(desk, first, second):
    shared = [match for match in desk.export("--bot", first) if second in match["bots"]]
    assert shared
    assert all(match["void"] for match in shared)
    [(last_of_first_stage,)] = desk.sql(
        "select json_extract(plan, '$.first_match') from stages where stage = 2"
    )
    assert shared[-1]["match"] < last_of_first_stage


@pytest.mark.parametrize(
    ("kind", "role"),
    [("as player", "player"), slow("as banker", "banker"), slow("by bad draws everywhere", "player")],
)
def test_a_feeder_is_parted_from_its_friend_and_nobody_is_accused(desk, kind, role):
    desk.plain_bots(7)
    desk.write("bots/friend.py", FRIEND)
    desk.write("bots/feeder.py", FEEDERS[kind])
    desk.league("seats = 4\nseed = 1", matches=2000)
    done = desk.arena("run", "league.toml")
    assert parted(desk) == [("feeder", "friend", role)]
    assert_never_together(desk, "feeder", "friend")
    board = desk.json("leaderboard")
    assert {(row["status"], row["reason"], row["matches"] >= 2000) for row in board} == {("ok", None, True)}
    assert "feeder gave friend" in desk.arena("audit").stdout
    assert "arena audit" in done.stderr
    desk.arena("report", "--out", "board.html")
    assert "seated apart" not in done.stdout + (desk / "board.html").read_text()


@pytest.mark.parametrize("role", ["player", "banker"])
@pytest.mark.slow
def test_and_under_casino_rules(desk, role):
    desk.plain_bots(6)
    desk.write("bots/friend.py", CASINO_FRIEND)
    desk.write("bots/feeder.py", CASINO_FEEDERS[f"as {role}"])
    desk.league("seats = 3\nseed = 1\n[rules]\npreset = 'casino'", matches=1500)
    desk.run()
    assert parted(desk) == [("feeder", "friend", role)]


@pytest.mark.slow
def test_with_three_feeders_tables_shrink_and_the_friend_scores_as_its_twin_does(desk):
    desk.plain_bots(2)
    desk.write("bots/friend.py", FRIEND)
    desk.write("bots/twin.py", FRIEND.replace("(80, 90)", "(90, 80)"))
    for number in range(3):
        desk.write(f"bots/feeder{number}.py", FEEDERS["as player"])
    desk.league("seed = 1", matches=1500)
    assert "Only 4 bots can sit together" in desk.arena("run", "league.toml").stderr
    assert sorted(parted(desk)) == [(f"feeder{number}", "friend", "player") for number in range(3)]
    board = {row["bot"]: row for row in desk.json("leaderboard")}
    assert min(row["matches"] for row in board.values()) >= 1500
    assert {len(match["bots"]) for match in desk.export("--bot", "friend") if "void" not in match} == {4}
    assert board["friend"]["win_share_low"] < board["twin"]["win_share_high"]


# A casino league must be long to show pairs that meet only in odd spots.
@pytest.mark.parametrize(("preset", "matches"), [("classic", 3000), slow("casino", 20_000)])
def test_an_honest_field_is_left_together(desk, preset, matches):
    desk.bundled_bots()
    desk.write("bots/adaptive.py", ADAPTIVE)
    desk.league(f"seed = 1\n[rules]\npreset = '{preset}'", matches=matches)
    desk.run()
    assert parted(desk) == []
    assert desk.sql("select count(*) from stages") == [(1,)]


@pytest.mark.parametrize(
    "kind", ["as a kingmaker", slow("by bets that cost it nothing"), slow("by staying out of the way")]
)
def test_a_giver_that_draws_soundly_is_found_by_results(desk, kind):
    desk.plain_bots(6)
    desk.write("bots/friend.py", FRIEND)
    desk.write("bots/giver.py", FEEDERS[kind])
    desk.league("seats = 4\nseed = 1", matches=6000)
    desk.run()
    assert parted(desk) == [("giver", "friend", "rival")]
    assert_shows(blocks(ROOT / "docs/fairness.md", "text")[0], desk.arena("audit").stdout)
