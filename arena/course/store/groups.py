"""People who hand in one bot. `members` says who did each assignment with whom."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple
from unicodedata import normalize

from sqlite_utils import Database

from arena.course.people import new_alias
from arena.store import entrants
from arena.store.assignments import (
    ASSIGNMENT_NAME,
    SAME_ASSIGNMENT,
    WITHIN,
    Assignment,
    assignment_columns,
    assignment_id,
)
from arena.store.database import insert, one

PARTNERS = "partners "  # starts the name of a group that a download made
# `members` has a row with a contest for whoever has uploaded to it. In a named assignment the rows without
# one have taken those into account, and so come first.
COMES_FIRST = "(contest is null) = (:assignment != '')"
STANDS = "(change is null or change in (select id from changes))"
GROUP_OF_PERSON = f"""iif(
    exists (select 1 from members where person = people.id and {WITHIN}),
    (select entrant from members where person = people.id and {WITHIN} order by {COMES_FIRST} desc),
    in_group)"""


class UploadedAs(NamedTuple):
    """A person for whom an upload was made."""

    person: int
    group: str  # empty if they were alone
    sheet: int | None  # that gave the group
    stands: bool  # whether that has not been taken back


def by_name(db: Database) -> dict[str, int]:
    return dict(db.execute("select group_name, id from entrants where group_name is not null"))


def folded(name: str) -> str:
    """Two groups are one if this is the same."""
    return normalize("NFKC", name).casefold()


def named(db: Database, name: str, taken: set[str]) -> int:
    """A new group gets a made-up alias, which is added to `taken`."""
    known = by_name(db)
    for other in [name, *known]:
        if other in known and folded(other) == folded(name):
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
    person = "select coalesce(same_as, id) from people where entrant = :own"
    query = f"select coalesce({GROUP_OF_PERSON}, entrant) from people where id = ({person})"
    return one(db, query, assignment.parameters | {"own": entrant}) or entrant


def who_handed_in(db: Database, assignment: Assignment, group: int, sha256: str) -> list[int]:
    """The own entrants of its members whose work in a download was this code."""
    query = f"""select people.entrant from hand_ins join changes on changes.id = hand_ins.change
        join mentions on hand_in = hand_ins.id join people on people.id = person
        where hand_ins.entrant = :group and sha256 = :sha256 and replaced_by is null and {SAME_ASSIGNMENT}"""
    found = db.execute(query, assignment.parameters | {"group": group, "sha256": sha256}).fetchall()
    return [member for [member] in found if receiver(db, assignment, member) == group]


def note_upload(db: Database, assignment: Assignment, entrant: int) -> None:
    """Records whom it was made for, so that next week's groups do not take it from them."""
    query = f"""select id, its_group from (
            select id, entrant, {GROUP_OF_PERSON} as its_group from people)
        where coalesce(its_group, entrant) = :own"""
    sheet = """select max(change) from mentions
        where person = ? and hand_in is null and json_extract(said, '$.group') != ''"""
    same = "(person, assignment, contest) = (:person, :assignment, :contest)"
    for person, group in db.execute(query, assignment.parameters | {"own": entrant}).fetchall():
        key = assignment_columns(db, assignment) | {"person": person}
        if not one(db, f"select 1 from members where {same} and {STANDS}", key):
            db.execute(f"delete from members where {same}", key)
            insert(db, "members", key | {"entrant": group, "change": group and one(db, sheet, [person])})


def note_uploads_of_newcomers(db: Database) -> None:
    """Whoever uploaded before they were on the roster did so alone."""
    db.execute(
        """insert into members (person, assignment, contest)
        select distinct people.id, assignment, contest from people join submissions using (entrant)
        where contest is not null and not exists (
            select 1 from members where person = people.id and contest = submissions.contest)"""
    )


def move_uploads(db: Database, now_known_as: Callable[[str, int], int]) -> None:
    """Each goes to its sender's group, as a download's hand-ins do. Its version and any refusal follow it."""
    senders = f"""select distinct {ASSIGNMENT_NAME}, contest, sender, uploads.entrant
        from uploads join contests on contests.id = contest where sender is not null"""
    its_last = "select sender from uploads where contest = :contest and entrant = :had order by id desc"
    its_refusal = (
        f"select rowid from refusals where contest = :contest and entrant = :had and :sender = ({its_last})"
    )
    moves = [
        {"contest": contest, "sender": sender, "had": had, "due": due}
        for name, contest, sender, had in db.execute(senders).fetchall()
        if (due := receiver(db, Assignment(name, contest), now_known_as(name, sender))) != had
    ]
    # A request to go back to a number may now mean another's version.
    going_back = "contest = :contest and entrant in (:had, :due) and status = 'waiting' and version"
    refused = "status = 'refused', reason = 'the groups have changed; ask again', version = null"
    db.conn.executemany(f"update uploads set {refused} where {going_back}", moves)
    refusals = [(move["due"], one(db, its_refusal, move)) for move in moves]
    db.conn.executemany("update refusals set entrant = ? where rowid = ?", refusals)
    db.conn.executemany(
        "update uploads set entrant = :due where contest = :contest and sender = :sender", moves
    )


def of_uploads(db: Database) -> dict[str, list[UploadedAs]]:
    """By named assignment, oldest first."""
    query = f"""select {ASSIGNMENT_NAME}, person, coalesce(group_name, ''), change, {STANDS}
        from members left join entrants on entrants.id = entrant
        where contest is not null order by members.rowid"""
    found = defaultdict(list)
    for assignment, *rest in db.execute(query):
        row = UploadedAs._make(rest)
        if assignment and not row.group.startswith(PARTNERS):
            found[assignment].append(row)
    return dict(found)


def first_played(db: Database) -> dict[str, int]:
    """By named assignment, the last change before a run first scored its uploads. Practice does not count."""
    query = """select name, min(last_change) from runs join assignments on assignments.id = assignment
        where name != '' and role != 'practice' and last_change and exists (
            select 1 from entries join submissions on submissions.id = submission
            where run = runs.id and submissions.contest)
        group by name"""
    return dict(db.execute(query))


def in_assignment(db: Database, assignment: Assignment) -> dict[int, int]:
    """By a person's own entrant, the group that they did it in."""
    query = f"""select people.entrant, members.entrant from members join people on people.id = person
        where {WITHIN} order by {COMES_FIRST}"""
    return {own: group for own, group in dict(db.execute(query, assignment.parameters)).items() if group}


def bots_of_people(db: Database, assignment: Assignment) -> dict[int, int]:
    """By person, the entrant that they did it as: their group, or else their own."""
    in_group = in_assignment(db, assignment)
    return {person: in_group.get(own, own) for person, own in db.execute("select id, entrant from people")}


def superseded(db: Database, assignment: Assignment) -> set[int]:
    """Entrants whose work does not count: people who did it in a group, and groups that nobody did it in."""
    groups = in_assignment(db, assignment)
    return {*groups, *by_name(db).values()} - set(groups.values())
