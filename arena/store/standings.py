"""The standings of a run: stored once it has finished, and worked out from its whole deals until then."""

from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.scoring.standings import DISQUALIFIED, NOT_ENTERED, OK, Entrant, Estimates, Standing
from arena.store.blocks import deals_that_count
from arena.store.database import insert, transaction
from arena.store.entries import conduct_in, disqualified, entries
from arena.store.runs import Run, end_run


def standings(db: Database, run: Run, seats: int | None = None) -> list[Standing]:
    """Best first. Over all table sizes, unless `seats` picks one."""
    if run.status == "failed":
        raise ArenaError(f"run {run.id} failed, and has no standings: {run.failure}")
    if seats and seats not in run.league.seats:
        sizes = ", ".join(map(str, run.league.seats))
        raise InputError(f"run {run.id} has no tables of {seats} seats; its sizes are {sizes}")
    if run.status != "finished":
        return estimates(db, run).standings(_entrants(db, run), seats)
    table, condition = ("standings_by_seats", f"and seats = {seats:d}") if seats else ("standings", "")
    query = f"select {', '.join(Standing._fields)} from {table} where run = ? {condition} order by rowid"
    return list(map(Standing._make, db.execute(query, [run.id])))


def estimates(db: Database, run: Run) -> Estimates:
    return Estimates(deals_that_count(db, run), run.league.seats, len(entries(db, run)), run.league.measure)


def finish_run(db: Database, run: Run) -> None:
    found, entrants = estimates(db, run), _entrants(db, run)
    shared = {"run": run.id, "league": run.league.name}
    with transaction(db):
        insert(db, "standings", (shared | row._asdict() for row in found.standings(entrants)), "replace")
        for seats in run.league.seats:
            rows = (shared | {"seats": seats} | row._asdict() for row in found.standings(entrants, seats))
            insert(db, "standings_by_seats", rows, "replace")
        db.execute("delete from gifts where run = ?", [run.id])
        end_run(db, run, "finished")


def _entrants(db: Database, run: Run) -> list[Entrant]:
    conduct, out = conduct_in(db, run), disqualified(db, run)
    return [
        Entrant(
            entry.bot,
            entry.name,
            NOT_ENTERED if entry.reason else DISQUALIFIED if entry.bot in out else OK,
            conduct[entry.bot].faults,
            entry.reason or out.get(entry.bot),
            entry.sha256,
        )
        for entry in entries(db, run)
        if not entry.house
    ]
