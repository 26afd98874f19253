"""Deletes runs, and gives their space back."""

from collections.abc import Sequence
from contextlib import ExitStack

from sqlite_utils import Database

from arena.store import locks
from arena.store.announced import guarding_results
from arena.store.database import update
from arena.store.runs import Run, find_run
from arena.store.stages import schedules

INCREMENTAL = 2


def forget(db: Database, numbers: Sequence[int], confirmed: bool = True) -> None:
    """All of them, or none. Their numbers are never used again."""
    of_runs = [
        table.name for table in db.tables if any(key.other_table == "runs" for key in table.foreign_keys)
    ]
    with ExitStack() as held, guarding_results(db, confirmed):
        for number in dict.fromkeys(numbers):
            run = find_run(db, number)
            held.enter_context(
                locks.holding(db, f"run{number}", f"run {number} is being played; stop it first")
            )
            _hand_on_matches(db, run)
            for table in of_runs:
                db.execute(f"delete from {table} where run = ?", [number])
            db.execute("delete from runs where id = ?", [number])
            db.execute("insert into forgotten (run) values (?)", [number])
        drop_unused_files(db)
    _give_back_space(db)


def drop_unused_files(db: Database) -> None:
    manifests = (
        "select files from entries union select files from submissions union select files from playoff_house"
    )
    in_use = f"select value from ({manifests}), json_each(files)"
    db.execute(f"delete from files where rowid in (select rowid from files where sha256 not in ({in_use}))")


def _give_back_space(db: Database) -> None:
    if db.execute("pragma auto_vacuum").fetchone() == (INCREMENTAL,):
        db.conn.executescript("pragma incremental_vacuum")
    else:  # a file that began in format 1 has to be rewritten once
        db.conn.executescript("pragma auto_vacuum = incremental; vacuum")


def _hand_on_matches(db: Database, run: Run) -> None:
    """Before a run is forgotten, each remark that rests on it gets the matches behind its scores."""
    query = "select bot, min(run) from entries where played_in = :run and run != :run group by bot"
    heirs = dict(db.execute(query, {"run": run.id}))
    for schedule in schedules(db, run) if heirs else ():
        for block in schedule.blocks:
            if heir := heirs.get(block.entrant):
                db.execute(
                    "update matches set run = ? where run = ? and match between ? and ?",
                    [heir, run.id, block.first_match, block.last_match],
                )
    for bot, heir in heirs.items():
        update(db, "entries", {"played_in": run.id, "bot": bot}, played_in=heir)
