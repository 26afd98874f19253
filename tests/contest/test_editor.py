"""An entrant never loses work, in a real browser."""

import re

import pytest
from browsing import PHONE, fits
from classes import betting, zipped
from playwright.sync_api import expect
from serving import Server
from support import bot_source

expect.set_options(timeout=90_000)
SCRIPT = "class Bot { bet(view) { return 10; } draw(view) { return false; } }"


@pytest.fixture(scope="module")
def server(shared_desk):
    shared_desk.write("league.toml", "seats = 2\nmatches_per_bot = 60")
    started = Server(shared_desk, "--join-code", "mango")
    yield started
    assert "Traceback" not in started.stop()


@pytest.fixture
def enter(server, browse, request):
    def open_page(**options):
        [token] = server.invite(request.node.name[5:25] + request.node.name[25:][-15:])
        page = browse(f"{server.address}/enter#{token}", server.address, **options)
        page.wait_for_selector("#edit")
        page.token = token
        return page

    return open_page


@pytest.fixture
def ann(enter):
    """With the plain box."""
    return enter(viewport=PHONE)


@pytest.fixture
def at_desk(enter):
    page = enter()
    page.wait_for_selector("#monaco .view-line")
    return page


def upload(server, page, code, name="bot.py"):
    """As a teammate would."""
    server.upload(page.token, code, name)
    return server.receipts(page.token)


def type_over(page, text):
    page.click("#monaco .view-lines")
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    type_lines(page, text)


def type_lines(page, text):
    """Monaco indents only once it has read the lines above, which it does when the page is idle."""
    for part in re.split("(\n)", text):
        page.evaluate("new Promise((done) => requestIdleCallback(() => requestIdleCallback(done)))")
        page.keyboard.type(part)


def send(page):
    page.get_by_role("button", name="Submit this code").click()


def test_a_draft_outlives_its_tab_and_is_not_passed_off_as_the_latest(server, browse, ann):
    ann.fill("#source", "unfinished")
    again = browse(f"{server.address}/me", server.address, ann)
    ann.close()
    expect(again.locator("#source")).to_have_value("unfinished")
    server.upload(ann.token, betting(30))
    server.receipts(ann.token)
    again.agrees = False
    send(again)
    expect(again.locator("#edit output")).to_contain_text("Nothing was changed")
    assert "would replace version 1" in again.questions[0]
    again.reload()
    expect(again.locator("#source")).to_have_value(betting(30))
    again.get_by_role("button", name="Open it").click()
    expect(again.locator("#source")).to_have_value("unfinished")


def test_refused_code_and_zips_can_be_had_back_and_are_not_replaced_unasked(server, ann):
    packed = zipped({"bot.py": betting(20), "notes.txt": "my notes"})
    server.upload(ann.token, "def broken(")
    server.upload(ann.token, packed, "mine.zip")
    server.receipts(ann.token)
    ann.reload()
    assert (ann.input_value("#source"), "download it" in ann.inner_text("#holds")) == ("", True)
    ann.get_by_role("link", name="mine.zip").click()
    with ann.expect_download() as download:
        ann.get_by_role("link", name="Download").click()
    assert (download.value.path().read_bytes(), "my notes" in ann.inner_text("main")) == (packed, True)
    ann.go_back()
    ann.get_by_role("link", name="bot.py").click()
    ann.get_by_role("link", name="Open it in the editor").click()
    expect(ann.locator("#source")).to_have_value("def broken(")
    ann.agrees = False
    send(ann)
    expect(ann.locator("#edit output")).to_contain_text("Nothing was changed")
    assert "would replace version 1, from mine.zip/bot.py" in ann.questions[0]
    ann.reload()
    ann.fill("#source", betting(30))
    send(ann)
    expect(ann.locator("#edit output")).to_contain_text("Nothing was changed")
    assert "the editor does not hold" in ann.questions[1]


def test_an_old_tab_does_not_submit_as_whoever_has_joined_since(server, browse, ann):
    other = browse(f"{server.address}/enter", server.address, ann)
    other.get_by_label("A name for your bot").fill("someone else")
    other.get_by_label("Join code").fill("mango")
    other.keyboard.press("Enter")
    expect(other.locator("#keep-link")).to_be_visible()
    assert "signed in as" in other.questions[0]
    send(ann)
    expect(ann.locator("#edit output")).to_contain_text("now signed in as someone else")


def test_tab_indents_and_lines_are_numbered(ann):
    ann.fill("#source", "if x:")
    for key in ("Enter", "Tab", "a", "Enter", "b", "Shift+Tab", "Escape", "Tab"):
        ann.keyboard.press(key)
    assert (ann.input_value("#source"), ann.locator("#lines span").count()) == ("if x:\n    a\nb", 3)
    expect(ann.get_by_role("button", name="Try it")).to_be_focused()


