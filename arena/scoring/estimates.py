"""Means, intervals and rank ranges. The sample is the deal, with all of its rotations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf, isnan
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.game.codes import Floats, Ints, Mask

Figure = tuple[float | None, float | None, float | None]  # a mean, and its interval

ALPHA, POWER = 0.05, 0.8
LEAST_DEALS = 30
ROUNDING, MOST_SLOPE = 1e-12, 1.2


class Samples(NamedTuple):
    """Some deals. A bot's score at one is its total divided by `scale`."""

    bots: Ints  # [place, deal], or [place, 1] if it is the same bots at every deal
    totals: Ints  # [place, deal]
    scale: int
    luck: Floats | None = None  # in the totals' units; it averages to 0

    @property
    def each_bot(self) -> Ints:
        return np.broadcast_to(self.bots, self.totals.shape)

    def corrected(self, slope: Floats) -> Floats:
        """The totals, less as much of their luck as `slope` [bot] says."""
        return np.asarray(self.totals - (0.0 if self.luck is None else slope[self.bots] * self.luck))


class Estimate(NamedTuple):
    """Arrays by bot."""

    deals: Ints
    mean: Floats
    variance: Floats  # of the mean
    covariance: Floats | None  # of the means, [bot, bot]
    plain: Floats  # the mean with its luck left in
    slope: Floats  # how much of the luck was taken out
    surprise: Floats  # the square of one deal's luck, which every variance allows for

    def margin(self) -> Floats:
        """Half the width of the 95% interval, or NaN where there are too few deals for one."""
        margin = student_t(ALPHA, self.deals) * np.sqrt(self.variance)
        return np.where(self.deals >= LEAST_DEALS, margin, np.nan)

    def figures(self, least: float = -inf, most: float = inf) -> list[Figure]:
        figures: list[Figure] = []
        for deals, mean, margin in zip(self.deals.tolist(), self.mean.tolist(), self.margin().tolist()):
            mean = min(max(mean, least), most)
            if isnan(margin):
                figures.append((mean if deals else None, None, None))
            else:
                figures.append((mean, max(mean - margin, least), min(mean + margin, most)))
        return figures


def student_t(alpha: float, samples: Ints | int) -> Floats:
    """The two-sided critical value, by Cornish and Fisher's series, as SciPy is slow to import."""
    z = NormalDist().inv_cdf(1 - alpha / 2)
    freedom = np.maximum(samples, LEAST_DEALS) - 1.0
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return np.asarray(z + sum(term / freedom**power for power, term in enumerate(terms, 1)))


def estimate(read: Callable[[], Iterable[Samples]], bots: int, paired: bool) -> Estimate:
    """Reads the samples twice, so that memory does not grow with their number.

    Each bot's luck is taken out as far as it explains that bot's own scores, by least squares. So an interval
    cannot widen, even where the rotations have cancelled the luck already.

    Where that is exact but for rare events, such as running short, a sample may hold none of them and so
    seem certain. So the variance counts one deal's luck as left in.
    """
    deals = np.zeros(bots, np.int64)
    sums = np.zeros((5, bots))
    scale = 1
    for samples in read():
        who = samples.each_bot.ravel()
        scale = samples.scale
        deals += np.bincount(who, minlength=bots)
        totals = samples.totals.ravel().astype(float)
        luck = np.ravel(0 if samples.luck is None else samples.luck)
        for row, values in enumerate((totals, totals**2, totals * luck, luck, luck**2)):
            sums[row] += np.bincount(who, np.broadcast_to(values, who.shape), bots)
    plain, square, product, mean_luck, luck_square = sums / deals.clip(1)
    shared = product - plain * mean_luck
    spread = luck_square - mean_luck**2
    helps = (deals >= LEAST_DEALS) & (shared**2 > ROUNDING * square * spread) & (spread > 0)
    slope = np.divide(shared, spread, np.zeros(bots), where=helps).clip(0, MOST_SLOPE)
    mean = plain - slope * mean_luck

    surprise = slope * (2 * shared - slope * spread)
    squares = surprise.copy()
    products = np.diag(surprise) if paired else None
    for samples in read():
        residuals = samples.corrected(slope) - mean[samples.bots]
        squares += np.bincount(samples.each_bot.ravel(), residuals.ravel() ** 2, bots)
        if products is not None:
            _add_products(products, samples.bots.astype(np.intp), residuals)

    weight = 1 / (scale * np.sqrt((deals * (deals - 1.0 - 2 * (slope > 0))).clip(1)))
    if products is not None:
        products *= weight
        products *= weight[:, None]
    return Estimate(
        deals=deals,
        mean=mean / scale,
        variance=squares * weight**2,
        covariance=products,
        plain=plain / scale,
        slope=slope,
        surprise=surprise / scale**2,
    )


