"""What the page's script makes each bot's view and the head to head from, as markup would be huge."""

from collections.abc import Mapping
from math import isnan
from typing import Any

import numpy as np

from arena.game.codes import Mask
from arena.report.board import Board, places
from arena.report.page.profiles import ENOUGH, pooled, rates
from arena.report.verdict import own_result, score, with_margin
from arena.scoring.measures import MEASURES, Measure
from arena.scoring.rivals import Leads
from arena.scoring.standings import Standing
from arena.store.habits import Habits
from arena.store.snapshot import Snapshot

MOST_UNMET = 0.25


def page_data(snapshot: Snapshot, boards: list[Board], number: Mapping[str, str]) -> dict[str, Any]:
    """Lists by bot are in the order of the overall standings, and those by board in the order of `boards`."""
    league, rows = snapshot.run.league, snapshot.standings
    habits = [snapshot.bots[row.bot].habits if row.matches else {} for row in rows]
    by_name = [{row.bot: row for row in board.rows} for board in boards]

    def profile(its: Habits) -> list[int]:
        return [number for rate in rates(its, league.rules) for number in (rate.total, rate.cases)]

    return {
        "unit": league.measure.unit,
        "decimals": league.measure.decimals,
        "gauntlet": league.gauntlet,
        "boards": [f"{board.seats} seats" if board.seats else "All sizes" for board in boards],
        "headings": ["Rank", "Could be", *(measure.heading for measure in MEASURES.values()), "Matches"],
        "rates": [(*rate[:4], ENOUGH) for rate in rates({}, league.rules)],
        "field": profile(pooled(habits)),
        "leads": [_leads(snapshot.head_to_head[board.seats], league.measure) for board in boards],
        "clear": [list(map(_where_it_changes, snapshot.told_apart[board.seats])) for board in boards],
        "bots": [
            {
                "id": f"bot-{number[row.bot]}",
                "name": row.bot,
                "note": row.reason and f"{row.status.capitalize()}: {row.reason}.",
                "result": None if row.reason else own_result(snapshot.result, row.bot),
                "faults": row.faults,
                "sha256": row.sha256,
                "plain": [
                    score(getattr(row, f"raw_{measure.column}"), measure)
                    for measure in MEASURES.values()
                    if league.correct_luck and row.chips_low is not None
                ],
                "ranks": [own[row.bot][:3] for own in by_name],
                "figures": [_figures(own[row.bot]) for own in by_name],
                "scores": [_in_points(own[row.bot], league.measure) for own in by_name],
                "profile": profile(its) if its else None,
            }
            for row, its in zip(rows, habits)
        ],
    }


def _where_it_changes(flags: Mask) -> list[int]:
    """Starting from false. Rivals that are too close lie together, so this is short."""
    changes: list[int] = np.flatnonzero(np.diff(flags, prepend=False)).tolist()
    return changes


def _figures(row: Standing) -> list[str]:
    scores = (with_margin(row, measure) for measure in MEASURES.values())
    return [str(row.rank or ""), places(row).replace("-", "–"), *scores, f"{row.matches:,}"]


def _in_points(row: Standing, measure: Measure) -> tuple[float, float | None] | None:
    """Its score and margin."""
    value, low, high = row.figure(measure)
    if value is None or not row.rank:
        return None
    spread = (
        None if low is None or high is None else round(max(high - value, value - low) * measure.points, 3)
    )
    return round(value * measure.points, 3), spread


def _leads(leads: Leads, measure: Measure) -> list[list[tuple[float, float] | None]]:
    """[bot][rival above it]: its lead and the margin, if they shared enough deals.

    Where many did not, there are none, so that the page does not mix two kinds of figure.
    """
    if np.isnan(leads.margin).sum() > leads.margin.size * MOST_UNMET:
        return []
    means, margins = (
        np.round(values * measure.points, measure.decimals).tolist() for values in (leads.mean, leads.margin)
    )
    return [
        [None if isnan(spread) else (lead, spread) for lead, spread in zip(means[bot][:bot], margins[bot])]
        for bot in range(len(means))
    ]
