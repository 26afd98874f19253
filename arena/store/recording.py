"""Writes a run's progress. Each step is one transaction, so a crash leaves whole batches or nothing."""

import json

from sqlite_utils import Database

from arena.entries.faults import Conduct
from arena.league.batch import Outcome
from arena.store.blocks import add_scores
from arena.store.conduct import add_conduct
from arena.store.database import transaction
from arena.store.runs import Run


def record_trials(db: Database, run: Run, failed: dict[int, Conduct]) -> None:
    """`run` has the league as it will be played."""
    with transaction(db):
        for bot, conduct in failed.items():
            db.table("entries").update((run.id, bot), {"reason": conduct.objection()})
            add_conduct(db, run, bot, Conduct(examples=conduct.examples))
        settings = json.dumps(run.league.settings(), ensure_ascii=False)
        db.table("runs").update(run.id, {"settings": settings, "planned_matches": run.planned_matches})


def played_batches(db: Database, run: Run) -> set[tuple[int, int]]:
    return set(db.execute("select block, rotation from batches where run = ?", [run.id]))


def record_batch(db: Database, run: Run, outcome: Outcome, seconds: float) -> None:
    """A batch that is already there is passed over."""
    with transaction(db):
        key = [run.id, outcome.block.number, outcome.rotation]
        if not db.execute("insert or ignore into batches values (?, ?, ?)", key).rowcount:
            return
        db.conn.executemany(f"insert into matches values ({run.id:d}, ?, ?, ?, ?, ?)", outcome.matches)
        add_scores(db, run, outcome.block, outcome.scores)
        for bot, conduct in outcome.conduct.items():
            add_conduct(db, run, bot, conduct)
        db.conn.executemany(
            f"""insert into habits values ({run.id:d}, ?, ?, ?, ?)
            on conflict do update set total = total + excluded.total""",
            outcome.habits,
        )
        db.conn.executemany(
            f"""insert into highlights values ({run.id:d}, ?, ?, ?, ?)
            on conflict do update set (match, seat, chips) = (excluded.match, excluded.seat, excluded.chips)
            where (excluded.chips, -excluded.match) > (chips, -match)""",
            outcome.highlights,
        )
        db.execute(
            """update runs set matches = matches + ?, decisions = decisions + ?, seconds = seconds + ?
            where id = ?""",
            [len(outcome.matches), sum(each.decisions for each in outcome.conduct.values()), seconds, run.id],
        )
