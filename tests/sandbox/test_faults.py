import os

import pytest
from support import bot_source

# What the bot does, and the words that name it.
SURVIVABLE = {
    "raises": ("{}['missing']", "raised KeyError"),
    "nonsense": ("return 'yes'", "illegal answer to draw"),
    "huge": ("return 10**5000", "illegal answer to draw"),
    "forgets": ("return", "illegal answer to draw"),
    "exits": ("sys.exit(3)", "called exit"),
    "interrupts": ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
    "kills_itself": ("os.kill(os.getpid(), 9)", "raised PermissionError"),
    "recurses": ("return self.draw(view)", "raised RecursionError"),
    "reads_stdin": ("return input('draw? ')", "read standard input"),
    "long_error": ("raise ValueError('\\x1b[2J' + 'x' * 100_000)", "raised ValueError"),
}
FATAL = {
    "quits": ("os._exit(7)", "exited with status 7"),
    "segfaults": ("ctypes.string_at(0)", "Segmentation fault"),
    "aborts": ("os.abort()", "Aborted"),
    "stops_itself": ("os.kill(os.getpid(), signal.SIGSTOP)", "asleep"),
    "spins": ("while True: pass", "computing"),
    "sleeps": ("time.sleep(1000)", "asleep"),
    "deadlocks": ("threading.Event().wait()", "asleep"),
    "floods": ("while True: print('x' * 1000)", "printing"),
    "eats": ("self.food = [bytes(10**7) for _ in range(60)]", "memory limit of 100 MB"),
    "breeds": (
        "threading.stack_size(65536); "
        "[threading.Thread(target=time.sleep, args=[99]).start() for _ in range(150)]; time.sleep(1)",
        "threads",
    ),
    "scribbles": ("[write(fd, b'\\xff' * 100) for fd in range(64)]", "garbage"),
    "plays_dead": (
        "threading.Timer(0.05, lambda: [os.closerange(0, 64), time.sleep(99)]).start(); "
        "ctypes.CDLL(None).syscall({'x86_64': 60}.get(os.uname().machine, 93), 0)",  # ends this thread alone
        "closed it",
    ),
    "hangs_up": ("os.closerange(0, 64); time.sleep(99)", "closed it"),
}
TOP = """
import contextlib, ctypes, os, signal, sys, threading, time
def write(descriptor, data):
    with contextlib.suppress(OSError):
        os.write(descriptor, data)
"""
LIMITS = "[limits]\nmove_seconds = 0.3\naverage_move_ms = 0.2\nmemory_mb = 100\nstartup_seconds = 1"


@pytest.fixture(scope="module")
def zoo(shared_desk):
    desk = shared_desk
    desk.plain_bots(2)
    for name, (misdeed, _) in (SURVIVABLE | FATAL).items():
        desk.bot(name, misdeed, top=TOP)
    for name, (misdeed, _) in FATAL.items():  # a trial has no table of three, so these get past it
        desk.bot(f"{name}_later", f"if len(view.chips) == 3:\n    {misdeed}\nreturn False", top=TOP)
    desk.league(f"seats = [2, 3, 4]\nseed = 1\n{LIMITS}", matches=12)
    return desk, desk.run("--workers", 6)  # which mostly wait for time limits


@pytest.mark.parametrize("name", SURVIVABLE)
def test_a_bot_that_faults_is_disqualified_with_the_cause(zoo, name):
    row = zoo[1][name]
    assert (row["status"], row["rank"], row["rank_low"]) == ("disqualified", None, None)
    assert SURVIVABLE[name][1] in row["reason"]
    assert (row["matches"], row["win_share"]) == (0, None)


@pytest.mark.parametrize("name", FATAL)
def test_a_bot_that_dies_is_not_entered_or_else_disqualified(zoo, name):
    at_once, later = zoo[1][name], zoo[1][f"{name}_later"]
    assert (at_once["status"], at_once["matches"], later["status"]) == ("not entered", 0, "disqualified")
    assert FATAL[name][1] in at_once["reason"]
    assert FATAL[name][1] in later["reason"]


def test_the_honest_bots_are_ranked_first_and_told_of_the_rest(zoo):
    desk, board = zoo
    assert [(row["status"], row["faults"]) for row in board.values()][:2] == [("ok", 0)] * 2
    assert "are void" in desk.arena("leaderboard").stdout
    assert not list(desk.temporary.iterdir())


def test_a_fault_makes_the_default_move_and_shows_in_the_replay(zoo):
    desk, _ = zoo
    matches = desk.export("--bot", "raises")
    held = [hand["cards"][match["bots"].index("raises")] for match in matches for hand in match["hands"]]
    assert max(map(len, held)) == 2
    assert "Fault: raises failed to draw" in desk.arena("replay", matches[-1]["match"]).stdout


