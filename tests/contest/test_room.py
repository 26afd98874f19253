"""The projector, the board and the host's page in a real browser, as rounds come and go, and on a phone."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from browsing import FLAWS_IN, PHONE, fits, flaws_in_tables
from classes import betting
from playwright.sync_api import expect
from serving import InProcessSite, Server, contest_in
from support import Desk, wait_until

expect.set_options(timeout=90_000)
NAMES = [
    "Somchai Wongsawatdichai",
    "สมชาย วงศ์สวัสดิ์ชัยมงคล",
    "Wolfeschlegelsteinhausen_the_second_bot",
    "Wolfeschlegelsteinhausenbergerdorff",
    "Supercalifragilisticexpialidocious",
    "Bo",
]
ABOUT = """\
| Place | Prize | Presented by | Requirements | Collection |
|---|---|---|---|---|
| First | Mechanical keyboard | Department of Mathematics | Demonstration | Immediately afterwards |
"""


def new_round(server, token, bet):
    before = server.status()["round"]
    server.upload(token, betting(bet))
    server.receipts(token)
    wait_until(lambda: server.status()["round"] != before, 300)
    return server.status()["round"]


@pytest.fixture(scope="module")
def crowded(shared_desk):
    shared_desk.plain_bots(30)
    shared_desk.league("seats = 2", matches=20)
    server = Server(shared_desk)
    [server.ann] = server.invite("ann")
    new_round(server, server.ann, 10)
    # The first round may have begun before she was accepted.
    wait_until(lambda: 'data-bot="ann"' in server.request("GET", "/").data.decode(), 300)
    yield server
    server.stop()


@pytest.mark.slow
def test_the_projector_shows_every_place_and_keeps_its_page_through_a_round(crowded, browse):
    page = browse(f"{crowded.address}/projector", crowded.address, viewport={"width": 1280, "height": 720})
    expect(page.locator("#watching li")).to_have_count(2)
    page.clock.install()
    page.reload()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    seen = set()
    for _ in range(5):
        for row in page.locator(".leaders li:visible").all():
            box = row.bounding_box()
            assert box["y"] + box["height"] <= 720
            seen.add(row.locator("bdi").inner_text())
        page.clock.run_for(7000)
    assert (len(seen), page.locator("#joining svg:visible").count()) == (31, 1)

    page.reload()
    page.clock.run_for(7100)
    above = page.eval_on_selector_all(".leaders li", "rows => rows.findIndex(row => !row.hidden)")
    page.evaluate("document.querySelector('.leaders').id = 'old'")
    new_round(crowded, crowded.ann, 20)
    page.clock.run_for(2100)
    expect(page.locator("#old")).to_have_count(0)
    assert page.eval_on_selector_all(".leaders li", "rows => rows.findIndex(row => !row.hidden)") == above > 0


@pytest.mark.slow
def test_a_new_round_keeps_a_search_and_what_was_scrolled(crowded, browse):
    page = browse(f"{crowded.address}/", crowded.address, viewport=PHONE)
    page.locator(".board a", has_text="ann").click()
    page.get_by_label("Find a rival").fill("plain")
    scrolled = "[document.querySelector('.rivals').scrollTop, heat.closest('.scroll').scrollLeft]"
    page.evaluate("document.querySelector('.rivals').scrollTop = 90; heat.closest('.scroll').scrollLeft = 70")
    number = new_round(crowded, crowded.ann, 30)
    page.evaluate("document.querySelector('.rivals').classList.add('old')")
    new_round(crowded, crowded.ann, 40)
    expect(page.locator("#freshness")).not_to_contain_text(f"Round {number} ")
    expect(page.locator(".rivals.old")).to_have_count(0)
    assert page.evaluate(scrolled) == [90, 70]
    page.keyboard.type("1")
    assert page.get_by_label("Find a rival").input_value() == "plain1"


def test_the_projector_stops_asking_people_to_join_at_the_deadline(desk, browse):
    desk.write("league.toml", f"deadline = {(datetime.now(UTC) + timedelta(hours=1)).isoformat()}")
    server = Server(desk, "--join-code", "mango")
    page = browse(f"{server.address}/projector", server.address)
    expect(page.get_by_text("Join at")).to_be_visible()
    page.route("**/api/status", lambda route: route.abort())
    page.clock.install()
    page.reload()
    page.clock.fast_forward("02:00:00")
    expect(page.get_by_text("Join at")).to_be_hidden()
    expect(page.get_by_text("Follow it at")).to_be_visible()
    server.stop()


def test_an_open_editor_follows_the_deadline(desk, browse):
    desk.write("league.toml", "deadline = 2100-01-01T00:00:00Z")
    server = Server(desk)
    [token] = server.invite("ann")
    page = browse(f"{server.address}/enter#{token}", server.address, viewport=PHONE)
    expect(page.locator(".facts")).to_contain_text("2100")
    server.stop()
    desk.write("league.toml", "deadline = 2020-06-01T00:00:00Z")
    server = Server(desk, "--port", server.address.rpartition(":")[2])
    expect(page.locator(".facts")).to_contain_text(re.compile("Uploads closed at .* 2020"))
    server.stop()


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A Thai contest with its final played, and its report."""
    desk = Desk(tmp_path_factory.mktemp("finished"), "finished")
    desk.write("about.md", ABOUT)
    league = "about = 'about.md'\nseats = [2, 4]\nmatches_per_bot = 200\n"
    league += "[rules]\npreset = 'thai'\n[playoff]\nminutes = 0.02"
    catching = "\n    def catch(self, view):\n        return 3\n"
    for hours in (1, 0):
        desk.write(
            "league.toml", f"deadline = {(datetime.now(UTC) + timedelta(hours=hours)).isoformat()}\n{league}"
        )
        with contest_in(desk) as opened:
            site = InProcessSite(*opened)
            if hours:
                tokens = [site.join(name) for name in NAMES]
                for bet, token in enumerate(tokens, 1):
                    site.upload(token, betting(20 * bet).rstrip() + catching)
                for number in range(5):
                    site.request(
                        "POST", "/organiser/announce", "host", words=f"News {number}\n\n1. one\n2. two"
                    )
                site.judge()
            else:
                site.play_on()
    desk.arena("report", "--out", "report.html")
    server = Server(desk)
    server.ann = tokens[0]
    yield server
    server.stop()
    desk.close()


