"""A whole contest in a browser, from the first upload to the final."""

import re
from datetime import UTC, datetime, timedelta
from operator import itemgetter

import pytest
from browsing import PHONE, fits
from classes import betting
from playwright.sync_api import expect
from serving import InProcessSite, Server, contest_in
from support import bot_source

expect.set_options(timeout=90_000)
HOSTILE = "<img src=x onerror=alert(1)>"


def close_in(desk, **time):
    deadline = (datetime.now(UTC) + timedelta(**time)).isoformat()
    desk.write("house.py", betting(60))
    league = f"matches_per_bot = 300\nseats = 3\ndeadline = {deadline}\n[rules]\nbank_turns = 1\n"
    desk.write("league.toml", f"{league}[playoff]\nminutes = 0.02\nhouse = ['house.py']")


@pytest.fixture
def visit(browse):
    def open_page(server, address, **options):
        return browse(address if "#" in address else server.address + address, server.address, **options)

    return open_page


def submit(page, source):
    page.fill("#source", source)
    page.get_by_role("button", name="Submit this code").press("Enter")


def entered(desk, **bets):
    """With a round played, and no server yet. Gives their tokens."""
    close_in(desk, hours=1)
    with contest_in(desk) as opened:
        site = InProcessSite(*opened)
        tokens = [site.join(name) for name in bets]
        for token, bet in zip(tokens, bets.values()):
            site.upload(token, betting(bet))
        site.judge()
        site.play_on()
    return tokens


def test_the_first_entrants_come_in_by_link_and_by_code_and_reach_the_board(desk, visit):
    close_in(desk, hours=2)
    server = Server(desk, "--join-code", "mango")
    board, projector = visit(server, "/", viewport=PHONE), visit(server, "/projector")
    assert (server.board(), "first round" in board.inner_text("main")) == ({}, True)
    expect(projector.locator("#countdown")).to_contain_text("01:5")

    organiser = visit(server, server.link)
    organiser.get_by_label("Invite these people").fill("ann")
    organiser.get_by_role("button", name="Invite", exact=True).click()
    expect(organiser.locator("#links")).to_contain_text("/enter#")
    ann = visit(server, organiser.inner_text("#links").split()[-1], viewport=PHONE)
    ann.get_by_role("button", name="Submit this code").click()
    assert (ann.url, fits(ann)) == (f"{server.address}/me", True)
    assert "numpy" in visit(server, "/rules").text_content("#protocol")

    other = visit(server, "/enter")
    other.get_by_label("A name for your bot").fill(HOSTILE)
    other.get_by_label("Join code").fill("mango")
    other.keyboard.press("Enter")
    other.locator("[type=file]").set_input_files(desk.write("mine.py", betting(100)))
    other.get_by_role("button", name="Upload", exact=True).click()
    for page in (board, projector):
        expect(page.locator("main")).to_contain_text(HOSTILE)
    assert fits(board)
    audit = visit(server, "/organiser/audit", beside=organiser)
    assert "ann, starter" in audit.inner_text("main")

    dead = organiser.inner_text("#links")
    organiser.locator("tr", has_text="ann").get_by_role("button", name="Renew link").click()
    expect(organiser.locator("#links")).not_to_contain_text(dead)
    expect(organiser.locator("#links")).to_have_text(re.compile(r"^ann: \S+/enter#\w+$"))
    ann.reload()
    assert "cancelled" in ann.inner_text("main")
    server.stop()


@pytest.mark.slow
def test_an_entrant_is_refused_goes_offline_improves_and_goes_back(desk, visit):
    token, _ = entered(desk, ann=10, bo=100)
    server = Server(desk)
    ann = visit(server, f"{server.address}/enter#{token}", viewport=PHONE)
    submit(ann, bot_source(f"raise ValueError({HOSTILE!r})"))
    expect(ann.locator(".receipt.refused")).to_contain_text(HOSTILE)
    ann.context.set_offline(True)
    submit(ann, betting(100))
    expect(ann.locator("#edit output")).to_contain_text("did not answer")
    ann.context.set_offline(False)
    ann.reload()
    assert ann.input_value("#source") == betting(100)
    submit(ann, betting(100))
    expect(ann.locator("#versions")).to_contain_text("version 2 came")
    expect(ann.locator("#versions")).to_contain_text("Version 2 is better than version 1")
    ann.get_by_label("Go back to version 1").click()
    expect(ann.locator("#versions .bar b")).to_have_text(["Version 3", "Version 2", "Version 1"])
    ann.reload()
    assert ann.input_value("#source") == betting(10)
    server.stop()


