"""An entrant never loses work, in a real browser."""

import pytest
from classes import betting, zipped
from playwright.sync_api import expect
from serving import Server


@pytest.fixture(scope="module")
def server(shared_desk):
    shared_desk.write("league.toml", "seats = 2\nmatches_per_bot = 60")
    started = Server(shared_desk, "--join-code", "mango")
    yield started
    assert "Traceback" not in started.stop()


@pytest.fixture
def ann(server, browse, request):
    [token] = server.invite(request.node.name[5:40])
    page = browse(f"{server.address}/enter#{token}", server.address)
    page.wait_for_selector("#source")
    page.token = token
    return page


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
    assert "after you began" in again.questions[0]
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
    assert "the editor does not hold" in ann.questions[0]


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
    assert (ann.input_value("#source"), ann.inner_text("#lines")) == ("if x:\n    a\nb", "1\n2\n3")
    expect(ann.get_by_role("button", name="Submit this code")).to_be_focused()


@pytest.mark.slow
def test_the_projector_cuts_off_no_place(desk, browse):
    desk.plain_bots(30)
    desk.league("seats = 2", matches=20)
    server = Server(desk)
    page = browse(f"{server.address}/projector", server.address, viewport={"width": 1280, "height": 720})
    expect(page.locator("#watching li")).to_have_count(2, timeout=90_000)
    page.clock.install()
    page.reload()
    seen = set()
    for _ in range(5):
        for row in page.locator(".leaders li:visible").all():
            box = row.bounding_box()
            assert box["y"] + box["height"] <= 720
            seen.add(row.locator("bdi").inner_text())
        page.clock.run_for(7000)
    assert (len(seen), page.is_visible("#joining svg")) == (30, True)
    server.stop()
