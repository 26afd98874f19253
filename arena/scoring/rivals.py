"""What the report shows beyond the standings: bots against each other, and over time."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from arena.game.codes import Floats
from arena.scoring.estimates import ALPHA, LEAST_DEALS, student_t
from arena.scoring.measures import Measure
from arena.scoring.scores import Scores
from arena.scoring.standings import Read


def _by_bot(parts: Iterable[Scores], measure: Measure, bots: list[int]) -> Iterator[Floats]:
    """[bot, deal], with NaN where a bot was not at a deal."""
    row_of = np.full(1 << 16, len(bots))
    row_of[bots] = range(len(bots))
    for part in parts:
        sheet = part.sheet(measure)
        scores = np.full((len(bots) + 1, sheet.totals.shape[1]), np.nan)
        np.put_along_axis(scores, row_of[sheet.each_bot], sheet.totals / sheet.scale, axis=0)
        yield scores[:-1]


def head_to_head(
    read: Read, sizes: Sequence[int], measure: Measure, bots: list[int]
) -> tuple[Floats, Floats]:
    """[bot, rival]: the lead over the deals that the two shared, and its 95% margin. NaN where unknown."""
    deals, totals, squares = np.zeros((3, len(bots), len(bots)))
    for seats in sizes:
        for scores in _by_bot(read(seats), measure, bots):
            there, score = 1.0 - np.isnan(scores), np.nan_to_num(scores)
            own, own_squares = score @ there.T, score**2 @ there.T
            deals += there @ there.T
            totals += own - own.T
            squares += own_squares + own_squares.T - 2 * score @ score.T
    lead = totals / deals.clip(1)
    variance = (squares - totals * lead).clip(0) / (deals * (deals - 1)).clip(1)
    # Corrected for the number of rivals, or a large field would be speckled with false leads.
    margin = student_t(ALPHA / max(len(bots) - 1, 1), deals.astype(int)) * np.sqrt(variance)
    return np.where(deals > 0, lead, np.nan), np.where(deals >= LEAST_DEALS, margin, np.nan)


def settling(read: Read, sizes: Sequence[int], measure: Measure, bots: list[int], points: int) -> Floats:
    """[bot, point]: each ranked bot's score after equal steps through its deals."""
    curves = []
    for seats in sizes:
        own: list[list[Floats]] = [[] for _ in bots]
        for scores in _by_bot(read(seats), measure, bots):
            for pieces, row in zip(own, scores):
                pieces.append(row[~np.isnan(row)])
        curves.append([_running_means(np.concatenate(pieces), points) for pieces in own])
    return np.asarray(np.mean(curves, axis=0))


def _running_means(scores: Floats, points: int) -> Floats:
    counts = np.ceil(np.arange(1, points + 1) * len(scores) / points).astype(int)
    return np.asarray(scores.cumsum()[counts - 1] / counts)
