"""Commands that look after the database."""

from pathlib import Path

import click

from arena.cli import options
from arena.cli.console import tell
from arena.cli.spinning import spinner
from arena.errors import InputError


@click.command()
@click.argument("file", type=options.PATH)
@options.database
def backup(file: Path, database: Path) -> None:
    """Write a whole copy of the database, even while it is in use.

    \b
    Example:
      arena backup arena-week2.db
    """
    from arena.store.database import back_up

    back_up(database, file)
    tell(f"Wrote {file}. It holds everyone's code and names, so keep it to yourself.")


@click.command()
@click.argument("people", nargs=-1, metavar="PERSON...")
@click.option("--all", "everyone", is_flag=True, help="Everyone on the roster, and every other entrant.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.database
def erase(people: tuple[str, ...], everyone: bool, yes: bool, database: Path) -> None:
    """Delete a person's name, number, links, code and output for good.

    PERSON is an id, a name or an alias. Their results stay, under a new alias.

    \b
    Example:
      arena erase 6501234
    """
    from arena.report.text import for_terminal, listed
    from arena.store.database import for_writing
    from arena.tasks.marking import erase as task

    if bool(people) == everyone:
        raise InputError("name a person, or give --all")
    with for_writing(database) as db:
        chosen = task.targets(db, people)
        who = listed([target.title for target in chosen], 10) or "nobody"
        with spinner(False):
            if not yes and not click.confirm(for_terminal(f"Erase {who}? This cannot be undone."), err=True):
                raise click.Abort
        task.erase(db, chosen, tell)
    tell(f"Erased {who}. Backups, downloads and feedback pages still have them; delete those yourself.")
