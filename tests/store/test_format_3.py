"""A term that 0.3.0 wrote: a class with groups, two contests, play-offs, a waiting seal and a run cut short.

Beside the database is what that version printed. Neither is ever regenerated, and nor are its results files.
"""

import gzip
import hashlib
import json
from pathlib import Path

import pytest
from serving import InProcessSite, contest_in

HERE = Path(__file__).parent
STORED = gzip.decompress((HERE / "format_3.db.gz").read_bytes())
THEN = json.loads(gzip.decompress((HERE / "format_3.json.gz").read_bytes()))


@pytest.fixture
def term(desk):
    desk.write("arena.db", STORED)
    for name, text in THEN["files"].items():
        desk.write(name, text)
    return desk


def digest(desk, command):
    return hashlib.sha256(desk.arena(*command.split()).stdout.encode()).hexdigest()[:16]


def as_then(rows, earlier):
    """A later release may add keys."""
    return [{key: row[key] for key in earlier[0]} for row in rows]


@pytest.mark.parametrize("migrated", [False, True], ids=["read in place", "migrated"])
def test_it_keeps_its_lists_figures_marks_and_replays(term, migrated):
    if migrated:
        term.arena("seal", "open.toml")
        assert term.sql("pragma foreign_key_check") == []
        assert [list(row) for row in term.sql("select * from standings")] == THEN["sql"]
    for command, rows in THEN["lists"].items():
        assert as_then(term.json(command), rows) == rows
    for run, rows in THEN["standings"].items():
        assert as_then(term.json("leaderboard", "--run", run), rows) == rows
    assert {command: digest(term, command) for command in THEN["digests"]} == THEN["digests"]
    for week, rows in THEN["marks"].items():
        assert as_then(term.marks("--league", week, "--zero", "low", "--full", "high").values(), rows) == rows
    assert term.json("season", 2, 3, "--names") == THEN["season"]
    assert migrated or (term / "arena.db").read_bytes() == STORED


def test_a_change_that_is_tried_or_taken_back_leaves_its_class_and_marks_as_they_were(term):
    sheet = term.write("more.csv", "id,name,group\n001,Student Uno,South\n009,Student Nine,South")
    assert "Student One (001) becomes Student Uno" in term.arena("roster", sheet, "--dry-run").stderr
    assert (term / "arena.db").read_bytes() == STORED
    term.arena("roster", sheet)
    term.arena("undo", "--yes")
    assert "There is no" in term.arena("undo", "--yes", status=2).stderr
    for command, rows in THEN["lists"].items():
        assert as_then(term.json(command), rows) == rows
    for week, rows in THEN["marks"].items():
        assert as_then(term.marks("--league", week, "--zero", "low", "--full", "high").values(), rows) == rows


def test_its_interrupted_run_resumes(term):
    term.arena("resume")
    assert digest(term, "export") == THEN["resumed"]


def test_its_waiting_seal_deals_the_next_run(term):
    assert term.json("seal", "open.toml")["seal"] == THEN["waiting_seal"]
    term.arena("run", "open.toml")
    term.arena("publish", "--out", "next.zip")
    assert "follows from your seal" in term.arena("verify", "next.zip", "--seal", THEN["waiting_seal"]).stdout


def test_its_published_file_verifies_and_can_be_published_again(term):
    term.arena("publish", "--run", 4, "--out", "again.zip")
    for file in (HERE / "results_1.zip", "again.zip"):
        lines = term.arena("verify", file, "--seal", THEN["seal"]).stdout.splitlines()
        then = THEN["verified"].splitlines()
        assert [line for line in lines if line in then] == then
        assert lines[-1] == "The places: 1. high, 2. rival, 3. guest"


def test_its_final_keeps_its_winner_in_a_file_that_it_published_and_in_a_new_one(term):
    """Time cut that play-off's last stage short, and the league has a bot of the host's."""
    term.arena("publish", "--run", 8, "--out", "again.zip")
    for file in (HERE / "results_1_final.zip", "again.zip"):
        said = term.arena("verify", file, "--seal", THEN["final_seal"]).stdout
        assert "Without that stage the order is 1. early" in said
        assert said.endswith("The places: 1. guest, 2. early, 3. visitor\n")
    places = {row["bot"]: (row["place"], row["cannot_win"]) for row in term.json("leaderboard", "--run", 8)}
    assert (places["visitor"], places["rival"]) == ((3, None), (None, "host's bot"))


def test_its_finished_contest_keeps_its_result_and_links(term):
    with contest_in(term, "cup.toml") as opened:
        site = InProcessSite(*opened)
        assert (site.play(), site.site.board.status.seal) == (False, THEN["final_seal"])
        for path, rows in THEN["site"].items():
            assert as_then(site.request("GET", path).json, rows) == rows
        for name, token in THEN["tokens"].items():
            uploads = THEN["me"][name]["submissions"]
            assert as_then(site.request("GET", "/api/me", token).json["submissions"], uploads) == uploads
        assert "Cost of your bets" in site.seen_by(THEN["tokens"]["early"])
        assert "It failed in round 6" in site.seen_by(THEN["tokens"]["member"])
        assert "Lunch is at noon." in site.request("GET", "/").text


@pytest.mark.slow
def test_its_open_contest_goes_on(term):
    """Its last round left out a bot that loads slowly, and an upload is waiting."""
    with contest_in(term, "lab.toml") as opened:
        site = InProcessSite(*opened)
        site.judge()
        site.play_on()
        assert {row["bot"] for row in site.site.board.shown.standings} == {
            "early",
            "visitor",
            "high",
            "rival",
        }
