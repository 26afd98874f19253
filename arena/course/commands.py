"""Commands for a class: from a course site's download to marks in its gradebook."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.cli.console import asking_first, confirm, progress_bar, save, show, show_json, tell
from arena.cli.playing import play
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.running.effects import Effects
    from arena.store.runs import LeagueChoice


@click.command()
@click.argument("file", required=False, type=options.PATH)
@click.option("--remove", metavar="PERSON", help="Take out the person with this id, alias or name.")
@click.option(
    "--same-as", metavar="PERSON", help="With --remove of a wrong id: the right one, who gets all its work."
)
@options.league_choice("The league whose assignment the sheet is for.")
@options.dry_run
@options.yes
@options.output_format("table", "json")
@options.database
def roster(
    file: Path | None,
    remove: str | None,
    same_as: str | None,
    league: "LeagueChoice | None",
    dry_run: bool,
    yes: bool,
    output: str,
    database: Path,
) -> None:
    """Add or update people from a CSV file, and list them.

    FILE is a course site's grade sheet, or has the columns id and name, and if you like alias, group and
    team.

    \b
    Example:
      arena roster class.csv
    """
    from arena.course import roster as task
    from arena.report.effects import as_text
    from arena.report.text import records

    rows, effects = asking_first(
        lambda confirmed: task.roster(database, file, remove, same_as, league, dry_run, confirmed, tell),
        yes or dry_run,
    )
    show_json(rows) if output == "json" else show(
        records(rows, hide_empty=True) or "Nobody is on the roster."
    )
    if file or remove:
        tell(as_text(effects, dry_run))


@click.command()
@click.argument("download", type=options.PATH)
@click.option(
    "--regroup/--keep-groups",
    default=None,
    help="Give the assignment the roster's latest groups, or keep those that it has.",
)
@click.option("--no-groups", is_flag=True, help="Everyone did this assignment alone.")
@click.option(
    "--replace/--add",
    default=None,
    help="Take the place of the assignment's other downloads, or go beside them.",
)
@options.dry_run
@options.yes
@options.assignment
@options.league
@options.output_format("table", "json")
@options.trusted
@options.database
def collect(
    download: Path,
    regroup: bool | None,
    no_groups: bool,
    replace: bool | None,
    dry_run: bool,
    yes: bool,
    assignment: str | None,
    league: Path | None,
    output: str,
    trusted: bool,
    database: Path,
) -> None:
    """Submit everyone's work from a course site's zip or folder.

    \b
    Example:
      arena collect download.zip --league marking.toml
    """
    from arena.course import collect as task
    from arena.course.importing import Choices
    from arena.course.report.collecting import as_table, totals
    from arena.league.file import read_league_file
    from arena.report.effects import as_text
    from arena.running.submit import Intake, destination

    file = read_league_file(league) if league else None
    intake = Intake(destination(assignment, file), file and file.league, trusted)
    if no_groups and regroup is not None:
        raise InputError("--no-groups does not go with --regroup or --keep-groups")

    def store(confirmed: bool) -> "tuple[list[task.Collected], Effects]":
        choices = Choices(
            regroup=regroup, no_groups=no_groups, replace=replace, dry_run=dry_run, confirmed=confirmed
        )
        with progress_bar() as progress:
            return task.collect(database, download, intake, choices, partial(progress, "tried"), tell)

    rows, effects = asking_first(store, yes or dry_run)
    show_json([row._asdict() for row in rows]) if output == "json" else show(as_table(rows))
    tell(as_text(effects, dry_run))
    tell(totals(rows, intake.assignment.name))
    sys.exit(1 if any(row.status == "refused" for row in rows) else 0)


@click.command()
@options.run_to_mark
@options.league_name
@options.workers
@options.trusted
@options.cluster
@options.database
def remark(
    number: int | None,
    league: "LeagueChoice | None",
    workers: int | None,
    trusted: bool,
    cluster: str | None,
    database: Path,
) -> None:
    """Add late and changed work to a finished gauntlet, as a new run. No other score moves.

    With a league's file, it also adds any new yardstick under its `bots`.

    \b
    Example:
      arena remark --league marking.toml
    """
    from arena.course import remark as task
    from arena.running.worker_options import WorkerOptions

    chosen = WorkerOptions(trusted, workers, cluster)
    with task.remark(database, number, league, chosen, tell) as runner:
        if runner is None:
            return tell("No submission is new or changed, so that run stands as it is.")
        play(runner, database, chosen)


@click.command()
@options.run_to_mark
@options.league_choice("The latest run of this league. Give several for a column each.", multiple=True)
@click.option("--zero", metavar="BOT", help="The bot whose score is a mark of 0.")
@click.option("--full", metavar="BOT", help="The bot whose score is a mark of 100.")
@click.option(
    "--into", type=options.PATH, metavar="SHEET", help="Fill a copy of the course site's own sheet."
)
@click.option("--column", metavar="NAME", help="The column of that sheet to fill.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="N",
    help="A full mark, if that sheet does not say.",
)
@click.option("--out", type=options.PATH, required=True, metavar="FILE.csv", help="Where to write it.")
@options.database
def marks(
    number: int | None,
    league: list["LeagueChoice"],
    zero: str | None,
    full: str | None,
    into: Path | None,
    column: str | None,
    out_of: float | None,
    out: Path,
    database: Path,
) -> None:
    """Write a CSV file with everyone's score and mark.

    \b
    Example:
      arena marks --zero coin_flip --full solved --out marks.csv
    """
    from arena.course import marks as task
    from arena.course.choice import run_to_mark
    from arena.course.gradebook import filled
    from arena.course.marks import Mark
    from arena.course.sheets import Sheet
    from arena.course.term_marks import term_marks
    from arena.report.text import as_csv
    from arena.store.database import for_reading

    if bool(zero) != bool(full) or bool(into) != bool(column) or (into and not zero):
        raise InputError("--zero goes with --full, and --into needs those two and --column")
    if out_of is not None and not (into and out_of > 0):
        raise InputError("--out-of is a number above 0, and goes with --into")
    if into and into.resolve() == out.resolve():
        raise InputError(f"--out would replace {into}; name another file")
    if league[1:] and (number or into or not zero):
        raise InputError("several leagues need --zero and --full, and do not go with --run or --into")
    yardsticks = (zero, full) if zero and full else None
    with for_reading(database) as db:
        if league[1:] and yardsticks:
            return save(out, as_csv(term_marks(db, league, yardsticks, tell)), ".csv")
        run = run_to_mark(db, number, next(iter(league), None), tell)
        found = task.marks(db, run, yardsticks)
        for words in task.on_earlier_work(found):
            tell(words)
        if into and column:
            text = as_csv(filled(db, run, Sheet(into), column, found, out_of, tell), escaped=False)
        else:
            for words in task.without_a_mark(found):
                tell(words)
            text = as_csv([Mark._fields, *(mark for mark, _ in found)])
    save(out, text, ".csv")


@click.command()
@options.run_to_mark
@options.league_name
@click.option("--out", type=options.PATH, required=True, metavar="FOLDER", help="Where to write them.")
@options.trusted
@options.database
def feedback(
    number: int | None, league: "LeagueChoice | None", out: Path, trusted: bool, database: Path
) -> None:
    """Write a private web page for each entrant.

    It has their place, their faults and a review of their play.

    \b
    Example:
      arena feedback --out feedback
    """
    from arena.course import feedback as task
    from arena.course.choice import run_to_mark
    from arena.course.report.feedback import write_pages
    from arena.running.worker_options import WorkerOptions
    from arena.store.database import for_reading

    with (
        for_reading(database) as db,
        WorkerOptions(trusted).workers(database, out) as workers,
        progress_bar() as progress,
    ):
        count, pages = task.feedback(db, run_to_mark(db, number, league, tell), trusted, workers)
        write_pages(out, pages, lambda done: progress("pages", done, count), tell)
    tell(f"Wrote {count:,} pages to {out}. Send each to its owner alone.")


@click.command("show")
@click.argument("person")
@options.output_format("text", "json")
@options.database
def show_person(person: str, output: str, database: Path) -> None:
    """Show a person's groups, versions and scores, for an appeal.

    PERSON is an id, a login, a name or an alias.

    \b
    Example:
      arena show 6501234
    """
    from arena.course.appeal import record_of
    from arena.course.report.appeal import as_text
    from arena.course.roster import find_person
    from arena.store.database import for_reading

    with for_reading(database) as db:
        record = record_of(db, find_person(db, person))
    show_json(record) if output == "json" else show(as_text(record))


@click.command()
@click.argument("runs", nargs=-1, required=True, type=options.NUMBER, metavar="RUN...")
@click.option("--best", type=options.NUMBER, metavar="N", help="Count only each bot's best N runs.")
@click.option(
    "--out", type=options.PATH, metavar="FILE.html", help="Also write a page that is safe to share."
)
@options.output_format("table", "json")
@options.names
@options.database
def season(
    runs: tuple[int, ...], best: int | None, out: Path | None, output: str, names: bool, database: Path
) -> None:
    """Add several runs up into one table.

    \b
    Example:
      arena season 2 5 9 --best 2 --out season.html
    """
    from arena.course import season as task
    from arena.course.report.season import as_page, as_table
    from arena.course.store.people import real_names
    from arena.store.database import for_reading

    with for_reading(database) as db:
        found = task.season(db, runs, best, real_names(db) if names else {}, tell)
    if out:
        save(out, as_page(found), ".html", ".htm")
    show_json([row._asdict() for row in found.rows]) if output == "json" else show(as_table(found))


@click.command()
@click.argument("people", nargs=-1, metavar="PERSON...")
@click.option("--all", "everyone", is_flag=True, help="Everyone on the roster, and every other entrant.")
@options.dry_run
@options.yes
@options.database
def erase(people: tuple[str, ...], everyone: bool, dry_run: bool, yes: bool, database: Path) -> None:
    """Delete a person's name, number, links, code and output for good.

    PERSON is an id, a name or an alias. Their results stay, under a new alias.

    \b
    Example:
      arena erase 6501234
    """
    from arena.course import erase as task
    from arena.course.report.erasing import what_goes, without_groups
    from arena.report.text import listed
    from arena.store.database import for_changing, for_writing

    if bool(people) == everyone:
        raise InputError("name a person, or give --all")
    with for_changing(database, dry_run=True, create=False, with_code=True) as copy:
        chosen = task.targets(copy, people)
        tell(what_goes(copy, chosen, task.code_that_goes(copy, people)))
        who = listed([target.title for target in without_groups(copy, chosen)], 10) or "nobody"
    if dry_run:
        return tell("This was a dry run, and nothing was erased.")
    if not yes:
        confirm(f"Erase {who}? This cannot be undone.")
    with for_writing(database) as db:
        task.erase(db, people, tell)
    tell(f"Erased {who}. Backups, downloads and feedback pages still have them; delete those yourself.")
