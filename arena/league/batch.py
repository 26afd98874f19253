"""Plays a batch: one rotation of a block's deals, with a fresh process for every slot in its line-ups."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from arena.entries.code import BotCode
from arena.entries.faults import BotStats
from arena.errors import ResourceError
from arena.game.codes import Ints
from arena.game.dealing import Deals, SeededDeals, SomeOf, chance
from arena.game.moves import Moves
from arena.game.replay import played_again
from arena.game.tables import Answer, Tables
from arena.league.in_process import Maker, maker_of
from arena.league.resource_use import ResourceUse, matches_at_once
from arena.league.schedule import Block, Lineups
from arena.league.waves import waves_of
from arena.sandbox.agent import SandboxedBot
from arena.sandbox.handle import Launcher
from arena.sandbox.settings import PlaySettings
from arena.scoring.scores import Scores, scores_of
from arena.strategy.instances import OwnGenerators
from arena.strategy.layout import Game
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Agent, Seating, tables_of
from arena.workers.memory import free_megabytes

ADVISER = -1  # in place of a slot
HAND_MB = 0.00013  # that the worker itself takes, for each seat's part in a hand
_deals = lru_cache(1)(SeededDeals)  # a worker often gets the next rotation of the same block


class Confined(NamedTuple):
    """A bot that plays in processes of its own."""

    code: BotCode
    needs: ResourceUse


class InProcess(NamedTuple):
    """One that plays in the worker's: a bundled bot, or a class that an author gives in Python."""

    code: BotCode | Maker


Player = Confined | InProcess


class Conditions(NamedTuple):
    """What is the same in all the batches of some matches."""

    seed: str
    settings: PlaySettings
    players: Mapping[int, Player]  # by bot; one that is missing makes the default moves
    correct_luck: bool = True
    generators: OwnGenerators | None = None  # that carry on from batch to batch, all in this one process
    on_trial: bool = False  # whether a confined bot is out as soon as it passes a limit


class Overruling(NamedTuple):
    """Something else has the last word on some of slot 0's answers."""

    combine: Callable[..., Agent]  # makes one agent, given the game, the slot's own and any adviser
    adviser: int | None = None  # a second bot


class SeatedBlock(NamedTuple):
    block: Block
    lineups: Lineups
    overruling: Overruling | None = None
    ticket: int = 0  # for the caller to know its results by

    def processes(self) -> dict[int, tuple[int, int]]:
        """By slot, its bot and its number of matches."""
        counts = np.bincount(self.lineups.slots.ravel()).tolist()
        found = {slot: own for slot, own in enumerate(zip(self.lineups.bot_in_slot, counts)) if own[1]}
        adviser = self.overruling.adviser if self.overruling else None
        return found if adviser is None else found | {ADVISER: (adviser, counts[0])}


class Played(NamedTuple):
    batch: "Batch"
    tables: Tables
    scores: Scores
    stats: dict[int, BotStats]
    overruled: Sequence[tuple[Ints, Agent]] = ()  # each wave's tables, and what played slot 0 at them


