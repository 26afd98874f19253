"""A run's stages, and the pairs that were found feeding."""

import msgspec
import numpy as np
from sqlite_utils import Database

from arena.game.codes import Ints
from arena.league.schedule import Schedule, Stage
from arena.scoring.collusion.by_draws import SUMS, Evidence, Gifts
from arena.scoring.voids import Voids
from arena.store.database import insert, update
from arena.store.entries import disqualified, entries
from arena.store.runs import Run


def add_stage(db: Database, run: Run, stage: Stage) -> None:
    insert(db, "stages", {"run": run.id, "stage": stage.number, "plan": msgspec.json.encode(stage).decode()})


def schedules(db: Database, run: Run) -> list[Schedule]:
    field = entries(db, run)
    plans = db.execute("select plan from stages where run = ? order by stage", [run.id])
    stages = [msgspec.json.decode(plan, type=Stage) for [plan] in plans]
    house = [entry.bot for entry in field if entry.house]
    return [Schedule(run.league, run.seed, stage.field, house, stage) for stage in stages]


def add_gifts(db: Database, run: Run, gifts: Gifts) -> None:
    sums = gifts_in(db, run).copy()
    sums[..., gifts.bots[:, None], gifts.bots] += gifts.sums
    insert(db, "gifts", {"run": run.id, "sums": sums.data}, "replace")


def gifts_in(db: Database, run: Run) -> Ints:
    [bots] = db.execute("select count(*) from entries where run = ?", [run.id]).fetchone()
    row = db.execute("select sums from gifts where run = ?", [run.id]).fetchone()
    shape = SUMS, 2, bots, bots
    return np.frombuffer(row[0], "<i8").reshape(shape) if row else np.zeros(shape, "<i8")


def keep_apart(db: Database, run: Run, evidence: Evidence) -> None:
    insert(db, "apart", {"run": run.id, **evidence._asdict()})


def kept_apart(db: Database, run: Run) -> list[Evidence]:
    query = f"select {', '.join(Evidence._fields)} from apart where run = ? order by rowid"
    return list(map(Evidence._make, db.execute(query, [run.id])))


def voids(db: Database, run: Run) -> Voids:
    if not run.league.void_deals:
        return Voids(run.league.seats)
    entrants = {entry.bot for entry in entries(db, run) if not entry.house}
    pairs = [(pair.giver, pair.taker) for pair in kept_apart(db, run)]
    return Voids(run.league.seats, entrants.intersection(disqualified(db, run)), pairs)


def replace_stage(db: Database, run: Run, stage: Stage) -> None:
    update(db, "stages", {"run": run.id, "stage": stage.number}, plan=msgspec.json.encode(stage).decode())
