import gzip
import hashlib
from pathlib import Path

import pytest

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


def test_format_1_opens_whole(desk):
    """The fixture is never regenerated. Each new format adds one of its own."""
    desk.write("arena.db", gzip.decompress((Path(__file__).parent / "format_1.db.gz").read_bytes()))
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
