"""Whom the organiser means by a name."""

from sqlite_utils import Database

from arena.course.people import Directory, Namesakes, Person
from arena.course.store import groups
from arena.errors import InputError
from arena.store import entrants
from arena.store.entrants import Entrant


class NotTheirs(InputError):
    """The name may be someone else's than the organiser thinks."""


class Joined(NotTheirs):
    pass


def entrant_meant(db: Database, directory: Directory, name: str) -> Entrant | None:
    """None if it is new. A stranger who joined under the name is never meant: anyone could have typed it."""
    labelled = entrants.labelled(db, name)
    if labelled and (labelled.person or not labelled.joined):
        return labelled
    person = directory.named(name)
    if isinstance(person, Namesakes):
        raise NotTheirs(f"several people are named {name}; give the id of {person}")
    if isinstance(person, Person):
        return entrants.of_person(db, person.id)
    if group := groups.by_name(db).get(name):
        return entrants.with_id(db, group)
    if labelled:
        raise Joined(f"someone has joined a contest as {name}, and may be anyone")
    return None
