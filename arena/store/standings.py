"""The standings of a run: stored once it has finished, and worked out from its whole deals until then."""

from functools import partial
from itertools import product
from math import inf
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.league.league import Measure
from arena.scoring.estimates import Estimate, Figure, average, estimate, rank_ranges
from arena.store.blocks import sheets
from arena.store.conduct import conduct_in
from arena.store.database import transaction
from arena.store.runs import Run, entries, set_status

MEASURES: tuple[Measure, ...] = ("wins", "chips")


class Standing(NamedTuple):
    rank: int | None
    rank_low: int | None
    rank_high: int | None
    bot: str
    status: str  # ok, disqualified or not entered
    matches: int
    win_share: float | None
    win_share_low: float | None
    win_share_high: float | None
    chips: float | None
    chips_low: float | None
    chips_high: float | None
    faults: int
    reason: str | None
    sha256: str | None

    def figure(self, measure: Measure) -> Figure:
        if measure == "wins":
            return self.win_share, self.win_share_low, self.win_share_high
        return self.chips, self.chips_low, self.chips_high


def standings(db: Database, run: Run, seats: int | None = None) -> list[Standing]:
    """Best first. Over all table sizes, unless `seats` picks one."""
    if run.status == "failed":
        raise ArenaError(f"run {run.id} failed, and has no standings: {run.failure}")
    if seats and seats not in run.league.seats:
        sizes = ", ".join(map(str, run.league.seats))
        raise InputError(f"run {run.id} has no tables of {seats} seats; its sizes are {sizes}")
    if run.status != "finished":
        return _work_out(db, run, seats)
    table, condition = ("standings_by_seats", f"and seats = {seats:d}") if seats else ("standings", "")
    query = f"select {', '.join(Standing._fields)} from {table} where run = ? {condition} order by rowid"
    return list(map(Standing._make, db.execute(query, [run.id])))


def finish_run(db: Database, run: Run) -> None:
    overall = _work_out(db, run, None)
    sizes = run.league.seats
    by_seats = {seats: overall if len(sizes) == 1 else _work_out(db, run, seats) for seats in sizes}
    shared = {"run": run.id, "league": run.league.name}
    with transaction(db):
        db.table("standings").insert_all((shared | row._asdict() for row in overall), replace=True)
        for seats, board in by_seats.items():
            rows = (shared | {"seats": seats} | row._asdict() for row in board)
            db.table("standings_by_seats").insert_all(rows, replace=True)
        set_status(db, run, "finished")


def _work_out(db: Database, run: Run, only: int | None) -> list[Standing]:
    field, conduct, rank_by = entries(db, run), conduct_in(db, run), run.league.rank_by
    sizes = [only] if only else run.league.seats
    by_size: dict[Measure, list[Estimate]] = {measure: [] for measure in MEASURES}
    for measure, size in product(MEASURES, sizes):
        by_size[measure].append(
            estimate(partial(sheets, db, run, size, measure), len(field), measure == rank_by)
        )
    found = {measure: average(each) for measure, each in by_size.items()}
    matches = np.dot(sizes, [one.deals for one in by_size[rank_by]]).tolist()

    entrants = [entry for entry in field if not entry.house]
    reasons = {entry.bot: entry.reason or conduct[entry.bot].disqualification() for entry in entrants}
    ranks = rank_ranges(
        found[rank_by], [bot for bot in reasons if not reasons[bot] and found[rank_by].deals[bot]]
    )
    wins, chips = found["wins"].figures(0, 1), found["chips"].figures()

    board = []
    for entry in entrants:
        bot, reason = entry.bot, reasons[entry.bot]
        status = "not entered" if entry.reason else "disqualified" if reason else "ok"
        rank: tuple[int | None, int | None, int | None] = ranks.get(bot, (None, None, None))
        faults = conduct[bot].faults
        board.append(
            Standing(
                *rank, entry.name, status, matches[bot], *wins[bot], *chips[bot], faults, reason, entry.sha256
            )
        )
    return sorted(
        board, key=lambda row: (("ok", "disqualified", "not entered").index(row.status), row.rank or inf)
    )
