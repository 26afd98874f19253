"""What the report shows beyond the standings."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from sqlite_utils import Database

from arena.game.codes import Floats
from arena.scoring.estimates import ALPHA, LEAST_DEALS, student_t
from arena.scoring.habits import Highlight
from arena.store.blocks import sheets
from arena.store.runs import Run

Habits = dict[str, dict[int, int]]


def _scores(db: Database, run: Run, seats: int, bots: list[int]) -> Iterator[Floats]:
    """[bot, deal] by the league's measure, and NaN where a bot was not at a deal."""
    row_of = np.full(1 << 16, len(bots))
    row_of[bots] = range(len(bots))
    for sheet in sheets(db, run, seats, run.league.rank_by):
        scores = np.full((len(bots) + 1, sheet.totals.shape[1]), np.nan)
        np.put_along_axis(scores, row_of[sheet.each_bot], sheet.totals / sheet.scale, axis=0)
        yield scores[:-1]


def head_to_head(db: Database, run: Run, bots: list[int]) -> tuple[Floats, Floats]:
    """[bot, rival]: the lead over the deals that the two shared, and its 95% margin. NaN where unknown."""
    deals, totals, squares = np.zeros((3, len(bots), len(bots)))
    for seats in run.league.seats:
        for scores in _scores(db, run, seats, bots):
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


def settling(db: Database, run: Run, bots: list[int], points: int) -> Floats:
    """[bot, point]: each ranked bot's score after equal steps through its deals."""
    curves = []
    for seats in run.league.seats:
        own: list[list[Floats]] = [[] for _ in bots]
        for scores in _scores(db, run, seats, bots):
            for pieces, row in zip(own, scores):
                pieces.append(row[~np.isnan(row)])
        curves.append([_running_means(np.concatenate(pieces), points) for pieces in own])
    return np.asarray(np.mean(curves, axis=0))


def _running_means(scores: Floats, points: int) -> Floats:
    counts = np.ceil(np.arange(1, points + 1) * len(scores) / points).astype(int)
    return np.asarray(scores.cumsum()[counts - 1] / counts)


def habits_in(db: Database, run: Run) -> dict[int, Habits]:
    found: dict[int, Habits] = defaultdict(lambda: defaultdict(dict))
    for bot, habit, key, total in db.execute(
        "select bot, habit, key, total from habits where run = ?", [run.id]
    ):
        found[bot][habit][key] = total
    return found


def highlights_in(db: Database, run: Run) -> list[Highlight]:
    query = "select kind, match, seat, chips from highlights where run = ? order by kind"
    return list(map(Highlight._make, db.execute(query, [run.id])))
