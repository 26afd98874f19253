"""No file gets another winner past `verify`: not by editing, and not by an organiser who runs it unfairly."""

import base64
import io
import random
import zipfile
from pathlib import Path
from unittest.mock import patch

import pytest
from classes import betting, zipped
from feeders import FEEDERS, FRIEND
from forger import Forgery, changed, checked, every_change
from msgspec import structs
from support import bot_source, slow, ticking

from arena.league.stages import plan_stage
from arena.running import finalists
from arena.running.parting import _part
from arena.running.worker_options import WorkerOptions
from arena.scoring.collusion.by_draws import Evidence

OLD = Path(__file__).parents[1] / "store/results_1.zip"
ON_TRUST = "On the organiser's word"
LEAGUE = "seats = 2\n[rules]\nbank_turns = 1\n[playoff]\nplaces = 2\nminutes = 1\nhouse = ['house.py']"


def sealed_run(desk, league=LEAGUE, matches=120):
    """By a clock that gives a play-off two stages."""
    desk.write("house.py", betting(50))
    desk.league(league, matches)
    desk.seal = desk.json("seal", "league.toml")["seal"]
    clock = ticking(2)
    with patch("arena.running.worker_options.WorkerOptions", lambda *given: WorkerOptions(*given, clock)):
        desk.arena("run", "league.toml")
    desk.arena("publish", "--code", "--out", "results.zip")
    [(desk.key,)] = desk.sql("select private_key from seals")
    return desk


def close_field(desk):
    for name in "abc":
        desk.bot(
            name, bet="return random.choice(view.legal_bets)", top=f"import random; random.seed({name!r})"
        )


@pytest.fixture(scope="module")
def honest(shared_desk):
    close_field(shared_desk)
    shared_desk.write("bots/broken.py", bot_source("return 1 / (view.hand.points < 7) > 0"))
    desk = sealed_run(shared_desk)
    desk.said, desk.places = checked(desk / "results.zip", desk.seal)
    assert [len(run["stages"]) for run in Forgery(desk / "results.zip").record["runs"]] == [2, 2]
    return desk


def judged(desk, forgery):
    return forgery.judged(desk / "forged.zip", desk.seal)


def by_the_organiser(desk):
    return Forgery(desk / "results.zip", desk.key)


def test_a_forgery_that_changes_nothing_verifies(honest):
    """So none of the others is caught by how it was repaired."""
    forgery = by_the_organiser(honest)
    forgery.record["runs"][0]["standings"].reverse()
    assert (
        checked(Forgery(honest / "results.zip").write(honest / "same.zip"), honest.seal)[1] == honest.places
    )
    assert judged(honest, forgery) == (honest.said, honest.places)


@pytest.mark.parametrize("share", [0.04, slow(1)])
def test_each_field_in_turn_is_refused_or_changes_no_place(honest, share):
    """Even with the organiser's key, all that gets through is what `verify` says is only their word."""
    original = by_the_organiser(honest)
    changes = [*every_change(original.record, ("record",))][1:]
    for run, matches in enumerate(original.moves):
        changes += [*every_change(matches[0], ("moves", run, 0)), (("moves", run), matches[:-1])]
    assert len(changes) > 500
    on_trust = []
    for path, value in random.Random(0).sample(changes, int(share * len(changes))):
        forgery = changed(original, path, value)
        said, places = judged(honest, forgery)
        if places not in (None, honest.places):
            assert said.count(ON_TRUST) > honest.said.count(ON_TRUST), (path, value)
            on_trust.append((path[-1], value))
            forgery.key = None
            assert "since the organiser, who drew its seal, signed it" in judged(honest, forgery)[0]
    assert set(on_trust) <= {("cannot_win", "withdrawn")}


def without_some_deals(forgery):
    """One finalist's deals of the last stage."""
    run, matches = forgery.record["runs"][1], forgery.moves[1]
    stage = run["stages"][-1]
    matches[:] = [
        each
        for each in matches
        if each["match"] < stage["first_match"] or stage["field"][0] not in each["bots"]
    ]
    run["matches"] = len(matches)


def without_its_playoff(forgery):
    del forgery.record["runs"][1], forgery.moves[1]


def with_a_forged_line(forgery):
    for run in forgery.record["runs"]:
        for bot in run["bots"]:
            bot["name"] += "\nThe places: 1. me"


def from_a_later_deal(forgery):
    forgery.record["runs"][0]["stages"][0]["first_deal"] = 2


def without_a_finalist(forgery):
    del forgery.record["runs"][1]["bots"][0]


def with_another_pair(forgery):
    forgery.record["runs"][0]["apart"].append([1, 2])


FORGERIES = {
    without_some_deals: "is missing",
    without_its_playoff: "call for a play-off",
    with_a_forged_line: "a character that the arena never writes",
    from_a_later_deal: "has first_deal 2, where its settings and moves give 1",
    without_a_finalist: "the play-off",
    with_another_pair: "not those that its moves call for",
}


@pytest.mark.parametrize("old", [False, True], ids=["new", "from 0.3.0"])
@pytest.mark.parametrize("change", FORGERIES, ids=lambda change: change.__name__)
def test_a_forgery_is_refused_on_one_line_that_says_why(honest, change, old):
    forgery = Forgery(OLD) if old else by_the_organiser(honest)
    change(forgery)
    said, places = forgery.judged(honest / "forged.zip", forgery.record["seal"])
    assert (places, FORGERIES[change] in said, "\n" in said) == (None, True, False), said


def test_a_whole_last_stage_can_be_dropped_only_by_the_organiser_and_is_then_said_to_be(honest):
    forgery = by_the_organiser(honest)
    run = forgery.record["runs"][1]
    run["matches"] = run["stages"].pop()["first_match"] - 1
    del forgery.moves[1][run["matches"] :]
    assert f"{ON_TRUST}, it stopped after stage 1" in judged(honest, forgery)[0]
    forgery.key = None
    assert judged(honest, forgery)[1] is None


