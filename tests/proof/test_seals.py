"""A seal that has been published is never lost, and covers the settings."""

import hashlib

import pytest
from classes import betting
from support import on_the_kept_pool, ticking

from arena.league.file import read_league_file
from arena.running import playoff
from arena.running.run import start
from arena.running.worker_options import WorkerOptions

PLAYOFF = "[playoff]\nplaces = 1\nminutes = 0.01\nhouse = ['house.py']"


@pytest.fixture
def sealed(desk):
    desk.plain_bots(2)
    desk.write("house.py", betting(50))
    desk.league(f"seats = 2\n{PLAYOFF}", matches=60)
    desk.seal = seal_of(desk)
    return desk


def seal_of(desk, *options):
    return desk.json("seal", "league.toml", *options)["seal"]


def verified(desk, seal):
    desk.arena("publish", "--out", "results.zip")
    return desk.arena("verify", "results.zip", "--seal", seal).stdout


def test_it_outlasts_interruptions_and_is_used_up_by_a_run_that_finishes(sealed):
    database, file = sealed / "arena.db", read_league_file(sealed / "league.toml")
    assert "sealed" in sealed.arena("run", "league.toml", "--seed", 1, status=2).stderr
    said = []
    with on_the_kept_pool():
        with start(database, file) as runner:
            runner.advance()
        assert seal_of(sealed) == sealed.seal
        with start(database, file, tell=said.append) as runner:
            while runner.advance():
                pass
        with playoff.start(database, None, playoff.Wanted(), WorkerOptions(), print) as runner:
            runner.advance()
    assert f"{sealed.seal}. Run 1 did not finish" in said[0]
    assert seal_of(sealed) == sealed.seal
    assert "`arena resume --run 3`" in sealed.arena("run", "league.toml", status=2).stderr
    (sealed / "league.toml").rename(sealed / "renamed.toml")
    assert "`arena resume --run 3`" in sealed.arena("run", "renamed.toml", status=2).stderr
    (sealed / "renamed.toml").rename(sealed / "league.toml")
    assert "a later run has finished with it" in sealed.arena("resume", "--run", 1, status=2).stderr
    sealed.arena("resume")
    assert "follows from your seal" in verified(sealed, sealed.seal.upper())
    assert (
        "not the one that you gave" in sealed.arena("verify", "results.zip", "--seal", "ab", status=1).stderr
    )
    assert hashlib.sha256(sealed.json("runs")[0]["seed"].encode()).hexdigest() != sealed.seal
    assert "not sealed: the league's last seal was used up" in sealed.arena("run", "league.toml").stderr
    assert seal_of(sealed) != sealed.seal


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("= 60", "= 90", "matches_per_bot was 60, and is 90"),
        ("places = 1", "places = 2", "playoff.places was 1, and is 2"),
        ("'house.py'", "'bots/plain1.py'", "playoff.house has other bots"),
        (PLAYOFF, "", "playoff.places was 1, and is 0"),
        ("[playoff]", "[rules]\nchips = 500\n[playoff]", "rules.chips was 1000, and is 500"),
        ("seats", "house = ['house.py']\nseats", "house has other bots"),
    ],
)
def test_a_changed_setting_stops_the_run_and_is_named(sealed, old, new, words):
    sealed.write("league.toml", (sealed / "league.toml").read_text().replace(old, new))
    for command in ("run", "seal"):
        assert words in sealed.arena(command, "league.toml", status=2).stderr
    assert sealed.json("runs") == []
    assert sealed.seal != seal_of(sealed, "--new") == seal_of(sealed)


def test_names_change_neither_the_seal_nor_the_cards(sealed):
    sealed.arena("backup", "copy.db")
    sealed.arena("run", "league.toml")
    (sealed / "bots/plain0.py").rename(sealed / "bots/z.py")
    sealed.write("league.toml", f"name = 'renamed'\n{(sealed / 'league.toml').read_text()}")
    sealed.arena("run", "league.toml", "--db", "copy.db")
    first, second = (sealed.export("--run", 1, "--db", db) for db in ("arena.db", "copy.db"))
    assert [match["hands"] for match in first] == [match["hands"] for match in second]


