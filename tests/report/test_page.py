import os
import shutil
from collections import Counter

import pytest
from playwright.sync_api import sync_playwright
from support import ROOT, bot_source

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
NAMES = ["007", "<b>x", "=1+1", "ป๊อกเด้ง", "<script>alert(1)", "<!--"]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        assert not os.environ.get("CI"), "CI must have a browser"
        pytest.skip("the page's browser tests need chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a desk's report. Any error, dialog or request fails the test."""
    troubles = []

    def open_report(desk, **options):
        desk.arena("report", "--out", "board.html")
        address, page = (desk / "board.html").as_uri(), browser.new_page(offline=True, **options)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: troubles.append(dialog.message))
        page.on("request", lambda request: request.url == address or troubles.append(request.url))
        page.goto(address)
        return page

    yield open_report
    for context in browser.contexts:
        context.close()
    assert troubles == []


@pytest.fixture(scope="module")
def league(shared_desk):
    desk = shared_desk
    for number, name in enumerate(NAMES):
        desk.bot(
            name, f"return view.hand.points <= {number + 1}  # private source", f"return {10 + 10 * number}"
        )
    desk.bot("faulty", "print('private output')\nraise ValueError('private message')")
    desk.write("bots/broken.py", "private syntax(")
    desk.league(
        "seats = [2, 6]\nrank_by = 'chips'\nseed = 'private seed'\n[rules]\nchips = 300", matches=1200
    )
    desk.run()
    return desk


def since_the_voiding(desk, matches):
    [(first,)] = desk.sql("select json_extract(plan, '$.first_match') from stages where stage = 2")
    return [match for match in matches if match["match"] >= first]


def shown_bots(page):
    return page.locator(".board:visible tbody tr:visible th").all_inner_texts()


def test_the_page_keeps_nothing_private(league):
    league.arena("report", "--out", "board.html")
    html = (league / "board.html").read_text()
    assert [
        word for word in ("private", "Traceback", str(league.folder.parent), str(ROOT)) if word in html
    ] == []
    assert all(row["sha256"] in html for row in league.json("leaderboard"))


def test_a_report_does_not_overwrite_the_database(league):
    league.arena("report", "--out", "arena.db", status=2)
    assert league.json("runs")


def test_standings_sort_search_and_switch_size_by_keyboard(league, visit):
    page, rows = visit(league), [row for row in league.json("leaderboard") if row["rank"]]
    assert shown_bots(page) == [row["bot"] for row in rows]
    assert sorted(shown_bots(page)) == sorted(NAMES)
    assert page.locator("#excluded b").all_inner_texts() == ["faulty", "broken"]

    by_wins = [row["bot"] for row in sorted(rows, key=lambda row: -row["win_share"])]
    page.get_by_role("button", name="Win share").press("Enter")
    assert shown_bots(page) == by_wins
    page.keyboard.press("Enter")
    assert shown_bots(page) == by_wins[::-1]

    page.get_by_role("button", name="2 seats").press("Space")
    assert shown_bots(page) == [row["bot"] for row in league.json("leaderboard", "--seats", 2) if row["rank"]]
    page.get_by_label("Find a bot").fill("<B")
    assert shown_bots(page) == ["<b>x"]


def test_stepping_through_a_replay_shows_the_stored_hands(league, visit):
    page, matches = visit(league), league.export()
    latest = since_the_voiding(league, matches)
    for title in ("Biggest win", "Broken bank", "Comeback"):
        page.get_by_role("button", name=title).click()
        match = matches[int(page.inner_text("#blurb").split(":")[0].split()[1]) - 1]
        assert page.locator(".seat .name").all_inner_texts() == match["bots"]
        for number, hand in enumerate(match["hands"], 1):
            assert page.inner_text("#hand-label") == f"Hand {number} of {len(match['hands'])}"
            ranks = [card[0].replace("T", "10") for cards in hand["cards"] for card in cards]
            assert page.locator(".face b").all_inner_texts() == ranks
            page.get_by_label("Next hand").press("Enter")
        if title == "Biggest win":
            assert max(match["scores"]) == max(max(each["scores"]) for each in latest)


def test_profiles_and_the_heat_map_follow_from_the_matches(league, visit):
    page, gains, hands = visit(league), Counter(), Counter()
    leads = []
    counted = [match for match in league.export("--bot", "=1+1") if "void" not in match]
    for match in counted:
        seat = match["bots"].index("=1+1")
        if "007" in match["bots"]:
            leads.append(
                (match["scores"][seat] - match["scores"][match["bots"].index("007")], len(match["bots"]))
            )
    for match in since_the_voiding(league, counted):
        seat = match["bots"].index("=1+1")
        for hand in (hand for hand in match["hands"] if hand["cards"][seat]):
            hands[hand["banker"] == seat] += 1
            gains[hand["banker"] == seat] += hand["chips_after"][seat] - hand["chips_before"][seat]
    profile = page.locator("details[data-bot='=1+1']")
    assert profile.locator("dd").all_inner_texts() == [
        f"{gains[role] / hands[role]:+.2f}" for role in (False, True)
    ]
    bets, draws = (profile.locator("figure").nth(place).locator("span").all_inner_texts() for place in (0, 1))
    assert (bets, draws) == (["0", "0", "100"] + ["0"] * 7, ["100"] * 4 + ["0"] * 4)

    order = shown_bots(page)
    cell = page.locator(".heat tbody tr").nth(order.index("=1+1")).locator("td").nth(order.index("007"))
    lead = sum(gap / seats for gap, seats in leads) / sum(1 / seats for _, seats in leads)
    assert float(cell.inner_text()) == pytest.approx(lead, abs=0.51)
    assert page.locator(".heat .noise").count() > 0 < page.locator(".heat .ahead").count()


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1920, "light")])
def test_it_fits_a_phone_and_a_projector(league, visit, width, scheme):
    page = visit(league, viewport={"width": width, "height": 800}, color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(
    "more", ["", "[rules]\npreset = 'casino'", "house = ['staff.py']"], ids=["pair", "casino", "gauntlet"]
)
def test_other_kinds_of_run(desk, visit, more):
    desk.plain_bots(2)
    desk.write("staff.py", bot_source())
    desk.league(more, matches=12)
    desk.run()
    page = visit(desk)
    page.get_by_label("Next hand").click()
    assert (len(shown_bots(page)), page.inner_text("#hand-label")[:6]) == (2, "Hand 2")
    assert "too few deals" in page.inner_text("#verdict")


def test_a_run_with_nothing_played_yet(desk, visit):
    desk.plain_bots(2)
    desk.league()
    desk.arena("run", "league.toml", "--cluster", "nonsense://", status=1)
    assert "partial" in visit(desk).inner_text("header")


def test_a_hundred_bots_take_under_3_mb(desk, visit):
    desk.plain_bots(100)
    desk.league(matches=12)
    desk.run()
    assert len(shown_bots(visit(desk))) == 100
    assert (desk / "board.html").stat().st_size < 3_000_000
