"""What a bot needs, as its trial measured it, and the size of batch that follows.

Whatever sets a size is rounded to a coarse class, so that a seed repeats a league though timings vary.
"""

from collections.abc import Mapping, Sequence
from math import floor, inf, log2

from msgspec import Struct, structs

from arena.entries.limits import Limits
from arena.game.rules import Rules
from arena.league.schedule import tables_per_bot

# An ordinary bot is under these.
QUICK_DECISION, QUICK_START, SMALL_MATCH_MB = 0.00003, 0.1, 0.025
BATCH_SECONDS = 4
GRAIN_MB = 2  # memory is claimed in steps of up to this, so a trial of 300 matches adds it to be safe
PROCESS_SECONDS = 0.025  # the arena's own cost for each bot in a batch
MATCHES_MB = 512  # for what all the bots of a batch keep of their matches


class ResourceUse(Struct, frozen=True):
    start_seconds: float = 0  # loading, and whatever else it does only once in a process
    decision_seconds: float = 0
    base_mb: float = 0  # as memory_mb counts it
    match_mb: float = 0
    resident_mb: float = 0  # what its process takes of the machine's memory, before any matches
    freed_mb: float = 0  # of `match_mb`, what it gives back when the match is over

    def widest(self, other: "ResourceUse") -> "ResourceUse":
        return ResourceUse(*map(max, structs.astuple(self), structs.astuple(other)))

    @property
    def kept_mb(self) -> float:
        return max(self.match_mb - self.freed_mb, 0)

    def megabytes(self, matches: int, at_once: float = inf) -> float:
        held = matches * self.kept_mb + min(matches, at_once) * self.freed_mb
        return self.resident_mb + max(held - matches * GRAIN_MB / 300, 0)


def matches_at_once(bots: Mapping[int, ResourceUse], limits: Limits) -> dict[int, int]:
    """For those that keep much for each match. They play a batch in waves, and so hold up nobody else's."""
    large = {bot: needs for bot, needs in bots.items() if needs.freed_mb}
    together = max(MATCHES_MB / (sum(needs.freed_mb for needs in large.values()) or 1), 8)
    return {
        bot: max(int(min(0.75 * (limits.memory_mb - needs.base_mb) / needs.match_mb, together)), 1)
        for bot, needs in large.items()
    }


def tables_in_a_batch(bots: Sequence[ResourceUse], rules: Rules, limits: Limits, seats: int) -> int:
    """For each of these bots, so that all of them fit their memory and a batch takes a few seconds."""
    most = [float(tables_per_bot(rules, seats))]
    for bot in bots:  # with half of its room to spare
        most.append(2 ** floor(log2(max((limits.memory_mb - bot.base_mb) / (2 * bot.kept_mb or 1e-9), 2))))
    if kept := _excess([bot.kept_mb for bot in bots], SMALL_MATCH_MB):
        most.append(max(MATCHES_MB / kept, 8))
    if thinking := _excess([bot.decision_seconds for bot in bots], QUICK_DECISION):
        starting = len(bots) * PROCESS_SECONDS + _excess([bot.start_seconds for bot in bots], QUICK_START)
        most.append(max(BATCH_SECONDS, 4 * starting) / (2 * rules.turns(seats) * thinking))
    return max(int(min(most)), 1)


def _excess(needs: list[float], ordinary: float) -> float:
    """In all, as the middle of a class that spans a factor of four. A little counts as none."""
    total = sum(max(need - ordinary, 0) for need in needs)
    least = 6 * ordinary
    return least * 2.0 ** (2 * floor(log2(total / least) / 2) + 1) if total > least else 0
