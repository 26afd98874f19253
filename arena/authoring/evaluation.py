"""Plays some bots apart from each other, at the same deals and among the same opponents."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from math import ceil, inf
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from arena.authoring.fitness import require_fit
from arena.entries.faults import BotStats
from arena.league.batch import Conditions, Confined, Overruling, Played, Player, SeatedBlock
from arena.league.driver import play_blocks
from arena.league.league import League
from arena.league.resource_use import ResourceUse, tables_in_a_batch
from arena.league.schedule import Block, among_the_house
from arena.sandbox.settings import PlaySettings
from arena.scoring.estimates import Estimate
from arena.scoring.measures import Measure
from arena.scoring.scores import Scores
from arena.scoring.standings import Estimates
from arena.workers.jobs import Workers

Watch = Callable[[Played], Any]  # runs in the worker, and gives what it saw of a batch


class Candidate(NamedTuple):
    """Each bot is given by its place among the players."""

    bot: int
    opponents: Sequence[int]
    overruling: Overruling | None = None
    watch: Watch | None = None


class Part(NamedTuple):
    """Some deals, in all their rotations. Lists are by candidate."""

    scores: list[Scores]
    seen: list[list[Any]]  # by its `watch`, in each rotation
    stats: list[BotStats]  # of its own bot


class Gain(NamedTuple):
    """In points of win share, or chips a match."""

    gain: float
    low: float
    high: float


class _Rotation(NamedTuple):
    candidate: int
    first_deal: int
    scores: Scores
    stats: dict[int, BotStats]
    number: int
    seen: Any


def _rotation_of(watches: list[Watch | None], played: Played) -> _Rotation:
    batch = played.batch
    watch = watches[batch.ticket]
    return _Rotation(
        candidate=batch.ticket,
        first_deal=batch.block.deals.start,
        scores=played.scores,
        stats=played.stats,
        number=batch.rotation,
        seen=watch and watch(played),
    )


class Evaluation:
    def __init__(
        self, players: Sequence[Player], candidates: Sequence[Candidate], settings: PlaySettings, seed: str
    ) -> None:
        self._players = players
        self._candidates = candidates
        self._settings = settings
        self._conditions = Conditions(seed, settings, dict(enumerate(players)))
        self._next_deal = 1
        self.stats: dict[int, BotStats] = defaultdict(BotStats)
        self.matches = 0

    def play(
        self,
        deals: Mapping[int, int],
        workers: Workers,
        most_at_once: float = inf,
        stepped: Callable[[], None] = lambda: None,
    ) -> Iterator[Part]:
        """That many new deals at each table size, in the same order however the work is shared out."""
        blocks = self._blocks(deals, most_at_once)
        awaited = deque(blocks)
        done: dict[int, list[_Rotation]] = defaultdict(list)
        watches = [candidate.watch for candidate in self._candidates]
        seated = (own for block in blocks for own in self._for_each_candidate(block))
        for rotation in play_blocks(self._conditions, seated, workers, partial(_rotation_of, watches)):
            self._note(rotation)
            done[rotation.first_deal].append(rotation)
            while awaited and len(done[awaited[0].number]) == awaited[0].seats * len(self._candidates):
                yield self._added_up(done.pop(awaited.popleft().number))
            stepped()

    def _blocks(self, deals: Mapping[int, int], most_at_once: float) -> list[Block]:
        """Table sizes take turns, so that stopping early leaves some of each."""
        needs = needs_of(self._players)
        pieces = []
        for seats, count in deals.items():
            most = min(
                tables_in_a_batch(needs, self._settings.rules, self._settings.limits, seats), most_at_once
            )
            numbers = range(self._next_deal, self._next_deal + count)
            self._next_deal += count
            for some in in_parts(numbers, ceil(count / ceil(count / most)) if count else 1):
                block = Block(some.start, seats, some, (some.start - 1) * seats + 1, 0)
                pieces.append(((some.start - numbers.start) / count, block))
        return [block for _, block in sorted(pieces, key=itemgetter(0))]

    def _for_each_candidate(self, block: Block) -> Iterator[SeatedBlock]:
        for number, (bot, opponents, overruling, _) in enumerate(self._candidates):
            lineups = among_the_house(self._conditions.seed, bot, opponents, block.seats, block.deals)
            yield SeatedBlock(block._replace(entrant=bot), lineups, overruling, ticket=number)

    def _note(self, rotation: _Rotation) -> None:
        self.matches += rotation.scores.totals.shape[2]
        candidate = self._candidates[rotation.candidate]
        for bot, stats in rotation.stats.items():
            # A bot that is overruled may fault because its notes are then wrong.
            if not (candidate.overruling and bot == candidate.bot) or stats.fatal:
                self.stats[bot].add(stats)
        adviser = candidate.overruling.adviser if candidate.overruling else None
        for bot in [candidate.bot] if adviser is None else [candidate.bot, adviser]:
            if isinstance(player := self._players[bot], Confined):
                require_fit(player.code.name, self.stats[bot], self._settings.limits)

    def _added_up(self, rotations: list[_Rotation]) -> Part:
        part = Part([], [], [])
        for number, candidate in enumerate(self._candidates):
            own = [rotation for rotation in rotations if rotation.candidate == number]
            part.scores.append(over_rotations(rotation.scores for rotation in own))
            part.seen.append([rotation.seen for rotation in sorted(own, key=attrgetter("number"))])
            part.stats.append(BotStats())
            for rotation in own:
                part.stats[-1].add(rotation.stats.get(candidate.bot, BotStats()))
        return part


def needs_of(players: Sequence[Player]) -> list[ResourceUse]:
    return [player.needs for player in players if isinstance(player, Confined)]


def own_scores(scores: Scores, place: int = 0) -> Scores:
    """Of the bot at one place, numbered 0."""
    own = scores.of_places(slice(place, place + 1))
    return own._replace(bots=np.zeros_like(own.bots))


def estimate_of(parts: Sequence[Scores], league: League, measure: Measure | None = None) -> Estimate:
    """Of scores as `own_scores` gives them, or of differences between those."""
    found = Estimates(
        lambda seats: (part for part in parts if part.seats == seats), league.seats, 1, league.measure
    )
    return found.over(measure or league.measure)


def gain_of(parts: Sequence[Part], candidate: int, over: int, league: League) -> Gain:
    gaps = [own_scores(part.scores[candidate]).minus(own_scores(part.scores[over])) for part in parts]
    [figure] = estimate_of(gaps, league).figures()
    return Gain._make(league.measure.points * (value or 0.0) for value in figure)


def in_parts(deals: range, most: int) -> Iterator[range]:
    return (deals[start : start + most] for start in range(0, len(deals), most))


def over_rotations(rotations: Iterable[Scores]) -> Scores:
    return reduce(Scores.plus, rotations)
