"""The leaderboard as one self-contained web page. It is given nothing that must stay private."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from arena.report.board import Board
from arena.report.page import charts
from arena.report.page.data import page_data
from arena.report.page.rendering import templates
from arena.report.page.replays import notable_matches
from arena.scoring.measures import MEASURES
from arena.store.snapshot import Snapshot


def render(snapshot: Snapshot) -> str:
    return templates.get_template("page.html").render(context(snapshot))


def context(snapshot: Snapshot, places_before: Mapping[str, int | None] | None = None) -> dict[str, Any]:
    """All that results.html needs. With `places_before` it is one of a series of rounds, and shows who has
    moved."""
    run, bots = snapshot.run, snapshot.bots
    result = snapshot.result
    playoff = snapshot.playoff and Board(*snapshot.playoff, result)
    board = Board(run, snapshot.standings, result)
    boards = [
        board,
        *(Board(run, rows, result, seats) for seats, rows in snapshot.by_size.items()),
    ]
    ranked = [row.bot for row in board.rows if row.rank]
    # From round to round a bot's number changes, so then its address goes by its name.
    in_series = places_before is not None
    number = {
        name: sha256(name.encode()).hexdigest()[:10] if in_series else str(bot.number)
        for name, bot in bots.items()
    }
    return {
        "league": run.league,
        "result": result,
        "board": board,
        "boards": boards,
        "playoff": playoff,
        "other": next(measure for measure in MEASURES.values() if measure != board.measure),
        "number": number,
        "ranked": ranked,
        "places_before": places_before,
        "axis": charts.Axis,
        "curves": charts.curves(snapshot.settling, board) if ranked else None,
        "replays": notable_matches(snapshot),
        "house": {name: bot.sha256 for name, bot in bots.items() if bot.house},
        "data": page_data(snapshot, boards, number),
    }
