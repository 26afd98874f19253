"""Every route, as a stranger, as another entrant and with a cancelled link."""

import re
import resource
import socket
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import MagicMock

import pytest
import urllib3
from classes import betting, notebook, zipped
from serving import OWN_PAGE, Server
from support import bot_source, wait_until

from arena.contest.admission import MOST_GUESSES
from arena.contest.web import monaco
from arena.contest.web.app import create_app

PUBLIC = {
    "/",
    "/projector",
    "/api/status",
    "/api/board",
    "/api/standings",
    "/site.js",
    "/starter.py",
    "/starter.js",
    f"/{monaco.PATH}/loader.js",
    "/enter",
    "/rules",
    "/announcements",
    "/deadline",
    "/api/playoff",
    "/seal",
}
NOT_YET = {"/about", "/results.zip"}
WAYS_IN = {"/enter", "/join", "/leave"}
ROUTES = [
    (
        method,
        re.sub("<.*?>", "1", re.sub("<any.*?>", "uploads", rule.rule.replace("<path:name>", "loader.js"))),
    )
    for rule in create_app(MagicMock()).url_map.iter_rules()
    for method in rule.methods - {"HEAD", "OPTIONS"}
]
SECRET = bot_source("""
    print('ann-output')
    assert 'As' not in str(view.hand) or '5' not in str(view.hand), 'ann-message'
    return False  # ann-code
""")


@pytest.fixture(scope="module")
def contest(shared_desk):
    shared_desk.plain_bots(2)
    shared_desk.league("seats = 2", matches=600)
    server = Server(shared_desk, "--join-code", "Mango Rice")
    server.cancelled, server.ann, server.bo = *server.invite("ann"), *server.invite("ann", "bo")
    server.upload(server.ann, SECRET)
    wait_until(lambda: "ann" in server.board(), 120)
    yield server
    assert "Traceback" not in server.stop()


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_only_public_routes_answer_a_stranger_or_a_cancelled_link(contest, method, path):
    def cookie(*given):
        return {"Cookie": contest.cookie(*given)}

    if path in NOT_YET:
        assert contest.request(method, path).status == 404
        return
    if (method, path in PUBLIC) == ("GET", True) or path in WAYS_IN:
        assert contest.request(method, path).status == (200 if method == "GET" else 403)
        return
    attempts = [
        {},
        cookie(contest.cancelled),
        {"Authorization": f"Bearer {contest.cancelled}"},
        cookie(contest.bo, "organiser"),
    ]
    attempts += [cookie(contest.bo)] if "organiser" in path else [cookie(contest.organiser)]
    assert {contest.request(method, path, headers=each | OWN_PAGE).status for each in attempts} == {401}


@pytest.mark.parametrize("path", [path for method, path in ROUTES if method == "POST"])
def test_a_form_on_another_site_is_refused_though_the_browser_sends_the_cookie(contest, path):
    cookies = {"Cookie": f"{contest.cookie(contest.bo)}; {contest.cookie(contest.organiser, 'organiser')}"}
    assert (
        contest.request("POST", path, headers=cookies, fields={"file": ("a.py", "x"), "name": "ann"}).status
        == 403
    )
    assert "Access-Control-Allow-Origin" not in contest.request("OPTIONS", path).headers


def test_another_entrant_sees_no_code_output_token_or_seed(contest):
    number = contest.status()["round"]
    [own] = contest.desk.export("--run", number, "--bot", "ann", "--limit", 1)
    match = f"/me/rounds/{number}/matches/{own['match']}"
    paths = [path for method, path in ROUTES if method == "GET"] + [match]
    seen = "".join(
        contest.request("GET", path, headers={"Cookie": contest.cookie(contest.bo)}).data.decode()
        for path in paths
    )
    seeds = [run["seed"] for run in contest.desk.json("runs")]
    secrets = [
        "ann-code",
        "ann-output",
        "ann-message",
        contest.ann,
        contest.organiser,
        str(contest.desk.folder),
        *seeds,
    ]
    assert [each for each in secrets if each in seen] == []
    assert [contest.request("GET", match, token).status for token in (contest.ann, contest.bo)] == [200, 404]
    assert "ann-message" in contest.request("GET", "/me/feedback", contest.ann).data.decode()
    stored = b"".join(path.read_bytes() for path in contest.desk.folder.glob("arena.db*"))
    assert contest.ann.encode() not in stored


def test_the_standings_are_the_leaderboards(contest):
    assert list(contest.board().values()) == contest.desk.json(
        "leaderboard", "--run", contest.status()["round"]
    )


