"""Commands for submitted bots."""

import sys
from pathlib import Path

import click

from arena.cli import options
from arena.cli.console import show, show_json, tell


@click.command()
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="BOT...")
@click.option("--name", help="The name for one bot.  [default: that of its file]")
@options.league
@options.trusted
@options.database
def submit(
    paths: tuple[Path, ...], name: str | None, league: Path | None, trusted: bool, database: Path
) -> None:
    """Try files, folders and zips, and keep those that can play.

    They enter every league that has submissions = true.

    \b
    Example:
      arena submit handins/*
    """
    from arena.league.file import read_league_file
    from arena.store.database import files_of, for_writing
    from arena.tasks import submit as task
    from arena.tasks.crew import Crew

    chosen = read_league_file(league).league if league else None
    hand_ins = task.read_hand_ins(paths, name, files_of(database), tell)
    accepted = refused = 0
    with Crew(trusted).workers(database, league) as pool, for_writing(database, create=True) as db:
        for receipt in task.submit(db, hand_ins, chosen, trusted, pool, alone=len(paths) == 1):
            failed = receipt.status == "refused"
            word = "accepted" if receipt.status == "unchanged" else receipt.status
            show(f"{word:<8}  {receipt.read.name}: {receipt.words}" + f" [{receipt.read.origin}]" * failed)
            accepted, refused = accepted + (word == "accepted"), refused + failed
    terms = f"the rules of {league}" if league else "classic rules"
    tell(
        f"{accepted} accepted and {refused} refused, under {terms}."
        + " `arena check` on a file says more." * bool(refused)
    )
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
    from arena.store.database import for_reading
    from arena.store.submissions import listing

    with for_reading(database) as db:
        rows = listing(db)
    if output == "json":
        return show_json(rows)
    show(records([row | {"sha256": row["sha256"][:12]} for row in rows]) or "No submitted bot is in play.")


@click.command()
@click.argument("name")
@options.database
def withdraw(name: str, database: Path) -> None:
    """Take a submitted bot out of future runs. Past runs keep it.

    \b
    Example:
      arena withdraw ann
    """
    from arena.entries.code import clean_name
    from arena.store import submissions
    from arena.store.database import for_writing

    with for_writing(database) as db:
        submissions.withdraw(db, clean_name(name))
    tell(f"Withdrew {name}.")
