"""Commands that play a league."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import progress_bar, show, tell
from arena.errors import InputError

if TYPE_CHECKING:
    from sqlite_utils import Database

    from arena.store.runs import Run
    from arena.workers.pool import Pool


@click.command()
@click.argument("league", type=options.PATH)
@options.workers
@options.seed
@options.trusted
@options.cluster
@options.database
def run(
    league: Path, workers: int | None, seed: str | None, trusted: bool, cluster: str | None, database: Path
) -> None:
    """Play a league and print its standings.

    A LEAGUE that is not found here is looked for in tournaments/.

    \b
    Example:
      arena run league.toml
    """
    from arena.league.file import read_league_file
    from arena.store.database import for_writing
    from arena.store.runs import create_run
    from arena.tasks.run import field_of, fresh_seed

    file = read_league_file(league)
    field = field_of(file, database, tell)
    _require_safety(trusted or bool(cluster), database, file.path)
    with _hint_on_failure() as hints, for_writing(database, create=True) as db:
        started = create_run(
            db, file.league.for_field_of(len(field)), field, seed or file.seed or fresh_seed(), trusted
        )
        hints.append(_resume_command(started, database, cluster))
        _play(db, started, workers, cluster)


@click.command()
@options.run
@options.workers
@options.trusted
@options.cluster
@options.database
def resume(
    number: int | None, workers: int | None, trusted: bool, cluster: str | None, database: Path
) -> None:
    """Finish an interrupted run from what the database holds.

    \b
    Example:
      arena resume --run 3
    """
    from arena.store.database import for_writing
    from arena.store.runs import all_runs, claim_run, find_run

    with _hint_on_failure() as hints, for_writing(database) as db:
        found = find_run(db, number)
        if found.status in ("finished", "failed"):
            others = [str(each.id) for each in all_runs(db) if each.status == "interrupted"]
            waiting = f" These are interrupted, and --run picks one: {', '.join(others)}." if others else ""
            tell(f"Run {found.id} has ended already.{waiting}")
            return _show_standings(db, found.id)
        if found.trusted and not trusted:  # a database from elsewhere must not be able to lift confinement
            raise InputError(f"run {found.id} was started with --trusted; add that to resume it unconfined")
        _require_safety(trusted or bool(cluster), database)
        claimed = claim_run(db, found.id, trusted)
        hints.append(_resume_command(claimed, database, cluster))
        _play(db, claimed, workers, cluster)


def local_pool(trusted: bool, workers: int | None = None) -> "Pool":
    from arena.workers.pool import Pool

    _require_safety(trusted)
    return Pool(workers)


def _require_safety(waived: bool, *secrets: Path) -> None:
    from arena.sandbox import confinement

    if not waived:
        confinement.require()
        for path in secrets:
            confinement.require_hidden(path)


def _play(db: "Database", run: "Run", workers: int | None, cluster: str | None) -> None:
    from arena.store.runs import entries
    from arena.tasks.run import noting_the_end, play_run
    from arena.workers.cluster import Cluster
    from arena.workers.pool import Pool, usual_size

    at_once = sum(entry.house or not run.league.gauntlet for entry in entries(db, run))
    crew = Cluster(cluster) if cluster else Pool(workers or usual_size(at_once))
    with noting_the_end(db, run), crew, progress_bar() as progress:
        play_run(db, run, crew, progress, tell)
    _show_standings(db, run.id)


def _show_standings(db: "Database", number: int) -> None:
    from arena.report.board import Board
    from arena.report.leaderboard import as_table
    from arena.store.runs import find_run
    from arena.store.standings import standings

    ended = find_run(db, number)
    board = Board(ended, standings(db, ended))
    show(as_table(board))
    if any(row.faults or row.reason for row in board.rows):
        tell("`arena faults` shows what went wrong.")


def _resume_command(run: "Run", database: Path, cluster: str | None) -> str:
    words = ["arena", "resume", "--run", str(run.id)]
    words += ["--db", str(database)] * (database != options.DEFAULT_DATABASE)
    return shlex.join(words + ["--trusted"] * run.trusted + (["--cluster", cluster] if cluster else []))


@contextmanager
def _hint_on_failure() -> Iterator[list[str]]:
    from arena.tasks.run import RunFailed

    commands: list[str] = []
    try:
        yield commands
    except BaseException as error:
        if commands and not isinstance(error, RunFailed):
            error.add_note(f"What was played is saved. To go on: {commands[0]}")
        raise
