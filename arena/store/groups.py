"""People who hand in one bot. The roster says who is in a group now, and `members` who did each
assignment."""

from sqlite_utils import Database

from arena.course.people import Person, new_alias
from arena.store import entrants
from arena.store.assignments import WITHIN, Assignment
from arena.store.database import insert, one, update

PARTNERS = "partners "  # starts the name of a group that a download made


def by_name(db: Database) -> dict[str, int]:
    return dict(db.execute("select group_name, id from entrants where group_name is not null"))


def put_in(db: Database, person: Person, name: str | None, taken: set[str]) -> None:
    """A new group gets a made-up alias, which is added to `taken`."""
    group = one(db, "select id from entrants where group_name = ? collate nocase", [name])
    if name and not group:
        alias = new_alias(taken)
        taken.add(alias)
        group = entrants.add(db, alias, group_name=name)
    update(db, "people", {"id": person.id}, in_group=group)


def make_of(db: Database, person: Person, name: str) -> None:
    """For a group that a download had taken for a person. Gives it nobody yet."""
    db.execute("delete from people where id = ?", [person.id])
    update(db, "entrants", {"id": person.entrant}, group_name=name)


def receiver(db: Database, entrant: int) -> int:
    """Whom this entrant's next hand-in goes to: their group, or else themselves."""
    return one(db, "select in_group from people where entrant = ?", [entrant]) or entrant


def note_hand_in(db: Database, assignment: Assignment, entrant: int) -> None:
    """Its people did this assignment as it. A group that nobody is in now keeps those that it had."""
    now = db.execute("select id, in_group from people where coalesce(in_group, entrant) = ?", [entrant])
    rows = now.fetchall()
    same = "assignment = :assignment and contest is :contest"
    if rows:
        key = assignment.parameters | {"entrant": entrant}
        db.execute(f"delete from members where entrant = :entrant and {same}", key)
    for person, group in rows:
        key = assignment.parameters | {"person": person}
        db.execute(f"delete from members where person = :person and {same}", key)
        if group:
            insert(db, "members", key | {"entrant": group})


def note_earlier_hand_ins(db: Database, group: int) -> None:
    query = "select distinct assignment, contest from submissions where entrant = ?"
    for assignment in db.execute(query, [group]).fetchall():
        note_hand_in(db, Assignment._make(assignment), group)


def in_assignment(db: Database, assignment: Assignment) -> dict[int, int]:
    """By a person's own entrant, the group that they did it in."""
    query = f"""select people.entrant, members.entrant from members join people on people.id = person
        where {WITHIN} order by contest is not null"""
    return dict(db.execute(query, assignment.parameters))


def superseded(db: Database, assignment: Assignment) -> set[int]:
    """Entrants whose work does not count: people who did it in a group, and groups that nobody did it in."""
    groups = in_assignment(db, assignment)
    return {*groups, *by_name(db).values()} - set(groups.values())
