"""People who hand in one bot. `members` says who did each assignment with whom."""

from collections.abc import Mapping
from unicodedata import normalize

from sqlite_utils import Database

from arena.course.people import new_alias
from arena.store import entrants
from arena.store.assignments import WITHIN, Assignment, assignment_columns, assignment_id
from arena.store.database import insert, one

PARTNERS = "partners "  # starts the name of a group that a download made


def by_name(db: Database) -> dict[str, int]:
    return dict(db.execute("select group_name, id from entrants where group_name is not null"))


def named(db: Database, name: str, taken: set[str]) -> int:
    """A new group gets a made-up alias, which is added to `taken`."""
    folded = normalize("NFKC", name).casefold()
    known = by_name(db)
    for other in [name, *known]:
        if other in known and normalize("NFKC", other).casefold() == folded:
            return known[other]
    alias = new_alias(taken)
    taken.add(alias)
    return entrants.add(db, alias, group_name=name)


def set_members(db: Database, members: Mapping[str, Mapping[int, int | None]]) -> None:
    """By assignment and person, their group. What a contest's uploads have settled stays."""
    db.execute("delete from members where contest is null")
    for name, group_of in members.items():
        assignment = assignment_id(db, name)
        rows = ((person, group, assignment) for person, group in group_of.items())
        db.conn.executemany("insert into members (person, entrant, assignment) values (?, ?, ?)", rows)


def receiver(db: Database, assignment: Assignment, entrant: int) -> int:
    """Whom this entrant's hand-in goes to: their group in the assignment, or else themselves."""
    query = f"""select iif(members.person is null, in_group, members.entrant) from people
        left join (select * from members where {WITHIN}) as members on person = people.id
        where people.entrant = :own order by contest is null"""
    return one(db, query, assignment.parameters | {"own": entrant}) or entrant


def note_upload(db: Database, assignment: Assignment, entrant: int) -> None:
    """Settles the group of those of its people for whom the assignment has none yet."""
    query = f"""select id, in_group from people where coalesce(in_group, entrant) = :own
        and not exists (select 1 from members where person = people.id and {WITHIN})"""
    for person, group in db.execute(query, assignment.parameters | {"own": entrant}).fetchall():
        insert(db, "members", assignment_columns(db, assignment) | {"person": person, "entrant": group})


def in_assignment(db: Database, assignment: Assignment) -> dict[int, int]:
    """By a person's own entrant, the group that they did it in."""
    query = f"""select people.entrant, members.entrant from members join people on people.id = person
        where {WITHIN} order by contest is not null"""
    return {own: group for own, group in dict(db.execute(query, assignment.parameters)).items() if group}


def superseded(db: Database, assignment: Assignment) -> set[int]:
    """Entrants whose work does not count: people who did it in a group, and groups that nobody did it in."""
    groups = in_assignment(db, assignment)
    return {*groups, *by_name(db).values()} - set(groups.values())
