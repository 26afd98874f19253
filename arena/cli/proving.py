"""Commands that let anyone check a result."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import progress_bar, show, show_json, tell
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.store.runs import LeagueChoice


@click.command()
@click.argument("league", type=options.PATH)
@click.option("--new", "anew", is_flag=True, help="Replace the seal that is waiting.")
@options.output_format("text", "json")
@options.database
def seal(league: Path, anew: bool, output: str, database: Path) -> None:
    """Fix the seed and settings of a league's next run.

    It prints their seal, for you to publish.

    \b
    Example:
      arena seal league.toml
    """
    from arena.league.file import read_league_file
    from arena.running.proof.seal import seal_next_run

    sealed = seal_next_run(database, read_league_file(league), anew, tell)
    show_json({"seal": sealed.commitment}) if output == "json" else show(sealed.commitment)
    tell(sealed.words)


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
        title, sealed = publish_run(
            database, number, league, out, code, lambda *done: progress("matches", *done)
        )
    tell(f"Wrote {title} to {out}, with any play-off. It holds the seed, so never use that seed again.")
    if not sealed:
        tell("That run was not sealed, so the file cannot show that its seed was not chosen.")


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--seal", "commitment", metavar="HEX", help="The seal that was published beforehand.")
@click.option(
    "--bot",
    "bots",
    multiple=True,
    type=options.PATH,
    metavar="PATH",
    help="Also check that this bot made its moves.",
)
@click.option("--into", type=options.PATH, metavar="FILE.db", help="Keep the runs in this new database.")
@options.trusted
def verify(
    file: Path, commitment: str | None, bots: tuple[Path, ...], into: Path | None, trusted: bool
) -> None:
    """Check that a published result follows from its seal and its moves.

    \b
    Example:
      arena verify results.zip --bot my_bot.py
    """
    from arena.report.verification import as_text, of_own_bot
    from arena.running.bots import read_one_bot
    from arena.running.proof.own_bot import check_own_bot
    from arena.running.proof.verify import verified
    from arena.running.worker_options import WorkerOptions

    if bots[1:]:
        raise InputError("--bot checks one bot at a time")
    bot = next(iter(bots), None)
    own = bot and (read_one_bot(bot), WorkerOptions(trusted).workers())
    with (
        progress_bar() as progress,
        verified(file, commitment, into, lambda *done: progress("matches", *done)) as found,
    ):
        words = [as_text(found, commitment)]
        if own:
            code, workers = own
            moves = check_own_bot(
                found, code, trusted, workers, lambda *done: progress("of your matches", *done)
            )
            words.append(of_own_bot(found, moves))
    show("\n".join(words))
    if into:
        tell(f"Wrote {into}. Give it to `arena replay`, `export`, `leaderboard` or `report` with --db.")
