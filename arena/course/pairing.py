"""Pairs a download of groups with the sheet of those groups, whichever comes first.

Moodle's download for groups has none of its worksheet's numbers, and next week's groups may have the same
names. So this stops wherever it cannot be sure.
"""

import re
from collections.abc import Collection

from arena.course.grouping import names_in
from arena.course.people import Person, group_named
from arena.course.site_assignments import MOODLE, by_number, shared
from arena.course.term import Term
from arena.errors import InputError, MustConfirm
from arena.store.changes import Change


def worksheet_for(term: Term, download: Change, labels: list[str], replaces: bool) -> int | None:
    """Among those that are not yet any assignment's, or that only an earlier download made this one's."""
    own_sheets = term.grouping.own_sheets[download.assignment or ""]
    paired = {each.groups_from for each in term.sites.downloads}
    is_settled = any(sheet.assignment for sheet in own_sheets) or paired.isdisjoint(
        each.id for each in own_sheets
    )
    if download.site != MOODLE or not download.assignment or (own_sheets and is_settled):
        return None
    free = [each for each in term.sites.worksheets if each.assignments <= {download.assignment}]
    named = [each for each in free if _most_are_groups(labels, {row.group for row in each.rows.values()})]
    fitting = [
        each for each in named if _may_go_together(each.sheets[-1], each.rows.values(), download, labels)
    ]
    own = [each for each in fitting or named if each.assignments]
    if own:
        return own[0].sheets[-1].id
    is_sure = len({frozenset((row.title, row.group) for row in each.rows.values()) for each in fitting}) == 1
    if is_sure and (replaces or not own_sheets):
        return fitting[0].sheets[-1].id
    if named:
        files = " or ".join(each.sheets[-1].file or "a worksheet" for each in fitting or named)
        slip = " If the earlier download was a slip, add --replace." if own_sheets else ""
        raise InputError(
            f"{download.file}: its groups may be those of {files}, but that is not sure. Nothing was stored. "
            f"Check the file and the league. If they are right, give `arena roster` the worksheet of "
            f"{download.assignment} with --league, and collect again.{slip}"
        )
    return None


def with_assignment(term: Term, sheet: Change, rows: list[Person], confirmed: bool) -> Change:
    """A sheet that was not said to be for an assignment is for the one whose download awaits its groups."""
    if sheet.assignment:
        _require_not_anothers(term, sheet, rows)
        if not confirmed and (doubt := _why_not_its_own(term, sheet, rows)):
            raise MustConfirm(f"{doubt}. Take it as the worksheet of {sheet.assignment} all the same?")
        return sheet
    known = term.sites.worksheets_like(rows)
    awaiting = (
        []
        if known and known.assignments
        else [each for each in term.sites.downloads if _awaits(term, each, rows)]
    )
    fitting = {
        each.assignment for each in awaiting if _may_go_together(sheet, rows, each, _labels(term, each))
    }
    if awaiting and len(fitting) != 1:
        names = " or ".join(sorted({each.assignment or "" for each in awaiting}))
        raise InputError(
            f"{sheet.file} may have the groups of {names}; say which assignment it is for, with --league"
        )
    return sheet._replace(assignment=next(iter(fitting), None), inferred=bool(fitting))


def _require_not_anothers(term: Term, sheet: Change, rows: list[Person]) -> None:
    numbers = by_number(rows)
    owners = [
        download.assignment
        for download in term.sites.downloads
        if term.sites.worksheets_of(download) in (None, term.sites.worksheets_like(rows))
        and shared(numbers, term.sites.numbers_in(download))
    ]
    if owners and sheet.assignment not in owners:
        raise InputError(
            f"{sheet.file} is the worksheet of {owners[0]}, by Moodle's numbers, "
            f"and not of {sheet.assignment}. If its download went to {owners[0]} by a slip, "
            f"first collect that again with the right --league and --replace"
        )
    collected = (each for each in term.sites.downloads if each.assignment == sheet.assignment)
    its_own = [found for each in collected if (found := term.sites.worksheets_of(each))]
    if (
        its_own
        and numbers
        and any(row.group for row in rows)
        and term.sites.worksheets_like(rows) not in its_own
    ):
        raise InputError(
            f"{sheet.file} is not the worksheet of {sheet.assignment}, by Moodle's numbers; "
            f"give its own --league"
        )


def _why_not_its_own(term: Term, sheet: Change, rows: list[Person]) -> str | None:
    """This only asks. The earlier worksheet may have been the slip, or this may be of a second drop box."""
    if sheet.site != MOODLE:
        return None
    sites = term.sites
    collected = {download.assignment for download in sites.downloads}
    same = sites.worksheets_like(rows)
    if same and sheet.assignment in same.assignments:
        return None
    if same and (owners := same.assignments & collected):
        return f"{sheet.file} is the worksheet that {min(owners)} has, and would lose"
    known = sites.numbers_by_assignment()[sheet.assignment or ""]
    has_others = any(number.startswith("moodle:") for number in known) and not shared(by_number(rows), known)
    if has_others and sheet.assignment in collected:
        return f"{sheet.file} has none of the numbers that Moodle has given in {sheet.assignment}"
    return None


def _labels(term: Term, download: Change) -> list[str]:
    return [said.name for said in term.records.said_in(download)]


def _awaits(term: Term, download: Change, rows: list[Person]) -> bool:
    own = names_in(term.grouping.rows_for(download))
    labels = _labels(term, download)
    return _most_are_groups(labels, {row.group for row in rows}) and not _most_are_groups(labels, own)


def _most_are_groups(labels: list[str], names: Collection[str | None]) -> bool:
    groups = frozenset(filter(None, names))
    return 2 * sum(bool(group_named(label, groups)) for label in labels) > len(labels)


def _may_go_together(sheet: Change, rows: Collection[Person], download: Change, labels: list[str]) -> bool:
    """Unless the worksheet's statuses, or the numbers that end the files' names, say otherwise."""
    names = frozenset(row.group for row in rows if row.group)
    handed_in = {group_named(label, names) for label in labels}
    if any(row.group and row.handed_in not in (None, row.group in handed_in) for row in rows):
        return False
    return sheet.site != MOODLE or len({_last_number(sheet.file), _last_number(download.file)} - {None}) < 2


def _last_number(file: str | None) -> int | None:
    """Moodle ends both names with its number for the assignment. A browser may add (1)."""
    numbers = re.findall(r"(?<![(\d])\d{1,9}", file or "")
    return int(numbers[-1]) if numbers else None
