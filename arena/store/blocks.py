"""Each deal's scores, added up over its rotations as they arrive. Standings need nothing else."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from sqlite_utils import Database

from arena.league.batch import WHOLE_WIN, Scores
from arena.league.league import Measure
from arena.league.schedule import Block
from arena.scoring.estimates import Sheet
from arena.store.runs import Run

STORED = {"bots": "<u2", "chips": "<i8", "wins": "<u2"}


def add_scores(db: Database, run: Run, block: Block, scores: Scores) -> None:
    places = block.seats if block.entrant is None else 1  # the house is not ranked
    arrays = {name: getattr(scores, name)[:places].astype(stored).ravel() for name, stored in STORED.items()}
    rotations = 1
    for row in db.query("select * from blocks where run = ? and block = ?", [run.id, block.number]):
        rotations += row["rotations"]
        for name in ("chips", "wins"):
            arrays[name] += np.frombuffer(row[name], STORED[name])
    values = [run.id, block.number, block.seats, block.deals.start, rotations]
    db.execute("replace into blocks values (?, ?, ?, ?, ?, ?, ?, ?)", [*values, *map(bytes, arrays.values())])


def sheets(db: Database, run: Run, seats: int, measure: Measure) -> Iterator[Sheet]:
    """The deals that have been played in every rotation, in order, one block's worth at a time."""
    stored, scale = STORED[measure], seats * (WHOLE_WIN if measure == "wins" else 1)
    query = (
        f"select first_deal, bots, {measure} from blocks where run = ? and seats = ? and rotations = seats"
    )
    for _, group in groupby(db.execute(f"{query} order by block", [run.id, seats]), lambda row: row[0]):
        rows = [(np.frombuffer(bots, "<u2"), np.frombuffer(totals, stored)) for _, bots, totals in group]
        if run.league.gauntlet:  # every entrant's block of the same deals
            yield Sheet(
                np.array([bots[:1] for bots, _ in rows]), np.array([totals for _, totals in rows]), scale
            )
        else:
            [(bots, totals)] = rows
            yield Sheet(bots.reshape(seats, -1), totals.reshape(seats, -1), scale)
