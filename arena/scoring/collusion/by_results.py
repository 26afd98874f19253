"""Finds a bot that does better than it should when one particular rival is at its table, by whatever means.

With the luck out, a score is mostly the bot's own strength plus what each rival there does to anyone. What
is left over is peculiar to a pair. Honest styles can suit each other that well too, so this finds only
suspects.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from arena.game.codes import Floats, Ints
from arena.game.rules import Rules
from arena.scoring.estimates import ALPHA, LEAST_DEALS, Samples, student_t
from arena.scoring.standings import Estimates

LEAST_GAIN, LEAST_Z, MOST_SUSPECTS = 0.25, 2.5, 40  # the gain is in points, over the whole league
Corrected = Callable[[], Iterable[Samples]]  # the deals that count at one table size, with the luck out


class Meetings(NamedTuple):
    """[bot, rival], over the deals at which they sat together. The diagonal is over all of a bot's."""

    deals: Floats
    total: Floats  # of the bot's scores
    squares: Floats  # [bot]


def meetings(scores: Iterable[tuple[Ints, Floats]], bots: int) -> Meetings:
    """From line-ups and their scores, each [place, deal]."""
    deals, total = np.zeros((2, bots * bots))
    squares = np.zeros(bots)
    for lineups, own in scores:
        pairs = (lineups.astype(np.intp)[:, None] * bots + lineups).ravel()
        deals += np.bincount(pairs, minlength=bots * bots)
        total += np.bincount(pairs, own.repeat(len(own), axis=0).ravel(), bots * bots)
        squares += np.bincount(lineups.ravel(), own.ravel() ** 2, bots)
    return Meetings(deals.reshape(bots, bots), total.reshape(bots, bots), squares)


def _scores(read: Corrected) -> Iterable[tuple[Ints, Floats]]:
    return ((samples.each_bot, samples.totals / samples.scale) for samples in read())


class PairEffects(NamedTuple):
    """[bot, rival]: how much more the bot scores at a deal for having that rival there. NaN if unknown."""

    effect: Floats
    error: Floats  # its standard error
    deals: Floats


def pair_effects(read: Corrected, seats: int, bots: int) -> PairEffects:
    strength, influence = _main_effects(meetings(_scores(read), bots), seats)

    def left_over(lineups: Ints, own: Floats) -> tuple[Ints, Floats]:
        at_table = influence[lineups]
        return lineups, own - strength[lineups] - (at_table.sum(axis=0) - at_table)

    found = meetings((left_over(*part) for part in _scores(read)), bots)
    all_deals = found.deals.diagonal()[:, None]
    together = found.deals
    apart = all_deals - together
    known = (together >= LEAST_DEALS) & (apart >= LEAST_DEALS)
    with np.errstate(all="ignore"):
        effect = found.total / together - (found.total.diagonal()[:, None] - found.total) / apart
        error = np.sqrt(found.squares[:, None] / all_deals * (1 / together + 1 / apart))
    effect = np.where(known, effect, np.nan)
    with warnings.catch_warnings(action="ignore"):  # of bots that have no known pair
        for axis in (0, 1, 0, 1):  # so that one large gift does not show in every other pair of its bots
            effect -= np.nanmedian(effect, axis, keepdims=True)
    return PairEffects(effect, error, together)


class Suspect(NamedTuple):
    giver: int
    taker: int
    deals: int
    gain: float  # at a deal that they share
    points: float  # what that comes to over the league
    z: float


def suspects(found: Estimates, seats: int, rules: Rules) -> list[Suspect]:
    """Largest gain first."""
    bots = len(found.over(found.rank_by, seats).mean)
    effect, error, together = pair_effects(partial(found.corrected, seats), seats, bots)
    points = effect * together / together.diagonal()[:, None].clip(1) / found.rank_by.point(rules)
    with np.errstate(all="ignore"):
        z = effect / error
    odd = (points > LEAST_GAIN) & (z > LEAST_Z)
    if "bid" in dict(rules.decisions):  # where a gift can hide within a loss
        odd |= (points < -LEAST_GAIN) & (z < -LEAST_Z)
    pairs = sorted(map(tuple, np.argwhere(odd).tolist()), key=lambda pair: -points[pair])
    return [
        Suspect(
            giver=pair[1],
            taker=pair[0],
            deals=int(together[pair]),
            gain=float(effect[pair]),
            points=float(points[pair]),
            z=float(z[pair]),
        )
        for pair in pairs[:MOST_SUSPECTS]
    ]


def _main_effects(found: Meetings, seats: int) -> tuple[Floats, Floats]:
    """By least squares: each bot's own strength, and what it does to the score of any bot that it meets."""
    own_deals = np.diag(found.deals.diagonal())
    together = found.deals - own_deals
    normal = np.block([[own_deals, together], [together, (seats - 1) * own_deals + (seats - 2) * together]])
    own_total = found.total.diagonal()
    totals = np.concatenate([own_total, found.total.sum(axis=0) - own_total])
    strength, influence = np.linalg.solve(normal + 1e-3 * np.eye(len(normal)), totals).reshape(2, -1)
    return strength, influence


def lead_holds(found: Estimates, sizes: Sequence[int], ranked: Sequence[int]) -> bool:
    """Whether the first of `ranked` is still clearly ahead of the rest without the deals of any one of them.

    That cannot be asked of a rival that was at nearly all its deals.
    """
    whole = found.over(found.rank_by, sizes[0] if len(sizes) == 1 else None)
    assert whole.covariance is not None
    means = []
    shares = []
    enough = []
    for seats in sizes:
        met = meetings(_scores(partial(found.corrected, seats)), len(whole.mean))
        deals, total = (array[np.ix_(ranked, ranked)] for array in (met.deals, met.total))
        left = deals.diagonal()[:, None] - deals  # [bot, the rival that is left out]
        means.append((total.diagonal()[:, None] - total) / left.clip(1))
        shares.append(left / deals.diagonal()[:, None].clip(1))
        enough.append(left >= LEAST_DEALS)
    mean = np.mean(means, axis=0)
    share = np.min(shares, axis=0).clip(1e-9)
    known = np.all(enough, axis=0)
    first = ranked[0]
    variance = whole.variance[first] + whole.variance[ranked] - 2 * whole.covariance[first, ranked]
    spread = np.sqrt(variance[:, None].clip(0) / np.minimum(share[0], share))
    critical = student_t(ALPHA / (len(ranked) - 1), whole.deals[first])
    return bool(((mean[0] - mean > critical * spread) | ~(known[0] & known))[1:].all())
