"""Commands for submitted bots."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena import products
from arena.cli import options
from arena.cli.console import asking_first, progress_bar, show, show_json, tell
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.store.runs import LeagueChoice


@click.command()
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="BOT...")
@click.option("--name", help="The name for one bot.  [default: that of its file]")
@click.option("--to", "address", metavar="URL", help="Upload it to a contest, with the token in ARENA_TOKEN.")
@click.option(
    "--replaces",
    type=click.IntRange(0, 10**9),
    metavar="N",
    help="With --to, stop if a version after N is there.",
)
@options.assignment
@options.league
@options.yes
@options.trusted
@options.database
def submit(
    paths: tuple[Path, ...],
    name: str | None,
    address: str | None,
    replaces: int | None,
    assignment: str | None,
    league: Path | None,
    yes: bool,
    trusted: bool,
    database: Path,
) -> None:
    """Try files, folders and zips, and keep those that can play.

    They enter every league that has submissions = true, and the same assignment or none.

    \b
    Example:
      arena submit handins/*
    """
    from arena.league.file import read_league_file
    from arena.report.effects import as_text
    from arena.running import submit as task
    from arena.running.effects import Effects
    from arena.running.worker_options import WorkerOptions
    from arena.store.database import files_of, for_writing

    if address:
        if len(paths) > 1 or name or assignment:
            raise InputError("--to takes one bot, which plays under the name that your token belongs to")
        products.load("contest.commands").submit_to(paths[0], address, replaces, database)
        return
    if replaces is not None:
        raise InputError("--replaces is for an upload to a contest, with --to")
    file = read_league_file(league) if league else None
    intake = task.Intake(
        task.destination(assignment, file), file and file.league, trusted, alone=len(paths) == 1
    )
    hand_ins = task.read_hand_ins(paths, name, files_of(database), tell)

    def store(confirmed: bool) -> tuple[list[task.Receipt], Effects]:
        with (
            WorkerOptions(trusted).workers(database, league) as pool,
            for_writing(database, create=True) as db,
            progress_bar() as progress,
        ):
            return task.submit(db, hand_ins, intake, pool, partial(progress, "tried"), confirmed, tell)

    receipts, effects = asking_first(store, yes)
    words = ["accepted" if receipt.status == "unchanged" else receipt.status for receipt in receipts]
    for word, receipt in zip(words, receipts):
        origin = f" [{receipt.read.origin}]" if word == "refused" else ""
        show(f"{word:<8}  {receipt.read.name}: {receipt.words}{origin}")
    if effects:
        tell(as_text(effects))
    accepted, refused = words.count("accepted"), words.count("refused")
    rules = f"the rules of {league}" if league else "classic rules"
    where = f" for {intake.assignment.name}" if intake.assignment.name else ""
    hint = " `arena check` on a file says more." if refused else ""
    tell(f"{accepted} accepted and {refused} refused{where}, under {rules}.{hint}")
    sys.exit(1 if refused else 0)


@click.command()
@options.output_format("table", "json")
@options.database
def bots(output: str, database: Path) -> None:
    """List the submitted bots that are in play.

    \b
    Example:
      arena bots
    """
    from arena.report.text import records
    from arena.running.in_play import listing
    from arena.store.database import for_reading

    with for_reading(database) as db:
        rows = listing(db)
    if output == "json":
        return show_json(rows)
    show(
        records([row | {"sha256": row["sha256"][:12]} for row in rows], hide_empty=True)
        or "No submitted bot is in play."
    )


@click.command()
@click.argument("name")
@click.option("--assignment", metavar="NAME", help="Needed if it is in play in several.")
@options.league_choice("In place of --assignment, that of this league.")
@click.option(
    "--version", type=options.NUMBER, metavar="N", help="Only this one, so that the one before plays."
)
@options.yes
@options.database
def withdraw(
    name: str,
    assignment: str | None,
    league: "LeagueChoice | None",
    version: int | None,
    yes: bool,
    database: Path,
) -> None:
    """Take a submitted bot out of future runs. Past runs keep it.

    NAME is the bot's, or a person's id, login or name. In a contest the bot also loses its place.

    \b
    Example:
      arena withdraw ann
    """
    from arena.report.effects import as_text
    from arena.running import withdrawing as task
    from arena.running.naming import assignment_meant
    from arena.store.database import for_writing

    with for_writing(database) as db:
        within = assignment_meant(db, assignment, league)
        done = asking_first(lambda confirmed: task.withdraw(db, name, within, version, confirmed), yes)
    effect = (
        "What was withdrawn has no place in the contest, and no final is played again for that."
        if done.loses_places
        else "Runs that have begun keep it."
    )
    tell(f"Withdrew {done.title}. {effect}")
    tell(as_text(done.effects))


@click.command()
@click.option("--list", "only_list", is_flag=True, help="List the changes that can be taken back.")
@options.output_format("table", "json")
@options.yes
@options.database
def undo(only_list: bool, output: str, yes: bool, database: Path) -> None:
    """Take back the latest roster, collect, submit or withdraw.

    It says whose work that changes, and asks first. It can be repeated.

    \b
    Example:
      arena undo --list
    """
    from arena.report.effects import as_text
    from arena.report.text import records
    from arena.running import undo as task
    from arena.store.database import for_reading, for_writing

    if only_list:
        with for_reading(database) as db:
            rows = task.listing(db)
        return show_json(rows) if output == "json" else show(records(rows, hide_empty=True) or task.NOTHING)
    with for_writing(database) as db:
        change, effects = task.preview(db)
        tell(f"The latest change is {change.title}. If it is taken back:\n{as_text(effects)}")
        advice = asking_first(lambda confirmed: task.undo(db, change, confirmed), yes)
    tell(" ".join(["It has been taken back.", *advice]))
