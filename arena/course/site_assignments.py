"""Which assignment each sheet is for. Moodle's numbers for people are new in each, so they tell."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from arena.course.people import Person, group_named, names_agree
from arena.course.store.records import Records
from arena.store.changes import Change, Command

MOODLE = "Moodle"


@dataclass(eq=False)
class Worksheets:
    """Those of one assignment on Moodle, as they were downloaded at different times."""

    has_groups: bool
    sheets: list[Change] = field(default_factory=list)
    rows: dict[str, Person] = field(default_factory=dict)  # the latest, by participant number
    assignments: set[str] = field(default_factory=set)  # the arena's


class SiteAssignments:
    def __init__(self, records: Records) -> None:
        self.records = records
        self._sheets = records.of(Command.ROSTER)
        self.downloads = [change for change in records.of(Command.COLLECT) if change.assignment]
        groups = frozenset(row.group for sheet in self._sheets for row in records.said_in(sheet) if row.group)
        self._numbers = {
            change.id: by_number(
                said._replace(keys=()) if group_named(said.name, groups) else said
                for said in records.said_in(change)
            )
            for change in self.downloads
        }
        self.worksheets: list[Worksheets] = []
        for sheet in self._sheets:
            if sheet.site == MOODLE:
                self._add(sheet)
        for download in self.downloads:
            if found := self.worksheets_of(download):
                found.assignments.add(download.assignment or "")
        # Another worksheet's groups give way to a download's own, and to those that were given later.
        # So does one with no groups, once the assignment has been collected with another.
        taken = {assignment for each in self.worksheets for assignment in each.assignments}
        holding = {sheet.id: each for each in self.worksheets for sheet in each.sheets}
        for change in reversed(records.changes):  # each `roster --league`, and each download of groups
            said = holding.get(change.id) or holding.get(change.groups_from or 0)
            if not (said and change.assignment) or said.assignments:
                continue
            is_collected_since = any(
                each.assignment == change.assignment and each.id > change.id for each in self.downloads
            )
            if not (change.assignment in taken and (said.has_groups or is_collected_since)):
                said.assignments = {change.assignment}
                taken.add(change.assignment)

    def _add(self, sheet: Change) -> None:
        rows = self.records.said_in(sheet)
        same = self.worksheets_like(rows)
        if same is None:
            self.worksheets.append(same := Worksheets(any(row.group for row in rows)))
        same.sheets.append(sheet)
        same.rows |= by_number(rows)

    def worksheets_like(self, rows: list[Person]) -> Worksheets | None:
        """Moodle cannot give groups to an assignment that has work, so one that has them is another."""
        numbers = by_number(rows)
        alike = (each for each in self.worksheets if each.has_groups == any(row.group for row in rows))
        return next((each for each in alike if shared(numbers, each.rows)), None)

    def numbers_in(self, download: Change) -> dict[str, Person]:
        """A group's number is left out, as it is the same in every assignment. Its files' are not."""
        return self._numbers[download.id]

    def worksheets_of(self, download: Change) -> Worksheets | None:
        numbers = self.numbers_in(download)
        fitting = [each for each in self.worksheets if 2 * shared(numbers, each.rows) > len(numbers)]
        return min(fitting, key=lambda each: each.has_groups, default=None)

    def sheets_by_assignment(self) -> dict[str, list[Change]]:
        """Each one's own, oldest first."""
        of_worksheet = {sheet.id: each.assignments for each in self.worksheets for sheet in each.sheets}
        found = defaultdict(list)
        for sheet in self._sheets:
            for assignment in of_worksheet.get(sheet.id, {sheet.assignment}):
                if assignment is not None and (assignment or sheet.regroups):
                    found[assignment].append(sheet)
        return found

    def numbers_by_assignment(self) -> dict[str, dict[str, Person]]:
        found: dict[str, dict[str, Person]] = defaultdict(dict)
        for download in self.downloads:
            found[download.assignment or ""] |= self.numbers_in(download)
        for each in self.worksheets:
            for assignment in each.assignments:
                found[assignment] |= each.rows
        return found


def by_number(people: Iterable[Person]) -> dict[str, Person]:
    return {number: person for person in people for number in person.site_numbers}


def shared(first: dict[str, Person], second: dict[str, Person]) -> int:
    """How many numbers both give to one person. Moodle's may also be some group's."""
    return sum(
        not number.startswith("moodle:") or names_agree(first[number], second[number])
        for number in first.keys() & second.keys()
    )
