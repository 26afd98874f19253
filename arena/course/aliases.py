"""Gives people the aliases that a sheet asks for, and the bots that were submitted under their names."""

from sqlite_utils import Database

from arena.course.people import Directory, Person, new_alias
from arena.course.store import ownership, people, renames
from arena.errors import InputError, Tell
from arena.store import entrants
from arena.store.changes import Change
from arena.store.entrants import Entrant


def give_alias(db: Database, change: Change, person: Person, alias: str, tell: Tell) -> None:
    """A bot that has this name already, and is nobody's, becomes theirs, as the organiser says so."""
    clash = InputError(f"the alias {alias} of {person.title} is another's already; choose a different one")
    if other := entrants.labelled(db, alias):
        if other.id in people.own_entrants(db) or other.group_name or ownership.has_work(db, person.entrant):
            raise clash
        renames.take_over(db, change, person, other)
        if other.joined:
            tell(f"The bot that joined as {alias} is now that of {person.title}, as the sheet says.")
    elif (runs := ownership.claim_league_bots(db, person.entrant, alias)) is not None:
        renames.rename(db, change, person.entrant, alias, runs)
    else:
        raise clash


def adopt_entrants(db: Database, change: Change, tell: Tell) -> None:
    """What the organiser submitted or invited under someone's name becomes theirs, and goes by their alias.

    Whoever chose a name with the join code may not be that person, and is never given their bot.
    """
    directory = Directory(people.people(db))
    aliases = {(person.alias or "").casefold() for person in directory.people}
    own = people.own_entrants(db)
    adopters = set()
    for entrant in entrants.all_entrants(db):
        if entrant.id in own or entrant.group_name or entrant.joined:
            continue
        person = directory.named(entrant.name)
        if isinstance(person, Person) and person.id not in adopters:
            adopters.add(person.id)
            _adopt(db, change, person, entrant)
        elif person and entrant.name.casefold() not in aliases:
            alias = new_alias(ownership.names_in_use(db))
            renames.rename(db, change, entrant.id, alias)
            tell(
                f"The bot {entrant.name} is named after someone on the roster, "
                f"but may not be theirs. It is now {alias}."
            )


def _adopt(db: Database, change: Change, person: Person, entrant: Entrant) -> None:
    if ownership.has_work(db, person.entrant):
        renames.give_work(db, change, entrant, person)
    else:
        renames.take_over(db, change, person, entrant)
        renames.rename(db, change, entrant.id, person.alias or "")
