"""Carries a gauntlet's results into a new run, so that it stands alone and only some need play."""

from collections.abc import Mapping

from sqlite_utils import Database

from arena.store.entries import EXAMPLE, TOTALS
from arena.store.runs import Run
from arena.store.stages import add_stage, schedules

BY_BOT = {"faults": "cause, count", "fault_examples": ", ".join(EXAMPLE), "habits": "habit, key, total"}
BY_BLOCK = {"blocks": "seats, first_deal, rotations, bots, chips, wins", "luck": "luck"}


def carry_over(db: Database, parent: Run, run: Run, scored_in: Mapping[int, Run]) -> None:
    """Each bot has the same number in the run that scored it. Its matches stay there."""
    kept = ", ".join(("sha256", "status", "failure", "reason", "resource_use", *TOTALS))
    for bot, earlier in scored_in.items():
        key = {"run": run.id, "earlier": earlier.id, "bot": bot}
        db.execute(
            f"""update entries set ({kept}, played_in, seed) = (
                select {kept}, coalesce(played_in, run), coalesce(seed, :seed)
                from entries where run = :earlier and bot = :bot)
            where run = :run and bot = :bot""",
            key | {"seed": earlier.seed},
        )
        for table, columns in BY_BOT.items():
            _copy(db, table, "bot", columns, key)
    for schedule in schedules(db, parent):
        add_stage(db, run, schedule.stage)
        for block in schedule.blocks:
            if block.entrant is not None and block.entrant in scored_in:
                key = {"run": run.id, "earlier": scored_in[block.entrant].id, "block": block.number}
                for table, columns in BY_BLOCK.items():
                    _copy(db, table, "block", columns, key)


def _copy(db: Database, table: str, by: str, columns: str, key: dict[str, int]) -> None:
    rows = f"select :run, {by}, {columns} from {table} where run = :earlier and {by} = :{by}"
    db.execute(f"insert into {table} (run, {by}, {columns}) {rows}", key)
