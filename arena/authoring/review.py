"""What each of a bot's decisions costs it, found by having a yardstick make that one in its place."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from arena.authoring.advised import Advised
from arena.authoring.draws import Draws, review_draws
from arena.authoring.evaluation import Candidate, Evaluation, Part, estimate_of, needs_of, own_scores
from arena.authoring.fitness import Unfit, measured, mention_faults
from arena.authoring.opponents import as_players, fit_opponents
from arena.authoring.solver.payoffs import is_solvable
from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.errors import ArenaError, Tell
from arena.game.codes import Floats
from arena.game.rules import RankBy
from arena.league.batch import Advice, Confined, Player
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.scoring.estimates import LEAST_DEALS
from arena.workers.jobs import Workers

SEED = "\0review"  # always the same, so that two reviews differ only as the bots do
MOST_MATCHES, FEWEST_DEALS = 7200, 100
SECONDS = 15  # for the bot to think in


class Cost(NamedTuple):
    """In points of win share, or chips a match."""

    cost: float
    low: float
    high: float


class Review(NamedTuple):
    rules: str  # the preset
    seats: list[int]
    by: RankBy
    against: str
    house: bool  # whether it was among the league's house bots, and not the bundled ones
    costs: dict[str, Cost]  # by decision
    matches: int
    bets: Floats | None  # [the bot's or the yardstick's, standing, hands left]: the mean, or NaN
    draws: Draws | None


class Reviewer:
    def __init__(
        self,
        league: League,
        trusted: bool,
        workers: Workers,
        tell: Tell,
        against: BotCode | None = None,
        house: Sequence[BotCode] = (),
    ) -> None:
        self._league = league
        self._trusted = trusted
        self._workers = workers
        self._tell = tell
        self._decisions = [decision.name for decision in league.rules.decisions]
        ours = {code.name: code for code in bundled_bots()}
        against = against or ours.get(league.rules.yardstick)
        if against is None:
            raise ArenaError(f"the bundled bot {league.rules.yardstick} is missing; put it back")
        self._against = against.name
        [self._yardstick] = as_players([against], league, trusted, workers)
        self._house = bool(house)
        self._opponents = fit_opponents(house or list(ours.values()), league, trusted, workers, tell)

    def review(
        self,
        code: BotCode,
        progress: Callable[[int, int], None] = lambda *_: None,
        needs: ResourceUse | None = None,
    ) -> Review:
        """With the `needs` that a trial found, it is not tried again."""
        league = self._league
        if needs is None:
            [needs] = measured([code], league, self._trusted, self._workers)
        players = [Confined(code, needs), self._yardstick, *self._opponents]
        opponents = range(2, len(players))
        betting = "bet" in self._decisions
        candidates = [Candidate(0, opponents, counts_bets=betting)]
        for name in self._decisions:
            advice = Advice(1, partial(Advised, decision=name, rules=league.rules))
            candidates.append(Candidate(0, opponents, advice, counts_bets=name == "bet"))
        evaluation = Evaluation(players, candidates, league.play_settings(self._trusted), SEED)
        deals = {seats: self._deals(players[:2], seats) for seats in league.seats}
        matches = sum(seats * count for seats, count in deals.items())
        parts = list(
            evaluation.play(
                deals, self._workers, stepped=lambda: progress(evaluation.matches, matches * len(candidates))
            )
        )
        mention_faults(code.name, evaluation.stats[0], self._tell)
        return Review(
            rules=league.rules.preset,
            seats=list(league.seats),
            by=league.rank_by,
            against=self._against,
            house=self._house,
            costs={name: self._cost(parts, number) for number, name in enumerate(self._decisions, 1)},
            matches=matches,
            bets=_mean_bets(parts, 1 + self._decisions.index("bet")) if betting else None,
            draws=review_draws(code, needs, league, self._trusted, self._workers)
            if is_solvable(league.rules)
            else None,
        )

    def review_or_why_not(self, code: BotCode, needs: ResourceUse | None = None) -> Review | str:
        try:
            return self.review(code._replace(name="your bot"), needs=needs)
        except Unfit as error:
            return str(error)

    def _deals(self, players: list[Player], seats: int) -> int:
        """Fewer for a slow bot."""
        sizes = len(self._league.seats)
        decisions = (1 + len(self._decisions)) * seats * 2 * self._league.rules.turns(seats)
        thinking = sum(needs.decision_seconds for needs in needs_of(players))
        affordable = SECONDS / (decisions * thinking or 1e-9)
        return max(int(min(affordable, MOST_MATCHES / seats) / sizes), FEWEST_DEALS // sizes, LEAST_DEALS)

    def _cost(self, parts: list[Part], candidate: int) -> Cost:
        gaps = [own_scores(part.scores[candidate]).minus(own_scores(part.scores[0])) for part in parts]
        [figure] = estimate_of(gaps, self._league).figures()
        return Cost._make(self._league.measure.points * (value or 0.0) for value in figure)


def _mean_bets(parts: list[Part], advised: int) -> Floats:
    counts, totals = np.sum([[part.bets[0], part.bets[advised]] for part in parts], axis=0).swapaxes(0, 1)
    return np.where(counts > 0, totals / counts.clip(1), np.nan)
