"""The standings of a run: stored once it has finished, and worked out from its whole deals until then."""

import json
from functools import cache

from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.league.league import Role
from arena.scoring.collusion.by_results import lead_holds
from arena.scoring.estimates import play_to_settle
from arena.scoring.playoff import Playoff
from arena.scoring.standings import DISQUALIFIED, OK, Contender, Estimates, Standing
from arena.store import seals
from arena.store.blocks import deals_that_count
from arena.store.database import insert, transaction, update
from arena.store.entries import bot_stats, disqualified, disqualify, entries
from arena.store.matches import hash_of_moves
from arena.store.runs import Run, end_run, league_before
from arena.store.stages import schedules, voids

ALL_SIZES = 0  # in place of a number of seats
OF_THE_RUN = Standing._fields[: Standing._fields.index("place")]  # the rest are the result's
OF_THE_ENTRY = ("bot", "number", "status", "reason", "sha256")  # and these are not stored with its figures


def standings(db: Database, run: Run, seats: int | None = None) -> list[Standing]:
    """Best first. Over all table sizes, unless `seats` picks one."""
    if run.status == "failed":
        raise ArenaError(f"run {run.id} failed, and has no standings: {run.failure}")
    if seats and seats not in run.league.seats:
        sizes = ", ".join(map(str, run.league.seats))
        raise InputError(f"run {run.id} has no tables of {seats} seats; its sizes are {sizes}")
    if run.status != "finished":
        return [row._replace(decided=None) for row in _ranked(db, run, estimates(db, run), seats)]
    query = f"select {', '.join(OF_THE_RUN)} from named_results where run = ? and seats = ? order by place"
    return [Standing(*row) for row in db.execute(query, [run.id, seats or ALL_SIZES])]


def matches_that_count(db: Database, run: Run) -> int:
    void = voids(db, run)
    if run.pruned or run.league.gauntlet or not (void.disqualified or void.apart):
        return run.matches
    read = deals_that_count(db, run)
    return sum(seats * scores.totals.shape[2] for seats in run.league.seats for scores in read(seats))


def estimates(db: Database, run: Run) -> Estimates:
    return Estimates(deals_that_count(db, run), run.league.seats, len(entries(db, run)), run.league.measure)


def play_to_find_a_winner(db: Database, run: Run, rows: list[Standing], seats: int | None) -> float | None:
    """As a multiple of what has been played, if first place is too close to call."""
    ranked = [row for row in rows if row.rank]
    if (
        run.pruned
        or run.role == Role.PLAYOFF
        or len(ranked) < 2
        or ranked[0].rank_high == 1
        or ranked[0].chips_low is None
    ):
        return None
    found = estimates(db, run).over(run.league.measure, seats)
    close = [row for row in ranked[1:] if row.rank_low == 1] or ranked[1:2]
    return max(play_to_settle(found, ranked[0].number, row.number, len(ranked) - 1) for row in close)


def finish_run(db: Database, run: Run) -> None:
    found = estimates(db, run)
    with transaction(db):
        for bot, objection in disqualified(db, run).items():
            disqualify(db, run, bot, objection)
        shaky = []
        for seats in (ALL_SIZES, *run.league.seats):
            rows = _ranked(db, run, found, seats)
            ranked = [row.number for row in rows if row.rank]
            has_winner = len(ranked) > 2 and rows[0].rank_high == 1 and not run.league.gauntlet
            if has_winner and not lead_holds(found, [seats] if seats else run.league.seats, ranked):
                shaky.append(seats)
            for place, row in enumerate(rows):
                figures = {name: getattr(row, name) for name in OF_THE_RUN if name not in OF_THE_ENTRY}
                key = {"run": run.id, "seats": seats, "bot": row.number, "place": place}
                insert(db, "results", key | figures, "replace")
        db.execute("delete from gifts where run = ?", [run.id])
        update(db, "runs", {"id": run.id}, shaky_leads=json.dumps(shaky))
        end_run(db, run, "finished")
        seals.spend(db, run)


def playoff_so_far(db: Database, run: Run, found: Estimates, seats: int | None = None) -> Playoff:
    """A play-off's finalists are numbered in the order that they were entered."""
    playing = [contender.number for contender in _contenders(db, run) if contender.status == OK]
    if not run.league.fixed_stages:  # it is from 0.3.0, which went by results alone, and it keeps its order
        return Playoff(found, playing, run.league.places, run.league.rules, seats)
    spans = [(schedule, span) for schedule in schedules(db, run) for span in schedule.spans]

    @cache
    def moves_of(bot: int) -> list[bytes | None]:
        return [hash_of_moves(db, run, schedule.matches_of(bot, span)) for schedule, span in spans]

    def same_moves(bot: int, other: int) -> bool:
        shared = (pair for pair in zip(moves_of(bot), moves_of(other)) if all(pair))
        return all(own == its for own, its in shared)

    names = [entry.name for entry in entries(db, run)]
    league = league_before(db, run)
    ranks = {row.bot: row.rank or 0 for row in standings(db, league)} if league is not run else {}
    league_ranks = [ranks.get(names[bot], 0) for bot in playing]
    return Playoff(found, playing, run.league.places, run.league.rules, seats, same_moves, league_ranks)


def _ranked(db: Database, run: Run, found: Estimates, seats: int | None) -> list[Standing]:
    if run.role == Role.PLAYOFF:
        return playoff_so_far(db, run, found, seats).standings(_contenders(db, run))
    return found.standings(_contenders(db, run), seats)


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