def test_the_plain_box_cuts_off_no_line(ann):
    sizes = ann.evaluate(
        "[source.scrollWidth - source.clientWidth, source.scrollHeight - source.clientHeight]"
    )
    assert (sizes, fits(ann)) == ([0, 0], True)


def test_the_full_editor_colours_indents_completes_and_marks_an_error(at_desk):
    type_over(at_desk, "class Bot:\ndef bet(self, view):\nreturn view.legal_b")
    expect(at_desk.locator(".suggest-widget")).to_contain_text("legal_bets")
    at_desk.keyboard.press("Tab")
    at_desk.keyboard.type("[99]")
    assert at_desk.input_value("#source") == (
        "class Bot:\n    def bet(self, view):\n        return view.legal_bets[99]"
    )
    assert (
        len(set(at_desk.eval_on_selector_all(".view-line span span", "all => all.map(s => s.className)"))) > 2
    )
    type_lines(at_desk, "\ndraw = bet")
    assert at_desk.input_value("#source").endswith("[99]\n    draw = bet")
    at_desk.keyboard.press("Escape")
    at_desk.keyboard.press("Escape")
    expect(at_desk.get_by_role("button", name="Try it")).to_be_focused()
    at_desk.get_by_role("button", name="Use the plain box").click()
    at_desk.fill("#source", bot_source("return view.hand.oops"))
    at_desk.get_by_role("button", name="Use the full editor").click()
    at_desk.get_by_role("button", name="Try it").click()
    expect(at_desk.locator("#monaco .squiggly-error")).to_have_count(1)
    [line] = at_desk.evaluate("monaco.editor.getModelMarkers({}).map(marker => marker.startLineNumber)")
    assert "oops" in at_desk.input_value("#source").splitlines()[line - 1]


def test_javascript_is_completed_too(at_desk):
    at_desk.get_by_role("link", name="JavaScript").click()
    at_desk.wait_for_selector("#monaco .view-line:has-text('//')")
    type_over(at_desk, "view.history[0].chips_b")
    expect(at_desk.locator(".suggest-widget")).to_contain_text("chips_before")
    assert at_desk.get_by_role("link", name="The rules and the view").get_attribute("href").endswith("=js")


@pytest.mark.parametrize("lost", ["*", "*.css", "editor.main.js"])
def test_without_part_of_the_full_editor_the_plain_box_stays(server, at_desk, lost):
    at_desk.route(f"**/monaco/**/{lost}", lambda route: route.abort())
    at_desk.reload()
    at_desk.evaluate("new Promise((done) => setTimeout(done, 2000))")
    at_desk.fill("#source", betting(20))
    send(at_desk)
    expect(at_desk.locator(".receipt.accepted")).to_be_visible()


def test_a_try_shows_each_decision_and_enters_nothing(server, ann):
    ann.fill("#source", bot_source("print('<b>holding', view.hand)\nreturn True"))
    ann.get_by_role("button", name="Try it").click()
    expect(ann.locator("#felt")).to_contain_text("Your bot")
    for _ in range(6):
        for step in ann.locator(".step:visible", has_text="draw(view)").all():
            cards = step.locator(".printed").inner_text().removeprefix("<b>holding ").strip()
            assert ("answered True" in step.inner_text(), f"hand {cards} (" in step.inner_text()) == (
                True,
                True,
            )
        ann.click("#next")
    assert (server.request("GET", "/api/me", ann.token).json()["submissions"], fits(ann)) == ([], True)


def test_a_refusal_marks_its_line_and_keeps_its_output(server, ann):
    ann.fill("#source", "print('so far')\n1 / 0\n")
    send(ann)
    expect(ann.locator("#lines .marked")).to_have_text("1 / 0")
    upload(server, ann, betting(20))
    ann.reload()
    ann.get_by_text("The traceback, and what it printed").click()
    expect(ann.locator(".receipt.refused .printed")).to_have_text("so far")


def test_the_upload_button_asks_before_it_replaces_a_teammates_version(server, ann):
    upload(server, ann, betting(30))
    ann.reload()  # which shows it, but does not put it in their file
    ann.locator("[type=file]").set_input_files(server.desk.write("mine.py", betting(40)))
    for ann.agrees, count in ((False, 1), (True, 2), (True, 3)):
        ann.get_by_role("button", name="Upload", exact=True).click()
        expect(ann.locator("[data-most] output")).not_to_have_text("Sending…")
        assert len(server.receipts(ann.token)) == count
    assert len(ann.questions) == 2


def test_a_reload_after_starting_afresh_shows_the_newest_work_and_the_draft_still_asks(server, ann):
    ann.get_by_role("link", name="JavaScript").click()
    expect(ann.locator("#language")).to_have_value("bot.js")
    ann.fill("#source", SCRIPT)
    ann.reload()
    assert (ann.input_value("#source"), ann.input_value("#language")) == (SCRIPT, "bot.js")
    upload(server, ann, betting(30))
    ann.reload()
    assert (ann.input_value("#source"), ann.input_value("#language")) == (betting(30), "bot.py")
    ann.get_by_role("button", name="Open it").click()
    ann.agrees = False
    send(ann)
    expect(ann.locator("#edit output")).to_contain_text("Nothing was changed")


