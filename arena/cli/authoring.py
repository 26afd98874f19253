"""Commands for whoever writes a bot."""

import shlex
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import progress_bar, show, show_json, tell
from arena.cli.playing import local_pool
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.entries.code import BotCode
    from arena.league.league import Measure
    from arena.league.trial import Sitting


@click.command()
@click.argument("folder", type=options.PATH)
def init(folder: Path) -> None:
    """Make a folder with a starter bot, the bundled bots and a league.

    \b
    Example:
      arena init my-folder
    """
    from arena.tasks import init as task

    task.init(folder)
    steps = [f"cd {shlex.quote(str(folder))}", "arena check my_bot.py", "arena run league.toml"]
    tell("\n  ".join([f"Your bot is {folder / 'my_bot.py'}. Edit it, and then:", *steps]))


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@options.league
@click.option(
    "--debug", is_flag=True, help="Run in the foreground, for print and breakpoint(). Needs --trusted."
)
@options.trusted
@options.database
def check(bots: tuple[str, ...], league: Path | None, debug: bool, trusted: bool, database: Path) -> None:
    """Try bots at every table size under both rule sets. Any fault fails.

    \b
    Example:
      arena check my_bot.py
    """
    from arena.entries.limits import Limits
    from arena.league.file import read_league_file
    from arena.league.trial import Trial
    from arena.report.faults import findings_of
    from arena.tasks.bots import look_up
    from arena.tasks.check import check_sittings

    if debug and not trusted:
        raise InputError("--debug runs the bot unconfined, in this process; add --trusted if you trust it")
    chosen = read_league_file(league).league if league else None
    sittings, limits = check_sittings(chosen), chosen.limits if chosen else Limits()
    readings = [look_up(bot, database, tell) for bot in bots]
    problems = [f"{read.name}: cannot play: {read.problem}" for read in readings if read.problem]
    codes, passed = [read.code for read in readings if read.code], 0
    for problem in problems:
        show(problem)
    if debug:
        passed = sum(_debug(code, sittings) for code in codes)
    else:
        with local_pool(trusted) as pool:
            for findings in pool.results(Trial(code, sittings, limits, trusted) for code in codes):
                show(findings_of(findings, limits))
                passed += not findings.conduct.fatal and not findings.conduct.faults
    sys.exit(0 if passed == len(readings) else 1)


def _debug(code: "BotCode", sittings: list["Sitting"]) -> bool:
    from arena.tasks.check import debug

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a debugger may take Ctrl-C many times
    fault = debug(code, sittings)
    show(
        f"{code.name}: fault\n{fault}" if fault else f"{code.name}: ok, no faults (--debug applies no limits)"
    )
    return not fault


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--seats", type=click.IntRange(2, 8), default=6, metavar="N", help="The table's size.  [default: 6]"
)
@click.option(
    "--by", type=click.Choice(["wins", "chips"], case_sensitive=False), default="wins", show_default=True
)
@options.output_format("text", "json")
@options.league
@options.seed
@options.workers
@options.trusted
@options.database
def compare(
    a: str,
    b: str,
    seats: int,
    by: "Measure",
    output: str,
    league: Path | None,
    seed: str | None,
    workers: int | None,
    trusted: bool,
    database: Path,
) -> None:
    """Find out which of two bots is better, playing only until that is settled.

    \b
    Example:
      arena compare old.py new.py --seats 2 --by chips
    """
    from arena.report.comparison import as_text
    from arena.tasks.bots import find_bot
    from arena.tasks.compare import duel_of

    duel = duel_of(find_bot(a, database, tell), find_bot(b, database, tell), seats, league, seed, trusted)
    with local_pool(trusted, workers) as pool, progress_bar() as progress:
        found = duel.compare(by, pool, lambda played: progress("matches", played, None), tell)
    if output == "json":
        return show_json(found._asdict() | {"filler": duel.filler.name if seats > 2 else None})
    show(as_text(duel, found, by))


@click.command()
@click.argument("bot")
@options.output_format("text", "json")
@options.trusted
@options.database
def review(bot: str, output: str, trusted: bool, database: Path) -> None:
    """Show where a bot's draws lose chips, against perfect heads-up play.

    \b
    Example:
      arena review my_bot.py
    """
    from arena.report.review import as_json, as_text
    from arena.tasks import review as task
    from arena.tasks.bots import find_bot

    code = find_bot(bot, database, tell)
    with local_pool(trusted) as pool:
        found = task.review(code, trusted, pool, tell)
    show(as_json(found) if output == "json" else as_text(code.name, found))
