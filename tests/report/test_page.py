import re
import subprocess

import pytest
from browsing import fits
from support import ROOT, bot_source
from tools import needed

NAMES = [
    "007",
    "<b>x",
    "=1+1",
    "ป๊อกเด้ง",
    "<script>alert(1)",
    "<!--",
    "José",
    "student_650123401",
    "student_650123402",
]


@pytest.fixture
def visit(browse):
    def open_report(desk, anchor="", **options):
        desk.arena("report", "--out", "board.html")
        return browse((desk / "board.html").as_uri() + anchor, offline=True, **options)

    return open_report


@pytest.fixture(scope="module")
def league(shared_desk):
    desk = shared_desk
    for number, name in enumerate(NAMES):
        desk.bot(
            name,
            f"return view.hand.points <= {number % 6 + 1}  # private source",
            f"return {10 + 10 * number}",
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
        assert (
            page.locator(".seat .name").evaluate_all("names => names.map(name => name.title)")
            == match["bots"]
        )
        for number, hand in enumerate(match["hands"], 1):
            assert page.inner_text("#hand-label") == f"Hand {number} of {len(match['hands'])}"
            ranks = [card[0].replace("T", "10") for cards in hand["cards"] for card in cards]
            assert page.locator(".face b").all_inner_texts() == ranks
            page.get_by_label("Next hand").press("Enter")
        if title == "Biggest win":
            assert max(match["scores"]) == max(max(each["scores"]) for each in latest)


def open_view(page, name):
    page.get_by_label("Find a bot").fill(name)
    page.keyboard.press("Enter")
    page.locator("#view h2").wait_for()
    return page.locator("#view")


def row_of(view, card, label):
    row = (
        view.locator(".card", has_text=card)
        .locator("tr")
        .filter(has=view.page.get_by_role("rowheader", name=label, exact=True))
    )
    return row.locator("td").all_inner_texts()


def test_a_bots_view_follows_from_its_matches_and_can_be_linked_to(league, visit):
    first = visit(league)
    open_view(first, "=1+1")
    view = visit(league, first.evaluate("location.hash"), viewport={"width": 360, "height": 700}).locator(
        "#view"
    )
    assert view.bounding_box()["y"] < 100
    [row] = [row for row in league.json("leaderboard") if row["bot"] == "=1+1"]
    assert all(
        text in view.inner_text()
        for text in (f"{row['chips']:+.1f}", "±", "Faults", row["sha256"], "Field", "Leader")
    )
    assert row_of(view, "The bets", "30")[0] == "100%"
    assert [row_of(view, "draws as player", f"on {points}")[0] for points in (3, 4)] == ["100%", "0%"]
    assert view.locator(".rivals tbody tr").count() == len(NAMES) - 1
    assert fits(view.page)


def test_head_to_head_weighs_sizes_equally_and_follows_the_chosen_one(league, visit):
    page, leads = visit(league), []
    view = open_view(page, "007")
    for size in ("All sizes", "2 seats", "6 seats"):
        page.get_by_role("button", name=size).click()
        rank, _, result, met = row_of(view, "Against each rival", "=1+1")
        best, *worst = map(int, re.findall(r"\d+", view.locator(".figures dd").nth(1).inner_text()))
        if size == "All sizes":
            assert (result == "too close") == (best <= int(rank) <= max([best, *worst]))
        leads.append(float(met.split()[0]))
    assert leads[0] == pytest.approx((leads[1] + leads[2]) / 2, abs=1.01)
    shared = [
        m
        for m in league.export("--bot", "007")
        if "=1+1" in m["bots"] and len(m["bots"]) == 6 and "void" not in m
    ]
    plain = sum(
        m["scores"][m["bots"].index("007")] - m["scores"][m["bots"].index("=1+1")] for m in shared
    ) / len(shared)
    assert leads[2] == pytest.approx(plain, abs=25)
    labels = page.locator(".heat thead th").all_inner_texts()
    assert len(set(labels)) == len(NAMES)


def test_one_test_decides_each_pair_in_both_views_and_in_the_head_to_head(desk, visit):
    bots = [str(path) for path in sorted((ROOT / "bots").glob("*.py"))]
    desk.write("league.toml", f"bots = {bots}\nmatches_per_bot = 600")
    desk.arena("run", "league.toml")
    page = visit(desk)
    kinds = """rows => rows.map(row => [
        row.querySelector("a").title, [...row.querySelectorAll("td")].map(cell => cell.className)])"""
    heat = dict(page.locator(".heat tbody tr").evaluate_all(kinds))
    opposite = {"ahead": "behind", "behind": "ahead", "noise": "noise", "blank": "blank"}
    for place, row in enumerate(desk.json("leaderboard")):
        own = heat[row["bot"]]
        assert [opposite[its[place]] for its in heat.values()] == own
        assert (1 + own.count("behind"), len(own) - own.count("ahead")) == (row["rank_low"], row["rank_high"])
        in_view = open_view(page, row["bot"]).locator(".rivals tbody tr").evaluate_all(kinds)
        assert [next(filter(None, cells)) for _, cells in in_view] == [
            kind for kind in own if kind != "blank"
        ]


def test_a_search_ignores_accents_and_leaves_no_empty_card(league, visit):
    page = visit(league)
    page.get_by_label("Find a bot").fill("jose")
    assert (shown_bots(page), page.is_visible("#excluded")) == (["José"], False)
    assert "too many of its decisions" in open_view(page, "faulty").inner_text()
    assert not page.is_visible("#nobody")
    assert not re.search(r"[-−]0\.0+\b", page.inner_text("main"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_names_are_whole_and_nothing_overflows_at_any_width(league, visit, scheme):
    page = visit(league, color_scheme=scheme)
    open_view(page, "José")
    page.get_by_label("Find a bot").fill("")
    for width in (360, 480, 740, 800, 900, 1030, 1280, 1920):
        page.set_viewport_size({"width": width, "height": 800})
        lines = page.locator(".board:visible tbody bdi").evaluate_all(
            "names => names.map(name => name.getClientRects().length)"
        )
        assert (fits(page), max(lines)) == (True, 1), width


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_as_a_results_sheet(league, visit, paper):
    page = visit(league, color_scheme="dark")
    page.pdf(path=league / "sheet.pdf", format=paper)
    text = subprocess.run(
        [needed("pdftotext"), "-layout", league / "sheet.pdf", "-"], capture_output=True, text=True
    ).stdout
    assert len(re.findall(r"student_650123401 .*±.*±.* \d,\d\d\d +0$", text, re.M)) == 3
    assert all(words in text for words in ("At 2 seats", "At 6 seats", "Not ranked", "Deng"))
    page.emulate_media(media="print")
    assert page.locator("h1").evaluate("title => getComputedStyle(title).color") == "rgb(27, 36, 32)"
    assert page.locator(".board .range").first.evaluate("bar => bar.getBBox().width") > 0


def test_a_casino_gauntlet_shows_balances_rates_and_its_entrants(desk, visit):
    leaver = bot_source() + "    def stay(self, view): return view.hand_number != 3 or view.seat > 0"
    desk.write("bots/leaver.py", leaver)
    desk.write("house.py", bot_source() + "    def bid(self, view): return 10")
    desk.league(
        "house = ['house.py']\nseats = 4\nseed = 1\n[rules]\npreset = 'casino'\nbuy_in = 600", matches=40
    )
    desk.run()
    page = visit(desk)
    assert all(
        word in page.inner_text("#rules")
        for word in ("Win share", "Pok", "Deng", "Bid", "Rake", "Rebuy", "Leaving")
    )
    for tab in page.locator("#matches button").all():
        tab.click()
        assert "leaver" in page.inner_text("#blurb")
    page.get_by_label("Hand", exact=True).press("End")
    seats = [
        sum(int(each.replace(",", "")) for each in re.findall(r"([\d,]+) (?:chips|balance)", seat))
        for seat in page.locator(".seat").all_inner_texts()
    ]
    assert f"with {max(seats):,}." in page.inner_text("#events")
    view = open_view(page, "leaver")
    assert row_of(view, "At the table", "matches that it chose to leave")[0] == "25%"
    assert "from only" in view.inner_text()


def test_large_bets_keep_their_digits(desk, visit):
    for name in "ab":
        desk.bot(name)
    desk.league("[rules]\nchips = 9_000_000\nmin_bet = 100_000\nmax_bet = 100_090")
    desk.run()
    assert row_of(open_view(visit(desk), "a"), "The bets", "100,090")[0] == "0%"


def test_a_very_short_run_claims_nothing(desk, visit):
    desk.plain_bots(2)
    desk.league(matches=12)
    desk.run()
    page = visit(desk)
    assert "too few deals" in page.inner_text("#verdict")
    assert "too close" in open_view(page, "plain0").inner_text()


def test_a_run_under_way_does_not_blank_a_good_board(desk, visit):
    desk.plain_bots(2)
    desk.league("name = 'cup'")
    desk.run()
    desk.run()
    desk.sql("update runs set status = 'interrupted' where id = 2")
    desk.sql("update blocks set rotations = 1 where run = 2")
    assert visit(desk).inner_text("footer").startswith("cup (run 1)")
    assert desk.json("leaderboard", "--finished", "--league", "cup") == desk.json("leaderboard", "--run", 1)
    assert (
        "no run of the league other"
        in desk.arena("report", "--league", "other", "--out", "x.html", status=2).stderr
    )
    desk.arena("forget", 1)
    page = visit(desk)
    assert ("match" in page.inner_text(".facts"), page.locator(".board table").count()) == (False, 0)


@pytest.mark.slow
def test_a_hundred_bots_make_a_small_page_with_a_view_for_the_last(desk, visit):
    desk.plain_bots(100)
    desk.league("seats = 2", matches=60)
    last = list(desk.run())[-1]
    view = open_view(visit(desk), last)
    assert view.locator(".rivals tbody tr").count() == 99
    assert (desk / "board.html").stat().st_size < 300_000
