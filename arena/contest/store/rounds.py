"""The runs that a contest has played."""

from datetime import datetime

from sqlite_utils import Database

from arena.store.database import as_stored, one, transaction
from arena.store.runs import Run, find_run


def latest_round(db: Database, contest: int) -> Run | None:
    query = "select max(id) from runs where contest = ? and role in ('practice', 'final')"
    number = one(db, query, [contest])
    return find_run(db, number) if number else None


def last_round_before(db: Database, contest: int, time: datetime | None = None) -> Run | None:
    """That had finished by then. A final counts once it has been announced."""
    query = """select max(id) from runs where contest = :contest and status = 'finished' and not pruned
        and role in ('practice', 'final')
        and id is not (select final_in_hand from contests where id = :contest)
        and (:time is null or finished < :time)"""
    number = one(db, query, {"contest": contest, "time": time and as_stored(time)})
    return find_run(db, number) if number else None


def round_before(db: Database, run: Run) -> Run | None:
    query = (
        "select max(id) from runs where contest = ? and id < ? and role = 'practice' and status = 'finished'"
    )
    number = one(db, query, [run.assignment.contest, run.id])
    return find_run(db, number) if number else None


def prune_practice(db: Database, contest: int, keep: int, on_show: int | None = None) -> None:
    """All but the latest finished practice rounds give up everything but their standings."""
    old = """select id from runs where contest = ? and role = 'practice' and status = 'finished'
        and not pruned and id is not ? order by id desc limit -1 offset ?"""
    for [number] in db.execute(old, [contest, on_show, keep]).fetchall():
        with transaction(db):
            for table in ("matches", "batches", "blocks", "luck", "habits", "highlights", "fault_examples"):
                db.execute(f"delete from {table} where run = ?", [number])
            db.execute("update runs set pruned = 1 where id = ?", [number])
