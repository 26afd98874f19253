"""Whose name or work a change alters, found by comparing before with after."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlite_utils import Database

from arena.running.in_play import current_versions
from arena.running.roster import Owner, roster_of
from arena.store import assignments, entrants, submissions
from arena.store.assignments import Assignment
from arena.store.database import transaction
from arena.store.submissions import Version

Effects = dict[str, list[str]]  # by what happened, to whom
Who = tuple[str, int]  # a person or a bot, and its id


class Work(NamedTuple):
    title: str  # of whose it is
    group: str | None = None
    version: Version | None = None


class State(NamedTuple):
    people: dict[int, Owner]
    bots: dict[int, str]  # the names of the other entrants
    work: dict[Assignment, dict[Who, Work]]
    same: dict[int, str]  # by person, the title of whom they have turned out to be


@contextmanager
def noting_effects(db: Database) -> Iterator[Effects]:
    """A transaction. What it gives is filled in as it ends."""
    effects: Effects = defaultdict(list)
    with transaction(db):
        before = _state(db)
        yield effects
        after = _state(db)
    for what, who in (*_of_names(before, after), *_of_work(before, after)):
        effects[what].append(who)


def _state(db: Database) -> State:
    roster = roster_of(db)
    work = {}
    for assignment in {*submissions.assignments(db), *map(Assignment, assignments.with_members(db))}:
        current = current_versions(db, assignment)
        owners = roster.owners(assignment)
        owned = {owner.entrant for owner in owners}
        work[assignment] = {
            ("person", owner.person): Work(owner.title, owner.group, current.get(owner.entrant))
            for owner in owners
            if not owner.same_as
        } | {
            ("bot", bot): Work(version.name, None, version)
            for bot, version in current.items()
            if bot not in owned
        }
    everyone = {owner.person: owner for owner in roster.owners(Assignment())}
    return State(
        people={person: owner for person, owner in everyone.items() if owner.on_roster},
        bots={entrant.id: entrant.name for entrant in entrants.all_entrants(db)},
        work=work,
        same={person: everyone[owner.same_as].title for person, owner in everyone.items() if owner.same_as},
    )


def _of_names(before: State, after: State) -> Iterator[tuple[str, str]]:
    for person, now in after.people.items():
        was = before.people.get(person)
        if was is None:
            yield "Added to the roster", now.title
        if was and was.title != now.title:
            yield "Another name", f"{was.title} becomes {now.title}"
    for person, was in before.people.items():
        if person in after.same:
            yield "The same person", f"{was.title} is {after.same[person]}"
        elif person not in after.people:
            yield "Taken off the roster", was.title
    for entrant, name in after.bots.items():
        if before.bots.get(entrant, name) != name:
            yield "Another alias", f"{before.bots[entrant]} becomes {name}"


def _of_work(before: State, after: State) -> Iterator[tuple[str, str]]:
    said = set()  # work with no assignment is also in each contest that has none
    for assignment in sorted({*before.work, *after.work}, key=repr):
        old, new = before.work.get(assignment, {}), after.work.get(assignment, {})
        for who, work in (old | new).items():
            has_left = who[1] in before.people or who not in new
            if who[0] == "person" and who[1] not in after.people and has_left:
                continue
            was, now = (each.get(who, Work(work.title)) for each in (old, new))
            for what in _differences(was, now):
                if (assignment.name, who, what) not in said:
                    said.add((assignment.name, who, what))
                    yield f"{what} in {assignment.name}" if assignment.name else what, work.title


def _differences(was: Work, now: Work) -> Iterator[str]:
    if was.group != now.group:
        yield (
            "Another group" if was.group and now.group else "In a group now" if now.group else "No group now"
        )
    old, new = was.version, now.version
    if not (old and new):
        if new:
            yield "Withdrawn" if new.withdrawn else "New work"
        elif old:
            yield "No work now"
    elif new.withdrawn and not old.withdrawn:
        yield "Withdrawn"
    elif old.withdrawn != new.withdrawn:
        yield "Back in play"
    elif old.sha256 != new.sha256:
        yield "Other work, still withdrawn" if new.withdrawn else "Other work"
    elif old.late != new.late:
        yield "Late now" if new.late else "No longer late"
