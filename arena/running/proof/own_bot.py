"""Checks that a bot's code made its published moves, by playing it against everyone else's.

It gets the same batches, questions and seeds as it had in the run, so its `random` repeats too.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from arena.entries.code import BotCode
from arena.entries.limits import IN_PLAY
from arena.errors import ArenaError
from arena.game.codes import Ints, Mask
from arena.game.decisions import Decision
from arena.game.moves import Moves
from arena.game.tables import Answer, Tables
from arena.league.batch import Batch, Conditions, SeatedBlock
from arena.league.resource_use import ResourceUse
from arena.running.proof.rerun import Progress, Rerun
from arena.running.proof.verify import Verified
from arena.running.runner import player_of
from arena.sandbox.handle import Launcher
from arena.scoring.standings import NOT_ENTERED, OK
from arena.store.matches import stored_matches
from arena.store.recording import played_batches
from arena.store.stages import schedules
from arena.strategy.seating import Seating
from arena.workers.jobs import Workers

SLOW_MACHINE = IN_PLAY._replace(time=20)  # so that this machine's speed is not taken for another move


class OwnMoves(NamedTuple):
    names: list[str]  # that the bot played under
    matches: int


class Difference(NamedTuple):
    batch: tuple[int, int]  # its block and rotation
    bot: int
    words: str


def check_own_bot(
    found: Verified, code: BotCode, trusted: bool, workers: Workers, progress: Progress
) -> OwnMoves:
    entered = [bot for run in found.record.runs for bot in run.bots if bot.sha256 == code.sha256]
    if not entered:
        raise ArenaError(
            f"no bot in the file has the hash of {code.name}, {code.sha256}. Give the very file that was "
            f"handed in: a changed comment or line ending makes another hash. "
            f"If your last version failed, an earlier one may have played"
        )
    if all(bot.status == NOT_ENTERED for bot in entered):
        raise ArenaError(
            f"{code.name} is in the file as {entered[0].name}, but was not entered, so it has no moves"
        )
    matches = 0
    with workers:
        for rerun in found.runs:
            matches += _check_run(found.db, rerun, code, trusted, workers, progress)
    return OwnMoves(list(dict.fromkeys(bot.name for bot in entered)), matches)


def _check_run(
    db: Database, rerun: Rerun, code: BotCode, trusted: bool, workers: Workers, progress: Progress
) -> int:
    """Gives how many matches it played."""
    bots = rerun.published.bots
    players = {
        number: player_of(code, bot.house, bot.needs)
        for number, bot in enumerate(bots)
        if bot.sha256 == code.sha256
    }
    if not players:
        return 0
    conditions = Conditions(
        rerun.run.seed, rerun.run.league.play_settings(trusted, SLOW_MACHINE), players, False
    )
    differences: list[Difference] = []
    done = 0
    rematches = takewhile(lambda _: not differences, _rematches(db, rerun, conditions))
    for matches, difference in workers.results(map(_Job, rematches)):
        differences += [difference] if difference else []
        done += matches
        progress(done, None)
    if differences:
        first = min(differences)
        bot = bots[first.bot]
        cause = "A bot that reads the clock, or draws from a generator of its own with no seed, differs too"
        cause = cause if bot.status == OK else "It was disqualified, after which it made no moves"
        raise ArenaError(
            f"{code.name} did not make the published moves of {bot.name}. In the {rerun.published.title}, "
            f"{first.words}. {cause}."
        )
    return done


def _rematches(db: Database, rerun: Rerun, conditions: Conditions) -> Iterator["_Rematch"]:
    run = rerun.run
    played = played_batches(db, run)
    needs = [bot.needs for bot in rerun.published.bots]
    for schedule in schedules(db, run):
        for block in schedule.blocks:
            seated = SeatedBlock(block, schedule.lineups(block))
            sits = np.isin(seated.lineups.bots, list(conditions.players)).any()
            for rotation in range(block.seats):
                if sits and (block.number, rotation) in played:
                    moves = Moves(run.league.rules, block.seats, len(block.deals))
                    moves.load([dumped for *_, dumped in stored_matches(db, run, block.matches(rotation))])
                    yield _Rematch(conditions, seated, rotation, needs, moves)


class _Rematch(Batch):
    """The published moves are made, and the bot's own answers are only compared with them."""

    def __init__(
        self,
        conditions: Conditions,
        seated: SeatedBlock,
        rotation: int,
        needs: list[ResourceUse],
        moves: Moves,
    ) -> None:
        super().__init__(conditions, seated, rotation)
        self._everyones_needs = {slot: needs[bot] for slot, (bot, _) in self._processes.items()}
        self._moves = moves
        self._bots = np.roll(seated.lineups.bots, rotation, axis=0)  # [seat, table]
        self.own_seats = np.isin(self._bots, list(conditions.players))
        self.difference: Difference | None = None

    def _needs(self) -> dict[int, ResourceUse]:
        return self._everyones_needs

    def _answer(self, seating: Seating, wave: Ints) -> Answer:
        def answer(tables: Tables, decision: Decision, who: Mask) -> Ints:
            published = self._moves.read(tables.turn, decision)[:, wave] * who
            if self.difference is None:
                given = np.minimum(seating.answer(tables, decision, who), len(decision.options))
                self.difference = self._first_difference(tables, wave, decision, given, published)
            return published

        return answer

    def _first_difference(
        self, tables: Tables, wave: Ints, decision: Decision, given: Ints, published: Ints
    ) -> Difference | None:
        """The answers are [seat, table of the wave]."""
        differs = (given != published) & self.own_seats[:, wave]
        if not differs.any():
            return None
        table, seat = np.argwhere(differs.T)[0]
        match = self.block.matches(self.rotation)[wave[table]]
        own, theirs = (_in_words(decision, digits[seat, table]) for digits in (given, published))
        return Difference(
            batch=(self.block.number, self.rotation),
            bot=int(self._bots[seat, wave[table]]),
            words=f"match {match}, hand {tables.hand_number[table]}, it answers {decision.name} with {own}, "
            f"and the file has {theirs}",
        )


def _in_words(decision: Decision, digit: int) -> str:
    return repr(decision.options[digit]) if digit < len(decision.options) else "a fault"


@dataclass
class _Job:
    rematch: _Rematch

    @property
    def megabytes(self) -> float:
        return self.rematch.megabytes

    def run(self, launcher: Launcher) -> tuple[int, Difference | None]:
        self.rematch.play(launcher)
        return int(self.rematch.own_seats.any(axis=0).sum()), self.rematch.difference