def test_its_playoff_cannot_be_changed_or_replace_a_published_result_unasked(sealed):
    sealed.arena("run", "league.toml")
    for option, value in {"--places": 2, "--house": "steady", "--minutes": 1}.items():
        assert f"leave out {option}" in sealed.arena("playoff", option, value, status=2).stderr
    assert "a play-off for 1 place" in verified(sealed, sealed.seal)
    assert "has been published" in sealed.arena("playoff", typed="n\n", status=1).stderr
    assert "deletes the result of run 1" in sealed.arena("forget", 2, typed="n\n", status=1).stderr
    assert len(sealed.json("runs")) == 2
    sealed.arena("playoff", typed="y\n")
    assert sealed.export("--run", 2) == sealed.export("--run", 3)
    assert "This play-off does not count" in sealed.arena("leaderboard", "--run", 2).stdout


def test_nor_can_one_that_was_interrupted_before_it_was_published(sealed):
    sealed.arena("run", "league.toml")
    with (
        on_the_kept_pool(),
        playoff.start(sealed / "arena.db", None, playoff.Wanted(), WorkerOptions(), print),
    ):
        assert "is being played" in sealed.arena("publish", "--run", 1, "--out", "a.zip", status=2).stderr
    sealed.arena("publish", "--run", 1, "--out", "a.zip")
    assert "has been published" in sealed.arena("resume", status=1).stderr


@pytest.mark.parametrize("length", ["minutes = 0.5", "minutes = 0.5\nprecision = 0.01"])
def test_a_clock_chooses_only_how_many_stages_a_sealed_league_has(desk, length):
    desk.plain_bots(2)
    desk.write("league.toml", f"bots = ['bots/*']\n{length}\n[rules]\nbank_turns = 1")
    seal = seal_of(desk)
    desk.arena("backup", "copy.db")
    for database, tick in {"arena.db": 1, "copy.db": 9}.items():
        options = WorkerOptions(clock=ticking(tick))
        with (
            on_the_kept_pool(),
            start(desk / database, read_league_file(desk / "league.toml"), None, options) as runner,
        ):
            while runner.advance():
                pass
    longer, shorter = (desk.sql("select * from matches", database) for database in ("arena.db", "copy.db"))
    assert longer[: len(shorter)] == shorter != longer
    assert "as there was no time for another" in verified(desk, seal)


def test_a_file_that_is_renamed_or_given_an_assignment_does_not_lose_its_seal(sealed):
    text = (sealed / "league.toml").read_text()
    sealed.write("league.toml", f"assignment = 'two'\n{text}")
    assert 'name = "league" and no assignment' in sealed.arena("run", "league.toml", status=2).stderr
    sealed.write("final.toml", text)
    (sealed / "league.toml").unlink()
    assert 'name = "league"' in sealed.arena("run", "final.toml", status=2).stderr
    sealed.write("other.toml", "bots = ['bots/*']\nmatches_per_bot = 10")
    assert "A seal is waiting for league" in sealed.arena("run", "other.toml").stderr
    sealed.write("final.toml", f"name = 'league'\n{text}")
    assert sealed.seal in sealed.arena("run", "final.toml").stderr


def test_a_seal_whose_file_has_gone_can_be_replaced(sealed):
    (sealed / "league.toml").rename(sealed / "final.toml")
    assert f"replaces the seal {sealed.seal}" in sealed.arena("seal", "final.toml", "--new").stderr
    assert sealed.sql("select league from seals where not spent") == [("final",)]


def test_a_new_seal_is_refused_for_a_contest_before_anything_is_stored(desk):
    desk.write("cup.toml", "deadline = 2999-01-01T00:00:00Z")
    assert "leave out --new" in desk.arena("seal", "cup.toml", "--new", status=2).stderr
    assert desk.sql("select * from contests") == []
