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
from arena.league.in_process import Advised, Maker, maker_of
from arena.league.resource_use import ResourceUse
from arena.league.schedule import Block, Lineups
from arena.sandbox.agent import SandboxedBot, all_loaded
from arena.sandbox.handle import Launcher
from arena.sandbox.settings import PlaySettings
from arena.scoring.feeding import Gifts, gifts
from arena.scoring.habits import Habit, Highlight, habits, highlights
from arena.scoring.scores import Scores, scores_of
from arena.strategy.instances import OwnGenerators
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Agent, Seating
from arena.workers.memory import free_megabytes

ADVISER = -1  # in place of a slot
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


class Played(NamedTuple):
    tables: Tables
    scores: Scores
    stats: dict[int, BotStats]


class Batch(NamedTuple):
    """A job whose outcome depends on nothing but its own contents."""

    seed: str
    settings: PlaySettings
    block: Block
    lineups: Lineups
    code: Mapping[int, BotCode]  # a bot that is in neither this nor `in_process` makes the default moves
    resource_use: Mapping[int, ResourceUse]
    correct_luck: bool = True
    in_process: Mapping[int, BotCode | Maker] = {}
    advice: tuple[str, int] | None = None  # a decision, and the bot that makes it for slot 0
    rotation: int = 0

    def rotations(self) -> Iterator["Batch"]:
        """One for each seat. Each carries only the code that it needs, as that stands when it is taken."""
        seated = {bot for bot, _ in self._processes().values()}
        for rotation in range(self.block.seats):
            code = {bot: self.code[bot] for bot in seated if bot in self.code}
            needs = {bot: self.resource_use[bot] for bot in code}
            yield self._replace(rotation=rotation, code=code, resource_use=needs)

    def _processes(self) -> dict[int, tuple[int, int]]:
        """By slot, its bot and its number of matches."""
        counts = np.bincount(self.lineups.slots.ravel()).tolist()
        found = {slot: own for slot, own in enumerate(zip(self.lineups.bot_in_slot, counts)) if own[1]}
        return found | {ADVISER: (self.advice[1], counts[0])} if self.advice else found

    @property
    def megabytes(self) -> float:
        playing = (own for own in self._processes().values() if own[0] in self.code)
        return float(sum(self.resource_use[bot].megabytes(matches) for bot, matches in playing))

    def play(self, launcher: Launcher) -> Played:
        if self.megabytes > (free := free_megabytes()):
            raise ResourceError(
                f"the bots of one batch need {self.megabytes:,.0f} MB of memory, and {free:,} MB is free"
            )
        rules = self.settings.rules
        seats = self.block.seats
        processes = self._processes()
        slot_count = len(self.lineups.bot_in_slot)
        words = chance(self.seed, f"bots {self.rotation}", [self.block.deals.start], 2 * slot_count)
        [seeds] = words.view("<u8").tolist()
        sandboxed = {
            slot: SandboxedBot(launcher, self.code[bot], self.settings, seats, matches, seeds[slot])
            for slot, (bot, matches) in processes.items()
            if bot in self.code
        }
        with all_loaded(sandboxed.values()), OwnGenerators(seeds[0]):
            agents: dict[int, Agent] = dict(sandboxed)
            for slot, (bot, matches) in processes.items():
                if bot in self.in_process:
                    make = maker_of(self.in_process[bot])
                    agents[slot] = LocalAgent(make, rules, seats, matches, self.settings.rank_by)
            if self.advice:
                agents[0] = Advised(agents[0], agents.pop(ADVISER), self.advice[0], rules)
            deals = _deals(self.seed, self.block.deals, rules.turns(seats), seats)
            tables, scores = play_rotation(
                rules, deals, self.lineups, self.rotation, agents, self.correct_luck
            )
        numbers = self.block.matches(self.rotation)
        stats: dict[int, BotStats] = defaultdict(BotStats)
        for slot, agent in sandboxed.items():
            if agent.stats.examples:
                own = np.flatnonzero((self.lineups.slots == max(slot, 0)).any(axis=0))
                agent.stats.examples = [
                    _with_match_number(fault, numbers, own) for fault in agent.stats.examples
                ]
            stats[processes[slot][0]].add(agent.stats)
        return Played(tables, scores, dict(stats))

    def run(self, launcher: Launcher) -> Outcome:
        tables, scores, stats = self.play(launcher)
        slots = self.lineups.seated(self.rotation)
        bots = np.array(self.lineups.bot_in_slot, np.uint16).take(slots)
        numbers = self.block.matches(self.rotation)
        entrants_meet = self.block.entrant is None
        return Outcome(
            block=self.block,
            rotation=self.rotation,
            matches=list(
                zip(numbers, self.block.deals, _json(bots), _json(tables.scores), tables.moves.dump())
            ),
            scores=scores,
            stats=stats,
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