def test_mending_a_refused_upload_asks_only_if_its_sender_never_saw_the_version_in_play(server, ann):
    upload(server, ann, betting(30))
    upload(server, ann, "def broken(")
    for count, code in enumerate(("def still_broken(", betting(40)), 3):
        ann.reload()
        assert "refused" in ann.inner_text("#holds")
        ann.fill("#source", code)
        send(ann)
        expect(ann.locator(".receipt[data-upload]")).to_have_count(count)
        server.receipts(ann.token)
    assert ["would replace version 1" in question for question in ann.questions] == [True]


def test_a_reloaded_tab_opens_its_own_draft(server, browse, ann):
    ann.fill("#source", "first")
    browse(f"{server.address}/me", server.address, ann).fill("#source", "second")
    expect(ann.locator("#drafts li")).to_have_count(1)
    ann.reload()
    assert ann.input_value("#source") == "first"


def test_a_second_tab_loses_nothing_of_the_first(server, browse, ann):
    ann.fill("#source", "first")
    second = browse(f"{server.address}/me", server.address, ann)
    second.fill("#source", "second")
    expect(second.locator("#drafts li")).to_have_count(1)
    ann.close()
    second.reload()
    seen = {second.input_value("#source")}
    second.get_by_role("button", name="Open it").click()
    assert seen | {second.input_value("#source")} == {"first", "second"}


@pytest.mark.parametrize(("name", "content"), [("a.mjs", SCRIPT), ("a.zip", zipped({"bot.js": SCRIPT}))])
def test_javascript_reopens_as_javascript(server, ann, name, content):
    upload(server, ann, content, name)
    ann.reload()
    assert (ann.input_value("#source"), ann.input_value("#language")) == (SCRIPT, "bot.js")


def test_another_link_asks_before_it_signs_you_out(server, ann):
    [other] = server.invite("a teammate")
    ann.agrees = False
    ann.goto(f"{server.address}/enter#{other}")
    expect(ann.locator("#enter output")).to_contain_text("Nothing was changed")
    ann.goto(f"{server.address}/me")
    assert ("a teammate" in ann.questions[0], "teammate" in ann.inner_text("h1")) == (True, False)


def test_drafts_outlive_a_new_link_for_the_host(desk, browse):
    desk.write("league.toml", "seats = 2")
    server = Server(desk)
    [token] = server.invite("ann")
    page = browse(f"{server.address}/enter#{token}", server.address, viewport=PHONE)
    page.fill("#source", "unfinished")
    server.stop()
    server = Server(desk, "--new-link", "--port", server.address.rpartition(":")[2])
    page.reload()
    assert page.input_value("#source") == "unfinished"
    server.stop()


def test_the_hosts_page_drops_a_link_that_is_renewed_elsewhere(server, browse):
    host = browse(server.link, server.address)
    host.fill("[name=names]", "kept\nrenewed")
    host.get_by_role("button", name="Invite", exact=True).first.click()
    expect(host.locator("#links")).to_contain_text("renewed: ")
    server.desk.arena("invite", "renewed", "--renew")
    expect(host.locator("#links")).to_have_text(re.compile(r"^kept: \S+$"))


def test_an_open_feedback_page_gets_the_first_round(server, ann):
    ann.goto(f"{server.address}/me/feedback")
    expect(ann.locator("main")).to_contain_text("Once your bot has played")
    server.upload(server.invite("a rival")[0], betting(30))
    upload(server, ann, betting(20))
    expect(ann.locator("main")).to_contain_text("Your first matches of round")


def test_every_page_links_a_javascript_author_to_the_rules_in_javascript(server, ann):
    upload(server, ann, SCRIPT, "bot.js")
    ann.reload()
    ann.get_by_role("link", name="Board", exact=True).click()
    ann.wait_for_selector("a[href$='language=js']")
    ann.get_by_role("link", name="Rules", exact=True).first.click()
    expect(ann.locator("#protocol")).to_contain_text("in JavaScript")


def test_a_try_of_newer_code_takes_the_place_of_one_that_is_playing(ann):
    for code in ("import time\ntime.sleep(1)\n1 / 0", betting(20)):
        ann.fill("#source", code)
        ann.click("#try")
    expect(ann.locator("#edit output")).to_contain_text("It played with no faults")


def test_the_language_menu_swaps_only_the_untouched_starter(ann):
    ann.select_option("#language", "bot.js")
    expect(ann.locator("#source")).to_have_value(re.compile(r"class Bot \{"))
    ann.fill("#source", SCRIPT)
    ann.select_option("#language", "bot.py")
    expect(ann.locator("#source")).to_have_value(SCRIPT)