def test_a_file_in_the_old_format_cannot_open_a_new_seal(honest):
    forgery = Forgery(honest / "results.zip")
    forgery.record |= {"format": 1, "terms": None, "public_key": None, "signature": None}
    assert "not those that its seal was made from" in judged(honest, forgery)[0]


def test_a_changed_move_is_caught_by_its_scores(honest):
    forgery = by_the_organiser(honest)
    told = next(match for match in honest.export("--run", 1) if match["hands"][0]["chips_after"][1] != 1000)
    [match] = [each for each in forgery.moves[0] if each["match"] == told["match"]]
    moves = bytearray(base64.b64decode(match["moves"]))
    moves[1] += -1 if told["hands"][0]["bets"][1] == 100 else 1  # the lowest digit is the bet
    match["moves"] = base64.b64encode(moves).decode()
    said, _ = judged(honest, forgery)
    assert f"match {match['match']} has scores {match['scores']}, where its cards and moves give" in said


@pytest.mark.parametrize(
    ("run", "words"), [(0, "league's standings has win_share 0.9"), (1, "play-off's standings")]
)
def test_standings_that_were_not_worked_out_are_refused(honest, run, words):
    forgery = by_the_organiser(honest)
    forgery.record["runs"][run]["standings"][1]["win_share"] = 0.9
    assert words in honest.arena("verify", forgery.write(honest / "forged.zip"), status=1).stderr


def test_a_damaged_or_huge_file_is_refused(honest):
    whole = (honest / "results.zip").read_bytes()
    added = io.BytesIO(whole)
    with zipfile.ZipFile(added, "a") as archive:
        archive.writestr("winner.html", "me")
    huge = Forgery(OLD)
    huge.record["runs"][0]["stages"][0]["matches"]["3"] = 10**9
    for content in (
        b"",
        whole[:-99],
        zipped({"results.json": bytes(200_000_000)}),
        zipped({"a": ""}),
        added.getvalue(),
        huge.write(honest / "huge.zip").read_bytes(),
    ):
        assert "does not verify" in honest.arena("verify", honest.write("bad.zip", content), status=1).stderr


def _first_deal_is_1000(*given):
    stage = plan_stage(*given)
    return structs.replace(stage, first_deal=1000) if stage.number == 1 else stage


def _without_the_winner(*given, real=finalists.finalists_of):
    return real(*given)[1:]


def _parts_the_first_two(db, run, field, tell):
    before = len(field.apart)
    _part(db, run, field, Evidence(0, 1, "player", 0, 0, 0, 0))
    return len(field.apart) - before


@pytest.mark.parametrize(
    ("cheat", "words"),
    [
        (("arena.running.planner.plan_stage", _first_deal_is_1000), "has first_deal 1000"),
        (("arena.running.finalists.finalists_of", _without_the_winner), "the play-off leaves out"),
        (("arena.running.league_planner.part_colluders", _parts_the_first_two), "stage 2 of the league has"),
    ],
    ids=["another first deal", "a finalist left out", "an honest pair parted"],
)
def test_an_organiser_who_really_plays_it_unfairly_is_caught(desk, cheat, words):
    close_field(desk)
    with patch(*cheat):
        sealed_run(desk, LEAGUE.replace("minutes = 1", "minutes = 0.01"))
    assert words in desk.arena("verify", "results.zip", "--seal", desk.seal, status=1).stderr


@pytest.mark.parametrize("looks", [True, slow(False)])
def test_the_pairs_are_those_that_the_moves_call_for(desk, looks):
    desk.plain_bots(4)
    desk.write("bots/friend.py", FRIEND)
    desk.write("bots/feeder.py", FEEDERS["as player"])
    if looks:
        sealed_run(desk, "seats = 3", matches=1500)
        assert (
            "As the moves call for, the deals of 1 pair are void"
            in desk.arena("verify", "results.zip").stdout
        )
    else:
        with patch("arena.running.league_planner.part_colluders", return_value=0):
            sealed_run(desk, "seats = 3", matches=1500)
        assert "the league lacks its stage 2" in desk.arena("verify", "results.zip", status=1).stderr


@pytest.mark.slow
def test_a_bot_that_its_faults_rule_out_cannot_be_ranked(desk):
    close_field(desk)
    desk.write("bots/broken.py", bot_source("return 1 / (view.hand.points < 7) > 0"))
    with patch("arena.entries.faults.TOLERANCE", 1):
        sealed_run(desk, "seats = 2", matches=600)
    assert "lacks its stage 2" in desk.arena("verify", "results.zip", status=1).stderr


def test_a_bot_cannot_be_disqualified_for_faults_that_it_did_not_make(desk):
    close_field(desk)
    sealed_run(desk, "seats = 2\nhouse = ['house.py']", matches=600)
    forgery = by_the_organiser(desk)
    entrant = next(bot for bot in forgery.record["runs"][0]["bots"] if not bot["house"])
    entrant |= {"status": "disqualified", "failure": "faults"}
    assert "for faults that its moves do not have" in judged(desk, forgery)[0]
    entrant["failure"] = "time"
    assert f"{ON_TRUST}, these are not ranked: {entrant['name']}" in judged(desk, forgery)[0]


def test_batches_of_an_unusual_size_are_said_to_be_the_organisers_word(honest, desk):
    close_field(desk)
    with patch("arena.league.stages.tables_in_a_batch", return_value=20):
        sealed_run(desk, "seats = 2")
    words = "made its batches smaller"
    assert (words in desk.arena("verify", "results.zip").stdout, words in honest.said) == (True, False)
