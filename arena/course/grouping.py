"""Who did each assignment with whom. Groups belong to an assignment, so no later one moves its marks."""

import sys
from functools import cache

from arena.course.people import Person
from arena.course.site_assignments import MOODLE, SiteAssignments
from arena.store.changes import Change, Command

NOW = sys.maxsize  # in place of a change's id
Rows = dict[int, Person]  # by person, the row that gives their group or says that they have none


class Grouping:
    def __init__(self, sites: SiteAssignments, personal: set[int]) -> None:
        """`personal` has the entrants that are someone's or a group."""
        self._records = records = sites.records
        self.own_sheets = sites.sheets_by_assignment()
        self._sheets = records.of(Command.ROSTER)
        self._on_moodle = {change.assignment for change in sites.downloads if change.site == MOODLE}
        self.began: dict[str, int] = {}  # by assignment, the change that gave it its first work
        for change in records.of(Command.COLLECT, Command.SUBMIT):
            is_the_class = change.assignment and any(
                each.sender in personal for each in records.hand_ins[change.id]
            )
            if change.command is Command.COLLECT or is_the_class:
                self.began.setdefault(change.assignment or "", change.id)
        self._rows_of = cache(self._read)

    def rows(self, assignment: str, at: int = NOW) -> Rows:
        """For the work of the change `at`. Work from before a `--regroup` keeps its groups."""
        return self._rows_of(tuple(self.sheets(assignment, at)))

    def for_new_assignments(self) -> Rows:
        return self._rows_of(tuple(filter(_is_for_the_class, self._sheets)))

    def _read(self, sheets: tuple[Change, ...]) -> Rows:
        mentions = (mention for sheet in sheets for mention in self._records.mentions[sheet.id])
        return {each.first: each.said for each in mentions if each.first and each.said.group is not None}

    def has_groups(self, sheet: Change) -> bool:
        """Or a column for them. A worksheet that has none leaves everyone's blank."""
        groups = [row.group for row in self._records.said_in(sheet)]
        return any(groups) or (sheet.site != MOODLE and "" in groups)

    def sheets(self, assignment: str, at: int = NOW) -> list[Change]:
        """Its own, if those have groups. Otherwise the class's, as they were when it began."""
        fresh = [
            change.id
            for change in self._records.changes
            if change.regroups and change.assignment == assignment
        ]
        start = max((number for number in fresh if number <= at), default=0)
        end = min((number for number in fresh if number > at), default=NOW)
        own = [sheet for sheet in self.own_sheets[assignment] if sheet.id < end]
        if with_groups := [sheet for sheet in own if sheet.id >= start and self.has_groups(sheet)]:
            return with_groups
        began = start or self.began.get(assignment, NOW)
        earlier = [
            sheet for sheet in self._sheets if sheet.id < began and (_is_for_the_class(sheet) or sheet in own)
        ]
        own_worksheets = [sheet.id for sheet in own if sheet.site == MOODLE]
        if start or not (own_worksheets or assignment in self._on_moodle):
            return earlier
        # On Moodle, another assignment's groups never count, and a worksheet ends those from before it.
        ended = own_worksheets[:1] or [sheet.id for sheet in earlier if sheet.site == MOODLE]
        return [sheet for sheet in earlier if sheet.id > max(ended, default=0) and sheet.site != MOODLE]


def _is_for_the_class(sheet: Change) -> bool:
    return sheet.assignment is None or sheet.inferred


def names_in(rows: Rows) -> set[str]:
    return {row.group for row in rows.values() if row.group}
