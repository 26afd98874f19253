"""Code, output and marks go by who owns them, and never by a name that matches."""

import csv
import random
import re
from collections import defaultdict
from hashlib import sha256

import pytest
from classes import betting, zipped
from serving import InProcessSite, contest_in
from support import bot_source, kept_pool, slow

from arena.contest import uploads
from arena.contest.store.uploads import waiting

ROSTER = "id,name,login\n1001,Bo Chan,bc\n1002,Cy Oh,cy1\n"


@pytest.fixture
def site(desk):
    desk.plain_bots(1)
    desk.league("seats = 2", matches=40)
    with contest_in(desk) as opened:
        yield InProcessSite(*opened)


def submit(desk, name, source, *options, status=0):
    path = desk.write(f"in/{name}.py", source)
    return desk.arena("submit", path, "--league", "league.toml", *options, status=status).stdout


def test_what_the_organiser_submits_never_goes_to_a_stranger_of_that_name(desk, site):
    stranger, impostor = site.join("benchmark"), site.join("Bo Chan")
    assert "has joined a contest as benchmark" in submit(
        desk, "benchmark", betting(20, "# staff's"), status=1
    )
    [person, _] = desk.json("roster", desk.write("class.csv", ROSTER))
    submit(desk, "Bo Chan", betting(20, "# coursework"))
    assert [bot["name"] for bot in desk.json("bots")] == [person["bot"]]
    assert not re.search("staff|coursework", site.seen_by(stranger) + site.seen_by(impostor))


def test_inviting_a_name_never_hands_over_a_strangers_account_or_a_leagues_bot(desk, site):
    token = site.join("ann")
    assert "--renew" in desk.arena("invite", "ann", status=2).stderr
    assert "league's own bots" in desk.arena("invite", "Plain0", status=2).stderr
    assert site.request("GET", "/api/me", token).status_code == 200
    [renewed] = desk.json("invite", "ann", "--renew")
    statuses = [site.request("GET", "/api/me", link).status_code for link in (token, renewed["token"])]
    assert statuses == [401, 200]


def test_the_join_form_does_not_show_who_is_on_the_roster(desk, site):
    desk.arena("roster", desk.write("class.csv", ROSTER))
    assert all(map(site.join, ["Bo Chan", "Oh Cy", "1002", "CY1", "Nobody Here"]))


def test_a_stranger_whom_the_roster_names_as_an_alias_sees_no_coursework_until_invited(desk, site):
    token = site.join("otter")
    desk.arena("roster", desk.write("class.csv", "id,name,alias\n1001,Bo Chan,otter"))
    submit(desk, "Bo Chan", betting(20, "# coursework"))
    assert "coursework" not in site.seen_by(token)
    assert site.request("POST", "/me/versions/1", token).status_code == 404
    assert "coursework" in site.seen_by(desk.json("invite", "1001")[0]["token"])


def test_a_roster_that_is_read_during_a_trial_leaves_one_bot_under_the_alias(desk, site):
    site.upload(desk.json("invite", "Bo Chan")[0]["token"], betting(20))
    [upload] = waiting(site.db, site.contest.id)

    class ReadsTheRosterMeanwhile:
        def results(self, jobs):
            found = list(kept_pool().results(jobs))
            desk.arena("roster", desk.write("class.csv", ROSTER))
            return found

    uploads.judge(site.db, site.contest, upload, ReadsTheRosterMeanwhile())
    assert [bot["name"] for bot in desk.json("bots")] == [desk.json("roster")[0]["bot"]]


