"""Takes a submitted bot, or one version of it, out of one assignment."""

import shlex
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.code import clean_name
from arena.errors import InputError
from arena.running.contests import contests_of
from arena.running.effects import Effects, noting_effects
from arena.running.in_play import in_play, take_out, withdraw_from
from arena.running.naming import entrant_named
from arena.running.roster import roster_of
from arena.store import assignments, changes, entrants, submissions
from arena.store.announced import guarding_results
from arena.store.assignments import Assignment
from arena.store.changes import Change, Command
from arena.store.runs import all_runs


class Withdrawn(NamedTuple):
    title: str
    effects: Effects
    loses_places: bool  # in a contest


def withdraw(
    db: Database, name: str, within: Assignment | None, version: int | None, confirmed: bool
) -> Withdrawn:
    """The assignment need not be given if the bot is in play in only one."""
    with guarding_results(db, confirmed), noting_effects(db) as effects:
        assignment, entrant = _find(db, name, within)
        bot = entrants.with_id(db, entrant)
        label = bot.name
        words = label if version is None else f"{label} --version {version}"
        change = changes.add(db, Change(Command.WITHDRAW, assignment.name, file=words))
        if version is None or not _take_out(db, assignment, entrant, version, change):
            withdraw_from(db, assignment, entrant, change.id)
            roster = roster_of(db)
            own = assignment.name and version is None and roster.own_entrant(clean_name(name))
            if own and roster.receiver(assignment, own) == entrant:
                submissions.tie_to_person(db, change.id, own)
        reached = (run.assignment for run in all_runs(db) if run.assignment.name == assignment.name)
        loses_places = any(each.contest and assignment.contest in (None, each.contest) for each in reached)
        is_of_group = bot.group_name and clean_name(name) not in (label, bot.group_name)
        title = f"{label}, the bot of {name} and all of their group" if is_of_group else name
        return Withdrawn(title if version is None else f"version {version} of {title}", effects, loses_places)


def _take_out(db: Database, assignment: Assignment, entrant: int, number: int, change: Change) -> bool:
    """Unless it is the only one left, in which case the whole bot is to be withdrawn."""
    left = {
        version.version: version
        for each in _with_its_contests(db, assignment)
        for version in submissions.versions(db, each, entrant)
        if not (version.taken_out or version.set_aside or version.withdrawn)
    }
    if number not in left:
        raise InputError(
            f"there is no version {number} to withdraw; it has {', '.join(map(str, left)) or 'none'}"
        )
    if len(left) > 1:
        take_out(db, left[number], change.id)
    return len(left) > 1


def _with_its_contests(db: Database, assignment: Assignment) -> list[Assignment]:
    if assignment.contest:
        return [assignment]
    return [each for each in submissions.assignments(db) if each.name == assignment.name]


def _find(db: Database, name: str, within: Assignment | None) -> tuple[Assignment, int]:
    found = {}
    for assignment in [within] if within else map(Assignment, assignments.all_names(db)):
        playing = {
            version.entrant for each in _with_its_contests(db, assignment) for version in in_play(db, each)
        }
        playing |= contests_of(db).waiting_in(assignment)
        if entrant := entrant_named(db, name, assignment, playing):
            found[assignment] = entrant
    if not found:
        where = f" in {within.name}" if within and within.name else ""
        raise InputError(
            f"no submitted bot that is in play{where} is named {name}, or is that person's. "
            f"It may have been withdrawn already; `arena bots` lists the rest"
        )
    if len(found) > 1:
        choices = ", ".join(f"--assignment {shlex.quote(each.name)}" for each in sorted(found))
        raise InputError(f"{name} is in play in several assignments; add one of: {choices}")
    return found.popitem()