def test_each_kind_of_upload_gets_its_receipt_and_the_last_good_one_stays(contest):
    [token] = contest.invite("cy")
    uploads = {
        "a.ipynb": notebook(betting(20)),
        "b.zip": zipped({"x/mine.py": betting(30)}),
        "c.pdf": "x",
        "d.py": "def (",
    }
    assert [contest.upload(token, content, name).status for name, content in uploads.items()] == [202] * 4
    receipts = contest.receipts(token)
    assert [each["status"] for each in receipts] == ["accepted", "accepted", "refused", "refused"]
    assert (
        "version 2 is still in play" in receipts[3]["reason"],
        "SyntaxError" in receipts[3]["detail"],
    ) == (True, True)


def test_the_command_uploads_too(contest, desk):
    [desk.env["ARENA_TOKEN"]] = contest.invite("di")
    desk.write("mine/bot.py", betting("extra.BET", "import extra"))
    desk.write("mine/extra.py", "BET = 40")
    assert "accepted  di: version 1" in desk.arena("submit", "mine", "--to", contest.address).stdout
    assert (
        "KeyError" in desk.arena("submit", desk.bot("bad", "{}[0]"), "--to", contest.address, status=1).stdout
    )
    desk.env["ARENA_TOKEN"] = contest.cancelled
    assert "private link" in desk.arena("submit", "mine", "--to", contest.address, status=1).stderr
    assert not (desk / "arena.db").exists()


def test_sizes_and_rates_have_limits(contest):
    [token] = contest.invite("eager")
    for size in (10_000_001, 15_000_000, 150_000_000):
        reply = contest.upload(token, bytes(size))
        assert (reply.status, reply.json()) == (413, {"error": "An upload is at most 10 MB."})
    assert contest.request("POST", "/api/submissions", token).status == 400
    assert [contest.upload(token, "", "a.txt").status for _ in range(13)] == [202] * 12 + [429]


def test_a_class_behind_one_address_can_join_and_a_guesser_cannot(contest):
    def join(name, code="mango rice", address="127.0.0.2"):
        headers = OWN_PAGE | {"X-Forwarded-For": address}
        return contest.request("POST", "/join", headers=headers, fields={"name": name, "code": code}).status

    assert {(join(f"student {n}", "mnago"), join(f"student {n}")) for n in range(60)} == {(403, 200)}
    assert [join(name) for name in ("ANN", "Plain0", "ａｎｎ", "a\u200dnn", "", "x" * 41, "a\nb")] == [
        409
    ] * 4 + [400] * 3
    assert {join("x", str(guess), "127.0.0.3") for guess in range(MOST_GUESSES)} == {403}
    assert (join("x", address="127.0.0.3"), join("x")) == (429, 200)


def test_it_refuses_what_would_be_unsafe(desk, contest):
    desk.plain_bots(2)
    desk.league()
    assert "--trusted is refused" in desk.arena("serve", "league.toml", "--trusted", status=2).stderr
    assert (
        "another server"
        in desk.arena("serve", "league.toml", "--port", 0, "--db", contest.desk / "arena.db", status=1).stderr
    )
    assert (
        "cannot listen"
        in desk.arena("serve", "league.toml", "--port", contest.address.rpartition(":")[2], status=1).stderr
    )
    desk.league("seed = 1")
    assert "seed" in desk.arena("serve", "league.toml", status=2).stderr
    assert contest.address.startswith("http://127.0.0.1:")


def test_connections_that_idle_or_never_read_keep_nobody_out(contest):
    """Each would take one of a few threads, or of a few hundred places, from a server that blocked on
    them."""
    place = "127.0.0.1", int(contest.address.rpartition(":")[2])
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_connection(place)) for _ in range(2040)]
        for connection in held[:20]:
            connection.sendall(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n" * 280)
        for connection in held[20:40]:
            connection.sendall(b"POST /join HTTP/1.1\r\nHost: x\r\nContent-Length: 1000\r\n\r\nname")
        assert urllib3.request("GET", contest.address, retries=False, timeout=20).status == 200


def test_the_command_uses_a_proxy_and_explains_a_redirect(desk):
    asked = []

    class Redirecting(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.path)
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(308)
            self.send_header("Location", "https://127.0.0.1:9/arena/api/submissions")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as proxy:
        threading.Thread(target=proxy.handle_request).start()
        own = f"http://127.0.0.1:{proxy.server_port}"
        desk.env = {key: value for key, value in desk.env.items() if not key.lower().endswith("_proxy")}
        desk.env |= {"ARENA_TOKEN": "abc", "HTTP_PROXY": own}
        said = desk.arena("submit", desk.bot("mine"), "--to", f"{own}/old", status=1).stderr
    assert (asked, "redirects to https://127.0.0.1:9/arena;" in said) == (
        [f"{own}/old/api/submissions"],
        True,
    )
