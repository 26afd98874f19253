"""Commands that only read a run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import progress_bar, save, show, show_json, tell, width, write
from arena.errors import InputError

if TYPE_CHECKING:
    from sqlite_utils import Database

    from arena.store.runs import LeagueChoice, Run

SUFFIXES = {"table": ".txt", "markdown": ".md", "csv": ".csv", "json": ".json"}


@contextmanager
def _open_run(
    database: Path, number: int | None, league: "LeagueChoice | None" = None, finished: bool = False
) -> Iterator[tuple["Database", "Run"]]:
    from arena.store.database import for_reading
    from arena.store.runs import find_run

    with for_reading(database) as db:
        yield db, find_run(db, number, league, finished)


@click.command()
@options.run
@options.league_name
@options.finished
@click.option("--seats", type=click.IntRange(2, 8), metavar="N", help="Only the tables of this size.")
@click.option(
    "--format",
    "output",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    help="[default: by --out's ending, or table]",
)
@click.option("--out", type=options.PATH, metavar="FILE", help="Write to this file.")
@options.names
@options.database
def leaderboard(
    number: int | None,
    league: "LeagueChoice | None",
    finished: bool,
    seats: int | None,
    output: str | None,
    out: Path | None,
    names: bool,
    database: Path,
) -> None:
    """Print a run's standings, also while it is being played.

    \b
    Example:
      arena leaderboard --out standings.csv
    """
    from arena.report.board import boards_of
    from arena.report.leaderboard import formatted
    from arena.running.contests import warn_if_hidden
    from arena.running.roster import roster_of
    from arena.store.result import result_of

    by_ending = {ending: kind for kind, ending in SUFFIXES.items()}
    output = output or by_ending.get(out.suffix.lower() if out else "", "table")
    with _open_run(database, number, league, finished) as (db, run):
        boards = boards_of(db, run, seats, output == "markdown", roster_of(db).real_names() if names else {})
        warn_if_hidden(db, run, tell)
        if output in ("csv", "json") and (final := result_of(db, run).contests_final):
            tell(f"This is not the contest's result, which is run {final}.")
    if boards[-1].partial and output in ("csv", "json"):
        tell(boards[-1].partial)
    if out:
        return save(out, formatted(boards, run.id, output), SUFFIXES[output])
    show(formatted(boards, run.id, output, width()))


@click.command()
@options.output_format("table", "json")
@options.database
def runs(output: str, database: Path) -> None:
    """List the runs, oldest first, with their secret seeds.

    \b
    Example:
      arena runs --format json
    """
    from arena.report.text import records
    from arena.store.database import for_reading
    from arena.store.runs import all_runs

    with for_reading(database) as db:
        rows = [
            {
                "id": run.id,
                "league": run.league.name,
                "assignment": run.assignment.name or None,
                "role": run.role,
                "status": run.status,
                "started": run.started,
                "matches": run.matches,
                "decisions": run.decisions,
                "seconds": round(run.seconds, 3),
                "trusted": run.trusted,
                "seed": run.seed,
            }
            for run in all_runs(db)
        ]
    if output == "json":
        return show_json(rows)
    show(records(rows, hide_empty=True) or "There are no runs yet.")


@click.command()
@options.run
@options.league_name
@click.option("--bot", metavar="NAME", help="Only the matches of this bot.")
@click.option("--limit", type=click.IntRange(0, 2**62), metavar="N", help="At most this many matches.")
@options.database
def export(
    number: int | None, league: "LeagueChoice | None", bot: str | None, limit: int | None, database: Path
) -> None:
    """Print a run's matches in order, as JSON Lines.

    \b
    Example:
      arena export --bot chaser --limit 100 > chaser.jsonl
    """
    from arena.report.export import as_json_lines
    from arena.running.naming import name_in_run
    from arena.store.entries import find_entry
    from arena.store.matches import replayed

    with _open_run(database, number, league) as (db, run), progress_bar() as progress:
        wanted = None if bot is None else find_entry(db, run, name_in_run(db, run, bot)).bot
        done = 0
        for some in replayed(db, run, wanted, -1 if limit is None else limit):
            if not write(as_json_lines(some)):
                break
            done += len(some.numbers)
            if not sys.stdout.isatty():  # where the lines themselves show it
                progress("matches", done, limit or (None if bot else run.matches))


@click.command()
@click.argument("match", type=options.NUMBER, required=False)
@click.option("--bot", metavar="NAME", help="Without MATCH, this bot's first match.")
@click.option("--worst", is_flag=True, help="The match in which that bot lost most.")
@click.option("--hand", type=options.NUMBER, metavar="N", help="Only this hand.")
@options.run
@options.league_name
@options.database
def replay(
    match: int | None,
    bot: str | None,
    worst: bool,
    hand: int | None,
    number: int | None,
    league: "LeagueChoice | None",
    database: Path,
) -> None:
    """Tell one match, hand by hand.

    \b
    Example:
      arena replay --bot my_bot --worst
    """
    from arena.report.faults import example
    from arena.report.story import as_text
    from arena.running.naming import name_in_run
    from arena.store.entries import bot_stats, entries
    from arena.store.matches import chosen_match

    with _open_run(database, number, league) as (db, run):
        found = chosen_match(db, run, match, bot and name_in_run(db, run, bot), worst)
        show(as_text(found, run.league.rules, hand))
        stats = bot_stats(db, run)
        for entry in entries(db, run):
            for fault in stats[entry.bot].examples:
                if fault.match == found.number:
                    show(f"\n{entry.name}: {example(fault)}")


@click.command()
@click.argument("bot", required=False)
@options.run
@options.league_name
@options.database
def faults(bot: str | None, number: int | None, league: "LeagueChoice | None", database: Path) -> None:
    """Show what went wrong, with tracebacks and output.

    \b
    Example:
      arena faults my_bot
    """
    from arena.report.faults import describe_faults
    from arena.running.naming import name_in_run
    from arena.store.entries import bot_stats, disqualified, entries, find_entry

    with _open_run(database, number, league) as (db, run):
        stats = bot_stats(db, run)
        field = entries(db, run)
        verdicts = {entry.bot: f"{entry.status}: {entry.reason}" for entry in field if entry.reason}
        verdicts |= {number: f"disqualified: {reason}" for number, reason in disqualified(db, run).items()}
        troubled = (entry for entry in field if entry.bot in verdicts or stats[entry.bot].faults)
        wanted = list(troubled) if bot is None else [find_entry(db, run, name_in_run(db, run, bot))]
    accounts = [describe_faults(entry.name, stats[entry.bot], verdicts.get(entry.bot)) for entry in wanted]
    show("\n\n".join(accounts) or f"Run {run.id} has no faults.")


@click.command()
@options.run
@options.league_name
@options.output_format("text", "json")
@options.database
def audit(number: int | None, league: "LeagueChoice | None", output: str, database: Path) -> None:
    """List the copies, and the bots that were seated apart.

    \b
    Example:
      arena audit
    """
    from arena.report.audit import as_text
    from arena.running import audit as task
    from arena.store.database import for_reading
    from arena.store.runs import all_runs, find_run, league_before

    with for_reading(database) as db:
        run = league_before(db, find_run(db, number, league)) if number or league or all_runs(db) else None
        found = task.audit(db, run)
    if run:
        tell(f"This is the audit of run {run.id}, {run.league.name}.")
    show_json(found._asdict()) if output == "json" else show(as_text(found))


@click.command()
@click.argument("name", required=False)
@click.option("--all", "everyone", is_flag=True, help="Everyone's, in a folder each.")
@options.run
@options.league_name
@click.option("--out", type=options.PATH, required=True, metavar="FOLDER", help="Where to write it.")
@options.names
@options.database
def source(
    name: str | None,
    everyone: bool,
    number: int | None,
    league: "LeagueChoice | None",
    out: Path,
    names: bool,
    database: Path,
) -> None:
    """Write out the very code that played under NAME.

    \b
    Example:
      arena source chaser --out disputed
    """
    from arena.running import source as task
    from arena.running.naming import name_in_run
    from arena.running.roster import roster_of
    from arena.store.runs import league_before

    if bool(name) == everyone:
        raise InputError("name a bot, or give --all")
    with _open_run(database, number, league) as (db, run):
        if name:
            code = task.write_one(db, run, name_in_run(db, run, name), out)
            tell(f"Wrote {code.name} to {out}, as it played in run {run.id} (SHA-256 {code.sha256}).")
        else:
            run = run if number else league_before(db, run)
            count = task.write_all(db, run, out, roster_of(db).real_names() if names else {})
            tell(f"Wrote {count:,} bots to {out}, as they played in run {run.id}.")


@click.command()
@options.run
@options.league_name
@options.finished
@click.option("--out", type=options.PATH, required=True, metavar="FILE.html", help="Where to write it.")
@options.names
@options.database
def report(
    number: int | None, league: "LeagueChoice | None", finished: bool, out: Path, names: bool, database: Path
) -> None:
    """Write the leaderboard as one web page that is safe to share.

    \b
    Example:
      arena report --out board.html
    """
    from arena.report.page import render
    from arena.running.contests import warn_if_hidden
    from arena.running.roster import roster_of
    from arena.store.snapshot import run_to_publish, snapshot, with_names

    with _open_run(database, number, league, finished) as (db, latest):
        run = latest if number else run_to_publish(db, latest)
        if run.id != latest.id:
            tell(f"Run {latest.id} has no scores, so this is run {run.id}.")
        warn_if_hidden(db, run, tell)
        page = render(with_names(snapshot(db, run), roster_of(db).real_names() if names else {}))
    save(out, page, ".html", ".htm")
