"""Who did each assignment with whom. Groups belong to an assignment, so no later one moves its marks."""

import sys
from collections import Counter, defaultdict
from functools import cache

from arena.course.people import Person
from arena.course.site_assignments import MOODLE, SiteAssignments
from arena.course.store.groups import UploadedAs
from arena.store.changes import Change, Command

NO_GROUPS = "If everyone did it alone, collect it with --no-groups."
NOW = sys.maxsize  # in place of a change's id
Rows = dict[int, Person]  # by person, the row that gives their group or says that they have none


class Grouping:
    def __init__(
        self,
        sites: SiteAssignments,
        personal: set[int],
        uploads: dict[str, list[UploadedAs]],
        first_played: dict[str, int],
    ) -> None:
        """`personal` has the entrants that are someone's or a group, and `uploads` uploaders' groups."""
        self.uploads = uploads
        self._records = records = sites.records
        self.own_sheets = sites.sheets_by_assignment()
        self._worksheets = sites.worksheets
        self._sheets = records.of(Command.ROSTER)
        self._on_moodle = {change.assignment for change in sites.downloads if change.site == MOODLE}
        self.began: dict[str, int] = {}  # by assignment, the change that gave it its first work
        for change in records.of(Command.COLLECT, Command.SUBMIT):
            is_the_class = change.assignment and any(
                each.sender in personal for each in records.hand_ins[change.id]
            )
            if change.command is Command.COLLECT or is_the_class:
                self.began.setdefault(change.assignment or "", change.id)
        for assignment, last_change in first_played.items():  # or else by which its uploads had been scored
            self.began[assignment] = min(self.began.get(assignment, NOW), last_change + 1)
        self._rows_of = cache(self._read)
        self._regrouped = defaultdict(list)  # by assignment, the changes at which its groups start afresh
        for change in records.changes:
            if change.regroups:
                self._regrouped[change.assignment].append(change)

    def rows(self, assignment: str, at: int = NOW) -> Rows:
        """Whoever has uploaded stays in the group that they did it in, until it is given its own."""
        sheets = self.sheets(assignment, at)
        rows = self._rows_of(tuple(sheets)) | self._leavers(assignment, at, sheets)
        if self._has_own_groups(assignment):
            return rows
        in_force = {sheet.id for sheet in sheets}
        for upload in (each for each in self.uploads.get(assignment, []) if each.stands):
            has_ended = self._is_on_moodle(assignment) and upload.sheet not in in_force
            rows[upload.person] = Person("", group="" if has_ended else upload.group)
        return rows

    def _leavers(self, assignment: str, at: int, sheets: list[Change]) -> Rows:
        """Whoever handed in for a group stays with the rest of it, if a sheet of the class omits them."""
        downloads = (each for each in self._records.of(Command.COLLECT) if each.assignment == assignment)
        senders = {mention.first for each in downloads for mention in self._records.mentions[each.id]}
        of_the_class = self._of_the_class(assignment, self._fresh_start(assignment, at))
        rows: Rows = {}
        left: Rows = {}
        for sheet in dict.fromkeys([*of_the_class, *sheets]):
            new = self._rows_of((sheet,))
            omitted = [
                person for person in (senders & rows.keys()) - new.keys() if person and rows[person].group
            ]
            if omitted and 2 * len(new.keys() & rows.keys()) >= len(rows):  # it does not only correct a few
                moved = successors(rows, new)
                with_members = {rows[person].group for person in rows.keys() & new.keys()}
                for person in omitted:
                    if rows[person].group in with_members:
                        left[person] = rows[person]._replace(group=moved.get(rows[person].group, ""))
            left = {person: row for person, row in left.items() if person not in new}
            rows = rows | left | new
        return left

    def has_the_classes(self, assignment: str) -> bool:
        """Whether any groups that it has were given to the class, and not to it."""
        return bool(assignment) and not (self._is_on_moodle(assignment) or self._has_own_groups(assignment))

    def inherits(self, assignment: str) -> bool:
        """Whether its groups come from a sheet that an earlier assignment has used."""
        sheets = [sheet for sheet in self.sheets(assignment) if self.has_groups(sheet)]
        if not (sheets and self.has_the_classes(assignment)):
            return False
        began = self.began.get(assignment, NOW)
        others = [name for name, other in self.began.items() if name and other < began]
        if sheets[-1].made is None:
            return any(names_in(self.rows_at_upgrade(name)) for name in others)
        same_groups = (_members(self.rows(name)) == _members(self.rows(assignment)) for name in others)
        return any(sheets[-1].id < self.began[name] for name in others) or any(same_groups)

    def rows_for(self, work: Change) -> Rows:
        """Work keeps the groups that it had if it has no assignment, or came before changes were recorded."""
        follows = work.assignment and work.made
        return self.rows(work.assignment or "", NOW if follows else work.id)

    def rows_at_upgrade(self, assignment: str) -> Rows:
        return self._rows_of(tuple(sheet for sheet in self.own_sheets[assignment] if not sheet.made))

    def _has_own_groups(self, assignment: str) -> bool:
        return bool(self._regrouped[assignment]) or any(map(self.has_groups, self.own_sheets[assignment]))

    def _is_on_moodle(self, assignment: str) -> bool:
        sheets = self.own_sheets[assignment]
        return assignment in self._on_moodle or any(sheet.site == MOODLE for sheet in sheets)

    def for_new_assignments(self) -> Rows:
        sheets = [sheet for sheet in self._sheets if self._is_for_the_class(sheet, NOW)]
        return self._rows_of(tuple(self._with_one_worksheet(sheets)))

    def _is_for_the_class(self, sheet: Change, at: int) -> bool:
        """A worksheet of Moodle's is so no longer, once it has been read again with --league."""
        same = next((each.sheets for each in self._worksheets if sheet in each.sheets), [sheet])
        since = (each for each in same if sheet.id <= each.id < at)
        return all(each.assignment is None or each.inferred for each in since)

    def _with_one_worksheet(self, sheets: list[Change]) -> list[Change]:
        """Each of Moodle's is of one assignment, so two assignments' groups are never mixed."""
        latest = [sheet for sheet in sheets if sheet.site == MOODLE and self._rows_of((sheet,))][-1:]
        same = next((each.sheets for each in self._worksheets if set(latest) & set(each.sheets)), latest)
        return [sheet for sheet in sheets if sheet.site != MOODLE or sheet in same]

    def _read(self, sheets: tuple[Change, ...]) -> Rows:
        mentions = (mention for sheet in sheets for mention in self._records.mentions[sheet.id])
        return {each.first: each.said for each in mentions if each.first and each.said.group is not None}

    def has_groups(self, sheet: Change) -> bool:
        """Whether it says who is in which. A blank column does too, except in Moodle's worksheets."""
        groups = [row.group for row in self._records.said_in(sheet)]
        return any(groups) or (sheet.site != MOODLE and "" in groups)

    def sheets(self, assignment: str, at: int = NOW) -> list[Change]:
        """Those that give its groups: its own if they have any, and otherwise the class's."""
        start = self._fresh_start(assignment, at)
        end = min((change.id for change in self._regrouped[assignment] if change.id > at), default=NOW)
        own = [sheet for sheet in self.own_sheets[assignment] if (start.id if start else 0) <= sheet.id < end]
        return list(filter(self.has_groups, own)) or self._of_the_class(assignment, start)

    def _fresh_start(self, assignment: str, at: int) -> Change | None:
        return next((change for change in reversed(self._regrouped[assignment]) if change.id <= at), None)

    def _of_the_class(self, assignment: str, start: Change | None) -> list[Change]:
        """As they were when it began, or when its groups started afresh."""
        if start and start.no_groups:
            return []
        own = self.own_sheets[assignment]
        began = start.id if start else self.began.get(assignment, NOW)
        earlier = [
            sheet
            for sheet in self._sheets
            if sheet.id < began and (self._is_for_the_class(sheet, began) or sheet in own)
        ]
        own_worksheets = [sheet.id for sheet in own if sheet.site == MOODLE]
        if start or not self._is_on_moodle(assignment):
            return self._with_one_worksheet(earlier)
        # On Moodle, another assignment's groups never count, and a worksheet ends those from before it.
        ended = own_worksheets[:1] or [sheet.id for sheet in earlier if sheet.site == MOODLE]
        return [sheet for sheet in earlier if sheet.id > max(ended, default=0) and sheet.site != MOODLE]


def _members(rows: Rows) -> dict[str | None, set[int]]:
    found = defaultdict(set)
    for person, row in rows.items():
        found[row.group].add(person)
    return found


def successors(then: Rows, now: Rows) -> dict[str | None, str]:
    """By each earlier group, the one that is now made mostly of its members, if there is just one.

    Of several, the one with its name. Anyone who has joined the class since does not count.
    """
    found: dict[str | None, list[str]] = defaultdict(list)
    for name, members in _members(now).items():
        were_in = Counter(then[person].group for person in members if person in then)
        for earlier, count in were_in.items():
            if name and earlier and 2 * count > were_in.total():
                found[earlier].append(name)
    return {
        earlier: earlier if earlier in names else names[0]
        for earlier, names in found.items()
        if earlier and (earlier in names or len(names) == 1)
    }


def names_in(rows: Rows) -> frozenset[str]:
    return frozenset(row.group for row in rows.values() if row.group)
