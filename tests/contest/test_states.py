"""A contest as a state machine. After any step all screens agree, and nothing hidden is public."""

import html
import io
import random
import re
import zipfile
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from classes import betting
from serving import InProcessSite, contest_in
from support import slow

from arena.contest.opening import open_contest
from arena.errors import InputError, MustConfirm

NAMES = ("ann", "bo", "cy")
PLAYOFF = "[rules]\nbank_turns = 1\n[playoff]\nminutes = 0.001\nhouse = ['house.py']\nplaces ="


def second(ahead=0):
    return datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=ahead)


class Event:
    """A host, entrants and an audience, with what each of them has been shown so far."""

    def __init__(self, desk, places=2):
        self.desk, self._stack = desk, ExitStack()
        self.keys = {"deadline": second(999), "freeze": None, "matches_per_bot": 60}
        self.places = places
        desk.write("house.py", betting(50))
        desk.write("bots/hosts.py", betting(100, "# the best, and it cannot win"))
        self.restart()
        self.tokens = {name: self.site.join(name) for name in NAMES}
        self.ids = dict(desk.sql("select name, id from entrants"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def restart(self, **changes):
        keys = self.keys | changes
        lines = [
            f"{key} = {value.isoformat() if isinstance(value, datetime) else value}"
            for key, value in keys.items()
            if value
        ]
        self.desk.write(
            "league.toml", "\n".join(["bots = ['bots/*']", "seats = 2", *lines, f"{PLAYOFF} {self.places}"])
        )
        self._stack.close()
        self.site = InProcessSite(*self._stack.enter_context(contest_in(self.desk)))
        self.keys = keys

    def get(self, path, who=None):
        self.site.site.board.refresh()
        return self.site.request("GET", path, self.tokens.get(who, who))

    @property
    def status(self):
        return self.get("/api/status").json

    def host(self, action, who=None, yes=True):
        more = {"confirmed": "yes"} if yes else {}
        return self.site.request(
            "POST", f"/organiser/{action}", "host", entrant=self.ids.get(who, 0), **more
        ).json

    def upload(self, name, bet):
        self.site.upload(self.tokens[name], betting(bet, f"# {name}"))
        self.site.judge()

    def enter_and_close(self, **keys):
        for name, bet in zip(NAMES, (90, 50, 10)):
            self.upload(name, bet)
        self.restart(deadline=second(), **keys)

    def public_places(self):
        return {row["bot"]: row["place"] for row in self.get("/api/standings").json if row["place"]}

    def agreed_places(self):
        """As the board has them, once every other screen has been found to say the same."""
        desk, status, places = self.desk, self.status, self.public_places()
        final = status["final"]
        assert "hosts" not in places
        for name in NAMES:
            assert self.get("/api/me", name).json["place"] == (places.get(name) if final else None)
            own = re.findall(
                r"version \d+ came (\d+)", self.get("/me", name).text + self.get("/me/feedback", name).text
            )
            assert own == [str(places.get(name))] * 2 * (name in places)
        assert final or self.get("/results.zip").status_code == 404
        if not status["round"]:
            return places
        run = ("--run", status["round"])
        projector, board = (html.unescape(self.get(path).text) for path in ("/projector", "/"))
        listed = re.findall(r'<span class="rank">(\d+)</span><bdi>(\w+)', projector)
        assert {name: int(place) for place, name in listed} == places
        medals = {
            name: int(place) for place, name in re.findall(r'<li class="place-(\d)"><bdi>(\w+)', projector)
        }
        assert medals == {
            name: place for name, place in places.items() if final and place <= (self.places or 3)
        }
        assert {row["bot"]: row["place"] for row in desk.json("leaderboard", *run) if row["place"]} == places
        assert all(row["place"] == places.get(row["bot"]) for row in self.get("/api/playoff").json)
        verdict = re.search(r'<p id="verdict">(.*?)</p>', board)[1]
        assert (" won" in verdict) == bool(final and places)
        desk.arena("report", *run, "--out", "board.html")
        for screen in (
            projector,
            desk.arena("leaderboard", *run).stdout,
            html.unescape((desk / "board.html").read_text()),
        ):
            assert verdict in screen
        if final and places:
            assert verdict.startswith(min(places, key=places.get))
            season = [row["bot"] for row in desk.json("season", status["round"]) if row["bot"] in places]
            assert season == sorted(places, key=places.get)
        return places

    def check_the_file(self):
        self.desk.write("results.zip", self.get("/results.zip").data)
        said = self.desk.arena("verify", "results.zip", "--seal", self.status["seal"]).stdout
        assert {
            name: int(place) for place, name in re.findall(r"(\d)\. (\w+)", said.partition("The places")[2])
        } == self.public_places()
        return said


class RandomEvent(Event):
    """It keeps its own account of what must be hidden, and of what has been announced."""

    def __init__(self, desk, seed):
        self.chance = random.Random(seed)
        super().__init__(desk, places=seed % 3)
        self.frozen = False
        self.hidden = set()
        self.announced = None
        self.may_change = False  # as when the host has asked for the final again
        self.seals = {self.status["seal"]}

    @property
    def closed(self):
        return self.keys["deadline"] <= second()

    def step(self):
        steps = {
            self.send: 1 if self.closed else 4,
            self.play: 9,
            self.close: 3,
            self.extend: 0.7,
            self.freeze: 1,
            self.move_freeze: 1,
            self.reveal: 1,
            self.withdraw: 2,
            self.reinstate: 1.5,
            self.play_again: 1,
            self.command: 3,
            self.download: 1.5,
            self.change_settings: 0.5,
            self.restart: 1,
        }
        [step] = self.chance.choices(list(steps), list(steps.values()))
        asked = step()
        status, places = self.status, self.agreed_places()
        assert status["round"] not in self.hidden, step
        assert status["frozen"] == self.frozen
        assert status["state"] != "announced" or status["final"]
        if self.announced is not None and not (asked or self.may_change):
            assert (status["round"], places) == self.announced, step
        if self.announced and status["round"] != self.announced[0]:
            self.may_change = False
        self.announced = (status["round"], places) if status["final"] else None
        shown = {status["seal"], status["next_seal"], *status["earlier_seals"]} - {None}
        assert self.seals <= shown
        self.seals = shown
        assert self.desk.json("seal", "league.toml")["seal"] == status["seal"]

    def runs(self):
        return {number for [number] in self.desk.sql("select id from runs")}

    def send(self):
        self.upload(self.chance.choice(NAMES), self.chance.randrange(10, 101, 10))

    def play(self):
        before = self.runs()
        self.site.play()
        self.hidden |= self.runs() - before if self.frozen else set()
        if self.hidden & {number for [number] in self.desk.sql("select final from contests")}:
            self.frozen = True  # a final that was hidden comes back hidden

    def close(self):
        if not self.closed:
            self.restart(deadline=second())

    def extend(self):
        """A final that was hidden stays so for as long as it is set aside."""
        had_final = self.desk.sql("select 1 from contests where coalesce(final, final_in_hand)")
        self.restart(deadline=second(999))
        if self.frozen and not self.keys["freeze"]:
            self.unfrozen_by_the_file()
        self.frozen |= bool(had_final and self.keys["freeze"])
        return True

    def freeze(self):
        if not (self.closed or self.frozen or self.desk.sql("select 1 from contests where revealed")):
            self.restart(freeze=second())
            self.frozen = True

    def move_freeze(self):
        """Later, or away. Only while uploads are open does that show anything, and never a final."""
        with pytest.raises(InputError, match="after the deadline"):
            self.restart(freeze=self.keys["deadline"] + timedelta(seconds=1))
        self.restart(freeze=None)
        if self.frozen and not self.closed:
            self.unfrozen_by_the_file()

    def unfrozen_by_the_file(self):
        self.frozen = False
        self.hidden -= {number for [number] in self.desk.sql("select id from runs where role = 'practice'")}

    def reveal(self):
        if self.frozen:
            assert self.host("reveal", yes=False)["confirm"]
            self.host("reveal")
            self.frozen = False
            self.hidden &= {number for [number] in self.desk.sql("select id from runs where set_aside")}

    def withdraw(self):
        name, yes = self.chance.choice(NAMES), self.chance.random() < 0.7
        runs = self.runs()
        if self.chance.random() < 0.5:
            self.host("withdraw", name, yes)
        else:
            self.desk.arena("withdraw", name, typed="y\n" if yes else "n\n", status=None)
        assert self.runs() == runs
        return yes

    def reinstate(self):
        yes = self.chance.random() < 0.7
        self.host("reinstate", self.chance.choice(NAMES), yes)
        return yes

    def play_again(self):
        yes = self.chance.random() < 0.7
        answer = self.host("round", yes=yes)
        self.may_change |= yes and "will start" in answer.get("say", "")

    def command(self):
        run = self.chance.choice(sorted(self.runs() or {1}))
        commands = [["playoff", "--places", 1, "--house", "steady"], ["playoff", "--run", run], ["resume"]]
        commands += (
            [["forget", self.announced[0] + self.chance.randrange(1 + bool(self.places))]]
            if self.announced
            else []
        )
        before = self.runs()
        self.desk.arena(*self.chance.choice(commands), typed="n\n", status=None)
        self.hidden |= self.runs() - before if self.frozen else set()
        for number in self.hidden:
            self.desk.arena("publish", "--run", number, "--out", "hidden.zip", status=2)

    def download(self):
        if self.status["final"]:
            self.check_the_file()

    def change_settings(self):
        self.restart(matches_per_bot=self.chance.choice([60, 90]))


@pytest.mark.parametrize(("seed", "steps"), [(1, 25), *(slow(seed, 70) for seed in range(2, 8))])
def test_any_sequence_of_steps(desk, seed, steps):
    with RandomEvent(desk, seed) as event:
        for _ in range(3):
            event.send()
        for _ in range(steps):
            event.step()
        event.close()
        event.site.play_on()
        event.reveal()
        event.agreed_places()
        event.download()


@pytest.mark.parametrize("places", [0, 1])
def test_the_podium_has_the_places_that_were_played_for_and_never_the_hosts_bot(desk, places):
    with Event(desk, places) as event:
        event.enter_and_close()
        event.site.play_on()
        assert sorted(event.agreed_places().values()) == [1, 2, 3]
        projector = event.get("/projector").text
        assert projector.count('<li class="place-') == (places or 3)
        assert re.search(r"<bdi>hosts</bdi><span class=\"tag\">host&#39;s bot", projector)
        assert re.search(r"won.* It scored \d+\.\d+% ±", projector)


def test_withdrawing_the_winner_moves_everyone_up_on_every_screen_and_can_be_undone(desk):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        before = event.agreed_places()
        first, runner_up, third = sorted(before, key=before.get)
        assert "a contest plays its own" in desk.arena("playoff", "--house", "steady", status=2).stderr
        question = f"{first} loses place 1, {runner_up} gets place 1, {third} gets place 2"
        assert question in event.host("withdraw", first, yes=False)["error"]
        assert question in desk.arena("withdraw", first, status=1).stderr
        assert event.public_places() == before
        desk.arena("withdraw", first, "--yes")
        assert (event.agreed_places(), event.site.play()) == ({runner_up: 1, third: 2}, False)
        assert f"these were withdrawn, and have no place: {first}" in event.check_the_file()
        assert f"{first} was withdrawn" in desk.arena("season", event.status["round"]).stderr
        assert f"{first} gets place 1" in event.host("reinstate", first, yes=False)["error"]
        event.host("reinstate", first)
        assert event.agreed_places() == before


def test_a_withdrawal_lets_the_final_go_on_and_undoing_one_asks_before_starting_it_again(desk):
    with Event(desk, places=3) as event:
        event.enter_and_close()
        event.site.play()
        assert "The final goes on" in event.host("withdraw", "cy", yes=False)["error"]
        event.host("withdraw", "cy")
        event.site.play()
        event.host("withdraw", "bo")
        assert "without cy. Start it again?" in event.host("reinstate", "cy", yes=False)["error"]
        event.site.play_on()
        assert (event.agreed_places(), [run["id"] for run in desk.json("runs")]) == ({"ann": 1}, [1, 2])
        assert "missed the final" in event.host("reinstate", "cy")["say"]
        assert event.agreed_places() == {"ann": 1}
        event.check_the_file()


def test_a_hidden_final_stays_hidden_whatever_becomes_of_the_league_file(desk):
    with Event(desk) as event:
        event.enter_and_close(freeze=second(-5))
        event.site.play_on()
        assert "The result is ready" in event.get("/organiser", "host").text
        assert "does not show run 2" in desk.arena("leaderboard").stderr
        for keys in ({}, {"freeze": event.keys["deadline"]}, {"freeze": None}):
            event.restart(**keys)
            assert (event.status["state"], event.agreed_places()) == ("ready", {})
        event.restart(deadline=second(999), freeze=second(900))
        assert (event.status["state"], event.agreed_places()) == ("open", {})
        assert " won" not in desk.arena("leaderboard", "--finished").stdout
        assert {row["place"] for row in desk.json("leaderboard", "--finished")} == {None}
        event.site.play_on()
        assert event.status["round"] == 3
        assert event.get("/me/rounds/1/matches/1", "ann").status_code == 404


def test_a_final_keeps_its_seal_unless_a_new_bot_could_know_the_cards_and_then_the_board_shows_one_first(
    desk,
):
    with Event(desk) as event:
        seal = event.status["seal"]
        event.enter_and_close()
        event.site.play_on()
        event.check_the_file()
        event.host("withdraw", "cy")
        event.host("round")
        event.site.play_on()
        assert (event.status["round"], event.status["seal"]) == (3, seal)
        desk.arena("submit", desk.write("late.py", betting(70)))
        assert "needs another seal first" in event.host("round", yes=False)["error"]
        event.host("round")
        upcoming = event.status["next_seal"]
        assert (event.site.play(), upcoming in event.get("/").text) == (False, True)
        event.host("round")
        event.site.play_on()
        assert (event.status["seal"], event.status["earlier_seals"]) == (upcoming, [seal])


def test_settings_that_are_put_back_get_their_seal_back(desk):
    with Event(desk) as event:
        seal = event.status["seal"]
        event.restart(matches_per_bot=90)
        assert "matches_per_bot was 60, and is 90" in event.get("/organiser", "host").text
        assert desk.json("seal", "league.toml")["seal"] == event.status["seal"] != seal
        event.restart(matches_per_bot=60)
        assert event.status["seal"] == seal


def test_reopening_is_asked_about_and_can_be_taken_back(desk):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        places, seal = event.agreed_places(), event.status["seal"]
        event.check_the_file()
        event.restart(freeze=second(-5))
        assert (event.status["state"], event.public_places()) == ("announced", places)
        file = event.site.contest.file.with_keys(deadline=None)
        with pytest.raises(MustConfirm, match="Reopen the contest"):
            open_contest(
                event.site.db, desk / "arena.db", file, event.site.contest.own, print, confirmed=False
            )
        event.restart(deadline=second(999), freeze=None)
        event.site.play_on()
        assert event.status["final"] is False
        event.restart(deadline=second())
        event.site.play_on()
        assert (event.status["round"], event.status["seal"], event.agreed_places()) == (1, seal, places)
        assert " won" in desk.arena("leaderboard").stdout
        event.restart(deadline=second(999), freeze=second(-3))
        event.upload("cy", 100)
        event.restart(deadline=second())
        event.site.play_on()
        assert (event.status["state"], event.status["seal"] != seal) == ("ready", True)


def test_a_seal_that_is_published_before_the_server_starts_is_the_boards(desk):
    desk.plain_bots(2)
    desk.league()
    for_a_run = desk.json("seal", "league.toml")["seal"]
    desk.league(f"deadline = {second(999).isoformat()}")
    seal = desk.json("seal", "league.toml")["seal"]
    with contest_in(desk) as opened:
        status = InProcessSite(*opened).site.board.status
    assert (status.seal, status.earlier_seals) == (seal, [for_a_run])
    desk.league(matches=50)
    assert "matches_per_bot was 120, and is 50" in desk.arena("seal", "league.toml", status=2).stderr


def test_bots_that_were_submitted_for_another_league_do_not_join_a_new_contest_unasked(desk):
    desk.plain_bots(2)
    desk.arena("submit", desk.write("ann.py", betting(10)))
    desk.league()
    with pytest.raises(InputError, match="would play in this contest: ann"), contest_in(desk):
        pass
    assert desk.sql("select * from contests") == []


def test_a_run_beside_the_final_says_that_it_is_not_the_result(desk):
    with Event(desk, places=0) as event:
        event.enter_and_close()
        event.site.play_on()
        places = event.agreed_places()
        desk.write("league.toml", f"submissions = true\n{(desk / 'league.toml').read_text()}")
        assert "not the contest's result, which is run 1" in desk.arena("run", "league.toml").stdout
        assert "not the contest's result, which is run 1" in desk.arena("season", 2).stderr
        assert "--run 1 for the contest's final" in desk.arena("publish", "--out", "a.zip", status=2).stderr
        assert event.agreed_places() == places


def test_a_contest_whose_file_is_renamed_is_not_taken_for_a_new_one(desk):
    with Event(desk) as event:
        seal = event.status["seal"]
    text = (desk / "league.toml").rename(desk / "finals.toml").read_text()
    with pytest.raises(InputError, match='have name = "league"'), contest_in(desk, "finals.toml"):
        pass
    desk.write("finals.toml", f"name = 'league'\n{text}")
    with contest_in(desk, "finals.toml") as opened:
        assert InProcessSite(*opened).site.board.status.seal == seal


def test_a_hidden_final_that_comes_back_after_a_reopening_is_still_hidden(desk):
    with Event(desk) as event:
        event.enter_and_close(freeze=second(-5))
        event.site.play_on()
        event.restart(deadline=second(999), freeze=None)
        event.restart(deadline=second())
        event.site.play_on()
        assert (event.status["state"], event.agreed_places()) == ("ready", {})
        event.host("reveal")
        assert (event.status["round"], len(event.agreed_places())) == (1, 3)


@pytest.mark.parametrize("is_copy", [False, True])
def test_a_finished_contest_with_another_name_and_file_plays_no_second_final(desk, is_copy):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
    desk.write("cup.toml", f"name = 'cup'\n{(desk / 'league.toml').read_text()}")
    if not is_copy:
        (desk / "league.toml").unlink()
    with pytest.raises(InputError, match='have name = "league"'), contest_in(desk, "cup.toml"):
        pass
    assert desk.sql("select league from contests") == [("league",)]


def test_an_open_contest_with_another_name_and_file_does_not_lose_its_seal(desk):
    with Event(desk):
        text = (desk / "league.toml").rename(desk / "cup.toml").read_text()
    desk.write("cup.toml", f"name = 'cup'\n{text}")
    with pytest.raises(InputError, match="has been moved or deleted"), contest_in(desk, "cup.toml"):
        pass
    desk.write("cup.toml", f"assignment = 'cup'\n{text}")
    with contest_in(desk, "cup.toml"):
        assert desk.sql("select league from contests") == [("league",), ("cup",)]


def test_a_host_is_told_who_would_lose_their_place_in_another_final(desk):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        event.host("withdraw", "cy")
        assert "have a place now" not in str(event.host("round", yes=False))
        desk.arena("erase", "ann", "--yes")
        assert "have a place now, and would not play: " in str(event.host("round", yes=False))


def test_a_withdrawal_can_be_undone_after_a_newer_version_has_come(desk):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        before = event.agreed_places()
        winner = min(before, key=before.get)
        event.host("withdraw", winner)
        desk.sql("update entrants set joined = 0")  # as if they had been invited
        desk.arena("submit", desk.write("again.py", betting(20)), "--name", winner)
        assert winner not in event.agreed_places()
        assert "Undo withdrawal" in event.get("/organiser", "host").text
        event.host("reinstate", winner)
        assert event.agreed_places() == before
        assert "Undo withdrawal" not in event.get("/organiser", "host").text


def test_a_contest_that_nobody_entered_says_why_it_has_no_final(desk):
    with Event(desk) as event:
        event.restart(deadline=second())
        assert (event.site.play(), event.status["notice"]) == (False, "Too few bots are in play for a final.")


def test_undo_gives_a_withdrawn_winner_its_place_back(desk):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        places = event.agreed_places()
        winner = min(places, key=places.get)
        desk.arena("withdraw", winner, "--league", "league.toml", "--yes")
        assert winner not in event.agreed_places()
        assert winner in desk.arena("undo", typed="y\n").stderr
        assert event.agreed_places() == places


def test_the_servers_copy_of_the_results_does_not_keep_an_erased_name(desk):
    def names():
        with zipfile.ZipFile(io.BytesIO(event.get("/results.zip").data)) as file:
            return set(re.findall(r'"(ann|bo|cy)"', file.read("results.json").decode()))

    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        assert names() == {"ann", "bo", "cy"}
        desk.arena("erase", "ann", "--yes")
        assert names() == {"bo", "cy"}


@pytest.mark.parametrize("slip", [["undo"], ["withdraw", "zed", "--version", 2]], ids=["undo", "one version"])
def test_a_version_that_is_taken_back_loses_its_place_on_every_screen_once_the_host_agrees(desk, slip):
    with Event(desk, places=0) as event:
        for bet in (20, 80):
            desk.arena("submit", desk.write("zed.py", betting(bet)))
        event.enter_and_close()
        event.site.play_on()
        places = event.agreed_places()
        assert "zed loses place" in desk.arena(*slip, typed="n\n", status=None).stderr
        assert event.public_places() == places
        desk.arena(*slip, "--yes")
        assert "zed" not in event.agreed_places()
        back = ["submit", "zed.py"] if slip == ["undo"] else ["undo"]
        assert "zed gets place" in desk.arena(*back, typed="y\n").stderr
        assert event.agreed_places() == places
        desk.arena("withdraw", "zed", "--yes")
        assert "zed" not in event.agreed_places()


def test_a_contest_whose_assignment_is_changed_is_not_begun_again_in_silence(desk):
    with Event(desk) as event:
        seal = event.status["seal"]
        event.upload("ann", 50)
        with pytest.raises(InputError, match="was begun with no assignment"):
            event.restart(assignment="'fest'")
        event.restart()
        assert (event.status["seal"], len(event.get("/api/me", "ann").json["submissions"])) == (seal, 1)
        event.restart(assignment="'fest'", name="'another'")
        assert event.status["seal"] != seal


def test_a_winner_who_is_then_put_in_a_group_keeps_their_place_on_their_own_pages(desk):
    with Event(desk, places=0) as event:
        [invitation] = desk.json("invite", "di")
        event.site.upload(invitation["token"], betting(70))
        event.site.judge()
        event.enter_and_close()
        event.site.play_on()
        place = event.public_places()["di"]
        sheet = desk.write("class.csv", "id,name,username,group\n5,Dd Four,di,x\n6,Ee Five,ee,x")
        assert "di is shown as " in desk.arena("roster", sheet, typed="n\n", status=1).stderr
        assert event.public_places()["di"] == place
        desk.arena("roster", sheet, "--yes")
        assert event.get("/api/me", invitation["token"]).json["place"] == place


def test_feedback_after_a_remark_of_a_final_says_that_it_is_not_the_result(desk, short_reviews):
    with Event(desk) as event:
        event.restart(house="['house.py']")
        event.enter_and_close()
        event.site.play_on()
        places = event.public_places()
        assert "too late for the final" in desk.arena("submit", desk.write("late.py", betting(70))).stderr
        assert "takes no late work" in desk.arena("remark", "--run", 2, status=2).stderr
        desk.arena("remark", "--league", "league.toml")
        desk.arena("feedback", "--league", "league.toml", "--out", "pages")
        assert "This is not the contest's result" in html.unescape((desk / "pages/ann.html").read_text())
        assert event.public_places() == places


def test_groups_that_take_a_placed_bot_from_its_author_are_asked_about(desk):
    desk.arena("roster", desk.write("class.csv", "id,name,alias\n5,Dd Four,di\n6,Ee Five,ed"))
    with Event(desk, places=0) as event:
        event.restart(assignment="'jam'", name="'jam'")
        for name, bet in {"di": 70, "ed": 20}.items():
            event.site.upload(desk.json("invite", name)[0]["token"], betting(bet))
            event.site.judge()
        event.enter_and_close()
        event.site.play_on()
        places = event.public_places()
        slip = (
            "roster",
            desk.write("groups.csv", "id,name,group\n5,Dd Four,x\n6,Ee Five,x"),
            "--league",
            "jam",
        )
        assert "di loses place" in desk.arena(*slip, typed="y\n").stderr
        assert event.agreed_places().keys() == set(NAMES)
        desk.arena("undo", "--yes")
        assert event.agreed_places() == places
        desk.arena("withdraw", "di", "--yes")
        event.host("round")
        event.site.play_on()
        assert "missed the final" in desk.arena("undo", "--yes").stderr
        event.restart(name="'jam2'")
        assert desk.json("leaderboard", "--league", "league.toml") == desk.json("leaderboard")


def test_marks_and_standings_stay_with_the_announced_final_while_it_is_played_again(desk):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        event.host("round")
        event.site.play()
        assert [run["role"] for run in desk.json("runs")] == ["final", "playoff", "final"]
        assert desk.marks("--league", "league.toml")["ann"]["run"] == "1"
        assert desk.arena("leaderboard", "--finished").stdout == desk.arena("leaderboard", "--run", 2).stdout


def test_a_replay_that_a_command_finishes_has_no_result_until_the_server_takes_it(desk):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        places = event.public_places()
        event.host("round")
        event.site.play()
        desk.sql("update runs set status = 'interrupted' where id = 3")
        assert "only once `arena serve` is running" in desk.arena("resume").stdout
        assert {row["place"] for row in desk.json("leaderboard", "--run", 4)} == {None}
        assert "The contest's result is run 1." in desk.arena("leaderboard", "--run", 4).stdout
        for more in ([], ["--finished"], ["--league", "league.toml"]):
            assert desk.json("leaderboard", *more) == desk.json("leaderboard", "--run", 2)
        for words in (["publish", "--out", "old.zip"], ["report", "--out", "old.html"]):
            desk.arena(*words)
        assert " won" in (desk / "old.html").read_text()
        side = desk.write("side.toml", f"name = 'league'\n{(desk / 'league.toml').read_text()}\n")
        side.write_text(f"submissions = true\n{side.read_text()}".replace("places = 2", "places = 0"))
        assert "contest's result, which is run 1." in desk.arena("run", side).stdout
        for words in (["publish", "--run", 3, "--out", "new.zip"], ["season", 3]):
            assert "until `arena serve`" in desk.arena(*words, status=2).stderr
        assert (event.status["round"], event.agreed_places()) == (1, places)
        event.site.play_on()
        assert (event.status["round"], event.agreed_places()) == (3, places)


def test_a_seal_whose_secret_is_out_is_not_printed_for_a_contest_that_is_to_reopen(desk):
    with Event(desk) as event:
        event.enter_and_close()
        event.site.play_on()
        event.check_the_file()
        text = (desk / "league.toml").read_text()
        desk.write("league.toml", text.replace(event.keys["deadline"].isoformat(), second(999).isoformat()))
        assert "secret has been published" in desk.arena("seal", "league.toml", status=2).stderr


@pytest.mark.parametrize("partner", ["6,Ee Five", "7,Ff Six"], ids=["who played too", "who did not"])
def test_a_winner_who_is_put_in_a_group_leaves_one_result_that_verifies(desk, partner):
    def places_everywhere():
        places = event.public_places()
        for run in desk.json("runs"):
            rows = desk.json("leaderboard", "--run", run["id"])
            assert all(row["place"] == places.get(row["bot"]) for row in rows)
        assert event.get("/api/me", tokens["di"]).json["place"] == (None if "Five" in partner else 1)
        desk.write("results.zip", event.get("/results.zip").data)
        assert f"1. {min(places, key=places.get)}" in desk.arena("verify", "results.zip").stdout
        return places

    desk.arena("roster", desk.write("class.csv", "id,name,alias\n5,Dd Four,di\n6,Ee Five,ed\n7,Ff Six,flo"))
    with Event(desk, places=1) as event:
        event.restart(assignment="'jam'", name="'jam'", matches_per_bot=600)
        tokens = {name: desk.json("invite", name)[0]["token"] for name in ("di", "ed")} | event.tokens
        bots = {
            "di": betting(100),
            "ed": betting(10).replace("<= 4", "<= 7"),
            "ann": betting(10).replace("<= 4", "< 0"),
        }
        for name, source in bots.items():
            event.site.upload(tokens[name], source)
            event.site.judge()
        event.restart(deadline=second())
        event.site.play_on()
        before = event.public_places()
        sheet = desk.write("groups.csv", f"id,name,group\n5,Dd Four,x\n{partner},x")
        assert "This changes the result" in desk.arena("roster", sheet, "--league", "jam", typed="y\n").stderr
        assert (before["di"], "di" in places_everywhere()) == (1, False)
        desk.arena("undo", "--yes")
        assert event.public_places() == before


def test_a_seal_is_no_longer_called_late_once_the_deadline_has_moved(desk):
    with Event(desk) as event:
        event.restart(deadline=second(), matches_per_bot=90)
        assert "drawn after the deadline" in event.get("/organiser", "host").text
        event.restart(deadline=second(999))
        assert "drawn after the deadline" not in event.get("/organiser", "host").text


def test_a_group_keeps_no_place_that_was_won_by_an_upload_that_is_now_anothers(desk):
    def groups(letters):
        rows = (f"{number},Person {number},{letter}" for number, letter in enumerate(letters, 5))
        return (
            "roster",
            desk.write("groups.csv", "\n".join(["id,name,group", *rows])),
            "--league",
            "league.toml",
        )

    with Event(desk, places=0) as event:
        event.restart(assignment="'jam'", name="'jam'")
        desk.arena(*groups("xxyy"))
        for person, bet in {5: 20, 8: 30, 6: 70}.items():
            event.site.upload(desk.json("invite", person)[0]["token"], betting(bet))
            event.site.judge()
        event.enter_and_close()
        event.site.play_on()
        places = event.public_places()
        assert "loses place" in desk.arena(*groups("xyxy"), typed="y\n").stderr
        assert len(event.public_places()) == len(places) - 1
        desk.arena("undo", "--yes")
        assert event.public_places() == places