def test_an_entrant_gets_a_review_and_replays_a_match(desk, visit):
    token, _ = entered(desk, ann=10, bo=100)
    server = Server(desk)
    ann = visit(server, f"{server.address}/enter#{token}", viewport=PHONE)
    ann.get_by_role("link", name="My feedback").click()
    ann.get_by_role("button", name="Review my bot").click()
    expect(ann.locator("#review")).to_contain_text("bet the most")
    ann.reload()
    ann.locator(".matches a").first.click()
    expect(ann.locator("#felt")).to_contain_text("ann")
    server.stop()


def test_open_pages_follow_the_final_across_a_restart_and_it_verifies(desk, visit):
    entered(desk, ann=10, bo=100)
    server = Server(desk)
    board, projector = visit(server, "/", viewport=PHONE), visit(server, "/projector")
    organiser = visit(server, server.link)
    seal = board.inner_text("#seal code")
    board.locator(".board a", has_text="ann").press("Enter")
    expect(board.locator("#view")).to_contain_text("Against each rival")
    board.get_by_role("button", name="Bot", exact=True).click()
    board.click("#next")
    server.stop()

    # The deadline is moved to now, with an upload that came in time still waiting.
    with contest_in(desk) as opened:
        site = InProcessSite(*opened)
        late = site.join("last minute")
        assert site.upload(late, betting(30)).status_code == 202
    close_in(desk, seconds=0)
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
    organiser.reload()
    expect(organiser.get_by_role("button", name="Play the final again")).to_be_visible()
    server.stop()


@pytest.mark.slow
def test_a_withdrawal_moves_the_others_up_and_plays_nothing_again(desk, visit):
    entered(desk, ann=10, bo=100, cy=30)
    close_in(desk, seconds=0)
    with contest_in(desk) as opened:
        InProcessSite(*opened).play_on()
    server = Server(desk)
    board, organiser = visit(server, "/"), visit(server, server.link)
    final = server.status()["round"]
    organiser.agrees = False
    organiser.get_by_role("button", name="Play the final again").click()
    expect(organiser.locator("#said")).to_contain_text("Nothing was changed")
    organiser.agrees = True
    row = organiser.locator("tr", has_text="cy")
    for button, bots in (("Withdraw", 2), ("Undo withdrawal", 3), ("Withdraw", 2)):
        row.get_by_role("button", name=button, exact=True).click()
        expect(row.get_by_role("button", name=button, exact=True)).to_be_hidden()
        assert (len(server.board()), organiser.evaluate("document.activeElement.id")[:4]) == (bots, "out-")
    expect(board.locator("#verdict")).to_contain_text("has been withdrawn")
    assert server.status()["round"] == final
    expect(board.locator("#verdict")).to_contain_text(
        f"{min(server.board().values(), key=itemgetter('place'))['bot']} won"
    )
    server.stop()


def test_an_open_board_shows_a_new_seal_and_the_host_hears_of_it_and_of_a_ready_result(desk, visit):
    entered(desk, ann=10, bo=100)
    server = Server(desk)
    board, first = visit(server, "/"), server.status()["seal"]
    expect(board.locator("#seal")).to_contain_text(first)
    server.stop()
    close_in(desk, seconds=0)
    league = (desk / "league.toml").read_text().replace("matches_per_bot = 300", "matches_per_bot = 60")
    desk.write("league.toml", f"freeze = 2020-01-01T00:00:00Z\n{league}")
    server = Server(desk, "--port", server.address.rpartition(":")[2])
    expect(board.locator("#seal")).to_contain_text(server.status()["seal"])
    expect(board.locator("#earlier-seals")).to_contain_text(first)
    expect(visit(server, server.link).locator("#state")).to_contain_text("The result is ready")
    expect(board.locator("#playing")).to_contain_text("the host will reveal its result")
    told = server.stop()
    assert ("matches_per_bot was 300, and is 60" in told, "The result is ready" in told) == (True, True)
