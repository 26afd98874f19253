"""Plays a batch: one rotation of a block's deals, with a fresh process for every slot in its line-ups."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from arena.entries.code import BotCode
from arena.entries.faults import BotStats, Fault
from arena.errors import ResourceError
from arena.game.codes import Ints
from arena.game.dealing import SeededDeals, chance
from arena.game.rules import Rules
from arena.game.tables import Tables
from arena.league.in_process import InProcessBots
from arena.league.resource_use import ResourceUse
from arena.league.schedule import Block, Lineups
from arena.sandbox.agent import SandboxedBot, all_loaded
from arena.sandbox.handle import Launcher
from arena.sandbox.settings import PlaySettings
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
    stats: dict[int, BotStats]
    habits: list[Habit]
    highlights: list[Highlight]
    gifts: Gifts | None  # where entrants can meet


class Batch(NamedTuple):
    """A job whose outcome depends on nothing but its own contents."""

    seed: str
    settings: PlaySettings
    block: Block
    lineups: Lineups
    code: Mapping[int, BotCode]  # a bot that is not here makes the default moves
    resource_use: Mapping[int, ResourceUse]
    correct_luck: bool = True
    in_process: InProcessBots | None = None
    rotation: int = 0

    def rotations(self) -> Iterator["Batch"]:
        """One for each seat. Each carries only the code that it needs, as that stands when it is taken."""
        seated = np.unique(self.lineups.bots).tolist()
        for rotation in range(self.block.seats):
            code = {bot: self.code[bot] for bot in seated if bot in self.code}
            needs = {bot: self.resource_use[bot] for bot in code}
            yield self._replace(rotation=rotation, code=code, resource_use=needs)

    @property
    def megabytes(self) -> float:
        matches = zip(self.lineups.bot_in_slot, np.bincount(self.lineups.slots.ravel()).tolist())
        playing = ((bot, count) for bot, count in matches if count and bot in self.code)
        return float(sum(self.resource_use[bot].megabytes(count) for bot, count in playing))

    def run(self, launcher: Launcher) -> Outcome:
        if self.megabytes > (free := free_megabytes()):
            raise ResourceError(
                f"the bots of one batch need {self.megabytes:,.0f} MB of memory, and {free:,} MB is free"
            )
        rules, seats = self.settings.rules, self.block.seats
        slots = self.lineups.seated(self.rotation)
        bot_in_slot = self.lineups.bot_in_slot
        tables_of_slot = tables_of(slots)
        words = chance(self.seed, f"bots {self.rotation}", [self.block.deals.start], 2 * len(bot_in_slot))
        [seeds] = words.view("<u8").tolist()
        sandboxed = {
            slot: SandboxedBot(launcher, code, self.settings, seats, len(own), seeds[slot])
            for slot, own in tables_of_slot.items()
            if (code := self.code.get(bot_in_slot[slot]))
        }
        with all_loaded(sandboxed.values()):
            deals = _deals(self.seed, self.block.deals, rules.turns(seats), seats)
            agents: dict[int, Agent] = dict(sandboxed)
            if self.in_process:
                agents = self.in_process.join(agents, self.settings, bot_in_slot, slots, seeds[0])
            tables, scores = play_rotation(
                rules, deals, self.lineups, self.rotation, agents, self.correct_luck
            )

        numbers = self.block.matches(self.rotation)
        stats: dict[int, BotStats] = defaultdict(BotStats)
        for slot, agent in sandboxed.items():
            agent.stats.examples = [
                _with_match_number(fault, numbers, tables_of_slot[slot]) for fault in agent.stats.examples
            ]
            stats[bot_in_slot[slot]].add(agent.stats)

        bots = np.array(bot_in_slot, np.uint16).take(slots)
        entrants_meet = self.block.entrant is None
        return Outcome(
            block=self.block,
            rotation=self.rotation,
            matches=list(
                zip(numbers, self.block.deals, _json(bots), _json(tables.scores), tables.moves.dump())
            ),
            scores=scores,
            stats=dict(stats),
            habits=habits(tables, bots),
            highlights=highlights(tables, numbers, (slots == 0) | entrants_meet),
            gifts=gifts(tables, bots) if entrants_meet else None,
        )


def play_rotation(
    rules: Rules,
    deals: SeededDeals,
    lineups: Lineups,
    rotation: int,
    agents: Mapping[int, Agent],
    correct_luck: bool = True,
) -> tuple[Tables, Scores]:
    """`agents` are by slot."""
    tables = Tables(rules, deals).play(Seating(lineups.seated(rotation), agents).answer)
    return tables, scores_of(tables, deals if correct_luck else None, lineups.bots, rotation)


def _with_match_number(fault: Fault, numbers: range, own_tables: Ints) -> Fault:
    """A bot's process numbers only its own matches."""
    if fault.match is None:
        return fault
    return msgspec.structs.replace(fault, match=numbers[own_tables[fault.match]])


def _json(by_seat: Ints) -> list[str]:
    return msgspec.json.Encoder().encode_lines(by_seat.T.tolist()).decode().split()
