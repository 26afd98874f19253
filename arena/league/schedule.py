"""A stage's deals, cut into blocks. One rotation of a block is a batch.

It depends on the league, the seed and the stage alone, and is part of the database's format: a run is resumed
by it. Line-ups are drawn for a span of deals, so they do not depend on how finely that is cut.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, gcd
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from arena.game.codes import Ints
from arena.game.rules import Rules
from arena.league.league import League
from arena.league.lineups import Apart, balanced_groups, shuffled
from arena.scoring.voids import Pair

# A batch gives each bot enough tables to make a message worth sending, within bounds on memory.
TABLES_PER_BOT = 5000
HANDS_PER_BOT = 500_000  # counted by seat
MOST_TABLES = 30_000
MOST_HANDS = 3_000_000


class Stage(Struct, frozen=True):
    """A part of a run whose seating is fixed before it starts."""

    field: list[int]  # the entrants that play
    matches: dict[int, int]  # for each bot, by table size
    apart: list[Pair] = []
    tables: dict[int, list[int]] = {}  # by size, a bot's most in a batch; in a gauntlet, one for each entrant
    number: int = 1
    first_block: int = 1
    first_deal: int = 1
    first_match: int = 1
    seconds: float = 0  # that the run had taken before it
    double_spans: bool = False  # in a large field, so that each bot is started half as often


class Block(NamedTuple):
    number: int
    seats: int
    deals: range
    first_match: int
    entrant: int | None  # in a gauntlet, the one who plays it

    @property
    def last_match(self) -> int:
        return self.first_match + len(self.deals) * self.seats - 1

    def matches(self, rotation: int) -> range:
        """A deal's matches are numbered together."""
        return range(self.first_match + rotation, self.last_match + 1, self.seats)


class Span(NamedTuple):
    seats: int
    deals: range
    blocks: range


class Lineups(NamedTuple):
    slots: Ints  # [place, deal]; each slot is a process
    bot_in_slot: Sequence[int]

    @property
    def bots(self) -> Ints:
        """[place, deal]"""
        return np.array(self.bot_in_slot, np.uint16).take(self.slots)

    def seated(self, rotation: int) -> Ints:
        """[seat, deal]: the slots, moved round the table."""
        return np.roll(self.slots, rotation, axis=0)


def tables_per_bot(rules: Rules, seats: int) -> int:
    return max(min(TABLES_PER_BOT, HANDS_PER_BOT // (rules.turns(seats) * seats)), 1)


class Schedule:
    def __init__(
        self,
        league: League,
        seed: str,
        entrants: Sequence[int],
        house: Sequence[int],
        stage: Stage | None = None,
    ) -> None:
        self._league, self._seed, self._entrants, self._house = league, seed, entrants, house
        self.stage = stage = stage or Stage(
            list(entrants), dict.fromkeys(league.seats, league.matches_per_bot)
        )
        self._span_lineups = lru_cache(1)(self._draw_lineups)
        # Table sizes take turns, so that partial standings cover them all.
        pieces = []
        for seats, matches in stage.matches.items():
            sizes = self._span_sizes(seats, matches)
            pieces += [(place / len(sizes), seats, size) for place, size in enumerate(sizes)]

        self.blocks: list[Block] = []
        self.spans: list[Span] = []
        self.next_deal = stage.first_deal
        self.matches = 0
        for _, seats, size in sorted(pieces):
            self._add_span(seats, range(self.next_deal, self.next_deal + size))
            self.next_deal += size

    @property
    def next_block(self) -> int:
        return self.stage.first_block + len(self.blocks)

    @property
    def next_match(self) -> int:
        return self.stage.first_match + self.matches

    def _round(self, seats: int) -> tuple[int, int]:
        """The fewest deals that give every bot the same number, and that number."""
        bots = seats if self._house else len(self._entrants)
        return bots // gcd(bots, seats), seats // gcd(bots, seats)

    def _span_sizes(self, seats: int, matches: int) -> list[int]:
        """In deals. A span is made of whole rounds."""
        deals_in_round, deals_each = self._round(seats)
        rounds = ceil(matches / (seats * deals_each))
        most_tables = min(MOST_TABLES, MOST_HANDS // (self._league.rules.turns(seats) * seats))
        most_tables *= 2 if self.stage.double_spans else 1
        most = max(
            min(tables_per_bot(self._league.rules, seats) // deals_each, most_tables // deals_in_round), 1
        )
        spans = ceil(rounds / most)
        return [(rounds + span) // spans * deals_in_round for span in range(spans)]

    def _add_span(self, seats: int, deals: range) -> None:
        first = self.next_block
        (deals_in_round, deals_each) = self._round(seats)
        for place, entrant in enumerate(self._entrants if self._house else [None]):
            tables = self.stage.tables[seats][place] if self.stage.tables else len(deals)
            parts = ceil(len(deals) / max(tables * deals_in_round // deals_each, 1))
            for part in range(parts):
                some = deals[part * len(deals) // parts : (part + 1) * len(deals) // parts]
                self.blocks.append(Block(self.next_block, seats, some, self.next_match, entrant))
                self.matches += len(some) * seats
        self.spans.append(Span(seats, deals, range(first, self.next_block)))

    def matches_of(self, entrant: int, span: Span) -> range:
        """In a gauntlet, however the span is cut into blocks. Empty if the entrant is not in this stage."""
        if entrant not in self._entrants:
            return range(0)
        each = len(span.deals) * span.seats
        start = self.blocks[span.blocks.start - self.stage.first_block].first_match
        start += each * self._entrants.index(entrant)
        return range(start, start + each)

    def lineups(self, block: Block) -> Lineups:
        span = next(span for span in self.spans if block.number in span.blocks)
        start = block.deals.start - span.deals.start
        slots, bots = self._span_lineups(span)
        if block.entrant is not None:
            bots = [block.entrant, *bots[1:]]
        return Lineups(slots[:, start : start + len(block.deals)], bots)

    def _draw_lineups(self, span: Span) -> Lineups:
        seats, deals, _ = span
        if self._house:
            return among_the_house(self._seed, self._entrants[0], self._house, seats, deals)
        if self.stage.apart:
            slots = Apart(self._entrants, self.stage.apart).groups(self._seed, seats, deals)
        else:
            slots = balanced_groups(self._seed, len(self._entrants), seats, deals)
        return Lineups(slots, self._entrants)


def among_the_house(seed: str, entrant: int, house: Sequence[int], seats: int, deals: range) -> Lineups:
    """The entrant has slot 0. The other seats go to whole sets of the house, and then to part of one."""
    sets, spare = divmod(seats - 1, len(house))
    regulars = 1 + sets * len(house)
    slots = np.arange(regulars)[:, None].repeat(len(deals), axis=1)
    if spare:
        slots = np.vstack([slots, regulars + balanced_groups(seed, len(house), spare, deals)])
    return Lineups(shuffled(seed, slots, deals, keep=1), [entrant, *[*house] * (sets + bool(spare))])
