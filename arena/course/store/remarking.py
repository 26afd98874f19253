"""Carries a gauntlet's results into a new run, so that it stands alone and only some need play."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec
import numpy as np
from sqlite_utils import Database

from arena.league.schedule import Schedule
from arena.store.blocks import STORED
from arena.store.database import insert, one, update
from arena.store.entries import EXAMPLE, TOTALS
from arena.store.runs import Run
from arena.store.stages import add_stage, schedules

BY_BOT = {"faults": "cause, count", "fault_examples": ", ".join(EXAMPLE), "habits": "habit, key, total"}
BY_BLOCK = {"blocks": "seats, first_deal, rotations, bots, chips, wins", "luck": "luck"}


class Score(NamedTuple):
    """Where some code was scored."""

    run: Run
    bot: int  # its number there
    submission: int | None = None


def carry_over(db: Database, parent: Run, run: Run, scores: Mapping[int, Score]) -> None:
    """`scores` is by each bot's number in the new run. Where that is the same, its matches stay put."""
    for bot, score in scores.items():
        _copy_entry(db, score, run, bot)
    same = {bot: score for bot, score in scores.items() if score.bot == bot}
    for schedule in schedules(db, parent):
        add_stage(db, run, schedule.stage)
        for block in schedule.blocks:
            if block.entrant is not None and block.entrant in same:
                _copy(db, BY_BLOCK, "block", (same[block.entrant].run, block.number), (run, block.number))
    for bot in scores.keys() - same.keys():
        _renumber(db, scores[bot], run, bot)


def _copy_entry(db: Database, score: Score, run: Run, bot: int) -> None:
    kept = ", ".join(("sha256", "status", "failure", "reason", "resource_use", *TOTALS))
    db.execute(
        f"""update entries set ({kept}, played_in, seed) = (
            select {kept}, coalesce(played_in, run), coalesce(seed, :seed)
            from entries where run = :earlier and bot = :was)
        where run = :run and bot = :bot""",
        {"run": run.id, "bot": bot, "earlier": score.run.id, "was": score.bot, "seed": score.run.seed},
    )
    _copy(db, BY_BOT, "bot", (score.run, score.bot), (run, bot))


def _renumber(db: Database, score: Score, run: Run, bot: int) -> None:
    """Blocks and matches hold a bot's number. So under another, it gets stages of its own, with copies."""
    played_in = one(db, "select played_in from entries where run = ? and bot = ?", [run.id, bot])
    for schedule in schedules(db, score.run):
        blocks = [block for block in schedule.blocks if block.entrant == score.bot]
        is_stored = "select 1 from blocks where run = ? and block = ?"
        if not any(one(db, is_stored, [score.run.id, block.number]) for block in blocks):
            continue
        for old, new in zip(blocks, _stage_for_one(db, schedule, score.bot, run, bot).blocks, strict=True):
            _copy(db, BY_BLOCK, "block", (score.run, old.number), (run, new.number))
            bots = np.full(len(new.deals), bot, STORED["bots"]).tobytes()
            update(db, "blocks", {"run": run.id, "block": new.number}, bots=bots)
            shift = new.first_match - old.first_match
            query = "select * from matches where run = ? and match between ? and ?"
            for row in list(db.query(query, [played_in, old.first_match, old.last_match])):
                lineup = [bot if each == score.bot else each for each in msgspec.json.decode(row["bots"])]
                row |= {
                    "run": run.id,
                    "match": row["match"] + shift,
                    "bots": msgspec.json.encode(lineup).decode(),
                }
                insert(db, "matches", row)
            db.execute(
                """update fault_examples set match = match + ?
                where run = ? and bot = ? and match between ? and ?""",
                [shift, run.id, bot, old.first_match, old.last_match],
            )
    update(db, "entries", {"run": run.id, "bot": bot}, played_in=run.id)


def _stage_for_one(db: Database, model: Schedule, was: int, run: Run, bot: int) -> Schedule:
    """A further stage, in which `bot` has the blocks that `was` had in the model."""
    last = schedules(db, run)[-1]
    place = model.stage.field.index(was)
    stage = msgspec.structs.replace(
        model.stage,
        field=[bot],
        tables={seats: [tables[place]] for seats, tables in model.stage.tables.items()},
        number=last.stage.number + 1,
        first_block=last.next_block,
        first_deal=last.next_deal,
        first_match=last.next_match,
    )
    add_stage(db, run, stage)
    return schedules(db, run)[-1]


def _copy(db: Database, tables: dict[str, str], by: str, old: tuple[Run, int], new: tuple[Run, int]) -> None:
    for table, columns in tables.items():
        rows = f"select ?, ?, {columns} from {table} where run = ? and {by} = ?"
        db.execute(
            f"insert into {table} (run, {by}, {columns}) {rows}", [new[0].id, new[1], old[0].id, old[1]]
        )
