"""Adds people to the roster, from a sheet or from their hand-ins."""

from pathlib import Path

from sqlite_utils import Database

from arena.course.people import Directory, Namesakes, Person, new_alias, same_words
from arena.course.sheets import Sheet
from arena.course.store import groups, ownership, people
from arena.entries.code import clean_name
from arena.errors import InputError, Tell
from arena.store import entrants
from arena.store.database import transaction


def read_roster(path: Path) -> list[Person]:
    listed = [person for _, person in Sheet(path).people()]
    if not listed:
        raise InputError(f"{path}: it lists nobody")
    once = {person if person.all_keys else number: person for number, person in enumerate(listed)}
    return list(once.values())


def update_roster(db: Database, listed: list[Person], tell: Tell) -> None:
    """All of them, or none."""
    with transaction(db):
        found_groups = _recognise_groups(db, listed)
        _unmask(db, listed, tell)
        directory = Directory(people.people(db))
        taken = ownership.names_in_use(db) | {row.alias for row in listed if row.alias}
        found = directory.identify(listed)
        unlisted = set(directory.people).difference(known for known in found if isinstance(known, Person))
        left_out = {person.name.casefold(): person for person in unlisted}
        ungrouped = 0
        for row, known in zip(listed, found):
            if isinstance(known, Person):
                person = people.save(db, _updated(known, row))
                ungrouped += bool(known.group and row.group == "")
            elif known and not row.all_keys:
                raise InputError(f"several people are named {row.name}; give each an id")
            else:
                person = add_person(db, row, taken)
                if other := left_out.get(row.name.casefold()):
                    fix = f"if they are one person, `arena roster --remove {other.number or other.alias}`"
                    tell(f"{row.title} was added beside {other.title}; {fix}.")
            if row.group is not None:
                groups.put_in(db, person, row.group or None, taken)
            if row.alias and row.alias != person.alias:
                _give_alias(db, person, row.alias, tell)
        for group in found_groups:
            groups.note_earlier_hand_ins(db, group)
        adopt_entrants(db, tell)
    if ungrouped:
        tell(f"This sheet gives no group for {ungrouped:,} who had one, so they hand in alone from now on.")


def _recognise_groups(db: Database, listed: list[Person]) -> list[int]:
    """A download that came before its sheet had its groups taken for people. Gives their entrants."""
    new = {row.group for row in listed if row.group} - groups.by_name(db).keys()
    found = []
    for person in people.people(db):
        name = None if person.listed else next((name for name in new if same_words(name, person.name)), None)
        if name and not any(same_words(row.name, name) for row in listed):
            new.remove(name)
            groups.make_of(db, person, name)
            found.append(person.entrant)
    return found


def _unmask(db: Database, listed: list[Person], tell: Tell) -> None:
    """Once a site reveals who each participant was, their work joins the rest of that person's."""
    everyone = people.people(db)
    masked = Directory(person for person in everyone if person.anonymous and not person.number)
    named = Directory(person for person in everyone if person.number or not person.anonymous)
    for row, person in zip(listed, named.identify(listed) if masked.people else ()):
        participant = masked.by_number(row)
        if participant and isinstance(person, Person) and not people.merge(db, participant, person):
            raise InputError(
                f"{participant.name} is {person.title}, and both have work in one assignment; "
                f"keep one with `arena erase {participant.alias}` or `arena erase {person.alias}`"
            )


def _updated(known: Person, row: Person) -> Person:
    return row._replace(
        id=known.id,
        entrant=known.entrant,
        name=known.name if row.anonymous or not row.name else row.name,
        alias=known.alias,
        number=max(row.number or "", known.number or "", key=len) or None,  # with its zeros
        team=known.team if row.team is None else row.team or None,
    )


def add_person(db: Database, person: Person, taken: set[str]) -> Person:
    """With a made-up alias, which is added to `taken`."""
    alias = new_alias(taken)
    taken.add(alias)
    name = person.name or min(person.keys, default=alias).rpartition(":")[2]
    new = person._replace(name=name, alias=alias, team=person.team or None, entrant=entrants.add(db, alias))
    return people.save(db, new)


def _give_alias(db: Database, person: Person, alias: str, tell: Tell) -> None:
    """A bot that has this name already, and is nobody's, becomes theirs, as the organiser says so."""
    clash = InputError(f"the alias {alias} of {person.title} is another's already; choose a different one")
    if other := entrants.labelled(db, alias):
        if other.id in people.own_entrants(db) or other.group_name or ownership.has_work(db, person.entrant):
            raise clash
        people.take_over(db, person, other.id)
        if other.joined:
            tell(f"The bot that joined as {alias} is now that of {person.title}, as the sheet says.")
    elif ownership.claim_league_bots(db, person.entrant, alias):
        ownership.rename(db, person.entrant, alias)
    else:
        raise clash


def adopt_entrants(db: Database, tell: Tell) -> None:
    """What the organiser submitted or invited under someone's name becomes theirs, and goes by their alias.

    Whoever chose a name with the join code may not be that person, and is never given their bot.
    """
    directory = Directory(people.people(db))
    aliases = {person.alias for person in directory.people}
    own = people.own_entrants(db)
    adopters = set()
    for entrant in entrants.all_entrants(db):
        if entrant.id in own or entrant.group_name or entrant.joined:
            continue
        person = directory.named(entrant.name)
        if (
            isinstance(person, Person)
            and person.id not in adopters
            and not ownership.has_work(db, person.entrant)
        ):
            adopters.add(person.id)
            people.take_over(db, person, entrant.id)
            ownership.rename(db, entrant.id, person.alias or "")
        elif person and entrant.name.casefold() not in map(str.casefold, filter(None, aliases)):
            alias = new_alias(ownership.names_in_use(db))
            ownership.rename(db, entrant.id, alias)
            tell(
                f"The bot {entrant.name} is named after someone on the roster, "
                f"but may not be theirs. It is now {alias}."
            )


def find_person(db: Database, who: str) -> Person:
    person = Directory(people.people(db)).named(clean_name(who))
    if isinstance(person, Namesakes):
        raise InputError(f"{who} could be {person}; give an id or alias, as `arena roster` lists them")
    if person is None:
        raise InputError(f"no one person is {who}; give an id or alias, as `arena roster` lists them")
    return person


def remove_person(db: Database, who: str) -> None:
    """Their bot, if they have one, stays under its alias."""
    with transaction(db):
        people.remove(db, find_person(db, who))
