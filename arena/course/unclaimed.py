"""An erased person's work is kept only for their group. If `undo` takes the group back, the work goes too."""

from sqlite_utils import Database

from arena.course.grouping import names_in
from arena.course.store import erasing, stored_work
from arena.course.store.groups import folded
from arena.course.term import earlier_groupings


def erase_unclaimed(db: Database) -> list[str]:
    """Gives what it was. Work stays while any further `undo` could give its assignment that group again."""
    kept = stored_work.kept_for_groups(db)
    for change, grouping in earlier_groupings(db) if kept else ():
        in_doubt = [work for work in kept if work.change <= change.id]
        if not in_doubt:
            break
        for work in in_doubt:
            if folded(work.group) in map(folded, names_in(grouping.rows(work.assignment))):
                kept.remove(work)
    for work in kept:
        erasing.erase_kept(db, work)
    return sorted({f"work of the group {work.group} in {work.assignment}" for work in kept})
