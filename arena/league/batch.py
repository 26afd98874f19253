"""Plays a batch: one rotation of a block's deals, with a fresh process for every slot in its line-ups."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from arena.entries.code import BotCode
from arena.entries.faults import Conduct
from arena.errors import Shortage
from arena.game.codes import Ints
from arena.game.dealing import SeededDeals, chance
from arena.game.tables import Tables
from arena.league.footprint import Footprint
from arena.league.schedule import Block, Lineups
from arena.league.stand_ins import StandIns
from arena.sandbox.agent import SandboxedBot, at_the_table
from arena.sandbox.handle import Launcher
from arena.sandbox.terms import Terms
from arena.scoring.feeding import Gifts, gifts
from arena.scoring.habits import Habit, Highlight, habits, highlights
from arena.scoring.scores import Scores, scores_of
from arena.strategy.seating import Agent, Seating, tables_of
from arena.workers.memory import free_megabytes

_deals = lru_cache(1)(SeededDeals)  # a worker often gets the next rotation of the same block


class Outcome(NamedTuple):
    block: Block
    rotation: int
    matches: list[tuple[int, int, str, str, bytes]]  # match, deal, bots and scores by seat as JSON, moves
    scores: Scores
    conduct: dict[int, Conduct]
    habits: list[Habit]
    highlights: list[Highlight]
    gifts: Gifts | None  # where entrants can meet


class Batch(NamedTuple):
    """A job whose outcome depends on nothing but its own contents."""

    seed: str
    terms: Terms
    block: Block
    rotation: int
    lineups: Lineups
    code: Mapping[int, BotCode]  # a bot that is not here makes the default moves
    footprints: Mapping[int, Footprint]
    correct_luck: bool
    stand_ins: StandIns | None = None

    @property
    def megabytes(self) -> float:
        matches = zip(self.lineups.cast, np.bincount(self.lineups.slots.ravel()).tolist())
        return float(
            sum(self.footprints[bot].megabytes(count) for bot, count in matches if count and bot in self.code)
        )

    def run(self, launcher: Launcher) -> Outcome:
        if self.megabytes > (free := free_megabytes()):
            raise Shortage(
                f"the bots of one batch need {self.megabytes:,.0f} MB of memory, and {free:,} MB is free"
            )
        rules, seats, cast = self.terms.rules, self.block.seats, self.lineups.cast
        slots = np.roll(self.lineups.slots, self.rotation, axis=0)
        tables_of_slot = tables_of(slots)
        seeds = chance(self.seed, f"bots {self.rotation}", [self.block.deals.start], 2 * len(cast)).view(
            "<u8"
        )
        agents = {
            slot: SandboxedBot(
                launcher, self.code[cast[slot]], self.terms, seats, len(own), int(seeds[0, slot])
            )
            for slot, own in tables_of_slot.items()
            if cast[slot] in self.code
        }
        with at_the_table(agents.values()):
            deals = _deals(self.seed, self.block.deals, rules.turns(seats), seats)
            everyone: dict[int, Agent] = dict(agents)
            if self.stand_ins:
                everyone = self.stand_ins.join(everyone, self.terms, cast, slots, int(seeds[0, 0]))
            tables = Tables(rules, deals).play(Seating(slots, everyone).answer)

        numbers = self.block.matches(self.rotation)
        conduct: dict[int, Conduct] = {}
        for slot, agent in agents.items():
            agent.conduct.examples = [
                fault
                if fault.match is None
                else msgspec.structs.replace(fault, match=numbers[tables_of_slot[slot][fault.match]])
                for fault in agent.conduct.examples
            ]
            conduct.setdefault(cast[slot], Conduct()).add(agent.conduct)

        bots = np.array(cast, np.uint16).take(slots)
        return Outcome(
            self.block,
            self.rotation,
            list(zip(numbers, self.block.deals, _json(bots), _json(tables.scores), tables.moves.dump())),
            scores_of(
                tables,
                deals if self.correct_luck else None,
                np.array(cast, np.uint16).take(self.lineups.slots),
                self.rotation,
            ),
            conduct,
            habits(tables, bots),
            highlights(tables, numbers, (slots == 0) | (self.block.entrant is None)),
            gifts(tables, bots) if self.block.entrant is None else None,
        )


def _json(by_seat: Ints) -> list[str]:
    return msgspec.json.Encoder().encode_lines(by_seat.T.tolist()).decode().split()
