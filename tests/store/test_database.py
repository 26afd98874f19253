import csv
import gzip
import hashlib
import json
import os
from pathlib import Path

import psutil
import pytest
from classes import betting
from serving import InProcessSite, contest_in
from tools import needed

from arena.contest.store import links, uploads
from arena.entries.code import BotCode
from arena.entries.reading import Reading
from arena.store import entrants, submissions
from arena.store.assignments import Assignment
from arena.store.database import for_reading, for_writing

READERS = [
    "leaderboard",
    "runs",
    "export",
    "replay 1",
    "faults",
    "bots",
    "source x --out x",
    "report --out x.html",
    "resume",
    "withdraw x",
]


@pytest.fixture(scope="module")
def sound(shared_desk):
    shared_desk.plain_bots(6)
    shared_desk.league(matches=6000)
    shared_desk.run()
    return shared_desk / "arena.db"


def test_only_its_owner_can_read_it(sound):
    assert sound.stat().st_mode & 0o777 == 0o600


def test_a_six_seat_match_takes_under_400_bytes(sound):
    assert sound.stat().st_size / 6000 < 400


@pytest.mark.parametrize("words", READERS)
def test_reading_never_creates_one(desk, words):
    assert "no database" in desk.arena(*words.split(), status=2).stderr
    assert not list(desk.folder.iterdir())


def test_the_environment_can_name_it(desk, sound):
    desk.env["ARENA_DB"] = str(sound)
    assert desk.json("runs")[0]["matches"] == 6000


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("text", "not an arena database"),
        ("foreign", "not an arena database"),
        ("cut", "damaged"),
        ("scrambled", "damaged"),
        ("newer", "newer"),
    ],
)
def test_one_that_cannot_be_used_is_explained_and_left_untouched(desk, sound, kind, words):
    whole = sound.read_bytes()
    contents = {
        "text": b"my essay",
        "foreign": b"",
        "cut": whole[:9000],
        "scrambled": whole[:8192].ljust(len(whole), b"x"),
    }
    path = desk.write("arena.db", contents.get(kind, whole))
    if kind == "foreign":
        desk.sql("create table runs (miles)")
    if kind == "newer":
        desk.sql("insert into _sqlite_migrations (migration_set, name) values ('arena', 'format_99')")
    before = path.read_bytes()
    desk.plain_bots(2)
    desk.league()
    for command in ("leaderboard", "run league.toml", "submit bots/plain0.py"):
        assert words in desk.arena(*command.split(), status=2).stderr
    assert path.read_bytes() == before
    assert sorted(each.name for each in desk.folder.iterdir()) == ["arena.db", "bots", "league.toml"]


def stored(number):
    """These are never regenerated. Each new format adds one of its own."""
    return gzip.decompress((Path(__file__).parent / f"format_{number}.db.gz").read_bytes())


def test_format_1_opens_whole(desk):
    desk.write("arena.db", stored(1))
    assert [run["status"] for run in desk.json("runs")] == ["finished", "finished", "interrupted"]
    assert [bot["name"] for bot in desk.json("bots")] == ["ann"]
    before = (desk / "arena.db").read_bytes()
    boards = [desk.json("leaderboard", "--run", run) for run in (1, 2)]
    assert all(row["raw_chips"] == row["chips"] for board in boards for row in board)
    assert desk.json("audit", "--run", 1)["kept_apart"] == []
    desk.arena("report", "--out", "board.html")
    assert (desk / "arena.db").read_bytes() == before, "a reader upgraded it"
    desk.arena("resume")
    assert [desk.json("leaderboard", "--run", run) for run in (1, 2)] == boards
    digest = hashlib.sha256()
    for run in (1, 2, 3):
        figures = [
            (row["bot"], row["rank"], round(row["chips"] or 0, 6))
            for row in desk.json("leaderboard", "--run", run)
        ]
        digest.update(repr((figures, desk.export("--run", run))).encode())
        desk.arena("report", "--run", run, "--out", "board.html")
    assert digest.hexdigest()[:16] == "9d430529afdf5b7d"
    assert "KeyError" in desk.arena("faults", "--run", 1).stdout
    desk.arena("source", "ann", "--run", 1, "--out", "ann")
    assert (desk / "ann/helper.py").read_text() == "LIMIT = 5\n"


def test_format_2_opens_whole(desk):
    """It has a league with void deals, a gauntlet and its remarking, a run cut short, and a class."""
    desk.write("arena.db", stored(2))
    assert [run["status"] for run in desk.json("runs")] == ["finished"] * 3 + ["interrupted"]
    desk.arena("resume")
    digest = hashlib.sha256()
    for run in (1, 2, 3, 4):
        chips = "raw_chips" if run == 4 else "chips"  # luck that is worked out now varies with the CPU
        board = desk.json("leaderboard", "--run", run)
        figures = sorted((row["bot"], row["status"], round(row[chips] or 0, 6)) for row in board)
        digest.update(repr((figures, desk.export("--run", run))).encode())
        desk.arena("report", "--run", run, "--out", "board.html")
    assert digest.hexdigest()[:16] == "64a0e75f0042ff4e"
    assert {match.get("void") for match in desk.export("--run", 1)} == {None, True}
    assert "AssertionError" in desk.arena("faults", "--run", 1).stdout
    desk.arena("marks", "--run", 3, "--out", "marks.csv")
    marks = csv.DictReader((desk / "marks.csv").read_text("utf-8-sig").splitlines())
    assert [(row["id"], row["status"]) for row in marks] == [("001", "ok"), ("002", "refused"), ("003", "ok")]
    desk.arena("source", "amber-fox", "--run", 2, "--out", "source")
    assert (desk / "source/helper.py").read_text() == "LIMIT = 5\n"
    with for_reading(desk / "arena.db") as db:
        [invited] = [entrants.with_id(db, entrant) for entrant in links.invited(db)]
        assert (invited.name, [upload.entrant for upload in uploads.waiting(db, 1)]) == (
            "amber-fox",
            [invited.id],
        )


