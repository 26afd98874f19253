"""The class, as it follows from the sheets and downloads that stand."""

from collections.abc import Iterator

from sqlite_utils import Database

from arena.course.grouping import Grouping
from arena.course.identities import Identities
from arena.course.site_assignments import SiteAssignments
from arena.course.store import groups, people, records
from arena.store.changes import Change


def _grouping(db: Database, sites: SiteAssignments) -> Grouping:
    personal = {*people.own_entrants(db), *groups.by_name(db).values()}
    return Grouping(sites, personal, groups.of_uploads(db), groups.first_played(db))


def earlier_groupings(db: Database) -> Iterator[tuple[Change, Grouping]]:
    """Each change, from the latest back, with the groups as they were after it."""
    now = records.load(db)
    for count in range(len(now.changes), 0, -1):
        then = now._replace(changes=now.changes[:count])
        yield then.changes[-1], _grouping(db, SiteAssignments(then))


class Term:
    def __init__(self, db: Database) -> None:
        self.records = records.load(db)
        self.stored = people.everyone(db)
        self.sites = SiteAssignments(self.records)
        self.grouping = _grouping(db, self.sites)
        self.identities = Identities(self.records, self.grouping, self.stored)
