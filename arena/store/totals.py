"""A play-off's totals as each stage begins, so that a stage that is dropped can be taken out of them."""

import json

from sqlite_utils import Database

from arena.league.schedule import Stage
from arena.scoring.standings import DISQUALIFIED
from arena.store.database import insert, one, update
from arena.store.entries import TOTALS, entries
from arena.store.runs import Run

TABLES = ("faults", "habits", "highlights")


def keep_totals(db: Database, run: Run, stage: Stage) -> None:
    totals = {table: list(db.query(f"select * from {table} where run = ?", [run.id])) for table in TABLES}
    totals["entries"] = list(
        db.query(f"select {', '.join(TOTALS)} from entries where run = ? order by bot", [run.id])
    )
    totals["runs"] = [{"decisions": run.decisions}]
    update(db, "stages", {"run": run.id, "stage": stage.number}, totals_before=json.dumps(totals))


def restore_totals(db: Database, run: Run, stage: Stage) -> None:
    """A bot that was disqualified keeps its faults, as they are the reason."""
    kept = one(db, "select totals_before from stages where run = ? and stage = ?", [run.id, stage.number])
    if kept is None:
        return
    totals = json.loads(kept)
    update(db, "runs", {"id": run.id}, **totals["runs"][0])
    for table in ("habits", "highlights"):
        db.execute(f"delete from {table} where run = ?", [run.id])
        for row in totals[table]:
            insert(db, table, row)
    for bot in (entry.bot for entry in entries(db, run) if entry.status != DISQUALIFIED):
        update(db, "entries", {"run": run.id, "bot": bot}, **totals["entries"][bot])
        db.execute("delete from faults where run = ? and bot = ?", [run.id, bot])
        for row in (row for row in totals["faults"] if row["bot"] == bot):
            insert(db, "faults", row)
        db.execute(
            "delete from fault_examples where run = ? and bot = ? and match >= ?",
            [run.id, bot, stage.first_match],
        )
