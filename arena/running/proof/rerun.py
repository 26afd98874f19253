"""Runs a published run again, with its own referee and planner, and with its moves in place of its bots."""

from collections.abc import Callable
from typing import NamedTuple
from zipfile import ZipFile

from sqlite_utils import Database

from arena.entries.faults import PUBLIC_REASONS, TOLERANCE, Failure, Objection, deaths_allowed
from arena.errors import tell_nobody
from arena.league.league import Entry, League, Role
from arena.running import referee
from arena.running.league_planner import LeaguePlanner
from arena.running.playoff_planner import PlayoffPlanner
from arena.running.proof.moves import PublishedMoves
from arena.running.proof.plans import OldPlanner, PublishedPacing, check_size, take_up_stage
from arena.running.proof.record import DoesNotFollow, PublishedBot, PublishedRun, moves_file
from arena.scoring.standings import DISQUALIFIED, NOT_ENTERED
from arena.store.assignments import Assignment
from arena.store.database import update
from arena.store.entries import bot_stats, disqualify, entries
from arena.store.runs import Purpose, Run, find_run, new_run
from arena.store.stages import kept_apart, schedules
from arena.store.standings import finish_run, standings

Progress = Callable[[int, int | None], None]  # matches done, and of how many


class Rerun(NamedTuple):
    run: Run
    published: PublishedRun
    is_old: bool  # whether its plan was believed
    ran_out_of_time: bool
    usual_batches: bool  # whether it was cut as for quick and small bots
    before_gaps: list[str]  # if its last stage has gaps, the order that it had without that stage


def rerun(
    db: Database,
    archive: ZipFile,
    published: PublishedRun,
    league: League,
    parent: int | None,
    is_old: bool,
    progress: Progress,
) -> Rerun:
    check_size(league, published, archive.getinfo(moves_file(published.role)).file_size)
    pacing = PublishedPacing(published)
    is_playoff = published.role == Role.PLAYOFF
    planner = OldPlanner(published) if is_old else (PlayoffPlanner if is_playoff else LeaguePlanner)(pacing)
    purpose = Purpose(published.role, Assignment(), parent)
    before_gaps: list[str] = []
    usual_batches = not any(bot.needs.freed_mb for bot in published.bots)
    with (
        new_run(db, league, purpose, _field(published), published.seed, published.trusted) as run,
        archive.open(moves_file(published.role)) as file,
    ):
        for number, bot in enumerate(published.bots):
            update(db, "entries", {"run": run.id, "bot": number}, sha256=bot.sha256)
        moves = PublishedMoves(file, with_faults=not is_old)
        referee.enter(db, run, planner, {}, 0, tell_nobody)
        goes_on = True
        while goes_on:
            run = find_run(db, run.id)
            planned = schedules(db, run)[-1]
            schedule = take_up_stage(db, run, planned.stage, published)
            usual_batches &= schedule.blocks == planned.blocks
            stages = schedule.stage.number
            # 0.3.0 kept what had been played of a play-off's later stage when its time ran out.
            may_have_gaps = is_playoff and not league.fixed_stages and 1 < stages == len(published.stages)
            order = [row.bot for row in standings(db, run) if row.rank] if may_have_gaps else []
            for _ in moves.play(db, run, schedule, may_have_gaps):
                progress(moves.played, published.matches)
            _retire(db, run, published, stages)
            if moves.played < schedule.next_match - 1:
                before_gaps = order
                break
            goes_on = referee.review(db, run, planner, schedule, tell_nobody)
        if stages < len(published.stages) or not moves.are_all_played or moves.played != published.matches:
            raise DoesNotFollow(
                f"the {published.title} has other matches than its plan and its count call for"
            )
        finish_run(db, find_run(db, run.id))
        update(
            db, "runs", {"id": run.id}, started=published.started or run.started, seconds=published.seconds
        )
    run = find_run(db, run.id)
    _check_what_was_derived(db, run, published)
    if not (is_old or is_playoff):  # whose faults may be in a stage that was dropped
        _check_faults(db, run, published, moves)
    return Rerun(run, published, is_old, pacing.ran_out_of_time, usual_batches, before_gaps)


def _objection(bot: PublishedBot) -> Objection:
    assert bot.failure
    return Objection(bot.failure, PUBLIC_REASONS[bot.failure])


def _field(published: PublishedRun) -> list[Entry]:
    """Those that were apart from the first are teams. Each is named by its first bot."""
    teams: dict[int, int] = {}
    for first, second in published.stages[0].apart:
        teams[second] = teams.setdefault(first, first)
    return [
        Entry(
            name=bot.name,
            code=None,
            house=bot.house,
            objection=_objection(bot) if bot.status == NOT_ENTERED else None,
            team=f"team {teams[number]}" if number in teams else None,
            cannot_win=bot.cannot_win,
        )
        for number, bot in enumerate(published.bots)
    ]


def _retire(db: Database, run: Run, published: PublishedRun, stages_played: int) -> None:
    """Those that the file calls disqualified, once they have played their last stage."""
    to_come = {bot for stage in published.stages[stages_played:] for bot in stage.field}
    for number, bot in enumerate(published.bots):
        if bot.status == DISQUALIFIED and number not in to_come:
            disqualify(db, run, number, _objection(bot))


def _check_what_was_derived(db: Database, run: Run, published: PublishedRun) -> None:
    derived = run.league.settings()
    for key, claimed in League.from_settings(published.settings).settings().items():
        if claimed != derived[key]:
            raise DoesNotFollow(
                f"the {published.title} has {key} {claimed!r}, "
                f"where its seal and its field give {derived[key]!r}"
            )
    if {frozenset(pair[:2]) for pair in kept_apart(db, run)} != set(map(frozenset, published.apart)):
        raise DoesNotFollow("the pairs that it seats apart are not those that its moves call for")
    for entry, bot in zip(entries(db, run), published.bots):
        if entry.status != bot.status:
            raise DoesNotFollow(
                f"{bot.name} is ranked in the {published.title}, though its faults rule it out"
            )


def _check_faults(db: Database, run: Run, published: PublishedRun, moves: PublishedMoves) -> None:
    """Time and memory leave no trace in the moves, but faults do: all but a few deaths while loading."""
    stats = bot_stats(db, run)
    for number, bot in enumerate(published.bots):
        most = stats[number].faults + deaths_allowed(stats[number].decisions)
        for_faults = bot.status == DISQUALIFIED and bot.failure == Failure.FAULTS
        if for_faults and most <= TOLERANCE * moves.sure_decisions[number]:
            raise DoesNotFollow(f"{bot.name} is disqualified for faults that its moves do not have")
