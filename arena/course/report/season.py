"""A season as a table in the terminal, or as a page."""

from collections.abc import Sequence

from arena.course.season import Season, SeasonRow
from arena.report.page.rendering import templates_of
from arena.report.text import table

MISSED = "-"


def scoring(season: Season) -> str:
    counts = f"Each bot's best {season.best} count." if season.best else "All the runs count."
    return (
        f"A run gives a bot 100 times the share of the other placed bots that it finished ahead of, "
        f"with ties as half. {counts}"
    ) + (f" {MISSED} marks a run that a bot was not in, which gives it no points." if season.missed else "")


def points_in(season: Season, row: SeasonRow, run: int) -> str:
    return MISSED if (row.bot, run) in season.missed else f"{row.by_run[run]:.1f}"


def as_table(season: Season) -> str:
    rows = season.rows
    columns: dict[str, Sequence[object]] = {
        "Rank": [row.rank for row in rows],
        "Bot": [row.bot for row in rows],
        "Points": [f"{row.points:.1f}" for row in rows],
        **{f"Run {run.id}": [points_in(season, row, run.id) for row in rows] for run in season.runs},
    }
    return f"{table(columns, columns.keys() - {'Bot'})}\n\n{scoring(season)}"


def as_page(season: Season) -> str:
    return (
        templates_of(__package__, points_in=points_in)
        .get_template("season.html")
        .render(season=season, scoring=scoring(season))
    )