class Batch:
    """Its outcome depends on nothing but its own contents, unless it is given `generators`."""

    def __init__(self, conditions: Conditions, seated: SeatedBlock, rotation: int) -> None:
        self.block, self.lineups, self._overruling, self.ticket = seated
        self.rotation = rotation
        self._overruled: list[tuple[Ints, Agent]] = []
        self._processes = seated.processes()
        # It is sent to a worker, so it carries only the bots that it needs.
        players = {
            bot: conditions.players[bot] for bot, _ in self._processes.values() if bot in conditions.players
        }
        self._conditions = conditions._replace(players=players)
        self._confined = {
            slot: player
            for slot, (bot, _) in self._processes.items()
            if isinstance(player := players.get(bot), Confined)
        }

    def _needs(self) -> dict[int, ResourceUse]:
        """By slot."""
        return {slot: player.needs for slot, player in self._confined.items()}

    def _at_once(self) -> dict[int, int]:
        """By slot, for those that must play in waves."""
        most = matches_at_once(self._needs(), self._conditions.settings.limits)
        if ADVISER in most:
            most[0] = min(most[ADVISER], most.get(0, most[ADVISER]))
        return most

    @property
    def megabytes(self) -> float:
        at_once = self._at_once()
        bots = sum(
            player.needs.megabytes(self._processes[slot][1], at_once.get(slot, inf))
            for slot, player in self._confined.items()
        )
        hands = self.lineups.slots.size * self._conditions.settings.rules.turns(self.block.seats)
        return bots and bots + HAND_MB * hands

    def play(self, launcher: Launcher) -> Played:
        if self._confined and self.megabytes > (free := free_megabytes()):
            raise ResourceError(
                f"the bots of one batch need {self.megabytes:,.0f} MB of memory, and {free:,} MB is free"
            )
        seed, settings, _, correct_luck, generators, on_trial = self._conditions
        seats = self.block.seats
        slot_count = len(self.lineups.bot_in_slot)
        words = chance(seed, f"bots {self.rotation}", [self.block.deals.start], 2 * slot_count + 2)
        [[*seeds, spare_seed]] = words.view("<u8").tolist()
        sandboxed = {
            slot: SandboxedBot(
                launcher,
                code,
                settings,
                seats,
                self._processes[slot][1],
                seeds[slot],
                needs.decision_seconds,
                on_trial,
            )
            for slot, (code, needs) in self._confined.items()
        }
        deals = _deals(seed, self.block.deals, settings.rules.turns(seats), seats)
        # With a sandboxed bot's seed, that bot would know the random moves of those that play here.
        with generators or OwnGenerators(spare_seed if 0 in self._needs() else seeds[0]):
            tables = self._play_waves(deals, sandboxed)
        stats: dict[int, BotStats] = defaultdict(BotStats)
        for slot, agent in sandboxed.items():
            agent.close()
            stats[self._processes[slot][0]].add(agent.stats)
        scores = scores_of(tables, deals if correct_luck else None, self.lineups.bots, self.rotation)
        return Played(self, tables, scores, dict(stats), self._overruled)

    def _play_waves(self, deals: Deals, sandboxed: Mapping[int, SandboxedBot]) -> Tables:
        rules = self._conditions.settings.rules
        waves = waves_of(self.lineups.seated(self.rotation), self._at_once())
        if len(waves) == 1:
            return self._play_wave(waves[0], deals, sandboxed)
        moves = Moves(rules, self.block.seats, len(self.block.deals))
        for wave in waves:
            moves.packed[..., wave] = self._play_wave(wave, SomeOf(deals, wave), sandboxed).moves.packed
        return played_again(rules, deals, moves)

    def _play_wave(self, wave: Ints, deals: Deals, sandboxed: Mapping[int, SandboxedBot]) -> Tables:
        settings = self._conditions.settings
        rules = settings.rules
        slots = self.lineups.seated(self.rotation)[:, wave]
        numbers = np.array(self.block.matches(self.rotation))[wave]
        own_tables = tables_of(slots)
        if ADVISER in self._processes:
            own_tables[ADVISER] = own_tables[0]
        agents: dict[int, Agent] = {}
        for slot, own in own_tables.items():
            if slot in sandboxed:
                sandboxed[slot].sit(numbers[own])
                agents[slot] = sandboxed[slot]
            elif player := self._conditions.players.get(self._processes[slot][0]):
                agents[slot] = LocalAgent(
                    maker_of(player.code), rules, len(slots), len(own), settings.rank_by
                )
        for slot in agents.keys() & sandboxed.keys():  # only now, so that they load side by side
            sandboxed[slot].seated()
        if self._overruling:
            advisers = [agents.pop(ADVISER)] if ADVISER in agents else []
            agents[0] = self._overruling.combine(
                Game(rules, len(slots), settings.rank_by), agents[0], *advisers
            )
            self._overruled.append((wave, agents[0]))
        return Tables(rules, deals).play(self._answer(Seating(slots, agents), wave))

    def _answer(self, seating: Seating, wave: Ints) -> Answer:
        return seating.answer
