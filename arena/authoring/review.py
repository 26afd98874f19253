"""What an author should change, and what each of their bot's decisions costs beside a yardstick's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.authoring.advice.adviser import MOST_CHANGES, Advice, Adviser
from arena.authoring.costs import Costs, costs_of
from arena.authoring.draws import Draws, may_catch, review_draws
from arena.authoring.evaluation import needs_of
from arena.authoring.fitness import SEE_CHECK, Unfit, measured, mention_faults
from arena.authoring.opponents import as_players, fit_opponents
from arena.authoring.solver.payoffs import is_solvable
from arena.authoring.sparring import Sparring
from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.errors import Tell
from arena.game.rules import RankBy
from arena.league.batch import Confined, Player
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.scoring.estimates import LEAST_DEALS
from arena.workers.jobs import Workers

# A review plays this many for each decision, and for the bot as it is. A slow bot gets fewer.
MOST_MATCHES, FEWEST_DEALS = 21_600, 300
SECONDS = 45  # for the bot to think in
# Shares of all a review's matches.
CHECK = 0.015  # for the bot as it is
SEARCH = 0.175  # for each step
MEASURE = 0.07  # for each change, and for the bot without any
COSTS = 1 / 6

Progress = Callable[[int, int], None]


class Review(NamedTuple):
    rules: str  # the preset
    seats: list[int]
    by: RankBy
    house: bool  # whether it was among the league's house bots, and not the bundled ones
    matches: int
    is_shortened: bool  # as the bot is slow
    advice: list[Advice] | None  # None in one that a contest stored before format 4
    draws: Draws | None
    costs: Costs | None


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
        """With no yardstick to go `against`, its reviews have no costs."""
        self._league = league
        self._trusted = trusted
        self._workers = workers
        self._tell = tell
        self._against = against
        self._yardsticks = as_players([against], league, trusted, workers) if against else []
        self._house = bool(house)
        self._versions = 1 + len(
            league.rules.decisions
        )  # of the bot: as it is, and with each decision altered
        self._opponents = fit_opponents(house or bundled_bots(), league, trusted, workers, tell)

    def review(
        self,
        code: BotCode,
        progress: Progress = lambda *_: None,
        needs: ResourceUse | None = None,
        with_draws: bool = True,
    ) -> Review:
        """With the `needs` that a trial found, it is not tried again."""
        league = self._league
        if needs is None:
            [needs] = measured([code], league, self._trusted, self._workers)
        bot = Confined(code, needs)
        own = [bot, *self._yardsticks]
        # The yardstick has no part in the advice, so however slow it is, the advice is the same.
        checking, searching, measuring = (self._deals(own[:1], share) for share in (CHECK, SEARCH, MEASURE))
        comparing = self._deals(own, COSTS / self._versions)
        planned = (
            _matches(checking) + MOST_CHANGES * _matches(searching) + (1 + MOST_CHANGES) * _matches(measuring)
        )
        planned += len(self._yardsticks) * self._versions * _matches(comparing)
        sparring = Sparring(
            own,
            self._opponents,
            league,
            self._trusted,
            self._workers,
            lambda done: progress(min(done, planned), planned),
        )
        sparring.play([sparring.bot], checking, "check")  # which raises if a league would not rank it
        advice = Adviser(sparring).advice(bot, searching, measuring)
        matches = sparring.matches
        costs = costs_of(sparring, self._against.name, comparing) if self._against else None
        mention_faults(code.name, sparring.stats, self._tell)
        has_draws = with_draws and is_solvable(league.rules)
        return Review(
            rules=league.rules.preset,
            seats=list(league.seats),
            by=league.rank_by,
            house=self._house,
            matches=matches,
            is_shortened=2 * _matches(searching) < _matches(self._deals([], SEARCH)),
            advice=advice,
            draws=review_draws(code, needs, league, self._trusted, self._workers) if has_draws else None,
            costs=costs,
        )

    def review_or_why_not(self, code: BotCode, needs: ResourceUse | None = None) -> Review | str:
        """For a page."""
        try:
            return self.review(
                code._replace(name="your bot"), needs=needs, with_draws=not may_catch(self._league)
            )
        except Unfit as error:
            return str(error).removesuffix(SEE_CHECK)

    def _deals(self, players: list[Player], share: float) -> dict[int, int]:
        """By table size. Fewer for a slow bot."""
        league = self._league
        thinking = sum(needs.decision_seconds for needs in needs_of(players))
        found = {}
        for seats in league.seats:
            affordable = SECONDS / (seats * 2 * league.rules.turns(seats) * thinking or 1e-9)
            in_all = max(
                min(affordable, self._versions * MOST_MATCHES / seats), self._versions * FEWEST_DEALS
            )
            found[seats] = max(round(share * in_all / len(league.seats)), LEAST_DEALS)
        return found


def _matches(deals: dict[int, int]) -> int:
    return sum(seats * count for seats, count in deals.items())
