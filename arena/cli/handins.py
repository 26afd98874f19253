"""Commands for submitted bots."""

import sys
from pathlib import Path

import click

from arena import products
from arena.cli import options
from arena.cli.console import asking_first, show, show_json, tell
from arena.errors import InputError


@click.command()
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="BOT...")
@click.option("--name", help="The name for one bot.  [default: that of its file]")
@click.option("--to", "address", metavar="URL", help="Upload it to a contest, with the token in ARENA_TOKEN.")
@options.assignment
@options.league
@options.trusted
@options.database
def submit(
    paths: tuple[Path, ...],
    name: str | None,
    address: str | None,
    assignment: str | None,
    league: Path | None,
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
    from arena.running import submit as task
    from arena.running.worker_options import WorkerOptions
    from arena.store.database import files_of, for_writing

    if address:
        if len(paths) > 1 or name or assignment:
            raise InputError("--to takes one bot, which plays under the name that your token belongs to")
        products.load("contest.commands").submit_to(paths[0], address, database)
        return
    file = read_league_file(league) if league else None
    intake = task.Intake(
        task.destination(assignment, file), file and file.league, trusted, alone=len(paths) == 1
    )
    hand_ins = task.read_hand_ins(paths, name, files_of(database), tell)
    accepted = refused = 0
    with WorkerOptions(trusted).workers(database, league) as pool, for_writing(database, create=True) as db:
        for receipt in task.submit(db, hand_ins, intake, pool):
            failed = receipt.status == "refused"
            word = "accepted" if receipt.status == "unchanged" else receipt.status
            show(
                f"{word:<8}  {receipt.read.name}: {receipt.words}"
                + (f" [{receipt.read.origin}]" if failed else "")
            )
            accepted = accepted + (word == "accepted")
            refused = refused + failed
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
@options.yes
@options.database
def withdraw(name: str, assignment: str | None, yes: bool, database: Path) -> None:
    """Take a submitted bot out of future runs. Past runs keep it.

    In a contest it also loses its place.

    \b
    Example:
      arena withdraw ann
    """
    from arena.running import submit as task
    from arena.store.database import for_writing

    with for_writing(database) as db:
        in_contest = asking_first(lambda confirmed: task.withdraw(db, name, assignment, confirmed), yes)
    effect = (
        "It has no place in any contest of its assignment now, and no final is played again for that."
        if in_contest
        else "Finished runs keep it."
    )
    tell(f"Withdrew {name}. {effect}")
