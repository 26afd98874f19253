"""Plays some bots apart from each other, at the same deals and among the same company. Nothing is stored.

With no company, two guests play each other, heads-up.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from arena.entries.code import BotCode
from arena.entries.faults import Conduct
from arena.league.batch import Batch, Outcome
from arena.league.footprint import Footprint, tables_in_a_batch
from arena.league.schedule import Block, Lineups, among_the_house
from arena.league.stand_ins import StandIns
from arena.sandbox.terms import Terms
from arena.scoring.scores import Scores, end_to_end, over_rotations
from arena.tasks.bots import bundled_bots
from arena.tasks.fitness import require_fit
from arena.workers.jobs import Workers


class Guest(NamedTuple):
    code: BotCode
    needs: Footprint
    advice: tuple[str, BotCode] | None = None  # as in StandIns


class Sparring:
    def __init__(self, guests: Sequence[Guest], company: Sequence[Guest], terms: Terms, seed: str) -> None:
        self._guests, self._terms, self._seed = guests, terms, seed
        self._company = dict(enumerate(company, len(guests)))
        self.conduct, self.matches = [Conduct() for _ in guests], 0

    def play(
        self, seats: int, deals: range, workers: Workers, seen: Callable[[Outcome], None]
    ) -> list[Scores]:
        """Each guest's scores."""
        parts: dict[int, dict[int, list[Scores]]] = defaultdict(lambda: defaultdict(list))
        for outcome in workers.results(self._batches(seats, deals)):
            for place, guest in enumerate([outcome.block.entrant or 0] if self._company else [0, 1]):
                parts[guest][outcome.block.number].append(outcome.scores.of_places(slice(place, place + 1)))
                self.conduct[guest].add(outcome.conduct[guest])
                require_fit(self._guests[guest].code.name, self.conduct[guest], self._terms.limits)
            self.matches += len(outcome.matches)
            seen(outcome)
        return [
            end_to_end([over_rotations(own[block]) for block in sorted(own)])
            for _, own in sorted(parts.items())
        ]

    def _batches(self, seats: int, deals: range) -> Iterator[Batch]:
        ours, everyone = bundled_bots(), dict(enumerate(self._guests)) | self._company
        bundled = {bot: each.code for bot, each in self._company.items() if each.code in ours}
        needs = {bot: each.needs for bot, each in everyone.items()}
        most = tables_in_a_batch(list(needs.values()), self._terms.rules, self._terms.limits, seats)
        house = list(self._company) or [1]
        for start in range(0, len(deals), most):
            some = deals[start : start + most]
            slots = among_the_house(self._seed, len(house), seats - 1, some)
            for guest, its in enumerate(self._guests if self._company else self._guests[:1]):
                cast = [guest, *house * ceil((seats - 1) / len(house))]
                code = {bot: everyone[bot].code for bot in cast if bot not in bundled}
                block = Block(start, seats, some, (some.start - 1) * seats + 1, guest)
                for rotation in range(seats):
                    job = (
                        block,
                        rotation,
                        Lineups(slots, cast),
                        code,
                        needs,
                        True,
                        StandIns(bundled, its.advice),
                    )
                    yield Batch(self._seed, self._terms, *job)
