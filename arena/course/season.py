"""One table over several runs, such as a term's weeks."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.store import groups
from arena.entries.faults import Failure
from arena.errors import InputError, Tell
from arena.league.league import Role
from arena.running.contests import warn_if_hidden
from arena.scoring.standings import CannotWin
from arena.store import entrants
from arena.store.entries import entries
from arena.store.result import Result, result_of
from arena.store.runs import Run, all_runs, find_run, league_before
from arena.store.snapshot import Summary, summary


class SeasonRow(NamedTuple):
    rank: int
    bot: str
    points: float
    by_run: dict[int, float]


class Season(NamedTuple):
    runs: list[Summary]
    best: int | None  # how many of its runs count for each bot, if not all
    rows: list[SeasonRow]
    missed: set[tuple[str, int]]  # a row's bot, and a run that it was not in


def season(
    db: Database, numbers: Sequence[int], best: int | None, names: Mapping[str, str], tell: Tell
) -> Season:
    runs = _leagues(db, numbers, tell)
    _check(db, runs)
    points = {run.id: _points(result_of(db, run), _taken_back(db, run)) for run in runs}
    for week in runs:
        warn_if_hidden(db, week, tell)
        result = result_of(db, week)
        if result.contests_final:
            tell(f"Run {week.id} is not the contest's result, which is run {result.contests_final}.")
        for bot, why in result.cannot_win.items():
            if why == CannotWin.WITHDRAWN:
                tell(
                    f"{names.get(bot, bot)} was withdrawn, so it has no place and no points in run {week.id}."
                )
    for run, members in _members_to_credit(db, runs).items():
        own = {bot: score for bot, score in points[run].items() if bot not in members.values()}
        points[run] = own | {alias: points[run].get(group, 0.0) for alias, group in members.items()}
    bots = {bot for own in points.values() for bot in own}
    by_run = {bot: {run: round(own.get(bot, 0.0), 2) for run, own in points.items()} for bot in bots}
    totals = {
        bot: round(sum(sorted((own.get(bot, 0.0) for own in points.values()), reverse=True)[:best]), 2)
        for bot in bots
    }
    ascending = sorted(totals.values())
    rows = [
        SeasonRow(1 + len(bots) - bisect_right(ascending, total), names.get(bot, bot), total, by_run[bot])
        for bot, total in totals.items()
    ]
    missed = {(names.get(bot, bot), run) for bot in bots for run, own in points.items() if bot not in own}
    return Season(list(map(summary, runs)), best, sorted(rows, key=lambda row: (row.rank, row.bot)), missed)


def _leagues(db: Database, numbers: Sequence[int], tell: Tell) -> list[Run]:
    """A play-off is a part of its league's result, and never a week of its own."""
    given = [find_run(db, number) for number in numbers]
    leagues = [run for run in given if run.role != Role.PLAYOFF]
    for playoff in (run for run in given if run.role == Role.PLAYOFF):
        league = league_before(db, playoff)
        result_of(db, playoff).require_places()
        tell(f"Run {playoff.id} is a play-off, so it counts as a part of run {league.id}.")
        if league not in leagues:
            leagues.append(league)
    order = [league_before(db, run).id for run in given]
    return sorted(leagues, key=lambda run: order.index(run.id))


def _check(db: Database, runs: list[Run]) -> None:
    parents = {run.id: run.parent for run in all_runs(db) if run.role == Role.REMARK}
    weeks: dict[int | None, Run] = {}
    for run in runs:
        if run.status != "finished":
            raise InputError(f"run {run.id} is {run.status}, and only finished runs make a season")
        first: int | None = run.id
        while first in parents:
            first = parents[first]
        if first in weeks:
            raise InputError(f"runs {weeks[first].id} and {run.id} would count the same play twice; give one")
        weeks[first] = run


def _taken_back(db: Database, run: Run) -> set[str]:
    """The bots that are in a remark only because an earlier run had them by a slip."""
    return {entry.name for entry in entries(db, run) if entry.failure == Failure.TAKEN_BACK}


def _points(result: Result, left_out: set[str]) -> dict[str, float]:
    """100 times the share of the other placed bots that each beat, with ties as half."""
    result.require_places()
    places = [row.rank or 0 for row in result.placed]
    points = {
        bot: 0.0 for bot, why in result.cannot_win.items() if why != CannotWin.HOSTS and bot not in left_out
    }
    for row, place in zip(result.placed, places):
        beaten = len(places) - bisect_right(places, place)
        tied = bisect_right(places, place) - bisect_left(places, place) - 1
        points[row.bot] = 100 * (beaten + tied / 2) / (len(places) - 1) if len(places) > 1 else 100.0
    return points


def _members_to_credit(db: Database, runs: list[Run]) -> dict[int, dict[str, str]]:
    """By run and alias, each person's group. Empty unless somebody played as more than one bot."""
    labels = {entrant.id: entrant.name for entrant in entrants.all_entrants(db)}
    members = {}
    played_as = defaultdict(set)
    for run in runs:
        played = {entry.entrant for entry in entries(db, run)}
        in_group = groups.in_assignment(db, run.assignment).items()
        members[run.id] = {labels[own]: labels[group] for own, group in in_group if group in played}
        for alias, bot in ({labels[own]: labels[own] for own in played if own} | members[run.id]).items():
            played_as[alias].add(bot)
    return members if any(len(bots) > 1 for bots in played_as.values()) else {}
