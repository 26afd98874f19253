"""The class, as it follows from the sheets and downloads that stand."""

from sqlite_utils import Database

from arena.course.grouping import Grouping
from arena.course.identities import Identities
from arena.course.site_assignments import SiteAssignments
from arena.course.store import groups, people, records


def grouping_of(db: Database, sites: SiteAssignments) -> Grouping:
    personal = {*people.own_entrants(db), *groups.by_name(db).values()}
    return Grouping(sites, personal, groups.of_uploads(db))


class Term:
    def __init__(self, db: Database) -> None:
        self.records = records.load(db)
        self.stored = people.everyone(db)
        self.sites = SiteAssignments(self.records)
        self.grouping = grouping_of(db, self.sites)
        self.identities = Identities(self.records, self.grouping, self.stored)
