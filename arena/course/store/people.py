"""The roster. Each person has an entrant of their own, whose name is their alias."""

import json
from collections import Counter
from collections.abc import Collection

from sqlite_utils import Database

from arena.course.people import Person, new_alias
from arena.course.store.groups import PARTNERS, by_name
from arena.course.store.ownership import names_in_use
from arena.store import entrants
from arena.store.database import insert, update


def everyone(db: Database) -> list[Person]:
    """In the order that they were added, and with those who are no longer on the roster."""
    rows = db.query(
        """select people.id, entrant, people.name, number, team, listed, on_roster, same_as, keys,
            own.name as alias, groups.group_name as "group"
        from people join entrants as own on own.id = entrant
        left join entrants as groups on groups.id = in_group order by people.id"""
    )
    return [Person(**row)._replace(keys=tuple(json.loads(row["keys"]))) for row in rows]


def people(db: Database) -> list[Person]:
    return [person for person in everyone(db) if person.on_roster]


def own_entrants(db: Database) -> set[int]:
    return {entrant for [entrant] in db.execute("select entrant from people")}


def same_people(db: Database) -> dict[int, int]:
    """By the entrant of each who has turned out to be someone else, that person's own."""
    query = (
        "select people.entrant, other.entrant from people join people as other on other.id = people.same_as"
    )
    return dict(db.execute(query))


def listed_with(db: Database, some: Collection[int]) -> set[int]:
    """All who are in a sheet or a download that has any of these."""
    theirs = "select change from mentions where person in (select value from json_each(?))"
    query = f"select person from mentions where change in ({theirs})"
    return {person for [person] in db.execute(query, [json.dumps(list(some))])}


def teams(db: Database) -> dict[int | None, str | None]:
    """By entrant, whether a person's own or a group."""
    query = """select entrant, team from people
        union select in_group, max(team) from people where in_group is not null group by in_group"""
    return dict(db.execute(query))


def add(db: Database, said: Person, taken: set[str]) -> Person:
    """With a made-up alias, which is added to `taken`."""
    alias = new_alias(taken)
    taken.add(alias)
    name = said.name or min(said.keys, default=alias).rpartition(":")[2]
    entrant = entrants.add(db, alias)
    number = insert(db, "people", {"entrant": entrant, "name": name, "number": said.number})
    return said._replace(id=number, entrant=entrant, name=name, alias=alias)


def save(db: Database, person: Person, group: int | None) -> None:
    row = {
        column: getattr(person, column)
        for column in ("name", "number", "team", "listed", "on_roster", "same_as")
    }
    update(
        db,
        "people",
        {"id": person.id},
        **row,
        keys=json.dumps(person.keys, ensure_ascii=False),
        in_group=group,
    )


def drop_unnamed(db: Database) -> None:
    """Those whom no record names, and likewise groups. Whoever has work or a link is kept, out of sight."""
    in_use = entrants.in_use(db)
    query = "select entrant from people where not exists (select 1 from mentions where person = people.id)"
    unnamed = [entrant for [entrant] in db.execute(query) if entrant not in in_use]
    db.conn.executemany("delete from people where entrant = ?", ([entrant] for entrant in unnamed))
    entrants.drop_unused(db, [*unnamed, *by_name(db).values()])


def real_names(db: Database) -> dict[str, str]:
    """By alias. Namesakes are told apart."""
    listed = people(db)
    labels = Counter(person.name for person in listed)
    labels.update(names_in_use(db) - {person.alias for person in listed})
    names = {}
    for person in listed:
        shared = labels[person.name] > 1
        names[person.alias or ""] = (
            f"{person.name} ({person.number or person.alias})" if shared else person.name
        )
    members = """select entrants.name, group_name, json_group_array(distinct people.name) from entrants
        join members on members.entrant = entrants.id join people on people.id = person and on_roster
        group by entrants.id"""
    for alias, group, its in db.execute(members):
        names[alias] = " + ".join(json.loads(its)) if group.startswith(PARTNERS) else f"{group} (group)"
    return names
