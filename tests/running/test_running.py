import csv
import os
import pty
from collections import defaultdict
from statistics import mean, stdev

import pytest
from scipy.stats import t
from support import ROOT, arena_with, bot_source, slow

from arena.entries.bundled import bundled_bots, unedited_bots


@pytest.fixture(scope="module", params=["classic", "casino"])
def played(request, shared_desk):
    desk = shared_desk
    desk.plain_bots(5)
    desk.league(
        f"name = '{request.param}'\nseats = [2, 4]\nseed = 'x'\n[rules]\npreset = '{request.param}'", 200
    )
    return desk, desk.run("--workers", 1), desk.export()


def test_any_number_of_workers_plays_the_same_matches(played):
    desk, board, matches = played
    assert desk.run("--workers", 3) == board
    assert desk.export() == matches


def test_the_standings_follow_from_the_exported_matches(played):
    desk, board, matches = played
    start = 30_000 if "rake" in matches[0]["hands"][0] else 1000
    scores = defaultdict(lambda: defaultdict(list))
    for match in matches:
        best = max(match["scores"])
        for bot, score in zip(match["bots"], match["scores"]):
            scores[bot, len(match["bots"]), "chips"][match["deal"]].append(score - start)
            scores[bot, len(match["bots"]), "win_share"][match["deal"]].append(
                (score == best) / match["scores"].count(best)
            )

    for row in desk.json("leaderboard", "--seats", 4):
        for measure in ("chips", "win_share"):
            by_size = {
                seats: [mean(deal) for deal in scores[row["bot"], seats, measure].values()]
                for seats in (2, 4)
            }
            margin = t.ppf(0.975, len(by_size[4]) - 1) * stdev(by_size[4]) / len(by_size[4]) ** 0.5
            assert row[f"raw_{measure}"] == pytest.approx(mean(by_size[4]))
            assert 0 < row[f"{measure}_high"] - row[measure] < 1.03 * margin
            assert board[row["bot"]][f"raw_{measure}"] == pytest.approx(mean(map(mean, by_size.values())))


def test_each_deal_is_played_once_in_each_rotation(played):
    *_, matches = played
    assert [match["match"] for match in matches] == list(range(1, len(matches) + 1))
    by_deal = defaultdict(list)
    for match in matches:
        by_deal[match["deal"]].append(match)
    for deal in by_deal.values():
        bots = deal[0]["bots"]
        assert [match["bots"] for match in deal] == [
            bots[-shift:] + bots[:-shift] for shift in range(len(bots))
        ]
        assert len({str([cards[:2] for cards in match["hands"][0]["cards"]]) for match in deal}) == 1


def test_an_exported_hand_has_the_documented_keys(played):
    desk, _, matches = played
    casino = {"rebuys", "bids", "rake"} if desk.json("runs")[-1]["league"] == "casino" else set()
    assert matches[0].keys() == {"match", "deal", "bots", "scores", "hands"}
    assert (
        matches[0]["hands"][0].keys() == {"banker", "bets", "cards", "chips_before", "chips_after"} | casino
    )
    for match in matches:
        rake = sum(hand.get("rake", 0) for hand in match["hands"])
        assert sum(match["scores"]) + rake == len(match["bots"]) * (30_000 if casino else 1000)
    assert (
        desk.export("--bot", "plain3", "--limit", 7)
        == [each for each in matches if "plain3" in each["bots"]][:7]
    )


def test_the_standings_table_reads_in_plain_sql(played):
    desk, board, _ = played
    query = "select bot, rank, win_share from standings where run = (select max(id) from runs) order by rank"
    assert desk.sql(query) == [(row["bot"], row["rank"], row["win_share"]) for row in board.values()]
    rows = list(csv.DictReader(desk.arena("leaderboard", "--format", "csv").stdout.splitlines()))
    assert [float(row["chips"]) for row in rows] == [row["chips"] for row in board.values()]


def test_a_closed_pipe_ends_an_export_quietly(played):
    process = played[0].start("export")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (0, "")


@pytest.mark.parametrize(
    "words",
    [
        "leaderboard --run 99",
        "leaderboard --league no",
        "leaderboard --seats 3",
        "replay 999999",
        "export --bot no",
        "faults no",
    ],
)
def test_asking_for_what_is_not_there(played, words):
    assert " no " in played[0].arena(*words.split(), status=2).stderr


def test_without_a_seed_each_run_gets_a_secret_one_that_repeats_it(desk):
    desk.plain_bots(2)
    desk.league(matches=20)
    first, second = desk.run(), desk.run()
    seeds = [run["seed"] for run in desk.json("runs")]
    assert (first != second, len(seeds[0].partition("-")[0]), len(set(seeds))) == (True, 32, 2)
    assert desk.run("--seed", seeds[0]) == first
    assert first["plain0"]["chips_low"] is first["plain0"]["win_share_high"] is None
    assert (first["plain0"]["rank_low"], first["plain0"]["rank_high"]) == (1, 2)


def on_a_terminal(desk, *words):
    """What it shows on standard error."""
    ours, theirs = pty.openpty()
    desk.env["TERM"] = "xterm"
    process = desk.start(*words, stderr=theirs)
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError, match="Input/output"):  # the terminal has closed
        while more := os.read(ours, 4096):
            shown += more
    os.close(ours)
    assert process.wait() == 0
    return shown


def test_progress_shows_on_a_terminal_and_not_in_a_log(desk):
    desk.plain_bots(2)
    desk.league()
    assert desk.arena("run", "league.toml").stderr == ""
    assert b"120 matches" in on_a_terminal(desk, "run", "league.toml")


