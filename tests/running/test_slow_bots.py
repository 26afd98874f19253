"""One bot cannot hold up the rest."""

from unittest.mock import patch

from support import bot_source

from arena.authoring.forking import ForkingWorkers
from arena.entries.code import MAIN, BotCode
from arena.entries.faults import Cause
from arena.league.file import usual_league
from arena.league.trial_game import TrialGame
from arena.sandbox.agent import SandboxedBot
from arena.workers.jobs import open_launcher

HEAVY = (
    bot_source(top="import mmap")
    + "    def __init__(self):\n        self.table = mmap.mmap(-1, 11_000_000)\n"
)


def test_a_bot_that_keeps_much_for_each_match_plays_in_waves_and_shrinks_no_batch(desk):
    desk.plain_bots(3)
    (desk / "bots/plain0.py").unlink()  # whose random numbers would depend on the waves
    desk.bot("heavy")
    desk.league("seats = 2\nseed = 1", matches=600)
    light = desk.run()
    desk.write("bots/heavy.py", HEAVY)
    heavy = desk.run()
    assert [row | {"sha256": 0} for row in heavy.values()] == [row | {"sha256": 0} for row in light.values()]
    assert desk.sql("select distinct processes from entries") == [(2,)]


def test_one_that_never_frees_it_and_loads_slowly_is_refused_with_the_figure(desk):
    source = (
        HEAVY.replace("import mmap", "import mmap, time\nKEPT = []\ntime.sleep(1)")
        + "        KEPT.append(self)"
    )
    desk.write("small.toml", "seats = 2\n[limits]\nmemory_mb = 1000")
    said = desk.arena("submit", desk.write("leaky.py", source), "--league", "small.toml", status=1).stdout
    assert "minutes loading it again" in said


def test_a_bot_that_turns_slow_is_stopped_by_its_pace_and_not_by_its_whole_allowance():
    code = BotCode(
        "turncoat", {MAIN: bot_source(bet="time.sleep(0.3)\nreturn 10", top="import time").encode()}
    )
    settings = usual_league().play_settings(False)
    with patch("arena.sandbox.agent.LEAST_HEAD_START", 1), ForkingWorkers(1):
        bot = SandboxedBot(open_launcher(), code, settings, 6, 5000, 1)
        bot.sit(range(5000))
        bot.seated()
        TrialGame(settings.rules, 6, range(5000)).play(bot)
    assert (bot.stats.fatal.cause, bot.stats.decisions < 50) == (Cause.TIME, True)


def test_a_trial_has_rivals_of_varied_styles(desk):
    needs_a_range = """
        for seat in range(len(view.chips)):
            bets = [past.bets[seat] for past in view.history if past.bets[seat]]
            if seat != view.seat and len(bets) >= 5:
                1 / (max(bets) - min(bets))
        return random.choice(view.legal_bets)
    """
    fragile = desk.bot("fragile", bet=needs_a_range, top="import random")
    assert "ZeroDivisionError" in desk.arena("submit", fragile, status=1).stdout


def test_a_precision_that_would_take_hours_says_so_at_once(desk):
    desk.plain_bots(6)
    desk.write("league.toml", "bots = ['bots/*']\nseats = [2, 3]\nprecision = 0.001")
    process = desk.start("run", "league.toml")
    assert "precision = 0.001 will take about" in process.stderr.readline()
