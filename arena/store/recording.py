"""Writes a batch, in one transaction, so that a crash leaves whole batches or nothing."""

from sqlite_utils import Database

from arena.league.outcome import Outcome
from arena.league.schedule import Schedule
from arena.store.blocks import add_scores
from arena.store.database import transaction, update
from arena.store.entries import add_stats
from arena.store.habits import add_habits
from arena.store.runs import Run
from arena.store.stages import add_gifts
from arena.store.totals import restore_totals


def played_batches(db: Database, run: Run) -> set[tuple[int, int]]:
    return set(db.execute("select block, rotation from batches where run = ?", [run.id]))


def record_batch(db: Database, run: Run, outcome: Outcome, seconds: float) -> None:
    """A batch that is already there is passed over."""
    with transaction(db):
        key = [run.id, outcome.block.number, outcome.rotation]
        if not db.execute(
            "insert or ignore into batches (run, block, rotation) values (?, ?, ?)", key
        ).rowcount:
            return
        db.conn.executemany(
            f"insert into matches (run, match, deal, bots, scores, moves) values ({run.id:d}, ?, ?, ?, ?, ?)",
            outcome.matches,
        )
        add_scores(db, run, outcome.block, outcome.scores)
        for bot, stats in outcome.stats.items():
            add_stats(db, run, bot, stats)
        add_habits(db, run, outcome.habits, outcome.highlights)
        if outcome.gifts:
            add_gifts(db, run, outcome.gifts)
        db.execute(
            """update runs set matches = matches + ?, decisions = decisions + ?, seconds = seconds + ?
            where id = ?""",
            [len(outcome.matches), sum(stats.decisions for stats in outcome.stats.values()), seconds, run.id],
        )


def drop_stage(db: Database, run: Run, schedule: Schedule) -> None:
    """The last, with what has been played of it. A bot that was disqualified in it stays so."""
    stage = schedule.stage
    restore_totals(db, run, stage)
    for tables, column, first in (
        (["stages"], "stage", stage.number),
        (["batches", "blocks", "luck"], "block", stage.first_block),
        (["matches", "highlights"], "match", stage.first_match),
    ):
        for table in tables:
            db.execute(f"delete from {table} where run = ? and {column} >= ?", [run.id, first])
    db.execute(
        "update fault_examples set match = null where run = ? and match >= ?", [run.id, stage.first_match]
    )
    kept = stage.first_match - 1
    update(db, "runs", {"id": run.id}, matches=kept, planned_matches=kept)
