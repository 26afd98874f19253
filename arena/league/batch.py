"""Plays a batch: one rotation of a block's deals, with a fresh process for every slot in its line-ups."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import inf
from typing import NamedTuple

import msgspec
import numpy as np

from arena.entries.code import BotCode
from arena.entries.faults import BotStats
from arena.errors import ResourceError
from arena.game.codes import Ints
from arena.game.dealing import Deals, SeededDeals, SomeOf, chance
from arena.game.moves import Moves
from arena.game.replay import played_again
from arena.game.tables import Tables
from arena.league.in_process import Advised, Maker, maker_of
from arena.league.resource_use import ResourceUse, matches_at_once
from arena.league.schedule import Block, Lineups
from arena.league.waves import waves_of
from arena.sandbox.agent import SandboxedBot
from arena.sandbox.handle import Launcher
from arena.sandbox.settings import PlaySettings
from arena.scoring.collusion.by_draws import Gifts, gifts
from arena.scoring.habits import Habit, Highlight, habits, highlights
from arena.scoring.scores import Scores, scores_of
from arena.strategy.instances import OwnGenerators
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Agent, Seating, tables_of
from arena.workers.memory import free_megabytes

ADVISER = -1  # in place of a slot
HAND_MB = 0.00013  # that the worker itself takes, for each seat's part in a hand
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

    def _at_once(self) -> dict[int, int]:
        """By slot, for those that must play in waves."""
        processes = self._processes().items()
        needs = {slot: self.resource_use[bot] for slot, (bot, _) in processes if bot in self.code}
        most = matches_at_once(needs, self.settings.limits)
        if ADVISER in most:
            most[0] = min(most[ADVISER], most.get(0, most[ADVISER]))
        return most

    @property
    def megabytes(self) -> float:
        at_once = self._at_once()
        bots = sum(
            self.resource_use[bot].megabytes(matches, at_once.get(slot, inf))
            for slot, (bot, matches) in self._processes().items()
            if bot in self.code
        )
        hands = self.lineups.slots.size * self.settings.rules.turns(self.block.seats)
        return bots and bots + HAND_MB * hands

    def play(self, launcher: Launcher) -> Played:
        if self.megabytes > (free := free_megabytes()):
            raise ResourceError(
                f"the bots of one batch need {self.megabytes:,.0f} MB of memory, and {free:,} MB is free"
            )
        rules = self.settings.rules
        seats = self.block.seats
        processes = self._processes()
        slot_count = len(self.lineups.bot_in_slot)
        words = chance(self.seed, f"bots {self.rotation}", [self.block.deals.start], 2 * slot_count + 2)
        [[*seeds, spare_seed]] = words.view("<u8").tolist()
        sandboxed = {
            slot: SandboxedBot(
                launcher,
                self.code[bot],
                self.settings,
                seats,
                matches,
                seeds[slot],
                self.resource_use[bot].decision_seconds,
            )
            for slot, (bot, matches) in processes.items()
            if bot in self.code
        }
        deals = _deals(self.seed, self.block.deals, rules.turns(seats), seats)
        waves = waves_of(self.lineups.seated(self.rotation), self._at_once())
        # With a sandboxed bot's seed, that bot would know the random moves of those that play here.
        with OwnGenerators(spare_seed if 0 in sandboxed else seeds[0]):
            if len(waves) == 1:
                tables = self._play_wave(waves[0], deals, sandboxed)
            else:
                moves = Moves(rules, seats, len(self.block.deals))
                for wave in waves:
                    moves.packed[..., wave] = self._play_wave(
                        wave, SomeOf(deals, wave), sandboxed
                    ).moves.packed
                tables = played_again(rules, deals, moves)
        stats: dict[int, BotStats] = defaultdict(BotStats)
        for slot, agent in sandboxed.items():
            agent.close()
            stats[processes[slot][0]].add(agent.stats)
        scores = scores_of(tables, deals if self.correct_luck else None, self.lineups.bots, self.rotation)
        return Played(tables, scores, dict(stats))

    def _play_wave(self, wave: Ints, deals: Deals, sandboxed: Mapping[int, SandboxedBot]) -> Tables:
        rules = self.settings.rules
        slots = self.lineups.seated(self.rotation)[:, wave]
        numbers = np.array(self.block.matches(self.rotation))[wave]
        own_tables = tables_of(slots)
        bot_in_slot = dict(enumerate(self.lineups.bot_in_slot))
        if self.advice:
            own_tables[ADVISER] = own_tables[0]
            bot_in_slot[ADVISER] = self.advice[1]
        agents: dict[int, Agent] = {}
        for slot, own in own_tables.items():
            if slot in sandboxed:
                sandboxed[slot].sit(numbers[own])
                agents[slot] = sandboxed[slot]
            elif bot := self.in_process.get(bot_in_slot[slot]):
                agents[slot] = LocalAgent(maker_of(bot), rules, len(slots), len(own), self.settings.rank_by)
        for slot in agents.keys() & sandboxed.keys():  # only now, so that they load side by side
            sandboxed[slot].seated()
        if self.advice:
            agents[0] = Advised(agents[0], agents.pop(ADVISER), self.advice[0], rules)
        return Tables(rules, deals).play(Seating(slots, agents).answer)

    def run(self, launcher: Launcher) -> Outcome:
        return self.outcome(self.play(launcher))

    def outcome(self, played: Played) -> Outcome:
        tables, scores, stats = played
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


def _json(by_seat: Ints) -> list[str]:
    return msgspec.json.Encoder().encode_lines(by_seat.T.tolist()).decode().split()
