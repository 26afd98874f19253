"""A real `arena serve` on a free port of the loopback address, for the tests and the benchmark."""

import json
import re
import signal

import psutil
import urllib3
from support import wait_until

OWN_PAGE = {"X-Arena": "page"}


class Server:
    def __init__(self, desk, *options, **popen):
        self.desk, self.process = desk, desk.start("serve", "league.toml", "--port", 0, *options, **popen)
        self.http = urllib3.PoolManager(retries=False, maxsize=300, timeout=120)
        said = self.process.stdout.readline() + self.process.stdout.readline()
        assert said, self.process.communicate()
        self.link = re.search(r"http\S+#\w+", said)[0]
        self.address, self.organiser = self.link.split("/enter#")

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
