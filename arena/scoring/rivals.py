"""What the report shows beyond the standings: bots against each other, and over time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.game.codes import Floats, Ints
from arena.scoring.estimates import ALPHA, LEAST_DEALS, student_t
from arena.scoring.standings import Estimates

DEALS_AT_ONCE = 2000


class Leads(NamedTuple):
    """[bot, rival], over the deals that the two shared."""

    deals: Ints
    mean: Floats  # NaN if there were none
    variance: Floats

    @property
    def margin(self) -> Floats:
        """At 95%, corrected for the number of rivals, or a large field would be speckled with false leads."""
        margin = student_t(ALPHA / max(len(self.deals) - 1, 1), self.deals) * np.sqrt(self.variance)
        return np.where(self.deals >= LEAST_DEALS, margin, np.nan)


def _by_bot(found: Estimates, seats: int, bots: list[int]) -> Iterator[Floats]:
    """[bot, deal], with NaN where a bot was not at a deal."""
    row_of = np.full(1 << 16, len(bots))
    row_of[bots] = range(len(bots))
    for samples in found.corrected(seats):
        for part in (
            np.s_[:, at : at + DEALS_AT_ONCE] for at in range(0, samples.totals.shape[1], DEALS_AT_ONCE)
        ):
            scores = np.full((len(bots) + 1, samples.totals[part].shape[1]), np.nan)
            np.put_along_axis(
                scores, row_of[samples.each_bot[part]], samples.totals[part] / samples.scale, axis=0
            )
            yield scores[:-1, (row_of[samples.each_bot[part]] < len(bots)).any(axis=0)]


def head_to_head(found: Estimates, seats: int, bots: list[int]) -> Leads:
    deals, own, own_squares, products = np.zeros((4, len(bots), len(bots)))
    for scores in _by_bot(found, seats, bots):
        there = 1.0 - np.isnan(scores)
        score = np.nan_to_num(scores)
        deals += there @ there.T
        own += score @ there.T
        own_squares += score**2 @ there.T
        products += score @ score.T
    totals = own - own.T
    squares = own_squares + own_squares.T - 2 * products
    lead = totals / deals.clip(1)
    surprise = found.over(found.rank_by, seats).surprise[bots]
    squares += surprise + surprise[:, None]
    variance = (squares - totals * lead).clip(0) / (deals * (deals - 1)).clip(1)
    return Leads(deals.astype(int), np.where(deals > 0, lead, np.nan), variance)


def over_sizes(by_size: list[Leads]) -> Leads:
    """Weighted equally, as in the standings."""
    deals, means, variances = map(np.array, zip(*by_size))
    return Leads(deals.min(axis=0), means.mean(axis=0), variances.sum(axis=0) / len(by_size) ** 2)


def settling(found: Estimates, bots: list[int], points: int) -> Floats:
    """[bot, point]: each ranked bot's score after equal steps through its deals."""
    curves = []
    for seats in found.sizes:
        own: list[list[Floats]] = [[] for _ in bots]
        for scores in _by_bot(found, seats, bots):
            for pieces, row in zip(own, scores):
                pieces.append(row[~np.isnan(row)])
        curves.append([_running_means(np.concatenate(pieces), points) for pieces in own])
    return np.asarray(np.mean(curves, axis=0))


def _running_means(scores: Floats, points: int) -> Floats:
    counts = np.ceil(np.arange(1, points + 1) * len(scores) / points).astype(int)
    return np.asarray(scores.cumsum()[counts - 1] / counts)
