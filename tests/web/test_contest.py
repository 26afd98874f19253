"""A whole contest in a browser, and what it lives through."""

import re
import threading
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import psutil
import pytest
from browsing import fits
from classes import betting
from playwright.sync_api import expect
from serving import Server, contest_in
from support import bot_source, still_running, wait_until

from arena.contest import overview, uploads
from arena.contest.admission import entrant_with, invite
from arena.contest.contest import Refused
from arena.contest.rounds import PRACTICE_KEPT, Rounds, ask_for_round
from arena.contest.store import uploads as stored
from arena.contest.web.board import LiveBoard
from arena.running.in_play import in_play_anywhere, withdraw_from
from arena.running.worker_options import WorkerOptions
from arena.store import entrants

expect.set_options(timeout=90_000)
HOSTILE = "<img src=x onerror=alert(1)>"


def closing_in(seconds):
    return (
        f"deadline = {(datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()}\n[playoff]\nminutes = 0.1"
    )


def submit(page, source):
    page.fill("#source", source)
    page.get_by_role("button", name="Submit this code").press("Enter")


def test_from_the_first_upload_to_the_final(desk, browse):
    desk.write("league.toml", f"matches_per_bot = 300\nseats = 3\n{closing_in(3600)}")
    server = Server(desk, "--join-code", "mango")

    def visit(address, **options):
        return browse(address if "#" in address else server.address + address, server.address, **options)

    board, projector = visit("/", viewport={"width": 360, "height": 700}), visit("/projector")
    seal = board.inner_text("#seal code")
    assert (server.board(), "first round" in board.inner_text("main")) == ({}, True)
    expect(projector.locator("#countdown")).to_contain_text("00:59:")

    organiser = visit(server.link)
    organiser.get_by_label("Invite these people").fill("ann")
    organiser.get_by_role("button", name="Invite", exact=True).click()
    expect(organiser.locator("#links")).to_contain_text("/enter#")
    ann = visit(organiser.inner_text("#links").split()[-1], viewport={"width": 360, "height": 700})
    ann.get_by_role("button", name="Submit this code").click()
    assert (ann.url, fits(ann), "numpy" in visit("/rules").text_content("#protocol")) == (
        f"{server.address}/me",
        True,
        True,
    )

    other = visit("/enter")
    other.get_by_label("A name for your bot").fill(HOSTILE)
    other.get_by_label("Join code").fill("mango")
    other.keyboard.press("Enter")
    other.locator("[type=file]").set_input_files(desk.write("mine.py", betting(100)))
    other.get_by_role("button", name="Upload", exact=True).click()
    for page in (board, projector):
        expect(page.locator("main")).to_contain_text(HOSTILE)
    assert fits(board)

    broken = bot_source(f"raise ValueError({HOSTILE!r})")
    submit(ann, broken)
    expect(ann.locator(".receipt.refused")).to_contain_text(HOSTILE)
    ann.context.set_offline(True)
    submit(ann, betting(50))
    expect(ann.locator("#edit output")).to_contain_text("did not answer")
    ann.context.set_offline(False)
    ann.reload()
    assert ann.input_value("#source") == betting(50)
    submit(ann, betting(50))
    expect(ann.locator("#versions")).to_contain_text("version 2 came")
    expect(ann.locator("#versions")).to_contain_text("Version 2 is better than version 1")
    ann.get_by_label("Go back to version 1").click()
    expect(ann.locator("#versions .bar b")).to_have_text(["Version 3", "Version 2", "Version 1"])
    ann.reload()
    assert ann.input_value("#source").startswith('"""My Pok Deng bot')

    ann.get_by_role("link", name="My feedback").click()
    ann.get_by_role("button", name="Review my bot").click()
    expect(ann.locator("#review")).to_contain_text("Cost of your bets")
    ann.reload()
    ann.locator(".matches a").first.click()
    expect(ann.locator("#felt")).to_contain_text("ann")
    board.locator(".board a", has_text="ann").press("Enter")
    expect(board.locator("#view")).to_contain_text("Against each rival")

    board.get_by_role("button", name="Bot", exact=True).click()
    board.click("#next")
    assert "ann, starter" in browse(
        f"{server.address}/organiser/audit", server.address, organiser
    ).inner_text("main")
    organiser.locator("tr", has_text="ann").get_by_role("button", name="Renew link").click()
    expect(organiser.locator("#links")).to_contain_text(re.compile(r"/enter#[\s\S]*/enter#"))
    ann.reload()
    assert "cancelled" in ann.inner_text("main")

    # The deadline is moved to now, with an upload that came in time still waiting.
    [late] = server.invite("last minute")
    assert server.upload(late, betting(30, "import time; time.sleep(1)")).status == 202
    server.stop()
    desk.write("league.toml", f"matches_per_bot = 300\nseats = 3\n{closing_in(0)}")
    server = Server(desk, "--port", server.address.rpartition(":")[2])
    assert server.upload(late, betting(40)).status == 403
    expect(projector.locator("#countdown")).to_have_text("Final results")
    expect(board.locator(".board tr", has_text="last minute")).to_contain_text("new")
    assert (board.inner_text("#view h2"), len(server.board())) == ("ann", 3)
    assert (board.inner_text("[aria-sort]"), board.inner_text("#hand-label")[:6]) == ("Bot", "Hand 2")
    assert len({run["seed"] for run in desk.json("runs")}) == len(desk.json("runs"))
    expect(projector.locator(".podium li")).to_have_count(3)
    desk.write("results.zip", server.request("GET", "/results.zip").data)
    assert "The play-off" in desk.arena("verify", "results.zip", "--seal", seal).stdout

    # The organiser's page has outlived the restart.
    final = server.status()["round"]
    organiser.reload()
    organiser.agrees = False
    organiser.get_by_role("button", name="Play the final again").click()
    expect(organiser.locator("#said")).to_contain_text("Nothing was changed")
    organiser.agrees = True
    row = organiser.locator("tr", has_text="last minute")
    for button, bots in (("Withdraw", 2), ("Undo withdrawal", 3), ("Withdraw", 2)):
        row.get_by_role("button", name=button, exact=True).click()
        expect(row.get_by_role("button", name=button, exact=True)).to_be_hidden()
        assert (len(server.board()), organiser.evaluate("document.activeElement.id")[:4]) == (bots, "out-")
    expect(board.locator("#verdict")).to_contain_text("has been withdrawn")
    assert server.status()["round"] == final
    organiser.get_by_role("button", name="Play the final again").click()
    expect(board.locator("#verdict")).to_contain_text("won the play-off")
    server.stop()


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
    uploads.receive(db, contest, ann, "bot.py", betting(20).encode())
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
        uploads.receive(db, contest, who, "bot.py", b"")
    stored.settle(db, stored.waiting(db, contest.id)[0]._replace(status="refused"))
    assert [upload.entrant for upload in stored.waiting(db, contest.id)] == [quiet.id, busy.id]


def test_a_full_disk_refuses_an_upload(contest, monkeypatch):
    monkeypatch.setattr(uploads.shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(Refused, match="disk is full"):
        uploads.receive(*contest, entrant(contest[0], "ann"), "bot.py", b"")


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
