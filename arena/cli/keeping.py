"""Commands that look after the database."""

from pathlib import Path

import click

from arena.cli import options
from arena.cli.console import asking_first, tell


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
@click.argument("runs", nargs=-1, required=True, type=options.NUMBER, metavar="RUN...")
@options.yes
@options.database
def forget(runs: tuple[int, ...], yes: bool, database: Path) -> None:
    """Delete runs for good, and give their space back.

    \b
    Example:
      arena forget 3 4
    """
    from arena.store import forgetting
    from arena.store.database import for_writing

    before = database.stat().st_size if database.is_file() else 0
    with for_writing(database) as db:
        asking_first(lambda confirmed: forgetting.forget(db, runs, confirmed), yes)
    sizes = f"{before / 1e6:,.1f} MB to {database.stat().st_size / 1e6:,.1f} MB"
    tell(f"Forgot run {', '.join(map(str, runs))}. {database} went from {sizes}.")
