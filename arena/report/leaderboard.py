"""Standings as a terminal table, Markdown, CSV or JSON."""

from collections.abc import Callable, Sequence
from textwrap import wrap

from rich.cells import chop_cells

from arena.report import text
from arena.report.board import Board, places
from arena.report.text import counted, for_markdown, table
from arena.report.verdict import margin, mark_of, score
from arena.scoring.measures import MEASURES, Measure
from arena.scoring.standings import Standing, as_records

CHART_WIDTH = 25
BEFORE_A_PLAYOFF = "This league chose the finalists. The play-off below decides the first places."
NUMBERS = ("Place", "Rank", "Could be", "Win share", "Chips", "Matches", "Faults")


def as_table(board: Board, verdict: str, width: int | None = None) -> str:
    """On a narrow terminal the least needed columns go, and then names wrap."""
    rows = board.contenders
    columns = _columns(board, str)
    span = board.span  # once, as it reads every row
    columns[""] = [_bar(board, row, *span) for row in rows]
    other = next(measure.heading for measure in MEASURES.values() if measure != board.measure)
    drawn = table(columns, NUMBERS)
    for heading in ("", "Matches", other, "Faults", "Could be"):
        if (
            width
            and _width(drawn) > width
            and (heading != "Could be" or _room_for_names(columns, width) < 12)
        ):
            columns.pop(heading, None)
            drawn = table(columns, NUMBERS)
    if width and _width(drawn) > width:
        room = max(_room_for_names(columns, width), 5)
        drawn = table(columns | {"Bot": ["\n".join(chop_cells(_label(row), room)) for row in rows]}, NUMBERS)

    key = '"Place" is in the result, and "Rank" in this table alone. ' if "Place" in columns else ""
    ranks = "ranks" if "Place" in columns else "places"
    key += f'"Could be" has the {ranks} that luck cannot rule out. ' if "Could be" in columns else ""
    key += (
        f"± and ━ are 95% intervals; │ is {board.measure.par}." if "" in columns else "± is a 95% interval."
    )
    top = [_title(board), board.partial, verdict, board.advice]
    excluded = [f"{row.bot}: {row.status}: {row.reason}" for row in board.excluded]
    body = [drawn, _wrapped([key], width)] if board.has_scores else []
    parts = [_wrapped(top, width), *body, _wrapped(excluded, width), _wrapped([board.caveat], width)]
    return "\n\n".join(filter(None, parts))


def _width(drawn: str) -> int:
    return len(drawn.split("\n", 2)[1])  # of the rule under the headings


def _room_for_names(columns: dict[str, Sequence[object]], width: int) -> int:
    return width - _width(table({key: cells for key, cells in columns.items() if key != "Bot"}, NUMBERS)) - 2


def _wrapped(lines: Sequence[str | None], width: int | None) -> str:
    if not width:
        return "\n".join(filter(None, lines))
    return "\n".join(
        part for line in lines if line for wrapped in wrap(line, width) for part in chop_cells(wrapped, width)
    )


def as_markdown(board: Board, verdict: str) -> str:
    excluded = "\n".join(
        f"- {for_markdown(f'{row.status}: {row.bot}: {row.reason}')}" for row in board.excluded
    )
    heading = [f"## {for_markdown(_title(board))}", board.partial, f"Result: {for_markdown(verdict)}"]
    body = table(_columns(board, for_markdown), NUMBERS, "pipe")
    return "\n\n".join(filter(None, [*heading, body, excluded, board.caveat]))


def as_csv(board: Board) -> str:
    records = as_records(board.rows)
    return text.as_csv([records[0], *map(dict.values, records)])


def as_json(board: Board) -> str:
    return text.as_json(as_records(board.rows))


def formatted(boards: Sequence[Board], run: int, output: str, width: int | None = None) -> str:
    """For people, a league and its play-off together. For programs, only the run that was asked for."""
    if output in ("csv", "json"):
        [board] = (board for board in boards if board.run.id == run)
        return as_csv(board) if output == "csv" else as_json(board)
    verdicts = [*[BEFORE_A_PLAYOFF] * (len(boards) - 1), boards[-1].verdict]
    return "\n\n\n".join(
        as_table(board, verdict, width) if output == "table" else as_markdown(board, verdict)
        for board, verdict in zip(boards, verdicts)
    )


def _title(board: Board) -> str:
    run = board.run
    parts = [board.setting]
    if not (board.seats or board.partial):
        parts.append(counted(run.matches, "match"))
    if run.trusted:
        parts.append("unconfined")
    return f"{run.title}: {', '.join(parts)}"


def _label(row: Standing) -> str:
    return f"{row.bot} ({mark})" if (mark := mark_of(row)) else row.bot


def _columns(board: Board, escape: Callable[[str], str]) -> dict[str, Sequence[object]]:
    rows = board.contenders

    def figures(measure: Measure) -> list[str]:
        margins = [margin(row, measure) for row in rows]
        width = max(map(len, margins), default=0)
        return [
            f"{score(row.figure(measure)[0], measure)} {plus_minus:>{width}}"
            for row, plus_minus in zip(rows, margins)
        ]

    measures = sorted(MEASURES.values(), key=lambda measure: measure != board.measure)
    columns: dict[str, Sequence[object]] = {
        **({"Place": [row.place or "" for row in rows]} if board.shows_places else {}),
        "Rank": [row.rank or "" for row in rows],
        "Could be": list(map(places, rows)),
        "Bot": [escape(_label(row)) for row in rows],
        **{measure.heading: figures(measure) for measure in measures},
        "Matches": [f"{row.matches:,}" for row in rows],
    }
    if any(row.decided for row in rows):
        columns["Decided"] = [row.decided or "" for row in rows]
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
