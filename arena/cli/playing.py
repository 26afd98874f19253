"""Commands that play a league."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import asking_first, progress_bar, show, tell, width

if TYPE_CHECKING:
    from sqlite_utils import Database

    from arena.running.runner import Runner
    from arena.running.worker_options import WorkerOptions
    from arena.store.runs import LeagueChoice, Run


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
    from arena.running import run as task
    from arena.running.worker_options import WorkerOptions

    chosen = WorkerOptions(trusted, workers, cluster)
    with task.start(database, read_league_file(league), seed, chosen, tell) as runner:
        play(runner, database, chosen)


@click.command()
@options.run
@options.workers
@options.trusted
@options.cluster
@options.yes
@options.database
def resume(
    number: int | None, workers: int | None, trusted: bool, cluster: str | None, yes: bool, database: Path
) -> None:
    """Finish an interrupted run from what the database holds.

    \b
    Example:
      arena resume --run 3
    """
    from arena.running import run as task
    from arena.running.worker_options import WorkerOptions
    from arena.store.database import for_reading
    from arena.store.runs import all_runs, find_run, latest_replay

    chosen = WorkerOptions(trusted, workers, cluster)
    with for_reading(database) as db:
        found = find_run(db, number or latest_replay(db))
        if found.ended:
            others = [str(run.id) for run in all_runs(db) if run.status == "interrupted"]
            waiting = f" These are interrupted, and --run picks one: {', '.join(others)}." if others else ""
            tell(f"Run {found.id} has ended already.{waiting}")
            return _after(db, found, database, chosen)

    def go_on(confirmed: bool) -> None:
        with task.resume(database, found.id, chosen, tell, confirmed) as runner:
            play(runner, database, chosen)

    asking_first(go_on, yes)


@click.command()
@options.run
@options.league_name
@click.option("--places", type=click.IntRange(1, 100), metavar="N", help="How many to settle.  [default: 3]")
@click.option(
    "--house",
    multiple=True,
    metavar="BOT",
    help="An opponent; repeat it for more.  [default: the bundled bots]",
)
@options.minutes("The most that it may take, after 500 deals.  [default: 5]")
@options.workers
@options.trusted
@options.cluster
@options.yes
@options.database
def playoff(
    number: int | None,
    league: "LeagueChoice | None",
    places: int | None,
    house: tuple[str, ...],
    minutes: float | None,
    workers: int | None,
    trusted: bool,
    cluster: str | None,
    yes: bool,
    database: Path,
) -> None:
    """Settle the first places of a finished league.

    The finalists never meet, so no friend can help.

    \b
    Example:
      arena playoff --places 1 --minutes 2
    """
    from arena.running import playoff as task
    from arena.running.bots import find_bot
    from arena.running.worker_options import WorkerOptions
    from arena.store.database import for_reading
    from arena.store.runs import find_run

    with for_reading(database) as db:
        number = find_run(db, number, league).id
    wanted = task.Wanted(places, [find_bot(bot, database) for bot in house], minutes)
    chosen = WorkerOptions(trusted, workers, cluster)

    def settle(confirmed: bool) -> None:
        with task.start(database, number, wanted._replace(confirmed=confirmed), chosen, tell) as runner:
            play(runner, database, chosen)

    asking_first(settle, yes)


def play(runner: "Runner", database: Path, workers: "WorkerOptions") -> None:
    """To its end, and then the play-off if its league has one."""
    from arena.running.referee import RunFailed

    hint = f"What was played is saved. To go on: {_resume_command(runner.run, database, workers.cluster)}"
    try:
        with progress_bar() as show_progress:
            while progress := runner.advance():
                show_progress(*progress)
    except BaseException as error:
        if not isinstance(error, RunFailed):
            error.add_note(hint)
        raise
    _after(runner.db, runner.run, database, workers)


def _after(db: "Database", run: "Run", database: Path, workers: "WorkerOptions") -> None:
    from arena.entries.faults import TAKEN_BACK, WITHDRAWN
    from arena.report.board import boards_of
    from arena.report.leaderboard import formatted
    from arena.running import playoff as task

    if task.is_due(db, run):
        with task.start(database, run.id, task.Wanted(), workers, tell) as runner:
            return play(runner, database, workers)
    boards = boards_of(db, run)
    show(formatted(boards, run.id, "table", width()))
    faultless = (None, WITHDRAWN.reason, TAKEN_BACK.reason)
    if any(row.faults or row.reason not in faultless for board in boards for row in board.rows):
        tell("`arena faults` shows what went wrong.")


def _resume_command(run: "Run", database: Path, cluster: str | None) -> str:
    words = ["arena", "resume", "--run", str(run.id)]
    words += ["--db", str(database)] if database != options.DEFAULT_DATABASE else []
    return shlex.join(
        words + (["--trusted"] if run.trusted else []) + (["--cluster", cluster] if cluster else [])
    )