def test_faults_shows_the_bots_own_traceback_the_view_and_the_output(zoo):
    desk, _ = zoo
    raised = desk.arena("faults", "raises").stdout
    assert all(
        part in raised
        for part in ('File "raises.py", line', "KeyError: 'missing'", "hand = Hand", "in match")
    )
    assert "arena/" not in raised
    assert "draw? " in desk.arena("faults", "reads_stdin").stdout
    assert "allowed: False or True" in desk.arena("faults", "forgets").stdout
    for name in ("spins", "segfaults", "eats"):
        assert f'File "{name}.py", line' in desk.arena("faults", name).stdout


def test_what_is_kept_of_faults_is_capped_and_inert(zoo):
    desk, _ = zoo
    assert desk.sql(
        "select max(length(detail)) <= 4100, max(length(output)) <= 2000 from fault_examples"
    ) == [(1, 1)]
    assert desk.sql("select count(*) from fault_examples group by bot, cause having count(*) > 3") == []
    assert "\x1b" not in desk.arena("faults", "long_error").stdout


def test_bots_that_do_not_load_are_not_entered(desk):
    desk.plain_bots(2)
    broken = {
        "syntax": ("def (", "SyntaxError"),
        "classless": ("class Player: pass", "no class named Bot"),
        "drawless": ("class Bot:\n  def bet(self, view): return 10", "no method draw"),
        "imports": ("import nothing_like_it", "ModuleNotFoundError"),
        "arguments": (bot_source() + "    def __init__(self, name): pass", "TypeError"),
        "dawdles": ("import time; time.sleep(99)", "time limit of 1 s, asleep while loading"),
    }
    for name, (source, _) in broken.items():
        desk.write(f"bots/{name}.py", source)
    desk.league(LIMITS)
    board = desk.run()
    for name, (_, words) in broken.items():
        assert (board[name]["status"], words in board[name]["reason"]) == ("not entered", True), board[name]
    assert board["plain0"]["matches"] == 120


def test_rare_faults_are_counted_and_do_not_disqualify(desk):
    desk.plain_bots(2)
    desk.bot("rare", "assert str(view.hand)[::3] != 'AK'\nreturn False")
    desk.league("seed = 1", matches=900)
    row = desk.run()["rare"]
    assert row["faults"] > 0
    assert (row["status"], row["reason"]) == ("ok", None)


def test_printing_megabytes_and_a_slow_import_change_nothing(desk):
    desk.bot("silent")
    desk.bot(
        "loud",
        "print('ป' * 50_000); os.write(2, b'x' * 50_000)\nreturn view.hand.points <= 4",
        top="import os",
    )
    desk.bot("slow", top="import time; time.sleep(0.6)")
    desk.write("house.py", bot_source("return True"))
    desk.league("house = ['house.py']\nseats = 2\n[limits]\nmove_seconds = 0.3", matches=200)
    board = desk.run()
    assert len({(row["rank"], row["win_share"], row["chips"], row["faults"]) for row in board.values()}) == 1
    assert board["loud"]["rank"] == 1


@pytest.mark.slow
def test_waiting_for_a_cpu_is_not_a_fault(desk):
    """Each call takes a third of its allowance in CPU time, and eight workers share one core."""
    think = """
    if self.first_of(view.hand_number):
        until = time.process_time() + 0.05
        while time.process_time() < until: pass
    return 10
    """
    source = bot_source(bet=think, top="import time\nSEEN = set()")
    source += "    def first_of(self, hand): return not (hand in SEEN or SEEN.add(hand))"
    for number in range(8):
        desk.write(f"bots/thinker{number}.py", source)
    desk.league(
        "seats = 2\n[rules]\nbank_turns = 1\n[limits]\nmove_seconds = 0.15\naverage_move_ms = 0", matches=20
    )
    one_core = {min(os.sched_getaffinity(0))}
    desk.arena("run", "league.toml", "--workers", 8, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert {(row["status"], row["faults"]) for row in desk.json("leaderboard")} == {("ok", 0)}


def test_two_bots_with_different_modules_of_one_name_share_a_table(desk):
    for name, bet in (("ann", 20), ("bo", 70)):
        desk.write(
            f"bots/{name}/bot.py", bot_source(bet="import utils, numbers\nreturn utils.BET + numbers.EXTRA")
        )
        desk.write(f"bots/{name}/utils.py", f"BET = {bet}")
        desk.write(f"bots/{name}/numbers.py", "EXTRA = 10")
    desk.league(matches=2)
    desk.run()
    assert {match["bots"][1]: match["hands"][0]["bets"][1] for match in desk.export()} == {
        "ann": 30,
        "bo": 80,
    }


@pytest.mark.parametrize("house", ["def (", bot_source("return 7")])
def test_a_bad_house_bot_fails_the_run(desk, house):
    desk.plain_bots(1)
    desk.write("staff.py", house)
    desk.league("house = ['staff.py']")
    assert "house bot staff" in desk.arena("run", "league.toml", status=1).stderr
    assert "failed" in desk.arena("leaderboard", status=1).stderr
    assert "staff" in desk.arena("faults").stdout
