"""How each bot plays, and the run's notable matches."""

from collections import defaultdict

from sqlite_utils import Database

from arena.scoring.habits import Habit, Highlight
from arena.store.runs import Run

Habits = dict[str, dict[int, int]]


def add_habits(db: Database, run: Run, habits: list[Habit], highlights: list[Highlight]) -> None:
    db.conn.executemany(
        f"""insert into habits (run, bot, habit, key, total) values ({run.id:d}, ?, ?, ?, ?)
        on conflict (run, bot, habit, key) do update set total = total + excluded.total""",
        habits,
    )
    db.conn.executemany(
        f"""insert into highlights (run, kind, match, seat, chips) values ({run.id:d}, ?, ?, ?, ?)
        on conflict (run, kind)
        do update set (match, seat, chips) = (excluded.match, excluded.seat, excluded.chips)
        where (excluded.chips, -excluded.match) > (chips, -match)""",
        highlights,
    )


def clear_habits(db: Database, run: Run) -> None:
    """They are totals, from which void deals cannot be taken out, so they start again."""
    for table in ("habits", "highlights"):
        db.execute(f"delete from {table} where run = ?", [run.id])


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