@pytest.mark.parametrize("width", [360, 480, 768, 1280])
def test_no_table_breaks_a_word_or_hides_a_column(finished, browse, width):
    page = browse(finished.link, finished.address, viewport={"width": width, "height": 700})
    page.wait_for_selector("#entrants")
    page.goto(f"{finished.address}/enter#{finished.ann}")
    page.wait_for_selector("#edit")
    paths = [
        "/",
        "/#bot-0",
        "/rules",
        "/rules?language=js",
        "/about",
        "/me/feedback",
        "/organiser",
        "/organiser/board",
    ]
    for path in paths:
        page.goto(finished.address + path)
        assert (path, flaws_in_tables(page), fits(page)) == (path, [], True)
    report = browse((finished.desk / "report.html").as_uri(), viewport={"width": width, "height": 700})
    assert (flaws_in_tables(report), fits(report), report.is_visible("#playoff")) == ([], True, True)


def test_every_announcement_can_be_read_with_its_numbers(finished, browse):
    page = browse(f"{finished.address}/", finished.address)
    page.get_by_text("2 earlier announcements").click()
    expect(page.get_by_text("News 0")).to_be_visible()
    assert (
        page.evaluate("getComputedStyle(document.querySelector('.announcement ol')).listStyleType")
        == "decimal"
    )


def test_a_long_announcement_is_shown_in_turns_and_leaves_the_projector_its_places(finished, browse):
    page = browse(finished.link, finished.address, viewport={"width": 1280, "height": 720})
    page.locator("[name=words]").fill("\n".join(f"{number}. Item" for number in range(1, 13)))
    page.get_by_role("button", name="Announce", exact=True).click()
    expect(page.locator(".announcement li")).to_have_count(22)
    page.clock.install()
    page.goto(f"{finished.address}/projector")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    box = page.locator(".announcement:visible").bounding_box()
    assert page.get_attribute("[data-more]", "data-more").startswith("1 of ")
    seen = set()
    for _ in range(5):
        for number, item in enumerate(page.locator(".announcement:visible li").all()):
            if 0 <= item.bounding_box()["x"] - box["x"] < box["width"] / 2:
                seen.add(number)
        page.clock.run_for(7000)
    assert (len(seen), box["height"] < 720 / 5) == (12, True)
    row = page.locator(".leaders li:visible").last.bounding_box()
    assert row["y"] + row["height"] <= 720


def test_a_notable_catch_opens_at_its_hand_with_the_caught_seats_marked(finished, browse):
    page = browse(f"{finished.address}/", finished.address)
    page.get_by_role("button", name="Catch", exact=True).click()
    first_two = "".join(page.locator(".banker .face").all_text_contents()[:2])
    assert set(page.locator(".seat:not(.banker) .caught").all_inner_texts()) == {f"caught on {first_two}"}
    payments = page.locator("#events li", has_text=" pays ").all_inner_texts()
    assert payments and all(" beats " in line or " wins" in line for line in payments)


@pytest.mark.parametrize(("width", "height"), [(360, 740), (1280, 800)])
def test_the_projector_breaks_no_name_and_a_phone_shows_every_place(finished, browse, width, height):
    page = browse(
        f"{finished.address}/projector", finished.address, viewport={"width": width, "height": height}
    )
    page.emulate_media(reduced_motion="reduce")
    flaws = [page.locator(part).evaluate(FLAWS_IN) for part in (".podium", ".leaders")]
    assert (flaws, fits(page)) == ([[], []], True)
    if width == 360:
        assert page.locator(".leaders li:visible").count() == page.locator(".leaders li").count()
