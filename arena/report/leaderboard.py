"""Standings as a terminal table, Markdown, CSV or JSON."""

import csv
import io
import json
from collections.abc import Callable, Sequence

from arena.report.board import Board, margin, places, score
from arena.report.text import counted, for_markdown, for_spreadsheet, table
from arena.scoring.measures import MEASURES, Measure
from arena.scoring.standings import Standing

CHART_WIDTH = 25
NUMBERS = ("Rank", "Could be", "Win share", "Chips", "Matches", "Faults")


def as_table(board: Board) -> str:
    rows, columns = board.contenders, _columns(board, str)
    span = board.span  # once, as it reads every row
    columns[""] = [_bar(board, row, *span) for row in rows]
    key = '"Could be" has the places that luck cannot rule out. '
    key += f"± and ━ are 95% intervals; │ is {board.measure.par}."
    body = [table(columns, NUMBERS), key] if any(row.chips is not None for row in rows) else []
    excluded = "\n".join(f"{row.bot}: {row.status}: {row.reason}" for row in board.excluded)
    heading = "\n".join(filter(None, [_title(board), board.partial, board.verdict]))
    return "\n\n".join(filter(None, [heading, *body, excluded, board.caveat]))


def as_markdown(board: Board) -> str:
    excluded = "\n".join(
        f"- {for_markdown(f'{row.status}: {row.bot}: {row.reason}')}" for row in board.excluded
    )
    heading = [f"## {for_markdown(_title(board))}", board.partial, f"Result: {for_markdown(board.verdict)}"]
    body = table(_columns(board, for_markdown), NUMBERS, "pipe")
    return "\n\n".join(filter(None, [*heading, body, excluded, board.caveat]))


def as_csv(board: Board) -> str:
    text = io.StringIO()
    rows = [map(for_spreadsheet, row) for row in board.rows]
    csv.writer(text, lineterminator="\n").writerows([Standing._fields, *rows])
    return text.getvalue().removesuffix("\n")


def as_json(board: Board) -> str:
    return json.dumps([row._asdict() for row in board.rows], indent=2, ensure_ascii=False)


FORMATS = {"table": as_table, "markdown": as_markdown, "csv": as_csv, "json": as_json}


def _title(board: Board) -> str:
    run = board.run
    played = "" if board.seats else f", {counted(run.matches, 'match')}"
    return f"{run.league.name} (run {run.id}): {board.setting}{played}" + (
        ", unconfined" if run.trusted else ""
    )


def _columns(board: Board, escape: Callable[[str], str]) -> dict[str, Sequence[object]]:
    rows = board.contenders

    def figures(measure: Measure) -> list[str]:
        margins = [margin(row, measure) for row in rows]
        width = max(map(len, margins), default=0)
        return [
            f"{score(row.figure(measure)[0], measure)} {each:>{width}}" for row, each in zip(rows, margins)
        ]

    measures = sorted(MEASURES.values(), key=lambda each: each != board.measure)
    columns: dict[str, Sequence[object]] = {
        "Rank": [row.rank or "" for row in rows],
        "Could be": list(map(places, rows)),
        "Bot": [escape(row.bot) for row in rows],
        **{each.heading: figures(each) for each in measures},
        "Matches": [f"{row.matches:,}" for row in rows],
    }
    if any(row.faults for row in rows):
        columns["Faults"] = [f"{row.faults:,}" for row in rows]
    return columns


def _bar(board: Board, row: Standing, least: float, most: float) -> str:
    value, low, high = row.figure(board.measure)

    def cell(at: float) -> int:
        return round((at - least) / (most - least) * (CHART_WIDTH - 1))

    cells = ["·"] * CHART_WIDTH
    cells[cell(board.even)] = "│"
    if low is not None and high is not None:
        for place in range(cell(low), cell(high) + 1):
            cells[place] = "┿" if cells[place] == "│" else "━"
    if value is not None:
        cells[cell(value)] = "●"
    return "".join(cells)
