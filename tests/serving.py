"""A real `arena serve` on a free port of the loopback address, for the tests and the benchmark."""

import io
import json
import re
import signal
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import urllib3
from support import kept_pool, on_the_kept_pool, ticking, wait_until

from arena.contest.admission import SignUp
from arena.contest.contest import own_bots_of
from arena.contest.opening import open_contest
from arena.contest.rounds import Rounds
from arena.contest.store.uploads import waiting
from arena.contest.uploads import judge
from arena.contest.watch import Watch
from arena.contest.web.app import create_app
from arena.contest.web.board import LiveBoard
from arena.contest.web.results_file import ResultsFile
from arena.contest.web.site import Site
from arena.league.file import read_league_file
from arena.running.worker_options import WorkerOptions
from arena.store.database import for_writing

OWN_PAGE = {"X-Arena": "page"}


class Server:
    def __init__(self, desk, *options, **popen):
        self.desk, self.process = desk, desk.start("serve", "league.toml", "--port", 0, *options, **popen)
        self.http = urllib3.PoolManager(retries=False, maxsize=300, timeout=120)
        said = self.process.stdout.readline() + self.process.stdout.readline()
        assert said, self.process.communicate()
        self.link = re.search(r"http\S+#\w+", said)[0]
        self.address, self.organiser = self.link.split("/enter#")

    def cookie(self, token, role="entrant"):
        [[key]] = self.desk.sql("select cookie_key from contests order by id desc limit 1")
        return f"{Site.cookie(SimpleNamespace(cookie_key=key), role)}={token}"

    def request(self, method, path, token=None, headers=None, **options):
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        return self.http.request(method, self.address + path, headers=bearer | (headers or {}), **options)

    def invite(self, *names):
        return [each["token"] for each in self.desk.json("invite", *names)]

    def upload(self, token, source, name="bot.py"):
        return self.request("POST", "/api/submissions", token, fields={"file": (name, source)})

    def receipts(self, token):
        """Once none is waiting."""

        def judged():
            found = self.request("GET", "/api/me", token).json()["submissions"]
            return found if all(each["status"] != "waiting" for each in found) else None

        return wait_until(judged, 120)

    def board(self):
        return {row["bot"]: row for row in json.loads(self.request("GET", "/api/standings").data)}

    def status(self):
        return self.request("GET", "/api/status").json()

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=60)[1]


@contextmanager
def contest_in(desk, league="league.toml"):
    """The database and the contest, with no server."""
    path, file = desk / "arena.db", read_league_file(desk / league)
    with for_writing(path, create=True) as db:
        yield db, open_contest(db, path, file, own_bots_of(path, file, print), print)


class InProcessSite:
    """The real routes and duties, each taken one step at a time by the test."""

    def __init__(self, db, contest):
        self.db, self.contest = db, contest
        self.site = Site(
            contest,
            LiveBoard(contest),
            SignUp(contest, "code"),
            SimpleNamespace(alive=True, restarts=0),
            Watch(contest),
            ResultsFile(contest),
            "host",
            None,
            "host",
            None,
        )
        self.app = create_app(self.site)

    def request(self, method, path, token=None, **data):
        client = self.app.test_client()
        client.set_cookie(self.site.cookie("organiser" if token == "host" else "entrant"), token or "")
        return client.open(path, method=method, headers=OWN_PAGE, data=data)

    def join(self, name):
        """Gives the token, if they were let in."""
        cookie = self.request("POST", "/join", name=name, code="code").headers.get("Set-Cookie")
        return cookie and re.search(r"=(\w+)", cookie)[1]

    def upload(self, token, source, name="bot.py"):
        content = source if isinstance(source, bytes) else source.encode()
        return self.request("POST", "/api/submissions", token, file=(io.BytesIO(content), name))

    def judge(self):
        while queue := waiting(self.db, self.contest.id):
            judge(self.db, self.contest, queue[0], kept_pool())

    def play(self):
        with on_the_kept_pool():
            played = Rounds(self.contest, threading.Event(), WorkerOptions(clock=ticking(0.25))).play_next(
                self.db
            )
        self.site.board.refresh()
        return played

    def play_on(self):
        while self.play():
            pass

    def seen_by(self, token):
        pages = ("/", "/projector", "/api/standings", "/api/me", "/me", "/me/feedback")
        return "".join(self.request("GET", path, token).text for path in pages)
