"""Who sits with whom at each deal, cut into blocks. One rotation of a block is a batch.

It depends on the league and the seed alone, and is part of the database's format: a run is resumed by it.
"""

from collections.abc import Iterator, Sequence
from math import ceil, gcd
from typing import NamedTuple

import numpy as np

from arena.game.codes import Ints
from arena.game.dealing import chance
from arena.game.rules import Rules
from arena.league.league import League

# A batch gives each bot enough tables to make a message worth sending, within bounds on memory.
TABLES_PER_BOT = 5000
HANDS_PER_BOT = 500_000  # counted by seat
MOST_TABLES = 30_000
MOST_HANDS = 3_000_000


class Block(NamedTuple):
    number: int
    seats: int
    deals: range
    first_match: int
    entrant: int | None  # in a gauntlet, the one who plays it

    def matches(self, rotation: int) -> range:
        """A deal's matches are numbered together."""
        return range(self.first_match + rotation, self.first_match + len(self.deals) * self.seats, self.seats)


class Lineups(NamedTuple):
    slots: Ints  # [place, deal]; each slot is a process
    cast: Sequence[int]  # the bot in each slot


def tables_per_bot(rules: Rules, seats: int) -> int:
    return max(min(TABLES_PER_BOT, HANDS_PER_BOT // (rules.turns(seats) * seats)), 1)


class Schedule:
    def __init__(self, league: League, seed: str, entrants: Sequence[int], house: Sequence[int]) -> None:
        self._league, self._seed, self._entrants, self._house = league, seed, entrants, house
        # Table sizes take turns, so that partial standings cover them all.
        pieces = []
        for seats in league.seats:
            sizes = self._block_sizes(seats)
            pieces += [(place / len(sizes), seats, size) for place, size in enumerate(sizes)]

        self.blocks: list[Block] = []
        deals, self.matches = range(1, 1), 0
        for _, seats, size in sorted(pieces):
            deals = range(deals.stop, deals.stop + size)
            for entrant in entrants if house else [None]:
                self.blocks.append(Block(len(self.blocks) + 1, seats, deals, self.matches + 1, entrant))
                self.matches += size * seats

    def _block_sizes(self, seats: int) -> list[int]:
        """In deals. A block is made of rounds, each of which gives every bot the same number of deals."""
        bots = seats if self._house else len(self._entrants)
        deals_in_round, deals_each = bots // gcd(bots, seats), seats // gcd(bots, seats)
        rounds = ceil(self._league.matches_per_bot / (seats * deals_each))
        most_tables = min(MOST_TABLES, MOST_HANDS // (self._league.rules.turns(seats) * seats))
        most = max(
            min(tables_per_bot(self._league.rules, seats) // deals_each, most_tables // deals_in_round), 1
        )
        blocks = ceil(rounds / most)
        return [(rounds + block) // blocks * deals_in_round for block in range(blocks)]

    def lineups(self, block: Block) -> Lineups:
        if block.entrant is None:
            slots = balanced_groups(self._seed, len(self._entrants), block.seats, block.deals)
            return Lineups(slots, self._entrants)
        # Whole sets of the house, and as even a share of one more set as there is room for.
        sets, spare = divmod(block.seats - 1, len(self._house))
        regulars = 1 + sets * len(self._house)
        slots = np.arange(regulars)[:, None].repeat(len(block.deals), axis=1)
        if spare:
            guests = balanced_groups(self._seed, len(self._house), spare, block.deals)
            slots = np.vstack([slots, regulars + guests])
        cast = [block.entrant, *[*self._house] * (sets + bool(spare))]
        return Lineups(_shuffled(self._seed, slots, block.deals, keep=1), cast)


def at_one_table(seed: str, rules: Rules, seats: int, deals: range) -> Iterator[tuple[range, Ints]]:
    """For as many slots as seats: the deals a batch's worth at a time, with their line-ups."""
    size = tables_per_bot(rules, seats)
    for start in range(0, len(deals), size):
        some = deals[start : start + size]
        yield some, _shuffled(seed, np.arange(seats)[:, None].repeat(len(some), axis=1), some)


def _shuffled(seed: str, slots: Ints, deals: range, keep: int = 0) -> Ints:
    """Each deal's line-up in a random order, apart from its first `keep` places."""
    order = chance(seed, "order", deals, len(slots) - keep).T.argsort(axis=0, kind="stable")
    return np.vstack([slots[:keep], np.take_along_axis(slots[keep:], order, axis=0)]).astype(np.uint16)


def balanced_groups(seed: str, bots: int, size: int, deals: range) -> Ints:
    """[place, deal]: fresh shuffles of all the bots, laid end to end and cut into groups."""
    passes = ceil(len(deals) * size / bots)
    [words] = chance(seed, "line-ups", [deals.start], passes * bots)
    orders = words.reshape(passes, bots).argsort(axis=1, kind="stable")
    line = list(_without_repeats(orders.tolist(), size)) if bots % size else orders.ravel()
    return np.array(line[: len(deals) * size], np.uint16).reshape(-1, size).T


def _without_repeats(orders: list[list[int]], size: int) -> Iterator[int]:
    """Where a group spans two shuffles, the second starts with bots that are not in the group yet."""
    waiting: list[int] = []
    for order in orders:
        joining = [bot for bot in order[:size] if bot not in waiting][: size - len(waiting)]
        order = joining + [bot for bot in order[:size] if bot not in joining] + order[size:]
        yield from order
        waiting = order[len(order) - (len(waiting) + len(order)) % size :]
