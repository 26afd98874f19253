"""The standings of a run: stored once it has finished, and worked out from its whole deals until then."""

from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.scoring.estimates import play_to_settle
from arena.scoring.standings import DISQUALIFIED, NOT_ENTERED, OK, Entrant, Estimates, Standing
from arena.store.blocks import deals_that_count
from arena.store.database import insert, transaction
from arena.store.entries import bot_stats, disqualified, entries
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


def play_to_find_a_winner(db: Database, run: Run, rows: list[Standing], seats: int | None) -> float | None:
    """As a multiple of what has been played, if first place is too close to call."""
    ranked = [row for row in rows if row.rank]
    if run.pruned or len(ranked) < 2 or ranked[0].rank_high == 1 or ranked[0].chips_low is None:
        return None
    number, found = (
        {each.name: each.bot for each in entries(db, run)},
        estimates(db, run).over(run.league.measure, seats),
    )
    close = [row for row in ranked[1:] if row.rank_low == 1] or ranked[1:2]
    return max(
        play_to_settle(found, number[ranked[0].bot], number[row.bot], len(ranked) - 1) for row in close
    )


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
    stats, out = bot_stats(db, run), disqualified(db, run)
    return [
        Entrant(
            entry.bot,
            entry.name,
            NOT_ENTERED if entry.reason else DISQUALIFIED if entry.bot in out else OK,
            stats[entry.bot].faults,
            entry.reason or out.get(entry.bot),
            entry.sha256,
        )
        for entry in entries(db, run)
        if not entry.house
    ]
