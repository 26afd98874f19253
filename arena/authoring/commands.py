"""Commands for whoever writes a bot."""

import shlex
import signal
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import progress_bar, running_line, show, show_json, tell
from arena.cli.spinning import spinner
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.entries.code import BotCode
    from arena.game.rules import RankBy
    from arena.league.league import League


@click.command()
@click.argument("folder", type=options.PATH)
@click.option(
    "--rules", "preset", default="classic", show_default=True, metavar="PRESET", help="The rules to play by."
)
@click.option(
    "--language",
    type=click.Choice(["python", "js", "c", "cpp", "rust"], case_sensitive=False),
    default="python",
    show_default=True,
)
def init(folder: Path, preset: str, language: str) -> None:
    """Make a folder with a starter bot, rivals and a league.

    \b
    Example:
      arena init my-folder
    """
    from arena.authoring import init as task

    made = task.init(folder, preset, language)
    trusted = " --trusted" if sys.platform != "linux" else ""
    steps = [
        f"cd {shlex.quote(str(folder))}",
        *filter(None, [made.build]),
        f"arena check {made.bot}{trusted}",
        f"arena run league.toml{trusted}",
    ]
    tell("\n  ".join([f"Your bot is {folder / made.source}. Edit it, and then:", *steps]))


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@options.league
@click.option(
    "--debug", is_flag=True, help="Run in the foreground, for print and breakpoint(). Needs --trusted."
)
@options.trusted
@options.database
def check(bots: tuple[str, ...], league: Path | None, debug: bool, trusted: bool, database: Path) -> None:
    """Try bots at every table size under each rule set. Any fault fails.

    \b
    Example:
      arena check my_bot.py
    """
    from arena.authoring import check as task
    from arena.authoring.report.trial import describe_trial
    from arena.entries.limits import Limits
    from arena.league.file import read_league_file
    from arena.running.bots import look_up
    from arena.running.worker_options import WorkerOptions

    if debug and not trusted:
        raise InputError("--debug runs the bot unconfined, in this process; add --trusted if you trust it")
    file = read_league_file(league) if league else None
    chosen = file and file.league
    readings = [look_up(bot, database, file) for bot in bots]
    problems = [f"{read.name}: cannot play: {read.problem}" for read in readings if read.problem]
    codes = [read.code for read in readings if read.code]
    by_name = {read.code.name: read for read in readings if read.code}
    passed = 0
    for problem in problems:
        show(problem)
    for read in readings:
        if read.file and Path(read.origin).name != read.file:
            tell(f"The bot in {read.origin} is {read.file}.")
        if read.advice:
            show(f"{read.name}: {read.advice}")
    if debug:
        passed = sum(_debug(code, chosen) for code in codes)
    else:
        with WorkerOptions(trusted).workers(database, league) as workers:
            for name, result in task.check(codes, chosen, trusted, workers):
                words = describe_trial(name, result, chosen.limits if chosen else Limits())
                show(by_name[name].with_its_own_file(words))
                passed += not result.stats.fatal and not result.stats.faults
    sys.exit(0 if passed == len(readings) else 1)


def _debug(code: "BotCode", league: "League | None") -> bool:
    from arena.authoring.check import debug

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a debugger may take Ctrl-C many times
    with spinner(False):
        fault = debug(code, league)
    show(
        f"{code.name}: fault\n{fault}" if fault else f"{code.name}: ok, no faults (--debug applies no limits)"
    )
    return not fault


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--seats", type=click.IntRange(2, 8), metavar="N", help="[default: the league's, or 6]")
@click.option(
    "--by",
    type=click.Choice(["wins", "chips"], case_sensitive=False),
    help="[default: the league's, or wins]",
)
@options.minutes("Stop after this long.")
@click.option(
    "--matches", type=options.NUMBER, metavar="N", help="Stop after this many, counting both bots'."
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
    seats: int | None,
    by: "RankBy | None",
    minutes: float | None,
    matches: int | None,
    output: str,
    league: Path | None,
    seed: str | None,
    workers: int | None,
    trusted: bool,
    database: Path,
) -> None:
    """Find out which of two bots is better.

    It plays only until that is settled.

    \b
    Example:
      arena compare old.py new.py --seats 2 --by chips
    """
    from arena.authoring.compare import Budget, matchup_of
    from arena.authoring.report.comparison import as_text, so_far
    from arena.league.file import read_league_file
    from arena.running.bots import find_bot
    from arena.running.worker_options import WorkerOptions

    file = read_league_file(league) if league else None
    first, second = (find_bot(bot, database, file) for bot in (a, b))
    matchup = matchup_of(
        first, second, file, database, seats=seats, rank_by=by, seed=seed, trusted=trusted, tell=tell
    )
    with WorkerOptions(trusted, workers).workers(database, league) as pool, running_line() as say:
        played, found = matchup.compare(
            pool,
            tell,
            Budget(minutes, matches),
            lambda now: say(f"{now.matches:,} matches: A less B is {so_far(now, matchup.league.measure)}"),
        )
    show_json(played.record(found)) if output == "json" else show(as_text(played, found))
    if found.stopped == "interrupted":
        raise KeyboardInterrupt


@click.command()
@click.argument("bot")
@click.option(
    "--against", metavar="BOT", help="The yardstick.  [default: a bundled bot that suits the rules]"
)
@click.option("--details", is_flag=True, help="Also show its bets, and charts of its draws.")
@options.league
@options.workers
@options.output_format("text", "json")
@options.trusted
@options.database
def review(
    bot: str,
    against: str | None,
    details: bool,
    league: Path | None,
    workers: int | None,
    output: str,
    trusted: bool,
    database: Path,
) -> None:
    """Find up to three changes that make a bot better.

    \b
    Example:
      arena review my_bot.py --league league.toml
    """
    from arena.authoring.costs import usual_yardstick
    from arena.authoring.opponents import league_bots
    from arena.authoring.report.review import as_json, as_text
    from arena.authoring.review import Reviewer
    from arena.league.file import read_league_file, usual_league
    from arena.running.bots import find_bot
    from arena.running.worker_options import WorkerOptions

    file = read_league_file(league) if league else None
    code = find_bot(bot, database, file)
    settings = file.league if file else usual_league()
    yardstick = find_bot(against, database, file) if against else usual_yardstick(settings.rules)
    house = league_bots(file, database, tell) if file and file.keys.house else None
    with WorkerOptions(trusted, workers).workers(database, league) as pool, progress_bar() as progress:
        reviewer = Reviewer(settings, trusted, pool, tell, yardstick, house or ())
        found = reviewer.review(code, partial(progress, "matches"), with_draws=details or output == "json")
    show(as_json(found) if output == "json" else as_text(code.name, found, details))
