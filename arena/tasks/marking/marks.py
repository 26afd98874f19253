"""Everyone's result in a run, or the reason that they have none."""

from typing import NamedTuple

from sqlite_utils import Database

from arena.course.people import Directory, Person
from arena.course.sheets import Sheet
from arena.entries.code import clean_name
from arena.errors import InputError, Tell
from arena.scoring.standings import OK, Standing
from arena.store import people, submissions
from arena.store.runs import Run
from arena.store.standings import standings
from arena.tasks.marking.roster import identify


class Mark(NamedTuple):
    id: str | None
    name: str
    bot: str
    status: str
    version: int | None
    late: bool
    score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    mark: float | None = None
    reason: str | None = None


def marks(db: Database, run: Run, yardsticks: tuple[str, str] | None = None) -> list[Mark]:
    """`yardsticks` are the bots whose scores make 0 and 100."""
    if run.status != "finished":
        raise InputError(f"run {run.id} is {run.status}, and only a finished one can be marked")
    rows = {row.bot: row for row in standings(db, run)}
    everyone = people.people(db)
    others = submissions.names(db) - {each.bot for each in everyone}
    everyone += [Person(name, bot=name) for name in sorted(others if everyone or others else rows)]
    found = [_mark(db, run, person, rows.get(person.bot or "")) for person in everyone]
    if not yardsticks:
        return found

    zero, full = (_yardstick(run, rows.get(clean_name(name)), name) for name in yardsticks)
    if full <= zero:
        raise InputError(
            f"{yardsticks[1]} did not score above {yardsticks[0]}; swap --zero and --full, or pick others"
        )
    return [
        each
        if each.score is None
        else each._replace(mark=round(min(max(100 * (each.score - zero) / (full - zero), 0), 100), 2))
        for each in found
    ]


def _yardstick(run: Run, row: Standing | None, name: str) -> float:
    score = row.figure(run.league.measure)[0] if row and row.status == OK else None
    if score is None:
        raise InputError(
            f"{name} has no score in run {run.id}; a yardstick must be under `bots` in the league file"
        )
    return score


def _mark(db: Database, run: Run, person: Person, row: Standing | None) -> Mark:
    bot = person.bot or ""
    who, refusal, versions = (
        (person.id, person.name, bot),
        submissions.refusal_of(db, bot),
        submissions.versions(db, bot),
    )
    if versions and versions[-1].withdrawn:
        return Mark(*who, "withdrawn", None, False, reason="it was withdrawn")
    if row is None and versions:
        return Mark(
            *who,
            "not played",
            None,
            bool(versions[-1].late),
            reason=f"it was not in run {run.id}; see `arena remark`",
        )
    if row is None and refusal:
        return Mark(*who, "refused", None, bool(refusal.late), reason=refusal.reason)
    if row is None:
        return Mark(*who, "missing", None, False, reason="nothing was handed in")

    played = [each for each in versions if each.sha256 == row.sha256]
    version = max(played, key=lambda each: (each.submitted <= run.started, each.version), default=None)
    reason = row.reason
    if refusal and not reason:
        reason = f"a later hand-in was refused: {refusal.reason}"
    elif versions and versions[-1].sha256 != row.sha256 and not reason:
        reason = f"version {versions[-1].version} has not been played; see `arena remark`"
    figure = row.figure(run.league.measure) if row.status == OK else (None, None, None)
    return Mark(
        *who, row.status, version and version.version, bool(version and version.late), *figure, None, reason
    )


def filled(db: Database, found: list[Mark], sheet: Sheet, heading: str, tell: Tell) -> list[list[str]]:
    """The sheet's rows, with a mark on its own scale for everyone who has one."""
    column, by_alias, listed = sheet.column(heading), {each.bot: each for each in found}, list(sheet.people())
    for (row, person), known in zip(
        listed, identify(Directory(people.people(db)), [each for _, each in listed])
    ):
        own = by_alias.pop(known.bot or "", None) if isinstance(known, Person) else None
        if own and own.mark is not None:
            row[column] = f"{own.mark / 100 * sheet.most_points(row, column):.2f}"
        else:
            tell(f"No mark for {person.title}: {own.reason if own else 'not found on the roster'}.")
    for each in by_alias.values():
        if each.mark is not None:
            tell(f"{each.name} has a mark of {each.mark:g}, and no row in {sheet.path}.")
    return sheet.rows
