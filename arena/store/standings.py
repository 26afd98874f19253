"""The standings of a run: stored once it has finished, and worked out from its whole deals until then."""

from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.scoring.estimates import play_to_settle
from arena.scoring.standings import DISQUALIFIED, Contender, Estimates, Standing
from arena.store.blocks import deals_that_count
from arena.store.database import insert, transaction
from arena.store.entries import bot_stats, disqualified, disqualify, entries
from arena.store.runs import Run, end_run

ALL_SIZES = 0  # in place of a number of seats
OF_THE_ENTRY = ("bot", "status", "reason", "sha256")  # the parts of a standing that are not stored with it


def standings(db: Database, run: Run, seats: int | None = None) -> list[Standing]:
    """Best first. Over all table sizes, unless `seats` picks one."""
    if run.status == "failed":
        raise ArenaError(f"run {run.id} failed, and has no standings: {run.failure}")
    if seats and seats not in run.league.seats:
        sizes = ", ".join(map(str, run.league.seats))
        raise InputError(f"run {run.id} has no tables of {seats} seats; its sizes are {sizes}")
    if run.status != "finished":
        return estimates(db, run).standings(_contenders(db, run), seats)
    query = (
        f"select {', '.join(Standing._fields)} from named_results where run = ? and seats = ? order by place"
    )
    return list(map(Standing._make, db.execute(query, [run.id, seats or ALL_SIZES])))


def latest_standings(db: Database, contest: int, entrant: int) -> dict[int, tuple[int, Standing]]:
    """By each submission that has played: the last round that it was in, and how it did."""
    query = f"""select submission, run, {", ".join(Standing._fields)} from named_results
        where seats = {ALL_SIZES} and submission in (select id from submissions where entrant = ?)
        and run in (select id from runs where contest = ? and role in ('practice', 'final')) order by run"""
    return {
        submission: (run, Standing._make(row))
        for submission, run, *row in db.execute(query, [entrant, contest])
    }


def estimates(db: Database, run: Run) -> Estimates:
    return Estimates(deals_that_count(db, run), run.league.seats, len(entries(db, run)), run.league.measure)


def play_to_find_a_winner(db: Database, run: Run, rows: list[Standing], seats: int | None) -> float | None:
    """As a multiple of what has been played, if first place is too close to call."""
    ranked = [row for row in rows if row.rank]
    if run.pruned or len(ranked) < 2 or ranked[0].rank_high == 1 or ranked[0].chips_low is None:
        return None
    number = {entry.name: entry.bot for entry in entries(db, run)}
    found = estimates(db, run).over(run.league.measure, seats)
    close = [row for row in ranked[1:] if row.rank_low == 1] or ranked[1:2]
    return max(
        play_to_settle(found, number[ranked[0].bot], number[row.bot], len(ranked) - 1) for row in close
    )


def finish_run(db: Database, run: Run) -> None:
    found = estimates(db, run)
    with transaction(db):
        for bot, objection in disqualified(db, run).items():
            disqualify(db, run, bot, objection)
        contenders = _contenders(db, run)
        number = {contender.bot: contender.number for contender in contenders}
        for seats in (ALL_SIZES, *run.league.seats):
            for place, row in enumerate(found.standings(contenders, seats)):
                figures = {name: value for name, value in row._asdict().items() if name not in OF_THE_ENTRY}
                key = {"run": run.id, "seats": seats, "bot": number[row.bot], "place": place}
                insert(db, "results", key | figures, "replace")
        db.execute("delete from gifts where run = ?", [run.id])
        end_run(db, run, "finished")


def _contenders(db: Database, run: Run) -> list[Contender]:
    stats = bot_stats(db, run)
    out = disqualified(db, run)
    return [
        Contender(
            number=entry.bot,
            bot=entry.name,
            status=DISQUALIFIED if entry.bot in out else entry.status,
            faults=stats[entry.bot].faults,
            reason=out[entry.bot].reason if entry.bot in out else entry.reason,
            sha256=entry.sha256,
        )
        for entry in entries(db, run)
        if not entry.house
    ]