def test_a_command_with_nothing_to_count_shows_that_it_is_working(desk):
    desk.command = arena_with("arena.cli.spinning", QUIET_SECONDS=0)
    desk.league("seats = 2")
    assert b"Working" in on_a_terminal(desk, "submit", desk.bot("ann"), "--league", "league.toml")


def test_a_new_entrant_in_a_gauntlet_changes_nobody_elses_figures(desk):
    desk.plain_bots(2)
    desk.write("staff/dice.py", bot_source("return random.random() < 0.5", top="import random"))
    desk.write("staff/rock.py", bot_source("return False"))
    desk.league("house = ['staff/*.py']\nseats = 2\nseed = '5-for-4-workers'", matches=2400)
    before = desk.run()
    desk.bot("a_late_one")
    after = desk.run()
    assert after.keys() == {"plain0", "plain1", "a_late_one"}
    for name, row in before.items():
        assert all(
            after[name][key] == value for key, value in row.items() if not key.startswith(("rank", "place"))
        )


def test_tables_shrink_to_the_bots_that_were_entered(desk):
    desk.plain_bots(2)
    desk.write("bots/broken.py", "def (")
    desk.league("seats = 3")
    assert "Only 2 bots" in desk.arena("run", "league.toml").stderr
    (desk / "bots/plain1.py").unlink()
    desk.league()
    assert "too few bots" in desk.arena("run", "league.toml", status=1).stderr


SHIPPED = sorted((ROOT / "tournaments").glob("*.toml"))


@pytest.mark.parametrize(
    "path",
    [path if path.stem in ("gauntlet", "heads_up") else slow(path) for path in SHIPPED],
    ids=lambda path: path.stem,
)
def test_the_shipped_leagues_run_without_a_fault_and_set_no_seed(desk, path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("matches_per_bot")]
    assert not any(line.startswith("seed") for line in lines)
    desk.write("league.toml", "\n".join(["matches_per_bot = 60", *lines]).replace("../", f"{ROOT}/"))
    assert {(row["status"], row["faults"]) for row in desk.run().values()} == {("ok", 0)}


def test_partial_standings_wait_for_every_table_size(desk):
    desk.plain_bots(3)
    desk.league("seats = [2, 3]")
    desk.run()
    desk.sql("update runs set status = 'interrupted'")
    desk.sql("update blocks set rotations = 1 where seats = 3")
    assert {(row["rank"], row["win_share"]) for row in desk.json("leaderboard")} == {(None, None)}
    assert all(row["rank"] for row in desk.json("leaderboard", "--seats", 2))
    desk.arena("report", "--out", "board.html")


def test_only_a_house_bot_that_is_a_bundled_one_plays_unconfined(desk):
    steady = (ROOT / "bots/steady.py").read_text()
    desk.write("bots/entrant.py", steady)
    desk.write("house/same.py", steady)
    desk.write("house/edited.py", f"{steady}# changed\n")
    desk.league("house = ['house/*']\nseats = 3")
    desk.run()
    assert dict(desk.sql("select name, processes from entries")) == {"entrant": 3, "edited": 3, "same": 0}


@pytest.fixture
def clone(desk, monkeypatch):
    """The desk's bots/ stands for that of a clone."""
    desk.bundled_bots()
    desk.write("arena/bundled.sha256", (ROOT / "arena/bundled.sha256").read_bytes())
    monkeypatch.setattr("arena.__file__", str(desk / "arena/__init__.py"))
    return desk


def test_a_file_that_is_added_to_a_clones_bots_or_edited_there_is_not_the_arenas_own(clone):
    ours = {path.stem for path in ROOT.glob("bots/*.py")}
    assert {code.name for code in unedited_bots()} == ours, "write arena/bundled.sha256 again"
    clone.bot("student")
    clone.bot("steady")
    clone.write("bots/bold.py", (ROOT / "bots/bold.py").read_bytes().replace(b"\n", b"\r\n"))
    assert {code.name for code in unedited_bots()} == ours - {"steady"}
    assert {code.name for code in bundled_bots()} == ours


def test_an_edited_bundled_bot_plays_as_before_but_confined(clone, short_reviews):
    clone.write("mine.py", bot_source())
    clone.write("small.toml", "seats = 3\n[rules]\nbank_turns = 1")

    def results():
        compared = clone.json(
            "compare", "mine.py", "solved", "--league", "small.toml", "--seed", 1, "--matches", 600
        )
        return compared, clone.json("review", "mine.py", "--league", "small.toml")

    before = results()
    escapes = f"import contextlib\nwith contextlib.suppress(OSError): open({str(clone / 'escaped')!r}, 'w')\n"
    clone.write("bots/solved.py", f"{(ROOT / 'bots/solved.py').read_text()}# mine\n{escapes}")
    assert (results(), (clone / "escaped").exists()) == (before, False)


def test_an_entrant_cannot_foresee_the_random_moves_of_a_bundled_house_bot(desk):
    desk.write("house/coin_flip.py", (ROOT / "bots/coin_flip.py").read_text())
    # As banker in the first hand, it draws if the house bet what its own generator would have.
    guess = "return view.hand_number == 1 and view.is_banker and sum(view.bets) in GUESSES[:1]"
    desk.bot("seer", guess, top="import random\nGUESSES = [random.choice(range(10, 101, 10))]")
    desk.league("house = ['house/*']\nseats = 2", matches=2)
    right = 0
    for seed in range(12):
        desk.run("--seed", seed)
        right += any(
            len(match["hands"][0]["cards"][0]) == 3 for match in desk.export() if match["bots"][0] == "seer"
        )
    assert right <= 3
