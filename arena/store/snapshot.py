"""All that may be published of a run. It holds no seed, code, file name, traceback or real name."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from arena.entries.faults import PUBLIC_REASONS
from arena.game.codes import Floats, Mask
from arena.league.league import League, Role
from arena.scoring.estimates import told_apart
from arena.scoring.habits import Highlight
from arena.scoring.places import without
from arena.scoring.rivals import Leads, head_to_head, over_sizes, settling
from arena.scoring.standings import CannotWin, Estimates, Standing
from arena.store.assignments import Assignment
from arena.store.entries import disqualified, entries
from arena.store.habits import Habits, habits_in, highlights_in
from arena.store.matches import Match, find_match
from arena.store.result import Result, renamed, result_of
from arena.store.runs import LeagueChoice, Run, all_runs, find_run
from arena.store.standings import estimates, matches_that_count, standings

IN_HEAD_TO_HEAD = 200  # among more, two bots seldom meet
IN_CURVES, POINTS = 5, 60


class Summary(NamedTuple):
    id: int
    league: League
    status: str
    started: str
    matches: int
    planned_matches: int | None
    seconds: float
    trusted: bool
    role: Role
    parent: int | None
    assignment: Assignment
    shaky_leads: list[int]

    @property
    def title(self) -> str:
        purpose = {
            Role.PRACTICE: "a practice round",
            Role.FINAL: "the final",
            Role.PLAYOFF: f"the play-off of run {self.parent}",
            Role.REMARK: f"a remark of run {self.parent}",
        }
        notes = filter(None, [f"run {self.id}", self.assignment.name, purpose.get(self.role)])
        return f"{self.league.name} ({', '.join(notes)})"


class PublicBot(NamedTuple):
    number: int
    house: bool
    sha256: str | None
    habits: Habits


class Snapshot(NamedTuple):
    run: Summary
    result: Result
    standings: list[Standing]
    by_size: dict[int, list[Standing]]  # if there are several
    bots: dict[str, PublicBot]
    head_to_head: dict[int | None, Leads]  # by size, and None for all; of the best ranked, in order
    told_apart: dict[int | None, Mask]  # likewise, but [bot, rival] for all of `standings`
    settling: Floats
    notable: list[tuple[Highlight, Match]]
    playoff: tuple[Summary, list[Standing]] | None = None  # that settles this run


def summary(run: Run) -> Summary:
    return Summary._make(getattr(run, name) for name in Summary._fields)


def marked_standings(
    db: Database, run: Run, result: Result, seats: int | None = None, public: bool = True
) -> list[Standing]:
    """With each bot's place. If they are `public`, with only the kind of each reason."""
    rows = result.marked(run.id, standings(db, run, seats))
    if not public:
        return rows
    out = disqualified(db, run)
    objections = {entry.bot: entry.objection or out.get(entry.bot) for entry in entries(db, run)}
    reasons = {bot: PUBLIC_REASONS[objection.failure] for bot, objection in objections.items() if objection}
    return [row._replace(reason=reasons.get(row.number)) for row in rows]


def with_names(found: Snapshot, names: Mapping[str, str]) -> Snapshot:
    """Real names in place of aliases. This one is not for publishing."""
    return found._replace(
        result=found.result.renamed(names),
        standings=renamed(found.standings, names),
        playoff=found.playoff and (found.playoff[0], renamed(found.playoff[1], names)),
        by_size={seats: renamed(rows, names) for seats, rows in found.by_size.items()},
        bots={names.get(name, name): bot for name, bot in found.bots.items()},
        notable=[
            (highlight, match._replace(bots=[names.get(bot, bot) for bot in match.bots]))
            for highlight, match in found.notable
        ],
    )


def counted_summary(db: Database, run: Run) -> Summary:
    """Without its void matches, once it has finished."""
    return summary(run)._replace(
        matches=matches_that_count(db, run) if run.status == "finished" else run.matches
    )


def snapshot(db: Database, run: Run, lists_withdrawn: bool = True) -> Snapshot:
    """A league with its play-off, whichever of them was asked for."""
    result = result_of(db, run)
    run = find_run(db, result.run)
    playoff = find_run(db, result.playoff) if result.playoff else None
    withdrawn = {
        bot for bot, why in result.cannot_win.items() if why == CannotWin.WITHDRAWN and not lists_withdrawn
    }

    def rows_of(shown: Run, seats: int | None = None) -> list[Standing]:
        rows = marked_standings(db, shown, result, seats)
        # One table size has no places beside its ranks, so there the ranks close up.
        return without(rows, withdrawn) if seats else [row for row in rows if row.bot not in withdrawn]

    run.require_matches()
    league = run.league
    habits = habits_in(db, run)
    overall = rows_of(run)
    bots = {
        entry.name: PublicBot(entry.bot, entry.house, entry.sha256, habits[entry.bot])
        for entry in entries(db, run)
    }
    ranked = [row.number for row in overall if row.rank and row.matches]
    found = estimates(db, run)
    leads: dict[int | None, Leads] = {
        seats: head_to_head(found, seats, ranked[:IN_HEAD_TO_HEAD]) for seats in league.seats
    }
    notable = [(highlight, find_match(db, run, highlight.match)) for highlight in highlights_in(db, run)]
    sizes = league.seats if len(league.seats) > 1 else ()
    return Snapshot(
        run=counted_summary(db, run),
        result=result,
        standings=overall,
        by_size={seats: rows_of(run, seats) for seats in sizes},
        bots=bots,
        head_to_head={None: over_sizes(list(leads.values())), **leads},
        told_apart={seats: _told_apart(db, run, found, seats, overall) for seats in (None, *sizes)},
        settling=settling(found, ranked[:IN_CURVES], POINTS),
        notable=[pair for pair in notable if not pair[1].void and set(pair[1].bots).isdisjoint(withdrawn)],
        playoff=playoff and (summary(playoff), rows_of(playoff)),
    )


def _told_apart(db: Database, run: Run, found: Estimates, seats: int | None, rows: list[Standing]) -> Mask:
    """By the test that gave each its range of ranks."""
    board = standings(db, run, seats)
    ranked = [row.number for row in board if row.rank]
    estimate = found.over(run.league.measure, seats)
    clear = np.zeros((len(estimate.mean),) * 2, bool)
    for bot, rivals in zip(ranked, told_apart(estimate, ranked)):
        clear[bot, ranked] = rivals
    shown = [row.number for row in rows]
    return clear[np.ix_(shown, shown)]


def run_to_publish(db: Database, run: Run) -> Run:
    """A run that has no scores yet gives way to its league's last finished one."""
    if run.status == "finished" or (
        run.status != "failed" and any(row.matches for row in standings(db, run))
    ):
        return run
    finished = [
        other
        for other in all_runs(db)
        if other.status == "finished" and LeagueChoice(run.league.name, run.assignment.name).has(other)
    ]
    return finished[-1] if finished else run
