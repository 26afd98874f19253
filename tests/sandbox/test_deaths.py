"""One bot in the sandbox, at real tables, from this process."""

import os
import signal

import numpy as np
import psutil
import pytest
from support import bot_source

from arena.entries.code import BotCode
from arena.entries.faults import Cause
from arena.entries.limits import Limits
from arena.errors import ResourceError
from arena.game.decisions import DRAW
from arena.game.presets import rules_from
from arena.league.trial_game import TrialGame
from arena.sandbox.agent import SandboxedBot
from arena.sandbox.forked import Forked, ForkLauncher
from arena.sandbox.settings import PlaySettings

GAME = TrialGame(rules_from("classic"), 3, range(300))
TOP = "import ctypes, os, signal, time"
# It reads its history, which a new process has to be sent again.
PLAY = "return view.hand.points <= 3 + sum(past.banker for past in view.history) % 3"
TWO_HANDS = "str(view.hand) in ('As 5h', '2c 2d')"


@pytest.fixture(scope="module")
def launcher():
    made = ForkLauncher()
    yield made
    made.close()


def play(launcher, draw, meddle=None, **limits):
    return play_source(launcher, bot_source(draw, top=TOP), GAME, meddle, **limits)


def play_source(launcher, source, game=GAME, meddle=None, **limits):
    code = BotCode("bot", {"bot.py": source.encode()})
    bot = SandboxedBot(
        launcher, code, PlaySettings(game.rules, Limits(**limits), False), 3, len(game.deals), 1
    )
    bot.sit(range(len(game.deals)))
    bot.seated()
    if meddle:
        meddle()
    tables = game.play(bot)
    bot.close()
    return bot.stats, tables.moves.digits(tables.moves.packed, DRAW)


@pytest.mark.parametrize(
    ("misdeed", "cause"),
    [
        ("ctypes.string_at(0)", Cause.CRASH),
        ("os._exit(0)", Cause.CRASH),
        ("time.sleep(99)", Cause.TIME),
        ("bytearray(1 << 30)", Cause.MEMORY),
    ],
)
def test_a_death_costs_just_what_an_exception_does(launcher, misdeed, cause):
    raised, expected = play(launcher, f"assert not {TWO_HANDS}\n{PLAY}")
    died, moves = play(launcher, f"if {TWO_HANDS}: {misdeed}\n{PLAY}", move_seconds=0.05)
    assert 1 <= raised.faults <= 3
    assert (died.counts, died.decisions, died.fatal) == ({cause: raised.faults}, raised.decisions, None)
    assert np.array_equal(moves, expected)
    assert died.objection(Limits()) is None
    assert any(hand in died.examples[0].view for hand in ("As 5h", "2c 2d"))


def test_a_death_between_questions_does_not_reuse_old_answers(launcher):
    stats, moves = play(launcher, "signal.setitimer(0, 1e-4 * (view.hand_number == 9))\nreturn True")
    assert 0 < stats.deaths == stats.faults
    assert stats.deaths <= (moves == 2).sum()


def test_a_bot_that_keeps_dying_is_given_up_with_its_real_deaths(launcher):
    stats, _ = play(launcher, "ctypes.string_at(0)")
    assert stats.counts == {Cause.CRASH: 4}
    assert "4 deaths in" in stats.objection(Limits()).reason


def test_dying_buys_no_time(launcher):
    """Each life is within what one process may spend, and together they are not."""
    stats, _ = play(launcher, "time.sleep(0.15)\nos._exit(0)", move_seconds=0.17, average_move_ms=0.001)
    assert stats.deaths < 4
    assert "on average" in stats.objection(Limits()).reason


def test_a_kill_from_outside_is_no_fault():
    own = ForkLauncher()

    def kill():
        [child] = psutil.Process(own._server.pid).children()
        os.kill(child.pid, signal.SIGKILL)

    with pytest.raises(ResourceError, match="killed from outside"):
        play(own, PLAY, kill)
    own.close()


@pytest.mark.parametrize(
    ("misdeed", "words"), [("while True: pass", "computing"), ("time.sleep(99)", "asleep")]
)
def test_the_clock_runs_on_when_it_cannot_see_the_process(launcher, monkeypatch, misdeed, words):
    monkeypatch.setattr(Forked, "asleep", lambda _: None)
    stats, _ = play(launcher, misdeed, move_seconds=0.1, average_move_ms=0.001)
    assert words in stats.fatal.summary or "on average" in stats.fatal.summary
    assert set(stats.counts) == {Cause.TIME}


def test_asking_for_the_past_without_end_is_a_death(launcher):
    stats, _ = play(launcher, "while True: view._source.histories._fetch(99)")
    assert set(stats.counts) == {Cause.GARBAGE}


def test_a_batched_bots_death_is_a_fault_for_every_row_of_the_call(launcher):
    source = """class Bot:
        batched = True
        def bet(self, views): return [10] * len(views)
        def draw(self, views): return MISDEED if (views.hand_number == 9).any() else views.hand.points <= 4"""
    raised, died = (
        play_source(launcher, "import os\n" + source.replace("MISDEED", each))[0]
        for each in ("1 / 0", "os._exit(0)")
    )
    assert died.deaths < 4 < died.faults == raised.faults


def test_after_a_failed_load_it_is_asked_only_what_it_can_answer(launcher):
    game = TrialGame(rules_from("casino"), 3, range(300))
    # Each life has its own seed, and only the first has this one.
    source = bot_source(
        top="import os, random\nif random.getstate() == random.Random(1).getstate(): os._exit(1)"
    )
    stats, _ = play_source(launcher, source, game)
    assert (stats.faults, stats.objection(Limits())) == (1, None)
