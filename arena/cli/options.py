"""What several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)
NUMBER = click.IntRange(1, 2**62)
DEFAULT_DATABASE = Path("arena.db")


def plain_text(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    if text is not None and not (0 < len(text) <= 1000 and text.isprintable()):
        raise click.BadParameter("must be 1 to 1,000 characters of plain text")
    return text


def _league_choice(context: click.Context, parameter: click.Parameter, given: Any) -> Any:
    from arena.store.runs import league_choice

    if parameter.multiple:
        return list(map(league_choice, given))
    return None if given is None else league_choice(given)


def league_choice(help: str, multiple: bool = False) -> Callable[[Any], Any]:
    return click.option(
        "--league", callback=_league_choice, multiple=multiple, metavar="NAME|FILE", help=help
    )


league_name = league_choice("The latest run of this league.")
dry_run = click.option("--dry-run", is_flag=True, help="Say what would change, and store nothing.")
database = click.option(
    "--db",
    "database",
    type=PATH,
    default=DEFAULT_DATABASE,
    envvar="ARENA_DB",
    help="The database.  [default: ARENA_DB, or arena.db]",
)
run = click.option("--run", "number", type=NUMBER, metavar="N", help="Which run.  [default: the latest]")
run_to_mark = click.option(
    "--run", "number", type=NUMBER, metavar="N", help="Which run.  [default: the only league's latest]"
)
assignment = click.option(
    "--assignment", metavar="NAME", help="Which assignment.  [default: that of --league]"
)
finished = click.option("--finished", is_flag=True, help="The latest run that has finished.")
workers = click.option(
    "--workers",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Worker processes.  [default: one for each core]",
)
seed = click.option("--seed", callback=plain_text, help="Any text, to repeat the same deals.")
trusted = click.option(
    "--trusted", is_flag=True, help="Do not confine the bots. Only for code that you trust."
)
cluster = click.option(
    "--cluster", callback=plain_text, metavar="ADDRESS", help="Play on the Dask cluster with this scheduler."
)
league = click.option("--league", type=PATH, metavar="FILE", help="Use this league's settings.")
yes = click.option("--yes", is_flag=True, help="Do not ask first.")
names = click.option("--names", is_flag=True, help="Show real names in place of aliases.")


def output_format(*choices: str) -> Callable[[Any], Any]:
    """The first is the default."""
    kind = click.Choice(choices, case_sensitive=False)
    return click.option("--format", "output", type=kind, default=choices[0], show_default=True)


def minutes(help: str) -> Callable[[Any], Any]:
    def a_number(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
        if value is not None and not 0 < value <= 100_000:
            raise click.BadParameter("must be above 0, and at most 100,000")
        return value

    return click.option("--minutes", type=float, callback=a_number, metavar="M", help=help)
