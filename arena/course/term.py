"""The class, as it follows from the sheets and downloads that stand."""

from sqlite_utils import Database

from arena.course.grouping import Grouping
from arena.course.identities import Identities
from arena.course.site_assignments import SiteAssignments
from arena.course.store import groups, people, records


class Term:
    def __init__(self, db: Database) -> None:
        self.records = records.load(db)
        self.stored = people.everyone(db)
        self.sites = SiteAssignments(self.records)
        personal = {*(person.entrant for person in self.stored), *groups.by_name(db).values()}
        self.grouping = Grouping(self.sites, personal, groups.of_uploads(db))
        self.identities = Identities(self.records, self.grouping, self.stored)
