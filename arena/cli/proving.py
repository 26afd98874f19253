"""Commands that let anyone check a result."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import progress_bar, show, show_json, tell

if TYPE_CHECKING:
    from arena.store.runs import LeagueChoice


@click.command()
@click.argument("league", type=options.PATH)
@options.output_format("text", "json")
@options.database
def seal(league: Path, output: str, database: Path) -> None:
    """Fix the seed of a league's next run, and print its seal.

    \b
    Example:
      arena seal league.toml
    """
    from arena.league.file import read_league_file
    from arena.running.proof.seal import seal_next_run

    commitment = seal_next_run(database, read_league_file(league))
    show_json({"seal": commitment}) if output == "json" else show(commitment)
    tell("Publish this before the bots are handed in. After the run, `arena publish` reveals its secret.")


@click.command()
@options.run
@options.league_name
@click.option("--code", is_flag=True, help="Put everyone's code in too.")
@click.option("--out", type=options.PATH, required=True, metavar="FILE.zip", help="Where to write it.")
@options.database
def publish(number: int | None, league: "LeagueChoice | None", code: bool, out: Path, database: Path) -> None:
    """Write a run as one file that anyone can verify.

    \b
    Example:
      arena publish --out results.zip
    """
    from arena.report.publishing import publish_run

    with progress_bar() as progress:
        title = publish_run(database, number, league, out, code, lambda *done: progress("matches", *done))
    tell(f"Wrote {title} to {out}, with any play-off. It holds the seed, so never use that seed again.")


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--seal", "commitment", metavar="HEX", help="The seal that was published beforehand.")
def verify(file: Path, commitment: str | None) -> None:
    """Check that a published result follows from its seal and its moves.

    \b
    Example:
      arena verify results.zip
    """
    from arena.report.verification import as_text
    from arena.running.proof import verify as task

    with progress_bar() as progress:
        show(as_text(task.verify(file, commitment, lambda *done: progress("matches", *done)), commitment))
