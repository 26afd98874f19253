"""The roster. Each person has an entrant of their own, whose name is their alias."""

from collections import Counter, defaultdict

from sqlite_utils import Database

from arena.course.people import Person
from arena.store.database import insert, update
from arena.store.entrants import names_in_use


def people(db: Database) -> list[Person]:
    """In the order that they were added."""
    keys = defaultdict(list)
    late = defaultdict(list)
    for key, person, is_late in db.execute("select key, person, late from person_keys"):
        keys[person].append(key)
        if is_late:
            late[person].append(key)
    rows = db.query(
        """select people.id, entrant, people.name, number, team, own.name as alias,
            groups.group_name as "group"
        from people join entrants as own on own.id = entrant left join entrants as groups on groups.id =
        in_group
        order by people.id"""
    )
    return [Person(**row, keys=tuple(keys[row["id"]]), late=tuple(late[row["id"]])) for row in rows]


def save(db: Database, person: Person) -> Person:
    """Their keys are added to those that they have. Gives them with their id."""
    row = {"entrant": person.entrant, "name": person.name, "number": person.number, "team": person.team}
    if person.id:
        update(db, "people", {"id": person.id}, **row)
    else:
        person = person._replace(id=insert(db, "people", row))
    for key in person.keys:
        insert(db, "person_keys", {"key": key, "person": person.id, "late": key in person.late}, "replace")
    return person


def take_over(db: Database, person: Person, entrant: int) -> None:
    """It becomes their own, in place of one that has done nothing."""
    update(db, "people", {"id": person.id}, entrant=entrant)
    db.execute("update or ignore links set entrant = ? where entrant = ?", [entrant, person.entrant])
    db.execute("delete from links where entrant = ?", [person.entrant])
    db.execute("delete from entrants where id = ?", [person.entrant])


def remove(db: Database, person: Person) -> None:
    db.execute("delete from people where id = ?", [person.id])


def real_names(db: Database) -> dict[str, str]:
    """By alias. Namesakes are told apart."""
    everyone = people(db)
    labels = Counter(person.name for person in everyone)
    labels.update(names_in_use(db) - {person.alias for person in everyone})
    return {
        person.alias or "": f"{person.name} ({person.number or person.alias})"
        if labels[person.name] > 1
        else person.name
        for person in everyone
    }
