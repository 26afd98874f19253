"""Plays a batch: one rotation of a block's deals, with a fresh process for every slot in its line-ups."""

from contextlib import ExitStack
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from arena.entries.code import BotCode
from arena.entries.faults import Conduct
from arena.game.codes import Ints
from arena.game.dealing import SeededDeals, chance
from arena.game.tables import Tables
from arena.league.schedule import Block, Lineups
from arena.sandbox.launcher import Launcher
from arena.sandbox.process import BotProcess, Terms
from arena.scoring.habits import Habit, Highlight, habits, highlights
from arena.strategy.seating import Seating, tables_of

WHOLE_WIN = 840  # divides evenly among any number of equal leaders, so that sums are exact

_deals = lru_cache(1)(SeededDeals)  # a worker often gets the next rotation of the same block


class Scores(NamedTuple):
    """[place, deal], of one rotation or of several added up."""

    bots: Ints
    chips: Ints
    wins: Ints


class Outcome(NamedTuple):
    block: Block
    rotation: int
    matches: list[tuple[int, int, str, str, bytes]]  # match, deal, bots and scores by seat as JSON, moves
    scores: Scores
    conduct: dict[int, Conduct]
    habits: list[Habit]
    highlights: list[Highlight]


class Batch(NamedTuple):
    """A job whose outcome depends on nothing but its own contents."""

    seed: str
    terms: Terms
    block: Block
    rotation: int
    lineups: Lineups
    code: dict[int, BotCode]

    def run(self, launcher: Launcher) -> Outcome:
        rules, seats, cast = self.terms.rules, self.block.seats, self.lineups.cast
        slots = np.roll(self.lineups.slots, self.rotation, axis=0)
        tables_of_slot = tables_of(slots)
        seeds = chance(self.seed, f"bots {self.rotation}", [self.block.deals.start], 2 * len(cast))
        with ExitStack() as stack:
            agents = {}
            for slot, its_tables in tables_of_slot.items():
                seed = int(seeds.view("<u8")[0, slot])
                process = BotProcess(
                    launcher, self.code[cast[slot]], self.terms, seats, len(its_tables), seed
                )
                agents[slot] = stack.enter_context(process)
            deals = _deals(self.seed, self.block.deals, rules.turns(seats), seats)
            tables = Tables(rules, deals).play(Seating(slots, agents).answer)

        numbers = self.block.matches(self.rotation)
        conduct: dict[int, Conduct] = {}
        for slot, process in agents.items():
            process.conduct.examples = [
                fault
                if fault.match is None
                else msgspec.structs.replace(fault, match=numbers[tables_of_slot[slot][fault.match]])
                for fault in process.conduct.examples
            ]
            conduct.setdefault(cast[slot], Conduct()).add(process.conduct)

        bots = np.array(cast, np.uint16).take(slots)
        by_seat = bots, *results_of(tables)
        return Outcome(
            self.block,
            self.rotation,
            list(zip(numbers, self.block.deals, _json(bots), _json(tables.scores), tables.moves.dump())),
            Scores(*(np.roll(each, -self.rotation, axis=0) for each in by_seat)),
            conduct,
            habits(tables, bots),
            highlights(tables, numbers),
        )


def results_of(tables: Tables) -> tuple[Ints, Ints]:
    """[seat, table]: the chips gained, and the share of the win."""
    scores = tables.scores.astype(np.int64)
    leads = scores == scores.max(axis=0)
    return scores - tables.rules.starting_score, (leads * (WHOLE_WIN // leads.sum(axis=0))).astype(np.uint16)


def _json(by_seat: Ints) -> list[str]:
    return msgspec.json.Encoder().encode_lines(by_seat.T.tolist()).decode().split()
