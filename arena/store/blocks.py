"""Each deal's scores, added up over its rotations as they arrive. Standings need nothing else."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from sqlite_utils import Database

from arena.game.codes import Ints
from arena.league.schedule import Block
from arena.scoring.measures import MEASURES
from arena.scoring.scores import Scores, end_to_end, side_by_side
from arena.scoring.standings import Read
from arena.store.database import insert
from arena.store.runs import Run
from arena.store.stages import schedules, voids

STORED = {"bots": "<u2", "wins": "<u2", "chips": "<i8"}
LUCK = "<i8"


def add_scores(db: Database, run: Run, block: Block, scores: Scores) -> None:
    if run.league.gauntlet:
        scores = scores.of_places(slice(1))  # the house is not ranked
    rotations = 1
    for earlier, so_far in list(_stored(db, run, range(block.number, block.number + 1))):
        rotations = earlier + 1
        scores = scores.plus(so_far)
    arrays = {"bots": scores.bots, **dict(zip(MEASURES, scores.totals))}
    row = {"run": run.id, "block": block.number, "seats": block.seats, "first_deal": block.deals.start}
    packed = {name: arrays[name].astype(stored).tobytes() for name, stored in STORED.items()}
    insert(db, "blocks", row | {"rotations": rotations} | packed, "replace")
    if len(luck := scores.totals[len(MEASURES) :]):
        insert(
            db, "luck", {"run": run.id, "block": block.number, "luck": luck.astype(LUCK).tobytes()}, "replace"
        )


def _stored(db: Database, run: Run, blocks: range) -> Iterator[tuple[int, Scores]]:
    """With how many rotations each has."""
    rows = db.execute(
        f"""select seats, rotations, luck, {", ".join(STORED)} from blocks left join luck using (run, block)
        where run = ? and block between ? and ? order by block""",
        [run.id, blocks[0], blocks[-1]],
    )
    for seats, rotations, luck, *packed in rows:
        places = 1 if run.league.gauntlet else seats
        bots, *results = (
            np.frombuffer(data, kind).reshape(places, -1) for data, kind in zip(packed, STORED.values())
        )
        totals = [*results, *np.frombuffer(luck or b"", LUCK).reshape(-1, *bots.shape)]
        yield rotations, Scores(seats, bots, np.array(totals, np.int64))


def deals_that_count(db: Database, run: Run) -> Read:
    """Those that have been played in every rotation and are not void, in order, some at a time."""
    spans = [span for schedule in schedules(db, run) for span in schedule.spans]
    void = voids(db, run)

    def read(seats: int) -> Iterator[Scores]:
        for span in (span for span in spans if span.seats == seats):
            whole = (scores for rotations, scores in _stored(db, run, span.blocks) if rotations == seats)
            valid = (
                scores.of_deals(~lost) if lost.any() else scores
                for scores in whole
                if not (lost := void.among(seats, scores.bots)).all()
            )
            if not run.league.gauntlet:
                yield from valid
                continue
            # The entrants are put side by side, so that their shared luck can cancel.
            by_entrant = (
                end_to_end(list(parts)) for _, parts in groupby(valid, lambda scores: scores.bots[0, 0])
            )
            if done := [scores for scores in by_entrant if scores.totals.shape[2] == len(span.deals)]:
                yield side_by_side(done)

    return read


def whole_blocks(db: Database, run: Run, seats: int) -> Iterator[tuple[Block, Ints]]:
    """Those that have been played in every rotation, each with its line-ups [place, deal]."""
    for schedule in schedules(db, run):
        for block in schedule.blocks:
            for rotations, scores in _stored(db, run, range(block.number, block.number + 1)):
                if rotations == block.seats == seats:
                    yield block, scores.bots
