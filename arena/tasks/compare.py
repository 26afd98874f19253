"""Is one bot better than another? Plays until that is settled, looking each time the deals have doubled."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from arena.entries.code import BotCode
from arena.entries.faults import Conduct
from arena.errors import InputError, Tell
from arena.game.codes import Floats
from arena.league.batch import Batch
from arena.league.file import league_or_usual
from arena.league.footprint import Footprint, tables_in_a_batch
from arena.league.schedule import Block, Lineups, at_one_table
from arena.sandbox.terms import Terms
from arena.scoring.estimates import student_t
from arena.scoring.measures import WINS, Measure
from arena.tasks.bots import bundled_bot
from arena.tasks.fitness import measured, mention_faults, require_fit
from arena.tasks.run import fresh_seed
from arena.workers.jobs import Workers

FILLER = "steady"
FIRST_LOOK = 3000  # matches
LOOKS = 8
RISK = 0.04  # of a false verdict, which leaves room under 5% for samples that are not normal
LEAST_DIFFERING = 100  # deals
NEGLIGIBLE_WINS = 0.001
NEGLIGIBLE_CHIPS = 0.0025  # of the largest bet, over a match


class Comparison(NamedTuple):
    verdict: Literal["a", "b", "undecided"]
    difference: float  # A less B
    low: float
    high: float
    matches: int


def settle(differences: Callable[[range], Floats], seats: int, negligible: float) -> Comparison:
    """`differences` plays some deals. Each look spends an equal part of RISK."""
    seen = np.empty(0)
    for look in range(LOOKS):
        seen = np.append(seen, differences(range(len(seen) + 1, (FIRST_LOOK // seats << look) + 1)))
        mean = float(seen.mean())
        margin = float(student_t(RISK / LOOKS, len(seen)) * seen.std(ddof=1)) / len(seen) ** 0.5
        # Bots that differ only in a rare spot give a few lopsided samples at first, or none.
        clear = abs(mean) > margin and np.count_nonzero(seen) >= LEAST_DIFFERING
        if clear or (look >= 2 and abs(mean) + margin < negligible):
            break
    low, high, matches = mean - margin, mean + margin, len(seen) * seats
    if clear:
        return Comparison("a" if mean > 0 else "b", mean, low, high, matches)
    return Comparison("undecided", mean, min(low, 0.0), max(high, 0.0), matches)


class Duel(NamedTuple):
    """A and B at one table, with a copy of the filler in every other seat."""

    a: BotCode
    b: BotCode
    filler: BotCode
    terms: Terms
    seats: int
    seed: str

    def compare(
        self, by: Measure, workers: Workers, progress: Callable[[int], None], tell: Tell
    ) -> Comparison:
        rivals, conduct, played = (self.a, self.b), (Conduct(), Conduct()), 0
        needs = [*measured(rivals, self.terms, [self.seats], workers), Footprint()]

        def differences(deals: range) -> Floats:
            nonlocal played
            totals = np.zeros(len(deals))
            for outcome in workers.results(self._batches(deals, needs)):
                bots, scores, _ = outcome.scores.sheet(by)
                start = outcome.block.deals.start - deals.start
                totals[start : start + bots.shape[1]] += (scores * (bots == 0) - scores * (bots == 1)).sum(
                    axis=0
                )
                for bot, code in enumerate(rivals):
                    conduct[bot].add(outcome.conduct[bot])
                    require_fit(code.name, conduct[bot], self.terms.limits)
                played += len(outcome.matches)
                progress(played)
            return totals / (self.seats * by.whole)

        negligible = NEGLIGIBLE_WINS if by == WINS else NEGLIGIBLE_CHIPS * self.terms.rules.bet_sizes[-1]
        found = settle(differences, self.seats, negligible)
        for code, its_conduct in zip(rivals, conduct):
            mention_faults(code.name, its_conduct, tell)
        return found

    def _batches(self, deals: range, needs: list[Footprint]) -> Iterator[Batch]:
        code, cast = dict(enumerate([self.a, self.b, self.filler])), [0, 1] + [2] * (self.seats - 2)
        most = tables_in_a_batch(needs, self.terms.rules, self.terms.limits, self.seats)
        for number, (some, slots) in enumerate(at_one_table(self.seed, self.seats, deals, most)):
            block = Block(number, self.seats, some, (some.start - 1) * self.seats + 1, None)
            for rotation in range(self.seats):
                yield Batch(
                    self.seed, self.terms, block, rotation, Lineups(slots, cast), code, dict(enumerate(needs))
                )


def duel_of(a: BotCode, b: BotCode, seats: int, league: Path | None, seed: str | None, trusted: bool) -> Duel:
    borrowed = league_or_usual(league)
    terms = Terms(borrowed.rules, borrowed.limits, trusted)
    if seats > terms.rules.most_seats:
        raise InputError(f"a {terms.rules.preset} table has at most {terms.rules.most_seats} seats")
    return Duel(a, b, bundled_bot(FILLER), terms, seats, seed or fresh_seed())
