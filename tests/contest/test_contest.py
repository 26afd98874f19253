"""What a contest lives through."""

import threading
from datetime import UTC, datetime
from types import SimpleNamespace

import psutil
import pytest
from classes import betting
from serving import Server, contest_in
from support import bot_source, still_running, wait_until

from arena.contest import overview, uploads
from arena.contest.admission import entrant_with, invite
from arena.contest.contest import Refused
from arena.contest.hosting import ask_for_round
from arena.contest.rounds import PRACTICE_KEPT, Rounds
from arena.contest.store import uploads as stored
from arena.contest.uploads import Sent
from arena.contest.web.board import LiveBoard
from arena.running.in_play import in_play_anywhere, withdraw_from
from arena.running.worker_options import WorkerOptions
from arena.store import entrants


@pytest.mark.slow
def test_kills_lose_no_upload_and_ctrl_c_leaves_nothing(desk):
    desk.plain_bots(1)
    desk.league("seats = 2")
    server = Server(desk)
    ann, bo = server.invite("ann", "bo")
    server.upload(ann, betting(20, "import time; time.sleep(0.5)"))
    [runner] = psutil.Process(server.process.pid).children()
    runner.kill()
    assert server.receipts(ann)[0]["status"] == "accepted"

    assert server.upload(bo, betting(30)).status == 202
    processes = server.processes()
    server.process.kill()
    wait_until(lambda: not still_running(processes))
    server = Server(desk)
    wait_until(lambda: len(server.board()) == 3, 120)

    server.upload(bo, bot_source("while True: pass"))
    processes = server.processes()
    assert (server.stop().splitlines()[-1], still_running(processes)) == ("Interrupted.", [])
    assert sorted(path.name for path in desk.folder.iterdir()) == ["arena.db", "bots", "league.toml"]
    assert not list(desk.temporary.iterdir())


@pytest.fixture
def contest(desk):
    desk.plain_bots(2)
    desk.league(matches=60)
    with contest_in(desk) as opened:
        yield opened


def entrant(db, name):
    return entrants.labelled(db, invite(db, [name])[0].name)


def test_rounds_wait_for_a_change_and_old_ones_keep_only_their_standings(desk, contest):
    db, rounds = contest[0], Rounds(contest[1], threading.Event())
    assert [rounds.play_next(db) for _ in range(2)] == [True, False]
    for _ in range(PRACTICE_KEPT):
        ask_for_round(db, contest[1])
        assert rounds.play_next(db)
    assert desk.sql("select distinct run from matches") == [(2,), (3,), (4,)]
    assert len(desk.json("leaderboard", "--run", 1)) == 2
    assert "old practice round" in desk.arena("replay", 1, "--run", 1, status=2).stderr


def test_rounds_go_on_when_the_leagues_files_change_or_a_submission_takes_one_of_their_names(desk, contest):
    db, contest = contest
    desk.arena("submit", desk.write("other/plain0.py", betting(70)))
    (desk / "bots/plain1.py").unlink()
    assert Rounds(contest, threading.Event()).play_next(db)
    assert {row["bot"]: row["sha256"] for row in desk.json("leaderboard")} == contest.own_bots
    assert ["plain0 does not play" in each for each in overview.troubles(db, contest)] == [True]


def test_the_final_stays_up_when_the_league_is_renamed(contest):
    db, contest = contest
    contest = contest._replace(file=contest.file.with_keys(deadline=datetime.now(UTC)))
    renamed = contest._replace(file=contest.file._replace(league=contest.league.changed(name="Cup")))
    played = [Rounds(each, threading.Event()).play_next(db) for each in (contest, contest, renamed)]
    assert (played, LiveBoard(renamed).status.final) == ([True, True, False], True)


def test_no_round_is_promised_without_the_bots_for_it(contest):
    with pytest.raises(Refused, match="Too few"):
        ask_for_round(contest[0], contest[1]._replace(own=contest[1].own[:1]))


def test_a_withdrawal_takes_the_upload_that_is_being_tried_too(contest):
    db, contest = contest
    ann = entrant(db, "ann")
    uploads.receive(db, contest, ann, Sent("bot.py", betting(20).encode()))
    [upload] = stored.waiting(db, contest.id)
    withdraw_from(db, contest.assignment, ann.id)
    with WorkerOptions(size=1).workers(contest.database) as workers:
        uploads.judge(db, contest, upload, workers)
    assert in_play_anywhere(db) == []
    assert stored.uploads_of(db, contest.id, ann.id)[0].status == "refused"


def test_a_busy_entrant_keeps_nobody_waiting(contest):
    db, contest = contest
    busy, quiet = entrant(db, "busy"), entrant(db, "quiet")
    for who in [busy] * 5 + [quiet]:
        uploads.receive(db, contest, who, Sent("bot.py", b""))
    stored.settle(db, stored.waiting(db, contest.id)[0]._replace(status="refused"))
    assert [upload.entrant for upload in stored.waiting(db, contest.id)] == [quiet.id, busy.id]


def test_a_full_disk_refuses_an_upload(contest, monkeypatch):
    monkeypatch.setattr(uploads.shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(Refused, match="disk is full"):
        uploads.receive(*contest, entrant(contest[0], "ann"), Sent("bot.py", b""))


def test_the_board_follows_a_new_alias_and_outlives_its_rounds(desk, contest):
    db, contest = contest
    rounds = Rounds(contest, threading.Event())
    desk.arena("roster", desk.write("class.csv", "id,name,alias\n1,Ann Wu,plain0"))
    for _ in range(PRACTICE_KEPT + 1):
        ask_for_round(db, contest)
        rounds.play_next(db)
    board = LiveBoard(contest)
    desk.arena("roster", desk.write("class.csv", "id,name,alias\n1,Ann Wu,otter"))
    board.refresh()
    assert {row["bot"] for row in board.shown.standings} == {"otter", "plain1"}
    desk.arena("forget", 2, 3, 4)
    assert LiveBoard(contest).shown.round is None
    assert rounds.play_next(db)
    assert LiveBoard(contest).shown.round == 5


def test_an_invitation_made_before_the_roster_becomes_that_persons(desk, contest):
    [invitation] = invite(contest[0], ["Bo Chan"])
    [person] = desk.json("roster", desk.write("class.csv", "id,name\n1001,Bo Chan"))
    assert entrant_with(*contest, invitation.token).name == person["bot"]
    assert [each.name for each in invite(contest[0], ["bo chan"])] == [person["bot"]]


def test_an_invitation_is_never_for_a_name_that_is_only_alike(desk, contest):
    names = ["Jo Ann", "Joann"]
    desk.arena("submit", *(desk.write(f"{name}.py", betting(20)) for name in names))
    assert [each.name for each in invite(contest[0], names)] == names
    assert "too like Jo Ann" in desk.arena("invite", "JOANN", status=2).stderr
