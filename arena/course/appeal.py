"""All that an appeal needs to know of one person."""

import shlex
from contextlib import suppress
from typing import Any

from sqlite_utils import Database

from arena.course.choice import runs_to_mark
from arena.course.marks import Marked, marks
from arena.course.missing import reasons_for_no_work
from arena.course.people import Person
from arena.course.store import groups, people
from arena.errors import InputError
from arena.running.contests import contests_of
from arena.running.in_play import current_versions
from arena.store import assignments, entrants, submissions
from arena.store.assignments import Assignment
from arena.store.matches import chosen_match
from arena.store.runs import Run
from arena.store.submissions import Version

Record = dict[str, Any]


def record_of(db: Database, person: Person) -> Record:
    runs = runs_to_mark(db)
    order = assignments.all_names(db)
    with_work = {*submissions.assignments(db), *(_as_listed(run.assignment) for run in runs)}
    return {
        "id": person.number,
        "name": person.name,
        "bot": person.alias,
        "on_roster": bool(person.on_roster),
        "assignments": [
            _of_assignment(db, person, each, [run for run in runs if _as_listed(run.assignment) == each])
            for each in sorted(with_work, key=lambda each: (order.index(each.name), each.contest or 0))
        ],
    }


def _as_listed(assignment: Assignment) -> Assignment:
    """A contest is listed by itself only if it has no assignment."""
    return Assignment(assignment.name) if assignment.name else assignment


def _of_assignment(db: Database, person: Person, listed: Assignment, runs: list[Run]) -> Record:
    assignment = next((run.assignment for run in runs if run.assignment.contest), listed)
    bots = groups.bots_of_people(db, assignment)
    entrant = entrants.with_id(db, bots[person.id])
    partners = [
        other for other in people.people(db) if other.id != person.id and bots[other.id] == entrant.id
    ]
    versions = submissions.versions(db, assignment, entrant.id)
    current = current_versions(db, assignment, entrant.id).get(entrant.id)
    refusal = submissions.refusals(db, assignment).get(entrant.id)
    return {
        "assignment": listed.name or None,
        "contest": contests_of(db).league_names().get(listed.contest),
        "bot": entrant.name,
        "group": entrant.group_name,
        "partners": [partner.title for partner in partners],
        "versions": [_of_version(version, current) for version in versions],
        "missing": None if versions or refusal else reasons_for_no_work(db, assignment)[person.id],
        "refused": refusal and refusal.reason,
        "results": [
            _of_run(db, run, marked) for run in runs for marked in _marked(db, run, person, entrant.name)
        ],
    }


def _marked(db: Database, run: Run, person: Person, bot: str) -> list[Marked]:
    """Whoever is off the roster is there only by their bot."""
    found = marks(db, run)
    own = [each for each in found if each.work.person and each.work.person.id == person.id]
    return own or [each for each in found if each.work.bot == bot][:1]


def _of_version(version: Version, current: Version | None) -> Record:
    is_out = version.withdrawn or version.taken_out
    return {
        "version": version.version,
        "status": "withdrawn" if is_out else "in play" if version == current else "replaced",
        "from": "upload" if version.contest else "collect" if version.collected else "submit",
        "submitted": version.submitted,
        "late": bool(version.late),
        "file": version.file,
        "sha256": version.sha256,
    }


def _of_run(db: Database, run: Run, marked: Marked) -> Record:
    mark, work = marked
    match = None
    if mark.score is not None:
        with suppress(InputError):
            match = chosen_match(db, run, None, mark.bot, worst=False).number
    why = (
        "it is the latest that was accepted and not withdrawn" if mark.version else "the league file names it"
    )
    versions = submissions.versions(db, run.assignment, work.played.entrant) if work.played else []
    if any(version.set_aside for version in versions):
        why += ", leaving out any that came in a download that was out of date"
    return {
        "league": run.league.name,
        "run": run.id,
        "status": mark.status,
        "version": mark.version,
        "why": mark.reason or why,
        "by": run.league.rank_by,
        "score": mark.score,
        "score_low": mark.score_low,
        "score_high": mark.score_high,
        "faults": work.standing.faults if work.standing and mark.sha256 else None,
        "match": match,
        "replay": match and f"arena replay {match} --run {run.id} --bot {shlex.quote(mark.bot)}",
    }
