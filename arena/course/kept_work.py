"""An erased person's work is kept only for their group. It follows that to a new name, and goes with it."""

from sqlite_utils import Database

from arena.course.grouping import Grouping, Rows, successors
from arena.course.store import erasing, stored_work
from arena.course.store.groups import by_name, folded
from arena.course.term import earlier_groupings


def renamed_groups(db: Database, now: Grouping) -> dict[tuple[str, int], str]:
    """By assignment and a group that has such work, the name that the same people have now."""
    kept = {(work.assignment, work.group) for work in stored_work.kept_for_groups(db)}
    gone = {(assignment, group) for assignment, group in kept if not _members(now.rows(assignment), group)}
    found = {}
    for _, earlier in earlier_groupings(db) if gone else ():
        for assignment, group in list(gone):
            then, rows = earlier.rows(assignment), now.rows(assignment)
            if members := _members(then, group):
                gone.remove((assignment, group))
                if name := successors(then, rows).get(then[min(members)].group):
                    found[assignment, by_name(db)[group]] = name
        if not gone:
            break
    return found


def _members(rows: Rows, group: str) -> set[int]:
    return {person for person, row in rows.items() if folded(row.group or "") == folded(group)}


def erase_unclaimed(db: Database) -> list[str]:
    """Gives what it was. Work stays while any further `undo` could give its assignment that group again."""
    kept = stored_work.kept_for_groups(db)
    for change, grouping in earlier_groupings(db) if kept else ():
        in_doubt = [work for work in kept if work.change <= change.id]
        if not in_doubt:
            break
        for work in in_doubt:
            if _members(grouping.rows(work.assignment), work.group):
                kept.remove(work)
    for work in kept:
        erasing.erase_kept(db, work)
    return sorted({f"work of the group {work.group} in {work.assignment}" for work in kept})
