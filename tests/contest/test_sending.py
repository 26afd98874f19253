"""Trying a bot, receipts, and what an upload may replace."""

import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from html import unescape
from pathlib import Path

import pytest
from classes import betting
from serving import InProcessSite, Server, contest_in
from support import bot_source, kept_pool, wait_until

from arena.authoring.compare import Budget
from arena.authoring.watching import watch
from arena.contest import comparisons, tries
from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.league.file import read_league_file
from arena.report.story import tell
from arena.sandbox.forked import ForkLauncher


@pytest.fixture
def site(desk):
    desk.write("about.md", "Hello")
    desk.write("league.toml", "seats = 2\nuploads_per_day = 3\nabout = 'about.md'")
    with contest_in(desk) as opened:
        yield InProcessSite(*opened)


@pytest.fixture(scope="module")
def server(shared_desk):
    shared_desk.write("league.toml", "seats = 3\nmatches_per_bot = 60")
    started = Server(shared_desk)
    yield started
    assert "Traceback" not in started.stop()


def replacing(site, token, version, bet):
    file = (io.BytesIO(betting(bet).encode()), "bot.py")
    return site.request("POST", f"/api/submissions?replaces={version}", token, file=file).status_code


def receipts(site, token):
    site.judge()
    return site.request("GET", "/api/me", token).json["submissions"]


def test_an_upload_replaces_only_the_version_that_it_names(site):
    ann = site.join("ann")
    assert [replacing(site, ann, 0, bet) for bet in (10, 20)] == [202, 409]
    site.judge()
    assert [replacing(site, ann, version, 30) for version in (0, 99, "x", -1, "", 1)] == [
        409,
        409,
        400,
        400,
        400,
        202,
    ]
    assert site.request("POST", "/me/versions/1?replaces=1", ann).status_code == 409
    assert [each["version"] for each in receipts(site, ann)] == [1, 2]


def test_of_many_who_replace_one_version_at_once_only_one_does(server):
    [token] = server.invite("team")

    def send(bet):
        fields = {"file": ("bot.py", betting(bet))}
        return server.request("POST", "/api/submissions?replaces=0", token, fields=fields).status

    with ThreadPoolExecutor(8) as threads:
        assert sorted(threads.map(send, range(10, 90, 10))) == [202] + [409] * 7
    server.desk.env["ARENA_TOKEN"] = token
    sending = ("submit", server.desk.write("mine.py", betting(100)), "--to", server.address, "--replaces")
    assert "nothing was uploaded" in server.desk.arena(*sending, 0, status=1).stderr
    server.receipts(token)
    assert "version 2" in server.desk.arena(*sending, 1).stdout


def test_a_bad_last_upload_of_the_day_can_be_undone(site):
    ann = site.join("ann")
    assert [site.upload(ann, betting(bet)).status_code for bet in (10, 20, 30, 40)] == [202, 202, 202, 429]
    site.judge()
    assert site.request("POST", "/me/versions/2", ann).status_code == 202
    assert receipts(site, ann)[-1]["version"] == 4


def test_a_receipt_keeps_what_was_printed_and_tells_of_faults(site):
    ann = site.join("ann")
    site.upload(ann, "print('so far')\n1 / 0")
    rare = "import itertools\ncalls = itertools.count()\n" + bot_source("return 1 / (next(calls) != 50) > 5")
    site.upload(ann, rare)
    refused, accepted = receipts(site, ann)
    assert (refused["status"], refused["printed"]) == ("refused", "so far\n")
    assert (accepted["status"], "Traceback" in accepted["detail"]) == ("accepted", True)
    site.upload(ann, rare)
    assert "unchanged, still version 1; " in receipts(site, ann)[-1]["detail"]
    assert site.request("GET", "/me", ann).text.count("Accepted, with faults") == 2


def test_what_a_refused_bot_printed_is_the_end_of_it(site):
    ann = site.join("ann")
    site.upload(
        ann, "import itertools\ncalls = itertools.count()\n" + bot_source("print(next(calls))\n1 / 0")
    )
    [refused] = receipts(site, ann)
    assert int(refused["printed"].split()[-1]) > 10


