"""What an entrant can do with a published file: check their own bot's moves, and replay any match."""

import base64
import errno
from unittest.mock import patch

import pytest
from classes import betting
from forger import Forgery
from support import ROOT, bot_source

from arena.game.presets.classic import Classic
from arena.game.replay import replay
from arena.running.proof import verify

DICE = bot_source("return random.random() < 0.4", "return random.choice(view.legal_bets)", "import random")
SCRIPT = "class Bot { bet() { return 10; } draw() { return Math.random() < 0.4; } }"
# It keeps so much for each match that it plays a batch in waves, which reorders everyone's questions.
LARGE = bot_source() + "    def __init__(self):\n        self.table = bytearray(b'x') * 700_000\n"


@pytest.fixture(scope="module")
def published(shared_desk):
    desk = shared_desk
    desk.write("bots/dice.py", DICE)
    desk.write("bots/script.js", SCRIPT)
    desk.write("bots/steady.py", betting(30))
    desk.write("coin_flip.py", (ROOT / "bots/coin_flip.py").read_bytes())
    desk.write("house.py", DICE + "# another\n")
    playoff = "[playoff]\nminutes = 0.01\nhouse = ['house.py', 'coin_flip.py']"
    desk.league(f"seats = [2, 3]\n[rules]\nbank_turns = 1\n{playoff}", 60)
    desk.arena("seal", "league.toml")
    desk.arena("run", "league.toml")
    desk.arena("publish", "--out", "results.zip")
    return desk


@pytest.mark.parametrize("bot", [["bots/dice.py"], ["bots/script.js"], ["bots/dice.py", "--trusted"]])
def test_a_bot_that_uses_random_made_its_own_moves(published, bot):
    name = bot[0][5:-3]
    matches = sum(
        row["matches"]
        for run in (1, 2)
        for row in published.json("leaderboard", "--run", run)
        if row["bot"] == name
    )
    said = published.arena("verify", "results.zip", "--bot", *bot).stdout
    assert f"Your bot made every move of {name}, in all {matches:,} matches.\n{name} came" in said


@pytest.mark.parametrize("name", ["house", "coin_flip"])
def test_so_did_the_house_whether_it_was_confined_or_bundled(published, name):
    assert f"every move of {name}," in published.arena("verify", "results.zip", "--bot", f"{name}.py").stdout


@pytest.mark.slow
def test_even_beside_a_bot_that_plays_in_waves(desk):
    desk.write("bots/dice.py", DICE)
    desk.write("bots/large.py", LARGE)
    desk.league("seats = 2", matches=2400)
    desk.run()
    desk.arena("publish", "--out", "results.zip")
    assert "made every move" in desk.arena("verify", "results.zip", "--bot", "bots/dice.py").stdout
    forgery = Forgery(desk / "results.zip")
    for bot in forgery.record["runs"][0]["bots"]:
        del bot["needs"]
    desk.arena("verify", forgery.write(desk / "no waves.zip"), "--bot", "bots/dice.py", status=1)


def test_a_move_that_the_organiser_changed_is_found_by_its_bot_alone(published):
    [(key,)] = published.sql("select private_key from seals")
    forgery = Forgery(published / "results.zip", key)
    run = forgery.record["runs"][0]
    steady = [bot["name"] for bot in run["bots"]].index("steady")
    match = next(each for each in forgery.moves[0] if len(each["bots"]) == 2 and each["bots"][1] == steady)
    moves = bytearray(base64.b64decode(match["moves"]))
    moves[1] += 1  # seat 1's first bet
    [(deal,)] = published.sql(f"select deal from matches where run = 1 and match = {match['match']}")
    match["scores"] = (
        replay(Classic(bank_turns=1), run["seed"], 2, [deal], [bytes(moves)]).scores[:, 0].tolist()
    )
    match["moves"] = base64.b64encode(moves).decode()
    assert forgery.judged(published / "forged.zip", None)[1]
    published.arena("verify", "forged.zip", "--bot", "bots/dice.py")
    said = published.arena("verify", "forged.zip", "--bot", "bots/steady.py", "--into", "no.db", status=1)
    assert f"match {match['match']}, hand 1, it answers bet with 30, and the file has 40" in said.stderr
    assert (said.stdout, (published / "no.db").exists()) == ("", False)


def test_a_bot_that_did_not_play_is_named_by_its_hash(published):
    published.write("edited.py", DICE.replace("\n", "\r\n"))
    said = published.arena("verify", "results.zip", "--bot", "edited.py", status=1).stderr
    assert "no bot in the file has the hash" in said
    assert (
        "there is no file" in published.arena("verify", "results.zip", "--bot", "nothing.py", status=2).stderr
    )


def test_its_runs_can_be_kept_and_read_as_the_organisers_are(published):
    published.arena("verify", "results.zip", "--into", "kept/copy.db")
    for run in (1, 2):
        for command in (["export"], ["replay", 7], ["leaderboard"], ["leaderboard", "--format", "json"]):
            ours, theirs = (
                published.arena(*command, "--run", run, "--db", db).stdout
                for db in ("kept/copy.db", "arena.db")
            )
            assert ours == theirs
    published.arena("report", "--db", "kept/copy.db", "--out", "kept.html")
    assert "won the play-off" in (published / "kept.html").read_text()
    before = (published / "arena.db").read_bytes()
    assert "exists already" in published.arena("verify", "results.zip", "--into", "arena.db", status=2).stderr
    assert "no ranked bot" in published.arena("playoff", "--db", "kept/copy.db", status=2).stderr
    assert (published / "arena.db").read_bytes() == before
    assert published.json("leaderboard", "--db", "kept/copy.db") == published.json("leaderboard")


def test_a_full_temporary_folder_is_not_taken_for_a_damaged_file(published):
    """SQLite's own limit on a file's pages gives the error that a full disk does."""

    def with_no_room(db, *given, real=verify._verify):
        db.execute("pragma max_page_count = 1")
        return real(db, *given)

    no_folder = patch("tempfile.mkdtemp", side_effect=OSError(errno.ENOSPC, "No space left on device"))
    for full in (patch.object(verify, "_verify", with_no_room), no_folder):
        with full:
            said = published.arena("verify", "results.zip", status=1).stderr
        assert ("is full; clear it" in said, "damaged" in said) == (True, False)
