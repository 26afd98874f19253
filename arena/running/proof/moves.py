"""Plays a published run's moves through the engine, and stores each batch as a run does."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from io import BufferedReader, RawIOBase
from itertools import chain, islice, zip_longest
from typing import IO, cast

import msgspec
import numpy as np
from sqlite_utils import Database

from arena.entries.faults import BotStats, Cause
from arena.game.codes import Ints
from arena.game.dealing import SeededDeals
from arena.game.decisions import REQUIRED
from arena.game.moves import Moves
from arena.game.replay import played_again
from arena.game.rules import Rules
from arena.game.tables import Tables
from arena.league.batch import Batch, Conditions, Played, SeatedBlock
from arena.league.outcome import outcome_of
from arena.league.schedule import Schedule
from arena.running.proof.record import DoesNotFollow, PublishedMatch
from arena.scoring.scores import scores_of
from arena.store.recording import record_batch
from arena.store.runs import Run

MOST_LINE = 100_000


class PublishedMoves:
    def __init__(self, file: IO[bytes], with_faults: bool) -> None:
        buffered = BufferedReader(cast(RawIOBase, file))  # whose `readline` is far quicker than a zip's
        lines = iter(partial(buffered.readline, MOST_LINE), b"")
        self._matches = map(msgspec.json.Decoder(PublishedMatch).decode, lines)
        self._ahead = next(self._matches, None)
        self._with_faults = with_faults
        self.played = 0
        self.sure_decisions = Counter[int]()  # by bot: those that every bot must make for itself

    @property
    def are_all_played(self) -> bool:
        return self._ahead is None

    def play(self, db: Database, run: Run, schedule: Schedule, may_have_gaps: bool) -> Iterator[None]:
        """One stage, with a pause after each batch."""
        rules = run.league.rules
        conditions = Conditions(run.seed, run.league.play_settings(False), {})
        for block in schedule.blocks:
            seated = SeatedBlock(block, schedule.lineups(block))
            deals = SeededDeals(run.seed, block.deals, rules.turns(block.seats), block.seats)
            lineups = seated.lineups.bots
            for rotation in range(block.seats):
                numbers = block.matches(rotation)
                if may_have_gaps and not (self._ahead and self._ahead.match == numbers[0]):
                    continue
                bots = np.roll(lineups, rotation, axis=0)
                tables = _replayed(rules, deals, numbers, bots, self._take(len(numbers)))
                scores = scores_of(tables, deals if run.league.correct_luck else None, lineups, rotation)
                played = Played(
                    Batch(conditions, seated, rotation), tables, scores, self._stats(tables, bots)
                )
                record_batch(db, run, outcome_of(played), 0)
                self.played += len(numbers)
                yield

    def _take(self, count: int) -> list[PublishedMatch]:
        taken = list(islice(chain([self._ahead] if self._ahead else [], self._matches), count))
        self._ahead = next(self._matches, None)
        return taken

    def _stats(self, tables: Tables, bots: Ints) -> dict[int, BotStats]:
        """A bot that lacks a method is not asked, so it had no more decisions, nor fewer faults."""
        asked, sure, faults = np.zeros((3, *bots.shape), np.int64)
        for decision in tables.rules.decisions:
            times = tables.asked[decision.name].sum(axis=0)
            asked += times
            sure += times * (decision.name in REQUIRED)
            faults += (tables.moves.digits(tables.moves.packed, decision) == len(decision.options)).sum(
                axis=0
            )
        asked, sure, faults = (np.bincount(bots.ravel(), counts.ravel()) for counts in (asked, sure, faults))
        stats = {}
        for bot in np.unique(bots).tolist() if self._with_faults else ():
            stats[bot] = BotStats(int(asked[bot]), +Counter({Cause.PUBLISHED: int(faults[bot])}))
            self.sure_decisions[bot] += int(sure[bot])
        return stats


def _replayed(
    rules: Rules, deals: SeededDeals, numbers: range, bots: Ints, given: list[PublishedMatch]
) -> Tables:
    """`bots` is [seat, table]."""
    moves = Moves(rules, *bots.shape)
    for number, seated, match in zip_longest(numbers, bots.T.tolist(), given):
        if match is None or match.match != number:
            raise DoesNotFollow(f"match {number} is missing")
        if match.bots != seated:
            raise DoesNotFollow(f"match {number} does not seat the bots that the seed and the field give it")
        if len(match.moves) != moves.packed[..., 0].nbytes:
            raise DoesNotFollow(f"match {number} has the wrong number of moves")
    moves.load([match.moves for match in given])
    tables = played_again(rules, deals, moves)
    for match, scores, made in zip(given, tables.scores.T.tolist(), tables.moves.dump()):
        if match.moves != made:
            raise DoesNotFollow(f"match {match.match} has a move that its cards do not call for")
        if match.scores != scores:
            raise DoesNotFollow(
                f"match {match.match} has scores {match.scores}, where its cards and moves give {scores}"
            )
    return tables
