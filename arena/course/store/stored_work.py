"""What work is stored, and who has a share in it. Erasing asks this before it deletes any."""

from collections import defaultdict
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.store.groups import PARTNERS
from arena.store.assignments import ASSIGNMENT_NAME
from arena.store.database import one


class KeptForGroup(NamedTuple):
    """What an erased person handed in or uploaded for their group."""

    table: str
    id: int
    change: int  # 0 for an upload
    assignment: str
    group: str


def kept_for_groups(db: Database) -> list[KeptForGroup]:
    """`forget_mentions` leaves such work with its group as the sender, and a hand-in with no file's name."""
    query = f"""select kind, work.id, change, {ASSIGNMENT_NAME} as assignment_name, group_name from (
            select 'hand_ins' as kind, hand_ins.id, change, assignment, sender
            from hand_ins join changes on changes.id = change
            where made is not null and replaced_by is null and hand_ins.file is null
            union all select 'uploads', uploads.id, 0, assignment, sender
            from uploads join contests on contests.id = contest
        ) as work join entrants on entrants.id = sender
        where assignment_name != '' and group_name not like :partners"""
    return list(map(KeptForGroup._make, db.execute(query, {"partners": f"{PARTNERS}%"})))


def members_of(db: Database, group: int) -> list[tuple[int, str]]:
    """Each one's own entrant, and their name."""
    query = """select entrant, name from people
        where in_group = :group or id in (select person from members where entrant = :group)"""
    return db.execute(query, {"group": group}).fetchall()


def members_by_assignment(db: Database, group: int) -> dict[str, dict[int, str]]:
    """Their names, by their own entrants. One group's name may stand for other people each week."""
    its_rows = f"""select 1 from members where person = people.id and assignment = work.assignment
        and (contest is null or {ASSIGNMENT_NAME} = '')"""
    query = f"""select {ASSIGNMENT_NAME}, people.entrant, people.name
        from (select assignment from submissions where entrant = :group
            union select assignment from members where entrant = :group) as work
        join people on iif(
            exists ({its_rows}),
            exists ({its_rows} and entrant = :group),
            in_group = :group)"""
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for assignment, entrant, name in db.execute(query, {"group": group}):
        found[assignment][entrant] = name
    return found


def count_unowned(db: Database) -> int:
    return one(db, "select count(*) from hand_ins where entrant is null") or 0


def groups_of(db: Database, entrant: int) -> set[int]:
    query = """select members.entrant from members join people on people.id = person
        where people.entrant = :own and members.entrant is not null
        union select in_group from people where entrant = :own and in_group is not null"""
    return {group for [group] in db.execute(query, {"own": entrant})}


def stored_code(db: Database) -> dict[tuple[str, str], bool]:
    """By assignment and hash, whether it is anyone's version."""
    query = f"""select {ASSIGNMENT_NAME}, sha256, max(entrant is not null) from submissions
        where files != '{{}}' group by assignment, sha256"""
    return {(assignment, digest): is_version for assignment, digest, is_version in db.execute(query)}


def versions_by_assignment(db: Database, entrant: int) -> list[tuple[str, int]]:
    query = f"select {ASSIGNMENT_NAME}, count(*) from submissions where entrant = ? group by assignment"
    return db.execute(query, [entrant]).fetchall()


def hashes_of(db: Database, entrant: int, assignment: str) -> list[str]:
    query = f"select sha256 from submissions where entrant = ? and {ASSIGNMENT_NAME} = ?"
    return [digest for [digest] in db.execute(query, [entrant, assignment])]


def lateness(db: Database) -> dict[int | None, bool]:
    """By each submission that is a version."""
    return dict(db.execute("select id, late from submissions where entrant is not null"))
