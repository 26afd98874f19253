"""An erased person's work is kept only for their group. If `undo` takes the group back, the work goes too."""

from collections.abc import Iterator

from sqlite_utils import Database

from arena.course.grouping import Grouping, names_in
from arena.course.site_assignments import SiteAssignments
from arena.course.store import erasing, groups, records
from arena.course.store.erasing import KeptForGroup
from arena.course.store.records import Records
from arena.course.term import grouping_of


def erase_unclaimed(db: Database) -> list[str]:
    """Gives what it was. Work stays while any further `undo` could give its assignment that group again."""
    kept = erasing.kept_for_groups(db)
    for earlier in _each_earlier_state(db) if kept else ():
        grouping = grouping_of(db, SiteAssignments(earlier))
        kept = [work for work in kept if not _is_claimed(work, earlier, grouping)]
        if all(work.change > earlier.changes[-1].id for work in kept):
            break
    for work in kept:
        erasing.erase_hand_in(db, work.hand_in)
    return sorted({f"work of the group {work.group} in {work.assignment}" for work in kept})


def _each_earlier_state(db: Database) -> Iterator[Records]:
    """Starting with the present one."""
    now = records.load(db)
    return (now._replace(changes=now.changes[:count]) for count in range(len(now.changes), 0, -1))


def _is_claimed(work: KeptForGroup, earlier: Records, grouping: Grouping) -> bool:
    its_change = (change for change in earlier.changes if change.id == work.change)
    names = (name for change in its_change for name in names_in(grouping.rows_for(change)))
    return groups.folded(work.group) in map(groups.folded, names)
