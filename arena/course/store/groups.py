"""People who hand in one bot. The roster says who is in a group now, and `members` who did each
assignment."""

from collections.abc import Mapping

from sqlite_utils import Database

from arena.course.people import Person, new_alias
from arena.store import entrants
from arena.store.assignments import ASSIGNMENT_NAME, WITHIN, Assignment, assignment_columns
from arena.store.database import insert, one, update

PARTNERS = "partners "  # starts the name of a group that a download made


def by_name(db: Database) -> dict[str, int]:
    return dict(db.execute("select group_name, id from entrants where group_name is not null"))


def of_partners(db: Database) -> set[int]:
    return {group for name, group in by_name(db).items() if name.startswith(PARTNERS)}


def named(db: Database, name: str, taken: set[str]) -> int:
    """A new group gets a made-up alias, which is added to `taken`."""
    group: int | None = one(db, "select id from entrants where group_name = ? collate nocase", [name])
    if group:
        return group
    alias = new_alias(taken)
    taken.add(alias)
    return entrants.add(db, alias, group_name=name)


def put_in(db: Database, person: Person, name: str | None, taken: set[str]) -> None:
    update(db, "people", {"id": person.id}, in_group=named(db, name, taken) if name else None)


def make_of(db: Database, person: Person, name: str) -> None:
    """For a group that a download had taken for a person. Gives it nobody yet."""
    db.execute("delete from people where id = ?", [person.id])
    update(db, "entrants", {"id": person.entrant}, group_name=name)


def on_the_roster(db: Database) -> dict[int, int | None]:
    """By person, their group now."""
    return dict(db.execute("select id, in_group from people"))


def recorded(db: Database, assignment: Assignment) -> dict[int, int | None]:
    """By person, their group in this assignment, for those whose group is settled."""
    query = f"select person, entrant from members where {WITHIN} order by contest is not null"
    return dict(db.execute(query, assignment.parameters))


def record(db: Database, assignment: Assignment, group_of: Mapping[int, int | None]) -> None:
    same = "person = :person and assignment = :assignment and contest is :contest"
    columns = assignment_columns(db, assignment)
    for person, group in group_of.items():
        key = columns | {"person": person}
        db.execute(f"delete from members where {same}", key)
        insert(db, "members", key | {"entrant": group})


def receiver(db: Database, assignment: Assignment, entrant: int) -> int:
    """Whom this entrant's hand-in goes to: their group in the assignment, or else themselves."""
    query = f"""select iif(members.person is null, in_group, members.entrant) from people
        left join (select * from members where {WITHIN}) as members on person = people.id
        where people.entrant = :own order by contest is null"""
    return one(db, query, assignment.parameters | {"own": entrant}) or entrant


def note_hand_in(db: Database, assignment: Assignment, entrant: int) -> None:
    """Settles the group of those of its people for whom the assignment has none yet."""
    query = f"""select id, in_group from people where coalesce(in_group, entrant) = :own
        and not exists (select 1 from members where person = people.id and {WITHIN})"""
    record(db, assignment, dict(db.execute(query, assignment.parameters | {"own": entrant})))


def note_earlier_hand_ins(db: Database, group: int) -> None:
    members = {person: its for person, its in on_the_roster(db).items() if its == group}
    query = f"select distinct {ASSIGNMENT_NAME}, contest from submissions where entrant = ?"
    for assignment in db.execute(query, [group]).fetchall():
        record(db, Assignment._make(assignment), members)


def used_elsewhere(db: Database, assignment: Assignment, group_of: Mapping[int, int | None]) -> bool:
    """Whether another assignment was done with these people in these groups."""
    names = db.execute(
        "select name from assignments where name != ? and id in (select assignment from members)",
        [assignment.name],
    )
    return any(group_of.items() <= recorded(db, Assignment(name)).items() for [name] in names.fetchall())


def in_assignment(db: Database, assignment: Assignment) -> dict[int, int]:
    """By a person's own entrant, the group that they did it in."""
    query = f"""select people.entrant, members.entrant from members join people on people.id = person
        where {WITHIN} order by contest is not null"""
    return {own: group for own, group in dict(db.execute(query, assignment.parameters)).items() if group}


def superseded(db: Database, assignment: Assignment) -> set[int]:
    """Entrants whose work does not count: people who did it in a group, and groups that nobody did it in."""
    groups = in_assignment(db, assignment)
    return {*groups, *by_name(db).values()} - set(groups.values())