@pytest.mark.parametrize("migrated", [False, True], ids=["read in place", "migrated"])
def test_a_term_in_format_2_keeps_its_figures_marks_replays_and_links(desk, migrated):
    """Beside the database is what the version that wrote it printed."""
    then = json.loads(gzip.decompress((Path(__file__).parent / "format_2_term.json.gz").read_bytes()))
    path = desk.write("arena.db", stored("2_term"))

    def digest(*words):
        return hashlib.sha256(desk.arena(*words).stdout.encode()).hexdigest()[:16]

    def as_then(rows, earlier):
        return [{key: row[key] for key in earlier[0]} for row in rows]

    assert as_then(desk.json("runs"), then["runs"]) == then["runs"]
    assert [run["role"] for run in desk.json("runs")] == [
        "league",
        "remark",
        "league",
        "league",
        *["practice"] * 3,
        "final",
    ]
    if migrated:
        desk.arena("resume", "--run", 4)
        assert digest("export", "--run", 4) == then["exports"]["4"]
    for run in then["standings"].keys() - {"4"}:
        assert (
            as_then(desk.json("leaderboard", "--run", run), then["standings"][run]) == then["standings"][run]
        )
        assert digest("faults", "--run", run) == then["faults"][run]
        assert digest("export", "--run", run) == then["exports"][run]
        match, told = then["replays"][run]
        assert digest("replay", match, "--run", run) == told
    assert as_then(desk.json("roster"), then["roster"]) == then["roster"]
    now = desk.marks("--zero", "low", "--full", "high")
    assert as_then(now.values(), then["marks"]["2"]) == then["marks"]["2"]
    assert desk.export("--run", 2, "--bot", "amber-fox") == desk.export("--run", 1, "--bot", "amber-fox")
    if not migrated:
        assert path.read_bytes() == stored("2_term")
        return

    assert desk.sql("pragma foreign_key_check") == []
    assert "stands as it is" in desk.arena("remark").stderr, "a practice upload was taken for coursework"
    desk.write("house.py", betting(40))
    desk.write("cup.toml", "bots = ['house.py']\ndeadline = 2027-01-01T19:00:00+07:00")
    with contest_in(desk, "cup.toml") as opened:
        site = InProcessSite(*opened)
        shown = as_then(site.request("GET", "/api/standings").json, then["final"])
        assert (site.play(), shown) == (False, then["final"])
        for name, token in then["tokens"].items():
            me = site.request("GET", "/api/me", token).json
            assert (
                as_then(me["submissions"], then["me"][name]["submissions"]) == then["me"][name]["submissions"]
            )
        assert "# unfinished" in site.seen_by(then["tokens"]["guest"])


def add_ann(db):
    ann = entrants.add(db, f"ann{len(entrants.all_entrants(db))}")
    submissions.add(db, Assignment(), ann, Reading("", "", BotCode("", {"bot.py": b""})))
    return ann


def test_a_second_connection_does_not_drop_the_first_ones_locks(desk, sound):
    path = desk.write("arena.db", sound.read_bytes())
    with for_writing(path) as db:
        with for_reading(path):
            pass
        desk.arena("runs", in_process=False)  # if it thought itself alone, it would delete the log
        add_ann(db)
        assert "ann" in desk.arena("bots", in_process=False).stdout


def test_a_small_job_reads_little(desk, sound):
    def read_so_far():
        return psutil.Process().io_counters().read_chars

    path = desk.write("arena.db", sound.read_bytes())
    for _ in range(2):  # the first time, modules are read too
        before = read_so_far()
        with for_writing(path) as db:
            submissions.withdraw(db, Assignment(), add_ann(db))
    assert read_so_far() - before < sound.stat().st_size / 5


@pytest.mark.parametrize("locked", ["arena.db", "."])
def test_reading_works_where_writing_does_not_and_leaves_nothing(desk, sound, locked):
    desk.write("arena.db", sound.read_bytes())
    as_anyone = [needed("setpriv"), "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    desk.command = [*as_anyone, *desk.command]
    (desk / locked).chmod(0o500)
    assert "plain0" in desk.arena("leaderboard", in_process=False).stdout
    assert "read-only" in desk.arena("forget", 1, status=2).stderr
    assert [path.name for path in desk.folder.iterdir()] == ["arena.db"]
    (desk / locked).chmod(0o700)
    desk.arena("forget", 1)


@pytest.mark.parametrize("old", [False, True], ids=["format 2", "format 1"])
def test_forget_gives_space_back_and_no_number_is_used_again(desk, sound, old):
    path = desk.write("arena.db", stored(1) if old else sound.read_bytes())
    desk.plain_bots(2)
    desk.league(matches=4000)
    desk.run()
    *earlier, last = [run["id"] for run in desk.json("runs")]
    before, kept = path.stat().st_size, desk.export("--run", 1, "--limit", 50)
    assert "no run 99" in desk.arena("forget", last, 99, status=2).stderr
    desk.arena("forget", last)
    assert (path.stat().st_size < before - 100_000, desk.export("--run", 1, "--limit", 50)) == (True, kept)
    desk.arena("forget", *earlier)
    in_use = desk.sql("select count(distinct value) from submissions, json_each(submissions.files)")
    assert desk.sql("select count(*) from files") == in_use
    desk.league(matches=2)
    desk.run()
    assert [run["id"] for run in desk.json("runs")] == [last + 1]
