"""Which submitted versions play: each entrant's latest, unless a class or a contest says otherwise."""

from collections.abc import Iterator
from typing import Any

from sqlite_utils import Database

from arena.league.file import LeagueFile
from arena.league.league import Entry
from arena.running.contests import contests_of
from arena.running.roster import roster_of
from arena.running.versions import settle
from arena.scoring.standings import CannotWin
from arena.store import submissions
from arena.store.assignments import Assignment
from arena.store.database import transaction, update
from arena.store.entries import entries, mark_withdrawn
from arena.store.runs import Run
from arena.store.submissions import Version


def assignment_of(db: Database, file: LeagueFile) -> Assignment:
    return Assignment(file.assignment, contests_of(db).serving(file))


def current_versions(db: Database, assignment: Assignment, entrant: int | None = None) -> dict[int, Version]:
    """By entrant, the version that plays unless it is withdrawn."""
    latest = submissions.latest(db, assignment, contests_of(db).passed_over(assignment), entrant)
    superseded = roster_of(db).superseded(assignment)
    return {version.entrant: version for version in latest if version.entrant not in superseded}


def in_play(db: Database, assignment: Assignment) -> list[Version]:
    """In order of name."""
    return [version for version in current_versions(db, assignment).values() if not version.withdrawn]


def in_play_anywhere(db: Database) -> list[Version]:
    everywhere = (in_play(db, assignment) for assignment in submissions.assignments(db))
    found = {version.id: version for versions in everywhere for version in versions}
    return sorted(found.values(), key=lambda version: (version.assignment, version.name, version.version))


def submitted_entries(db: Database, assignment: Assignment) -> Iterator[Entry]:
    return as_entries(db, assignment, in_play(db, assignment))


def as_entries(db: Database, assignment: Assignment, versions: list[Version]) -> Iterator[Entry]:
    objections = contests_of(db).objections(assignment)
    for version in versions:
        yield Entry(
            version.name,
            submissions.code_of(db, version),
            objection=objections.get(version.id),
            entrant=version.entrant,
            submission=version.id,
        )


def withdraw_from(db: Database, assignment: Assignment, entrant: int, change: int | None = None) -> None:
    with transaction(db):
        submissions.withdraw(db, assignment, entrant, change)
        contests_of(db).note_withdrawal(assignment, entrant, change)


def mark_those_out(db: Database, run: Run, entrant: int | None = None) -> None:
    """Whoever is withdrawn cannot win. Nor can work that new groups have made nobody's, or another bot's."""
    mark_withdrawn(db, run, entrant)
    superseded = roster_of(db).superseded(run.assignment)
    for entry in entries(db, run):
        if not entry.submission or entrant not in (None, entry.entrant):
            continue
        version = submissions.with_id(db, entry.submission)
        if entry.entrant in superseded or (version and version.entrant != entry.entrant):
            update(db, "entries", {"run": run.id, "bot": entry.bot}, cannot_win=CannotWin.WITHDRAWN)


def take_out(db: Database, version: Version, change: int) -> None:
    submissions.take_out(db, version, change)
    settle(db)  # as it may have answered a refusal
    contests_of(db).note_versions([version.id])


def listing(db: Database) -> list[dict[str, Any]]:
    """The submitted bots that are in play."""
    served = contests_of(db).league_names()
    return [
        {
            "name": version.name,
            "version": version.version,
            "sha256": version.sha256,
            "submitted": version.submitted,
            "assignment": version.assignment or None,
            "contest": served.get(version.contest),
        }
        for version in in_play_anywhere(db)
    ]
