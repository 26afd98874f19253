"""Carries a gauntlet's results into a new run, so that it stands alone and only some need play."""

from collections.abc import Collection

from sqlite_utils import Database

from arena.store.database import update
from arena.store.entries import EXAMPLE, TOTALS
from arena.store.runs import Run
from arena.store.stages import add_stage, schedules

BY_BOT = {"faults": "cause, count", "fault_examples": ", ".join(EXAMPLE), "habits": "habit, key, total"}
BY_BLOCK = {"blocks": "seats, first_deal, rotations, bots, chips, wins", "luck": "luck"}


def carry_over(db: Database, earlier: Run, run: Run, bots: Collection[int]) -> None:
    """Those `bots` have the same numbers in both. Their matches stay where they are."""
    kept = ", ".join(("sha256", "status", "failure", "reason", "resource_use", *TOTALS))
    for bot in bots:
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
    for schedule in schedules(db, earlier):
        add_stage(db, run, schedule.stage)
        for block in schedule.blocks:
            if block.entrant in bots:
                key = {"run": run.id, "earlier": earlier.id, "block": block.number}
                for table, columns in BY_BLOCK.items():
                    _copy(db, table, "block", columns, key)


def hand_on_matches(db: Database, run: Run) -> None:
    """Before a run is forgotten, each remark that rests on it gets the matches behind its scores."""
    query = "select bot, min(run) from entries where played_in = :run and run != :run group by bot"
    heirs = dict(db.execute(query, {"run": run.id}))
    for schedule in schedules(db, run) if heirs else ():
        for block in schedule.blocks:
            if heir := heirs.get(block.entrant):
                numbers = block.first_match, block.matches(block.seats - 1)[-1]
                db.execute(
                    "update matches set run = ? where run = ? and match between ? and ?",
                    [heir, run.id, *numbers],
                )
    for bot, heir in heirs.items():
        update(db, "entries", {"played_in": run.id, "bot": bot}, played_in=heir)


def _copy(db: Database, table: str, by: str, columns: str, key: dict[str, int]) -> None:
    rows = f"select :run, {by}, {columns} from {table} where run = :earlier and {by} = :{by}"
    db.execute(f"insert into {table} (run, {by}, {columns}) {rows}", key)