def test_a_comparison_that_ran_out_of_time_says_so_and_is_played_again(site, monkeypatch):
    ann = site.join("ann")
    for bet in (50, 60):
        site.upload(ann, betting(bet))
    site.judge()
    monkeypatch.setattr(comparisons, "BUDGET", Budget(minutes=1e-9, matches=3000))
    assert comparisons.compare_next(site.db, site.contest, kept_pool())
    assert "Its time ran out" in site.request("GET", "/me", ann).text
    assert [comparisons.compare_next(site.db, site.contest, kept_pool()) for _ in range(2)] == [True, False]
    assert "Its time ran out" not in site.request("GET", "/me", ann).text


def test_a_missing_about_file_is_called_that(site, desk):
    (desk / "about.md").unlink()
    page = site.request("GET", "/about")
    assert (page.status_code, "missing" in page.text, str(desk.folder) in page.text) == (404, True, False)
    [warning] = site.site.watch.look()
    assert ("About page" in warning, "there is no file" in warning) == (True, True)


def test_the_hosts_page_names_no_option(site):
    site.join("ann")
    said = site.request("POST", "/organiser/invite", "host", names="ann").json["error"]
    assert ("Renew link" in said, "--" in said) == (True, False)


def test_the_rules_speak_javascript(site):
    page = (
        site.request("GET", "/rules?language=js")
        .text.partition('id="protocol"')[2]
        .partition("</section>")[0]
    )
    assert [word for word in ("self", "None", "False", "numpy", "tuple") if word in page] == []
    assert "class Bot {" in site.request("GET", "/starter.js").text


def try_it(server, token, code, name="bot.py"):
    asked = server.request("POST", "/api/tries", token, fields={"file": (name, code)})
    path = f"/api/tries/{asked.json()['id']}"
    wait_until(lambda: "waiting" not in server.request("GET", path, token).json(), 120)
    return path, server.request("GET", path, token).json()


@pytest.mark.parametrize(
    ("name", "code", "line", "shown"),
    [
        ("bot.py", "print('first')\ndef broken(:", 2, "SyntaxError"),
        ("bot.py", "print('first')\n1 / 0", 2, ">first\n<"),
        ("bot.py", "", None, "Bot"),
        ("bot.py", "class Bot:\n  def bet(s, v):\n    while 1: pass\n  draw = bet", 3, "time limit"),
        (
            "bot.py",
            "class Bot:\n  def bet(s, v): return 11\n  def draw(s, v): return 0",
            None,
            "illegal answer",
        ),
        (
            "bot.js",
            "class Bot {\n bet(v) { console.log('hi');\n return v.isBanker; }\n draw() { return false; } }",
            3,
            "is_banker",
        ),
    ],
)
def test_a_try_of_a_broken_bot_names_its_line(server, name, code, line, shown):
    [token] = server.invite("broken")
    _, found = try_it(server, token, code, name)
    assert (bool(found["problem"]), found["line"], shown in unescape(found["page"])) == (True, line, True)


def test_an_endless_try_is_stopped_once_and_keeps_nobody_else_waiting(server):
    stuck, other = server.invite("stuck", "other")
    fields = {"file": ("bot.py", "import time\ntime.sleep(1000)")}
    asked = [server.request("POST", "/api/tries", stuck, fields=fields).json()["id"] for _ in range(3)]
    assert try_it(server, other, betting(10))[1]["problem"] is None
    assert server.request("GET", f"/api/tries/{asked[-1]}", stuck).json()["waiting"]
    _, found = try_it(server, other, bot_source("while True: pass"))
    assert re.fullmatch(r"It passed its time limit[^(]* in bot.py, line \d+\.", found["problem"])


@pytest.mark.skipif(not Path("/proc/self/autogroup").exists(), reason="sessions do not share the processor")
def test_bots_are_as_nice_as_what_started_them():
    def niceness():
        os.nice(7)  # of this thread alone
        launcher = ForkLauncher()
        try:
            assert launcher.scratch.exists()
            return Path(f"/proc/{launcher._server.pid}/autogroup").read_text().split()[-1], os.nice(0)
        finally:
            launcher.close()

    with ThreadPoolExecutor(1) as thread:
        of_session, own = thread.submit(niceness).result()
    assert int(of_session) == own