class Term:
    """Does things in any order, and keeps its own record of whose each link and each piece of code is."""

    PEOPLE = {"1001": "Realname Alpha", "1002": "Realname Beta", "1003": "Realname Gamma"}  # noqa: RUF012
    NAMES = (*PEOPLE.values(), "benchmark", "guest", "plain0")

    def __init__(self, desk, site, seed):
        self.desk, self.site, self.chance = desk, site, random.Random(seed)
        self.links, self.written = {}, defaultdict(set)  # owners by token; hashes by owner
        self.on_roster, self.chosen, self.count = set(), set(), 0

    def owner(self, name):
        """Whom the organiser means by it."""
        return name.replace(" ", "")

    def code(self, owner):
        """It carries its owner in its text, in what it prints, and in a rare fault."""
        self.count += 1
        draw = (
            f"print('of-{owner}.')\nassert view.hand.points != 7 or random.random() > 0.05, "
            f"'of-{owner}.'\nreturn False"
        )
        source = bot_source(draw, top=f"import random  # of-{owner}. {self.count}")
        self.written[owner].add(sha256(source.encode()).hexdigest())
        return source

    def attempt(self, *words):
        return self.desk.arena(*words, status=None)

    def roster(self, alias=""):
        number = self.chance.choice(list(self.PEOPLE))
        sheet = self.desk.write("class.csv", f"id,name,alias\n{number},{self.PEOPLE[number]},{alias}")
        if not self.attempt("roster", sheet).returncode:
            self.on_roster.add(self.PEOPLE[number])

    def rename(self):
        self.count += 1
        self.roster(f"alias{self.count}")

    def invite(self):
        name = self.chance.choice(self.NAMES)
        for token in re.findall(r"#(\w+)", self.attempt("invite", name).stdout):
            self.links[token] = self.owner(name)

    def join(self):
        name = self.chance.choice(self.NAMES)
        if token := self.site.join(name):
            self.links[token] = f"stranger{len(self.links)}"
            self.chosen.add(name)

    def upload(self):
        for token in self.chance.sample(list(self.links), min(len(self.links), 2)):
            self.site.upload(token, self.code(self.links[token]))

    def judge(self):
        self.site.judge()

    def submit(self):
        name = self.chance.choice(self.NAMES[:-1])
        path = self.desk.write(f"in/{name}.py", self.code(self.owner(name)))
        self.attempt("submit", path, "--league", "league.toml")

    def collect(self):
        names = self.chance.sample(sorted(self.on_roster), min(len(self.on_roster), 2))
        download = self.desk.write(
            "all.zip", zipped({f"{name}.py": self.code(self.owner(name)) for name in names})
        )
        self.attempt("collect", download, "--league", "league.toml")

    def withdraw(self):
        for bot in self.desk.json("bots")[:1]:
            self.desk.arena("withdraw", bot["name"])

    def play(self):
        self.site.play()

    def run(self):
        if self.attempt("run", "marking.toml").returncode:
            return
        self.desk.arena("marks", "--league", "marking", "--out", "marks.csv")
        for row in csv.DictReader((self.desk / "marks.csv").read_text("utf-8-sig").splitlines()):
            if row["id"] and row["sha256"]:
                assert row["sha256"] in self.written[self.owner(self.PEOPLE[row["id"]])]

    def check(self):
        self.site.site.board.refresh()
        for token, owner in [*self.links.items(), (None, None)]:
            seen = self.site.seen_by(token)
            assert set(re.findall(r"of-(\w+)\.", seen)) <= {owner}
            shown = {name for name in self.on_roster - self.chosen if name in seen}
            assert set(map(self.owner, shown)) <= {owner}


@pytest.mark.parametrize("seed", [0, slow(1), slow(2), slow(3)])
def test_in_any_order_nobody_is_shown_anothers_code_output_mark_or_real_name(desk, site, seed):
    desk.write("marking.toml", "house = ['bots/*']\nsubmissions = true\nseats = 2\nmatches_per_bot = 20")
    term = Term(desk, site, seed)
    actions = [
        "roster",
        "rename",
        "invite",
        "invite",
        "join",
        "upload",
        "judge",
        "submit",
        "collect",
        "withdraw",
        "play",
        "run",
    ] * 3
    term.chance.shuffle(actions)
    for action in actions:
        getattr(term, action)()
        term.check()
    assert any(f"of-{owner}." in site.seen_by(token) for token, owner in term.links.items())