def _add_products(products: Floats, bots: Ints, residuals: Floats) -> None:
    """For each two bots, over the deals that they share."""
    if bots.shape[1] == 1:
        products[bots, bots.T] += residuals @ residuals.T
        return
    first, second = np.triu_indices(len(bots), 1)
    pairs = bots[first] * len(products) + bots[second]
    weights = residuals[first] * residuals[second]
    one_way = np.bincount(pairs.ravel(), weights.ravel(), products.size).reshape(products.shape)
    products += one_way + one_way.T


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Of table sizes, weighted equally. It rests on as many deals as the thinnest of them."""
    if len(estimates) == 1:
        return estimates[0]
    count = len(estimates)
    paired = [size.covariance for size in estimates if size.covariance is not None]
    return Estimate(
        np.min([size.deals for size in estimates], axis=0),
        np.mean([size.mean for size in estimates], axis=0),
        np.sum([size.variance for size in estimates], axis=0) / count**2,
        sum(paired[1:], paired[0]) / count**2 if paired else None,
        np.mean([size.plain for size in estimates], axis=0),
        np.mean([size.slope for size in estimates], axis=0),
        np.mean([size.surprise for size in estimates], axis=0),
    )


def play_to_settle(found: Estimate, first: int, second: int, rivals: int) -> float:
    """How many times as much play would probably tell the two apart, if their gap is what it seems."""
    assert found.covariance is not None
    gap = abs(found.mean[first] - found.mean[second])
    variance = found.variance[first] + found.variance[second] - 2 * found.covariance[first, second]
    wanted = float(student_t(ALPHA / rivals, found.deals[first])) + NormalDist().inv_cdf(POWER)
    return float(max(variance, 0) * (wanted / gap) ** 2) if gap else inf


def told_apart(found: Estimate, ranked: Sequence[int]) -> Iterator[Mask]:
    """For each bot in turn, the rivals whose scores are clearly not its own. It is the same both ways."""
    assert found.covariance is not None
    field = np.array(ranked, int)
    deals = found.deals[field]
    mean = found.mean[field]
    variance = found.variance[field]
    critical = student_t(ALPHA / max(len(field) - 1, 1), deals)  # Bonferroni's correction for the rivals
    for place, bot in enumerate(ranked):
        spread = np.sqrt((variance + variance[place] - 2 * found.covariance[bot, field]).clip(0))
        clear = np.abs(mean - mean[place]) > np.maximum(critical, critical[place]) * spread
        yield clear & (np.minimum(deals, deals[place]) >= LEAST_DEALS)


def rank_ranges(found: Estimate, ranked: Sequence[int]) -> dict[int, tuple[int, int, int]]:
    """Each bot's rank, and the best and worst that the data cannot rule out."""
    mean = found.mean[np.array(ranked, int)]
    ranges = {}
    for bot, clear in zip(ranked, told_apart(found, ranked)):
        behind = mean - found.mean[bot]
        better = int((clear & (behind > 0)).sum())
        worse = int((clear & (behind < 0)).sum())
        ranges[bot] = 1 + int((behind > 0).sum()), 1 + better, len(ranked) - worse
    return ranges