def test_a_try_is_confined_private_and_leaves_nothing_behind(server):
    ann, bo = server.invite("ann", "bo")
    path, found = try_it(server, ann, f"print(open({str(server.desk / 'league.toml')!r}).read())")
    assert ("PermissionError" in found["problem"], "matches_per_bot" in found["page"]) == (True, False)
    assert server.request("GET", path, bo).status == 404
    assert server.request("GET", "/api/me", ann).json()["submissions"] == []


def test_tries_have_their_own_limit_and_hold_up_no_upload(server):
    slow = f"import time\ntime.sleep(4)\n{betting(10)}"
    *crowd, quiet = server.invite(*(f"crowd {number}" for number in range(51)))
    ask = {"method": "POST", "path": "/api/tries", "fields": {"file": ("bot.py", slow)}}
    asked = [server.request(token=token, **ask).json()["id"] for token in crowd]
    again = [server.request(token=crowd[-1], **ask).status for _ in range(tries.KEPT_FOR_EACH)]
    assert again == [202] * (tries.KEPT_FOR_EACH - 1) + [429]
    assert server.upload(crowd[-1], betting(20)).status == server.upload(quiet, betting(20)).status == 202
    assert server.receipts(quiet)[0]["status"] == "accepted"
    assert server.request("GET", f"/api/tries/{asked[-1]}", crowd[-1]).status in (200, 404)
    assert server.request("GET", f"/api/tries/{asked[-2]}", crowd[-2]).json()["waiting"]


@pytest.mark.parametrize("preset", ["classic", "thai", "casino"])
@pytest.mark.parametrize("seed", "abc")
def test_each_watched_decision_belongs_to_the_hand_that_is_shown(desk, preset, seed):
    rules = "chips = 100" if preset != "casino" else "buy_in = 500"  # so that seats drop out
    league = read_league_file(
        desk.write("league.toml", f"seats = 5\n[rules]\npreset = '{preset}'\n{rules}")
    ).league
    code = bot_source("print(view.hand)\nreturn view.hand.points < 5") + (
        "\n    def stay(self, view):\n        return True\n    def rebuy(self, view):\n        return True\n"
    )
    watched = watch(BotCode("bot", {"bot.py": code.encode()}), bundled_bots(), league, seed, kept_pool())
    dealt = [turn for turn in watched.match.turns if turn.banker is not None]
    assert len(tell(watched.match, league.rules).scenes) == len(dealt) >= watched.steps[-1].view.hand_number
    for step in watched.steps:
        turn = dealt[step.view.hand_number - 1]
        if step.decision == "draw":
            held = turn.hands[watched.seat].cards
            assert (held[:2], len(held) == 3) == (step.view.hand.cards, step.answer)
            assert step.printed == f"{step.view.hand}\n"
        if step.decision == "stay":
            assert list(step.view.chips) == turn.chips_after


def test_nobody_is_told_to_try_again_after_the_deadline(desk):
    deadline = datetime.now(UTC) + timedelta(hours=2)
    desk.write("league.toml", f"uploads_per_day = 1\ndeadline = {deadline.isoformat()}")
    with contest_in(desk) as opened:
        site = InProcessSite(*opened)
        ann = site.join("ann")
        site.upload(ann, betting(10))
        answer = site.request("POST", "/api/submissions", ann, file=(io.BytesIO(b"x"), "bot.py"))
        assert "That leaves none before the deadline." in answer.json["error"]


def test_output_that_is_cut_starts_with_a_whole_character(site):
    ann = site.join("ann")
    site.upload(ann, "print('ก' * 1000)\n1 / 0")
    site.judge()
    assert '"printed">กกก' in site.request("GET", "/me", ann).text


def test_a_bad_name_says_that_nobody_was_invited(site):
    site.join("ann")
    answer = site.request("POST", "/organiser/invite", "host", names="bo\nAnn")
    assert answer.json["error"].startswith("Nobody was invited")
