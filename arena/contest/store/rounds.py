"""The runs that a contest has played."""

import json

from sqlite_utils import Database

from arena.store.database import one, transaction, update
from arena.store.runs import Run, find_run


def latest_round(db: Database, contest: int) -> Run | None:
    query = "select max(id) from runs where contest = ? and role in ('practice', 'final')"
    number = one(db, query, [contest])
    return find_run(db, number) if number else None


def last_practice(db: Database, contest: int, before: str | None = None) -> Run | None:
    """That had finished by then."""
    query = """select max(id) from runs where contest = :contest and status = 'finished' and not pruned
        and role = 'practice' and (:before is null or finished < :before)"""
    number = one(db, query, {"contest": contest, "before": before})
    return find_run(db, number) if number else None


def rounds_with(db: Database, entrant: int) -> list[Run]:
    """Of any contest, but for those that are too old to be shown."""
    query = """select run from entries join runs on runs.id = run
        where entrant = ? and role in ('practice', 'final') and not pruned"""
    return [find_run(db, number) for [number] in db.execute(query, [entrant]).fetchall()]


def rounds_shown(db: Database) -> list[Run]:
    """Of every contest, but for those that are too old."""
    query = "select id from runs where role in ('practice', 'final') and not pruned"
    return [find_run(db, number) for [number] in db.execute(query).fetchall()]


def entrants_played(db: Database, submissions: list[int]) -> list[int]:
    """In any round: with one of these, or with one that is no version now and has not been marked so."""
    query = """select distinct entries.entrant from entries join runs on runs.id = run
        join submissions on submissions.id = submission
        where role in ('practice', 'final') and (
            submission in (select value from json_each(?))
            or (submissions.entrant is null and cannot_win is null))"""
    return [entrant for [entrant] in db.execute(query, [json.dumps(submissions)])]


def count_only(db: Database, contest: int, final: int | None) -> None:
    """Makes this the contest's final, and sets every other aside, with its play-off."""
    finals = "select id from runs where contest = :contest and role = 'final'"
    db.execute(
        f"""update runs set set_aside = iif(role = 'final', id, parent) is not :final
        where id in ({finals}) or (role = 'playoff' and parent in ({finals}))""",
        {"contest": contest, "final": final},
    )
    update(db, "contests", {"id": contest}, final=final, final_in_hand=None)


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
