"""Which bot the organiser means by a name: the bot of that name, or else that person's."""

from collections.abc import Collection

from sqlite_utils import Database

from arena.entries.code import clean_name
from arena.errors import InputError
from arena.running.in_play import assignment_of
from arena.running.roster import NotTheirs, roster_of
from arena.store import entrants
from arena.store.assignments import Assignment
from arena.store.entries import entries
from arena.store.runs import LeagueChoice, Run, find_run


def entrant_named(db: Database, name: str, assignment: Assignment, among: Collection[int]) -> int | None:
    labelled = entrants.labelled(db, clean_name(name))
    by_label = labelled.id if labelled and labelled.id in among else None
    if by_label and labelled and not labelled.joined:
        return by_label
    theirs = roster_of(db).bot_of(clean_name(name), assignment)
    if theirs not in among:
        return by_label
    if theirs and by_label not in (None, theirs):
        raise NotTheirs(
            f"{name} could be a person on the roster, whose bot is {entrants.with_id(db, theirs).name}, "
            f"or whoever joined a contest under that name; for the first, give the bot's name"
        )
    return theirs


def name_in_run(db: Database, run: Run, name: str) -> str:
    """What its standings call that bot."""
    field = entries(db, run)
    if any(entry.name == clean_name(name) and not entry.entrant for entry in field):
        return name
    names = {entry.entrant: entry.name for entry in field if entry.entrant}
    if entrant := entrant_named(db, name, run.assignment, names):
        return names[entrant]
    if roster_of(db).bot_of(clean_name(name), run.assignment):
        raise InputError(f"{name} has no bot in run {run.id}; `arena show` says what they handed in")
    return name


def assignment_meant(db: Database, name: str | None, league: LeagueChoice | None) -> Assignment | None:
    if league is None:
        return None if name is None else Assignment(clean_name(name))
    found = assignment_of(db, league.file) if league.file else find_run(db, None, league).assignment
    if name is not None and clean_name(name) != found.name:
        raise InputError(f"{league.name} is not for the assignment {name}; give only one of the two")
    return found
