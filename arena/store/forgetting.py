"""Deletes runs, and gives their space back."""

from collections.abc import Sequence
from contextlib import ExitStack

from sqlite_utils import Database

from arena.course.store.remarking import hand_on_matches
from arena.store import locks
from arena.store.database import transaction
from arena.store.runs import find_run

INCREMENTAL = 2


def forget(db: Database, numbers: Sequence[int]) -> None:
    """All of them, or none. Their numbers are never used again."""
    of_runs = [
        table.name for table in db.tables if any(key.other_table == "runs" for key in table.foreign_keys)
    ]
    with ExitStack() as held, transaction(db):
        for number in dict.fromkeys(numbers):
            run = find_run(db, number)
            held.enter_context(
                locks.holding(db, f"run{number}", f"run {number} is being played; stop it first")
            )
            hand_on_matches(db, run)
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


def prune_practice(db: Database, contest: int, keep: int, on_show: int | None = None) -> None:
    """All but the latest finished practice rounds give up everything but their standings."""
    old = """select id from runs where contest = ? and role = 'practice' and status = 'finished'
        and not pruned and id is not ? order by id desc limit -1 offset ?"""
    for [number] in db.execute(old, [contest, on_show, keep]).fetchall():
        with transaction(db):
            for table in ("matches", "batches", "blocks", "luck", "habits", "highlights", "fault_examples"):
                db.execute(f"delete from {table} where run = ?", [number])
            db.execute("update runs set pruned = 1 where id = ?", [number])


def _give_back_space(db: Database) -> None:
    if db.execute("pragma auto_vacuum").fetchone() == (INCREMENTAL,):
        db.conn.executescript("pragma incremental_vacuum")
    else:  # a file that began in format 1 has to be rewritten once
        db.conn.executescript("pragma auto_vacuum = incremental; vacuum")
