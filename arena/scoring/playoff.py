"""Orders a play-off's finalists, who played the same deals apart, and says who need play on."""

from collections.abc import Callable, Sequence
from math import inf, isfinite
from typing import Any

import numpy as np

from arena.game.codes import Ints
from arena.game.rules import Rules
from arena.scoring.estimates import LEAST_DEALS, student_t
from arena.scoring.measures import Measure
from arena.scoring.rivals import head_to_head, over_sizes
from arena.scoring.standings import Contender, Estimates, Standing

SPARE_POINTS = 1  # since a friend may have moved the league
RISK, LOOKS = 0.05, 12  # each pair is tested at RISK / LOOKS, as it is looked at again after every stage
LEAST_PLAYOFF_DEALS = 500  # on which it may overrule a league, or call two bots alike
NEGLIGIBLE = 0.02  # of a point
CLEAR, ON_POINTS, BY_THE_LEAGUE, BY_ENTRY_TIME = "clear", "on points", "by the league", "by entry time"
DIGITS = 10  # to which two scores are the same


def finalists(rows: Sequence[Standing], places: int, measure: Measure, rules: Rules) -> list[Standing]:
    """Everyone who could hold one of the places."""
    ranked = [row for row in rows if row.rank]
    lows = sorted((-inf if (low := row.figure(measure)[1]) is None else low for row in ranked), reverse=True)
    bar = lows[:places][-1] - SPARE_POINTS * measure.point(rules) if lows else 0
    return [row for row in ranked if (high := row.figure(measure)[2]) is None or high >= bar]


class Playoff:
    """Its arrays are by place in `bots`, who are in the order that they were entered."""

    def __init__(
        self,
        found: Estimates,
        bots: list[int],
        places: int,
        rules: Rules,
        seats: int | None = None,
        same_moves: Callable[[int, int], bool] = lambda *_: True,
        league_ranks: Sequence[int] = (),
    ) -> None:
        """`same_moves` is asked about two bots that had the same result at every deal.

        Their `league_ranks` part any that have the same score and made other moves.
        """
        self._found = found
        self._bots = bots
        self._seats = seats
        sizes = [seats] if seats else found.sizes
        leads = over_sizes([head_to_head(found, size, bots) for size in sizes])
        plain = found.without_correction()
        raw = over_sizes([head_to_head(plain, size, bots) for size in sizes])
        same = (raw.deals > 0) & (raw.variance * raw.deals**2.0 < 1e-7) & (np.abs(raw.mean) < 1e-9)
        # A bot that plays just as an earlier one does shares its fate, and stands behind it.
        self._twin: Ints = np.arange(len(bots))
        for bot in range(len(bots)):
            earlier = (other for other in range(bot) if same[bot, other])
            twin = next((other for other in earlier if same_moves(bots[other], bots[bot])), bot)
            self._twin[bot] = self._twin[twin]
        known_twin = raw.deals[np.arange(len(bots)), self._twin] * len(sizes) >= LEAST_PLAYOFF_DEALS
        pairs = np.ix_(self._twin, self._twin)
        deals, lead, variance = leads.deals[pairs], leads.mean[pairs], leads.variance[pairs]
        margin = np.where(deals >= LEAST_DEALS, student_t(RISK / LOOKS, deals) * np.sqrt(variance), inf)
        self._twins = self._twin[:, None] == self._twin
        ranks = np.array(league_ranks or [0] * len(bots))
        self._league_rank = np.array([ranks[twins].min() for twins in self._twins])
        self._beats = (lead > margin) & ~self._twins  # [bot, rival]
        negligible = np.abs(lead) + margin < NEGLIGIBLE * found.rank_by.point(rules)
        settled = self._beats | self._beats.T | negligible | self._twins
        contending = self._beats.sum(axis=0) < places
        is_first = self._twin == np.arange(len(bots))
        on_trial = self._twins[:, contending & ~is_first & ~known_twin].any(axis=1)
        self._unsettled = (contending & is_first & ~settled[:, contending].all(axis=1)) | on_trial
        # Those who stopped early are measured against whoever played most, on the deals that they shared.
        self._played = deals.diagonal()
        longest = self._played.argmax() if bots else 0
        own = found.over(found.rank_by, seats).mean[bots]
        self._score = (
            own[longest] + np.where(np.isnan(lead[:, longest]), -inf, lead[:, longest]) if bots else own
        )

    @property
    def unsettled(self) -> list[int]:
        return [bot for bot, plays_on in zip(self._bots, self._unsettled) if plays_on]

    def _order(self) -> list[int]:
        """By score, but never ahead of one that has clearly beaten it."""
        left = np.lexsort(
            (np.arange(len(self._bots)), self._twin, self._league_rank, -self._score.round(DIGITS))
        ).tolist()
        order = []
        while left:
            unbeaten = ~self._beats[np.ix_(left, left)].any(axis=0)
            order.append(left.pop(int(unbeaten.argmax())))
        return order

    def standings(self, contenders: Sequence[Contender]) -> list[Standing]:
        rows = {row.number: row for row in self._found.standings(contenders, self._seats)}
        order = self._order()
        if not (self._bots and self._played.all()):
            return list(rows.values())
        ranked = []
        for rank, bot in enumerate(order, 1):
            better = int(self._beats[:, bot].sum())
            worse = int(self._beats[bot].sum())
            decided = CLEAR if (better, worse) == (rank - 1, len(order) - rank) else ON_POINTS
            level = self._score.round(DIGITS) == self._score[bot].round(DIGITS)
            if level.sum() > 1 and decided != CLEAR:
                by_entry = (level & (self._league_rank == self._league_rank[bot])).sum() > 1
                decided = BY_ENTRY_TIME if by_entry else BY_THE_LEAGUE
            row = self._rescored(rows.pop(self._bots[bot]), float(self._score[bot]))
            low = min(1 + better, rank)
            high = max(len(order) - worse, rank)
            ranked.append(row._replace(rank=rank, rank_low=low, rank_high=high, decided=decided))
        return ranked + list(rows.values())

    def _rescored(self, row: Standing, score: float) -> Standing:
        measure = self._found.rank_by
        own, low, high = row.figure(measure)
        if own is None or not isfinite(score):
            return row
        moved = [None if value is None else value + score - own for value in (own, low, high)]
        figures: dict[str, Any] = dict(zip((measure.column + end for end in ("", "_low", "_high")), moved))
        return row._replace(**figures)
