"""Plays some bots apart from each other, at the same deals and among the same opponents. Nothing is stored.

With no opponents, two candidates play each other, heads-up.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arena.entries.code import BotCode
from arena.entries.faults import BotStats
from arena.league.batch import Batch, Outcome
from arena.league.in_process import InProcessBots
from arena.league.resource_use import ResourceUse, tables_in_a_batch
from arena.league.schedule import Block, among_the_house, in_parts
from arena.sandbox.settings import PlaySettings
from arena.scoring.scores import Scores, end_to_end, over_rotations
from arena.tasks.authoring.fitness import require_fit
from arena.tasks.bots import bundled_bots
from arena.workers.jobs import Workers


class Candidate(NamedTuple):
    code: BotCode
    needs: ResourceUse
    advice: tuple[str, BotCode] | None = None  # as in InProcessBots


class Evaluation:
    def __init__(
        self,
        candidates: Sequence[Candidate],
        opponents: Sequence[Candidate],
        settings: PlaySettings,
        seed: str,
    ) -> None:
        self._candidates, self._settings, self._seed = candidates, settings, seed
        self._opponents = dict(enumerate(opponents, len(candidates)))
        self.stats = [BotStats() for _ in candidates]
        self.matches = 0

    def play(
        self, seats: int, deals: range, workers: Workers, seen: Callable[[Outcome], None]
    ) -> list[Scores]:
        """Each candidate's scores."""
        parts: dict[int, dict[int, list[Scores]]] = defaultdict(lambda: defaultdict(list))
        for outcome in workers.results(self._batches(seats, deals)):
            for place, candidate in enumerate([outcome.block.entrant or 0] if self._opponents else [0, 1]):
                parts[candidate][outcome.block.number].append(
                    outcome.scores.of_places(slice(place, place + 1))
                )
                self.stats[candidate].add(outcome.stats[candidate])
                require_fit(
                    self._candidates[candidate].code.name, self.stats[candidate], self._settings.limits
                )
            self.matches += len(outcome.matches)
            seen(outcome)
        return [
            end_to_end([over_rotations(own[block]) for block in sorted(own)])
            for _, own in sorted(parts.items())
        ]

    def _batches(self, seats: int, deals: range) -> Iterator[Batch]:
        everyone = dict(enumerate(self._candidates)) | self._opponents
        ours = bundled_bots()
        bundled = {bot: opponent.code for bot, opponent in self._opponents.items() if opponent.code in ours}
        code = {bot: player.code for bot, player in everyone.items() if bot not in bundled}
        needs = {bot: player.needs for bot, player in everyone.items()}
        most = tables_in_a_batch(list(needs.values()), self._settings.rules, self._settings.limits, seats)
        house = list(self._opponents) or [1]
        for some in in_parts(deals, most):
            for bot, candidate in enumerate(self._candidates if self._opponents else self._candidates[:1]):
                block = Block(some.start, seats, some, (some.start - 1) * seats + 1, bot)
                lineups = among_the_house(self._seed, bot, house, seats, some)
                in_process = InProcessBots(bundled, candidate.advice)
                batch = Batch(self._seed, self._settings, block, lineups, code, needs, in_process=in_process)
                yield from batch.rotations()
