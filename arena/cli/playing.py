"""Commands that play a league."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import progress_bar, show, tell, width

if TYPE_CHECKING:
    from sqlite_utils import Database

    from arena.store.runs import Run
    from arena.tasks.running.run import Runner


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
    from arena.tasks.running import run as task
    from arena.tasks.worker_options import WorkerOptions

    with task.start(
        database, read_league_file(league), seed, WorkerOptions(trusted, workers, cluster), tell
    ) as runner:
        play(runner, database, cluster)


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
    from arena.store.database import for_reading
    from arena.store.runs import all_runs, find_run
    from arena.tasks.running import run as task
    from arena.tasks.worker_options import WorkerOptions

    with for_reading(database) as db:
        found = find_run(db, number)
        if found.ended:
            others = [str(run.id) for run in all_runs(db) if run.status == "interrupted"]
            waiting = f" These are interrupted, and --run picks one: {', '.join(others)}." if others else ""
            tell(f"Run {found.id} has ended already.{waiting}")
            return _show_standings(db, found)
    with task.resume(database, found.id, WorkerOptions(trusted, workers, cluster), tell) as runner:
        play(runner, database, cluster)


@click.command()
@click.argument("runs", nargs=-1, required=True, type=options.NUMBER, metavar="RUN...")
@options.database
def forget(runs: tuple[int, ...], database: Path) -> None:
    """Delete runs for good, and give their space back.

    \b
    Example:
      arena forget 3 4
    """
    from arena.store import forgetting
    from arena.store.database import for_writing

    before = database.stat().st_size if database.is_file() else 0
    with for_writing(database) as db:
        forgetting.forget(db, runs)
    sizes = f"{before / 1e6:,.1f} MB to {database.stat().st_size / 1e6:,.1f} MB"
    tell(f"Forgot run {', '.join(map(str, runs))}. {database} went from {sizes}.")


def play(runner: "Runner", database: Path, cluster: str | None) -> None:
    from arena.tasks.running.referee import RunFailed

    hint = f"What was played is saved. To go on: {_resume_command(runner.run, database, cluster)}"
    try:
        with progress_bar() as show_progress:
            while progress := runner.advance():
                show_progress(*progress)
    except BaseException as error:
        if not isinstance(error, RunFailed):
            error.add_note(hint)
        raise
    _show_standings(runner.db, runner.run)


def _show_standings(db: "Database", run: "Run") -> None:
    from arena.report.board import Board
    from arena.report.leaderboard import as_table
    from arena.store.snapshot import leaderboard

    board = Board(*leaderboard(db, run))
    show(as_table(board, width()))
    if any(row.faults or row.reason for row in board.rows):
        tell("`arena faults` shows what went wrong.")


def _resume_command(run: "Run", database: Path, cluster: str | None) -> str:
    words = ["arena", "resume", "--run", str(run.id)]
    words += ["--db", str(database)] if database != options.DEFAULT_DATABASE else []
    return shlex.join(
        words + (["--trusted"] if run.trusted else []) + (["--cluster", cluster] if cluster else [])
    )
