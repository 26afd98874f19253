"""One match, with what a bot saw, answered and printed at each of its decisions."""

from random import Random
from typing import NamedTuple, cast

import numpy as np

from arena.entries.bundled import unedited_bots
from arena.entries.code import BotCode
from arena.entries.faults import BotStats, Cause
from arena.entries.limits import STRICT
from arena.game.codes import Ints
from arena.game.replay import turns_by_table
from arena.league.batch import Conditions, Confined, InProcess, Overruling, Played, SeatedBlock
from arena.league.driver import play_blocks
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.league.schedule import Block, among_the_house
from arena.sandbox.agent import CAUSE_OF_CODE, SandboxedBot
from arena.sandbox.process import BotProcess
from arena.scoring.win_model import win_chances
from arena.store.matches import Match
from arena.strategy.fields import Rows
from arena.strategy.history import Histories
from arena.strategy.layout import Game
from arena.strategy.seating import PastTurns
from arena.strategy.view import Questions, View
from arena.workers.jobs import Workers

OWN_NAME = "Your bot"


class Step(NamedTuple):
    decision: str
    view: View  # without its history
    answer: int  # the default move, after a fault
    fault: Cause | None
    printed: str


class Watched(NamedTuple):
    match: Match
    seat: int
    printed_first: str  # as it loaded
    steps: list[Step]
    stats: BotStats


class _Watcher:
    """It stands between the engine and the bot."""

    def __init__(self, game: Game, bot: SandboxedBot) -> None:
        self._game = game
        self._bot = bot
        self.methods = bot.methods
        self.steps: list[Step] = []
        self._told: dict[BotProcess, int] = {}  # bytes
        self.printed_first = self._new_output(bot.process)

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        name, options = self._game.rules.decisions[decision]
        process, was_out = self._bot.process, self._bot.stats.fatal
        answers = self._bot.ask(decision, questions, past)
        if not was_out:
            [given] = answers.tolist()
            [view] = Questions(
                name, questions.tobytes(), self._game, Histories.given(self._game, 1, [])
            ).views()
            is_legal = given < len(options)
            step = Step(
                decision=name,
                view=view,
                answer=options[given if is_legal else 0],
                fault=None if is_legal else CAUSE_OF_CODE.get(given) or self._death(),
                printed=self._new_output(process or self._bot.process),
            )
            self.steps.append(step)
        return answers

    def _death(self) -> Cause:
        return next((each.cause for each in reversed(self._bot.stats.examples)), Cause.CRASH)

    def _new_output(self, process: BotProcess | None) -> str:
        if process is None:
            return ""
        printed, output, _ = process.output()
        new = printed - self._told.get(process, 0)
        self._told[process] = printed
        kept = output.encode()
        if new > len(kept):
            return f"…{output}"
        return kept[-new:].decode(errors="ignore") if new > 0 else ""


def _kept(played: Played) -> Watched:
    [(_, watcher)] = cast(list[tuple[Ints, _Watcher]], played.overruled)
    tables = played.tables
    slots = played.batch.lineups.seated(played.batch.rotation)[:, 0]
    bots = np.take(played.batch.lineups.bot_in_slot, slots).tolist()
    [turns] = turns_by_table(tables)
    match = Match(1, 1, bots, tables.scores[:, 0].tolist(), turns, False, win_chances(tables)[..., 0])
    return Watched(match, bots.index(0), watcher.printed_first, watcher.steps, played.stats[0])


def watch(code: BotCode, opponents: list[BotCode], league: League, seed: str, workers: Workers) -> Watched:
    """The bot is confined, and so is any opponent that is not an unedited bundled bot."""
    codes = [code, *opponents]
    unedited = unedited_bots()
    players = {
        number: InProcess(each) if number and each in unedited else Confined(each, ResourceUse())
        for number, each in enumerate(codes)
    }
    seats, deals = max(league.seats), range(1, 2)
    lineups = among_the_house(seed, 0, range(1, len(codes)), seats, deals)
    seated = SeatedBlock(Block(1, seats, deals, 1, 0), lineups, Overruling(_Watcher))
    settings = league.play_settings(trusted=False, margin=STRICT)
    conditions = Conditions(seed, settings, players, correct_luck=False, on_trial=True)
    played = Random(seed).randrange(seats)  # so that it may have any seat
    other_rotations = {(1, rotation) for rotation in range(seats) if rotation != played}
    [watched] = play_blocks(conditions, [seated], workers, _kept, other_rotations)
    names = [codes[number].name if number else OWN_NAME for number in cast(list[int], watched.match.bots)]
    return watched._replace(match=watched.match._replace(bots=names))
