"""Who sits with whom. It depends on the seed and the field alone, and is part of the database's format."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from math import ceil

import numpy as np

from arena.game.codes import Ints
from arena.game.dealing import chance
from arena.scoring.voids import Pair


def shuffled(seed: str, slots: Ints, deals: range, keep: int = 0) -> Ints:
    """Each deal's line-up in a random order, apart from its first `keep` places."""
    order = chance(seed, "order", deals, len(slots) - keep).T.argsort(axis=0, kind="stable")
    return np.vstack([slots[:keep], np.take_along_axis(slots[keep:], order, axis=0)]).astype(np.uint16)


def balanced_groups(seed: str, bots: int, size: int, deals: range) -> Ints:
    """[place, deal]: fresh shuffles of all the bots, laid end to end and cut into groups."""
    orders = _shuffles(seed, "line-ups", bots, size, deals)
    line = list(_without_repeats(orders.tolist(), size)) if bots % size else orders.ravel()
    return np.array(line[: len(deals) * size], np.uint16).reshape(-1, size).T


def _shuffles(seed: str, purpose: str, bots: int, size: int, deals: range) -> Ints:
    """[shuffle, place]: enough to fill the deals."""
    passes = ceil(len(deals) * size / bots)
    [words] = chance(seed, purpose, [deals.start], passes * bots)
    return np.argsort(words.reshape(passes, bots), axis=1, kind="stable")


def _without_repeats(orders: list[list[int]], size: int) -> Iterator[int]:
    """Where a group spans two shuffles, the second starts with bots that are not in the group yet."""
    waiting: list[int] = []
    for order in orders:
        joining = [bot for bot in order[:size] if bot not in waiting][: size - len(waiting)]
        order = joining + [bot for bot in order[:size] if bot not in joining] + order[size:]
        yield from order
        waiting = order[len(order) - (len(waiting) + len(order)) % size :]


class Apart:
    """A field in which some pairs must not meet. Bots are numbered by their order in it."""

    MOST_OWED = 20  # turns that a bot may fall behind, where there is no room for it to have its share

    def __init__(self, field: Sequence[int], pairs: Collection[Pair]) -> None:
        number = {bot: place for place, bot in enumerate(field)}
        self._barred = [{place} for place in range(len(field))]
        for first, second in pairs:
            if first in number and second in number:
                self._barred[number[first]].add(number[second])
                self._barred[number[second]].add(number[first])
        self._easiest = sorted(range(len(field)), key=lambda bot: len(self._barred[bot]))

    def largest_table(self, most: int) -> int:
        """At which every bot can be seated."""
        return min((len(self._table(chain([bot], self._easiest), most)) for bot in self._easiest), default=0)

    def groups(self, seed: str, size: int, deals: range) -> Ints:
        """[place, deal]: as `balanced_groups`, but one who cannot join a table is first for the next."""
        bots = len(self._barred)
        tables = list[list[int]]()
        shuffles = (
            _shuffles(seed, f"line-ups {more}", bots, size, deals).ravel().tolist() for more in count()
        )
        arrivals = chain.from_iterable(shuffles)
        line = list[int]()
        for _ in deals:
            table = self._table(line, size)
            for bot in islice(arrivals, 2 * bots * (len(table) < size)):
                if line.count(bot) < self.MOST_OWED:
                    line.append(bot)
                    if self._barred[bot].isdisjoint(table):
                        table.append(bot)
                if len(table) == size:
                    break
            if len(table) < size:  # a dead end, so its first bot gets opponents that are known to fit
                table = self._table([table[0], *self._easiest], size)
            for bot in set(table).intersection(line):
                line.remove(bot)
            tables.append(table)
        return shuffled(seed, np.array(tables).T, deals)

    def _table(self, line: Iterable[int], size: int) -> list[int]:
        table: list[int] = []
        for bot in line:
            if len(table) == size:
                break
            if self._barred[bot].isdisjoint(table):
                table.append(bot)
        return table
