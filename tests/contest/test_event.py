"""What a host and entrants meet over a real event, one step at a time."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta, timezone
from unittest.mock import patch

import pytest
from classes import betting, zipped
from serving import InProcessSite, contest_in
from support import bot_source, kept_pool

from arena.contest.comparisons import compare_next

# It does well in a trial, and fails once it has played more matches than any trial has.
TIRES = (
    bot_source("return 1 / (made < 400) > 0", top="made = 0")
    + "    def __init__(self):\n        global made\n        made += 1"
)


def at(key, seconds, hours=0):
    time = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=seconds)
    return f"{key} = {time.astimezone(timezone(timedelta(hours=hours))).isoformat()}\n"


@contextmanager
def served(desk, more="", matches=120):
    desk.plain_bots(2)
    desk.league(f"seats = 2\n{more}\n[playoff]\nminutes = 0.05\nhouse = ['bots/plain1.py']", matches)
    with contest_in(desk) as opened:
        yield InProcessSite(*opened)


def enter(site, name, source):
    token = site.join(name)
    site.upload(token, source)
    site.judge()
    return token


def standings(site):
    return {row["bot"]: row for row in site.request("GET", "/api/standings").json}


def test_an_announced_final_stays_until_the_organiser_says_otherwise(desk):
    with served(desk, at("deadline", 999)) as site:
        enter(site, "ann", betting(50))
        enter(site, "bo", betting(50, "# the same, and later"))
    deadline = at("deadline", -5)
    with served(desk, deadline) as site:
        site.play_on()
        playoff = site.request("GET", "/api/playoff").json
        assert [(row["bot"], row["decided"]) for row in playoff] == [
            ("ann", "by entry time"),
            ("bo", "by entry time"),
        ]
        assert (site.request("POST", "/organiser/round", "host").json["confirm"], site.play()) == (
            True,
            False,
        )
        site.request("POST", "/organiser/round", "host", confirmed="yes")
        site.play_on()
        assert len({run["seed"] for run in desk.json("runs") if run["role"] == "final"}) == 1
    desk.arena("forget", 1, 2, 3, 4, "--yes")
    with served(desk, at("deadline", -5, hours=7)) as site:
        assert (site.play(), "deleted" in site.site.board.status.notice) == (False, True)
        site.request("POST", "/organiser/round", "host", confirmed="yes")
        site.play_on()
        assert "ann won" in site.request("GET", "/").text
        opened = site.site.board.status.seal
        assert site.request("GET", "/results.zip").status_code == 200
    with served(desk, at("deadline", 999)) as site:
        assert " won" not in site.site.board.shown.parts["headline"]
        assert (site.request("GET", "/results.zip").status_code, site.site.board.status.seal != opened) == (
            404,
            True,
        )


def test_a_final_that_fails_is_shown(desk):
    desk.write("house.py", bot_source("return 1 / 0", "return 1 / 0"))
    with served(desk, at("deadline", -5) + "house = ['house.py']") as site:
        site.play_on()
        assert "The final failed" in site.request("GET", "/api/status").json["notice"]


def test_a_frozen_board_gives_nothing_away_until_it_is_revealed(desk):
    with served(desk) as site:
        ann = enter(site, "ann", betting(10))
        site.play()
        site.db.execute("update runs set finished = '2020-01-01T00:00:00Z'")
    with served(desk, at("freeze", -5)) as site:
        before = standings(site)
        enter(site, "newcomer", betting(100))
        for _ in range(5):
            site.request("POST", "/organiser/round", "host")
            site.play()
        [match] = desk.export("--bot", "ann", "--limit", 1)
        assert site.request("GET", f"/me/rounds/6/matches/{match['match']}", ann).status_code == 404
        seen = site.seen_by(ann) + site.request("GET", "/api/board").text
        assert (standings(site), "newcomer" in seen, "In round 1," in seen) == (before, False, True)
        assert "newcomer" in site.request("GET", "/organiser/board", "host").text
        site.request("POST", "/organiser/reveal", "host", confirmed="yes")
        assert "newcomer" in standings(site)


def test_a_version_that_fails_gives_way_to_the_last_good_one_and_its_author_is_told(desk):
    with served(desk, matches=3000) as site:
        ann = enter(site, "ann", betting(20))
        good = desk.json("bots")[0]["sha256"]
        site.upload(ann, TIRES)
        enter(site, "bo", TIRES)
        site.play_on()
        rows = standings(site)
        assert (rows["ann"]["sha256"], rows["ann"]["status"], rows["bo"]["status"]) == (
            good,
            "ok",
            "not entered",
        )
        seen = site.seen_by(ann)
        assert ("It failed in round 1" in seen, "1 / (made" in seen, len(desk.json("runs"))) == (
            True,
            True,
            2,
        )
        feedback = site.request("GET", "/me/feedback", ann).text
        assert ("Version 1 made no faults" in feedback, "Faults of version 2" in feedback) == (True, True)


def test_a_slow_loader_waits_for_a_quiet_round(desk):
    with served(desk) as site:
        enter(site, "slow", betting(20))
        site.db.execute("update trials set resource_use = json_set(resource_use, '$.start_seconds', 3)")
        assert [site.play() and "slow" in standings(site) for _ in range(3)] == [False, True, False]


def test_each_version_is_compared_with_the_one_before(desk):
    with served(desk) as site:
        ann = enter(site, "ann", bot_source("return True"))
        site.upload(ann, bot_source())
        site.judge()

        def results():
            return [
                row["against_previous"] for row in site.request("GET", "/api/me", ann).json["submissions"]
            ]

        assert results() == [None, None]
        assert [compare_next(site.db, site.contest, kept_pool()) for _ in range(2)] == [True, False]
        assert (results()[0], results()[1]["verdict"]) == (None, "a")


def test_quotas_count_what_is_stored(desk):
    with served(desk, "upload_mb = 0.1\nuploads_per_day = 2") as site:
        ann = site.join("ann")
        assert site.upload(ann, bytes(300_000)).status_code == 413
        site.upload(ann, zipped({"bot.py": betting(10), "zeros": bytes(5_000_000)}), "a.zip")
        site.judge()
        assert "it unpacks to 5.0 MB" in site.seen_by(ann)
        assert [site.upload(ann, "").status_code for _ in range(2)] == [202, 429]


def test_large_bots_cannot_crowd_out_the_rest(desk):
    def large(size):
        return zipped({"bot.py": betting(10), "table": bytes(size)})

    with served(desk) as site, patch("arena.contest.uploads.MOST_CODE", 2_000_000):
        for name, size in {"ann": 600_000, "bo": 600_001, "cy": 1000}.items():
            site.upload(site.join(name), large(size), "a.zip")
            site.judge()
        assert [row["name"] for row in desk.json("bots")] == ["ann", "cy"]
        with patch("arena.contest.field.MOST_CODE", 100_000):
            site.play()
        assert [standings(site)[name]["status"] for name in ("ann", "cy")] == ["not entered", "ok"]


def test_an_upload_that_can_never_be_judged_is_refused_in_the_end(desk):
    with served(desk) as site, patch("arena.contest.uploads.try_bots", side_effect=OSError):
        ann = site.join("ann")
        site.upload(ann, betting(10))
        for _ in range(5):
            with pytest.raises(OSError):
                site.judge()
        site.judge()
        assert site.request("GET", "/api/me", ann).json["submissions"][0]["status"] == "refused"


def test_the_hosts_words_carry_no_script(desk):
    words = "**Lunch** <script>x</script> [a](javascript:alert(1)) ![b](http://example.org/b.png)"
    desk.write("event.md", words)
    with served(desk, "about = 'event.md'") as site:
        site.request("POST", "/organiser/announce", "host", words=words)
        for path, times in (("/about", 2), ("/projector", 1)):
            page = site.request("GET", path).text
            assert page.count("<strong>Lunch</strong>") == times
            assert not any(unsafe in page for unsafe in ("<script>x", 'href="javascript', "<img"))


def test_inviting_again_cancels_no_link_and_changes_to_the_file_are_noticed(desk):
    with served(desk) as site:
        first, again = (
            site.request("POST", "/organiser/invite", "host", names="ann").json["links"] for _ in range(2)
        )
        [link] = first.values()
        assert (again, site.request("GET", "/me", link.rpartition("#")[2]).status_code) == ({}, 200)
        assert site.site.watch.look() == []
        desk.league("seats = 3")
        assert "league.toml has changed" in json.dumps(site.site.watch.look())
        assert "league.toml has changed" in site.request("GET", "/organiser", "host").text
