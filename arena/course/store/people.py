"""The roster. Each person has an entrant of their own, whose name is their alias."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable

from sqlite_utils import Database

from arena.course.people import Person
from arena.course.store.groups import PARTNERS
from arena.course.store.ownership import WORK, names_in_use
from arena.store.database import insert, one, update


def people(db: Database) -> list[Person]:
    """In the order that they were added."""
    keys = defaultdict(list)
    late = defaultdict(list)
    for key, person, is_late in db.execute("select key, person, late from person_keys order by rowid"):
        keys[person].append(key)
        if is_late:
            late[person].append(key)
    rows = db.query(
        """select people.id, entrant, people.name, number, team, listed, own.name as alias,
            groups.group_name as "group"
        from people join entrants as own on own.id = entrant
        left join entrants as groups on groups.id = in_group order by people.id"""
    )
    return [Person(**row, keys=tuple(keys[row["id"]]), late=tuple(late[row["id"]])) for row in rows]


def own_entrants(db: Database) -> set[int]:
    return {entrant for [entrant] in db.execute("select entrant from people")}


def teams(db: Database) -> dict[int | None, str | None]:
    """By entrant, whether a person's own or a group."""
    query = """select entrant, team from people
        union select in_group, max(team) from people where in_group is not null group by in_group"""
    return dict(db.execute(query))


def save(db: Database, person: Person) -> Person:
    """Their keys are added to those that they have. Gives them with their id."""
    row = {column: getattr(person, column) for column in ("entrant", "name", "number", "team", "listed")}
    if person.id:
        update(db, "people", {"id": person.id}, **row)
    else:
        person = person._replace(id=insert(db, "people", row))
    for key in person.keys:
        insert(db, "person_keys", {"key": key, "person": person.id, "late": key in person.late}, "replace")
    return person


def unclaimed(db: Database, keys: Iterable[str]) -> tuple[str, ...]:
    return tuple(key for key in keys if not one(db, "select 1 from person_keys where key = ?", [key]))


def take_over(db: Database, person: Person, entrant: int) -> None:
    """It becomes their own, in place of one that has done nothing."""
    update(db, "people", {"id": person.id}, entrant=entrant)
    db.execute("update or ignore links set entrant = ? where entrant = ?", [entrant, person.entrant])
    db.execute("delete from links where entrant = ?", [person.entrant])
    db.execute("delete from entrants where id = ?", [person.entrant])


def merge(db: Database, anonymous: Person, person: Person) -> bool:
    """Gives `person` all that was done under a number. It cannot if both have work in one assignment."""
    work = "select assignment from submissions where entrant = ?"
    if one(db, f"select 1 from ({work} intersect {work})", [anonymous.entrant, person.entrant]):
        return False
    for table in (*WORK, "withdrawals"):
        update(db, table, {"entrant": anonymous.entrant}, entrant=person.entrant)
    for table in ("members", "person_keys"):
        update(db, table, {"person": anonymous.id}, person=person.id)
    remove(db, anonymous)
    db.execute("delete from links where entrant = ?", [anonymous.entrant])
    db.execute("delete from entrants where id = ?", [anonymous.entrant])
    return True


def remove(db: Database, person: Person) -> None:
    db.execute("delete from people where id = ?", [person.id])


def real_names(db: Database) -> dict[str, str]:
    """By alias. Namesakes are told apart."""
    everyone = people(db)
    labels = Counter(person.name for person in everyone)
    labels.update(names_in_use(db) - {person.alias for person in everyone})
    names = {}
    for person in everyone:
        shared = labels[person.name] > 1
        names[person.alias or ""] = (
            f"{person.name} ({person.number or person.alias})" if shared else person.name
        )
    members = """select entrants.name, group_name, json_group_array(distinct people.name) from entrants
        join members on members.entrant = entrants.id join people on people.id = person
        group by entrants.id"""
    for alias, group, its in db.execute(members):
        names[alias] = " + ".join(json.loads(its)) if group.startswith(PARTNERS) else f"{group} (group)"
    return names
