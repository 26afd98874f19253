"""Puts marks into a course site's own sheet, so that the site takes it back."""

import re
from itertools import chain

from sqlite_utils import Database

from arena.course.conflicts import require_own_worksheet
from arena.course.marks import Marked
from arena.course.people import Directory, Person
from arena.course.sheets import CANVAS_EXTRAS, HEADINGS, LOGINS, Sheet, plain
from arena.errors import InputError, Tell
from arena.report.text import for_spreadsheet
from arena.store.runs import Run

NOT_FOR_MARKS = {*chain(*HEADINGS.values()), *LOGINS, "maximum grade", "section", "end-of-line indicator"}
# By which a site knows its own sheet, and each row's person. It would take any other column for a change.
NEEDED = {*NOT_FOR_MARKS, "integration id", "root account", "last modified (grade)"} - {
    "status",
    "group",
    "team",
}
EXCUSED = "EX"
# What Canvas, Blackboard and Brightspace put after an assignment's name.
ENDINGS = r" \(\d+\)| \[total pts: .*\]( ?\|\d+)?| \w+ (grade|symbol)( <.*>)?"
MAXIMUM = r"\[total pts: (?:up to )?([\d.,]+)(?: score)?\]|<numeric maxpoints:([\d.,]+)"
NOT_NUMBERS = r"\[total pts: .* (letter|text|percentage|complete/incomplete)\]| (text grade|scheme symbol)"


def filled(
    db: Database, run: Run, sheet: Sheet, heading: str, found: list[Marked], out_of: float | None, tell: Tell
) -> list[list[str]]:
    """The sheet's rows, with a mark on its own scale for everyone who has one."""
    column = _column(sheet, heading)
    listed = list(sheet.people())
    require_own_worksheet(db, sheet.path, [person for _, person in listed], run.assignment.name)
    marks = {work.person: mark for mark, work in found if work.person}
    placed = set()
    notes = []
    for (row, person), known in zip(listed, Directory(marks).identify([person for _, person in listed])):
        own = marks[known] if isinstance(known, Person) else None
        placed.add(own)
        if row[column].strip().upper() == EXCUSED:
            notes.append(f"{person.title} is excused, so their cell stays as {row[column]}.")
        elif own and own.mark is not None:
            if person.handed_in is False:
                notes.append(
                    f"{person.title} has a mark, though their row says No submission. Is it late work?"
                )
            row[column] = f"{own.mark / 100 * _most_points(sheet, row, column, out_of):.2f}"
        else:
            notes.append(f"No mark for {person.title}: {own.reason if own else 'not found on the roster'}.")
    hidden = {person: mark for person, mark in marks.items() if person.masked and mark.mark is not None}
    numbers = {number for _, person in listed for number in person.site_numbers}
    is_revealed = any(person.site_numbers & numbers for person, mark in hidden.items() if mark not in placed)
    if is_revealed or (hidden and placed.isdisjoint(hidden.values())):
        raise InputError(
            f"these marks are still anonymous, and {sheet.path} is not. First give `arena roster` Moodle's "
            f"revealed worksheet, or collect Canvas's named download"
        )
    for mark in marks.values():
        if mark.mark is not None and mark not in placed:
            notes.append(f"{mark.name} has a mark of {mark.mark:g}, and no row in {sheet.path}.")
    for note in dict.fromkeys(notes):
        tell(note)
    kept = [place for place, title in enumerate(sheet.headings) if place == column or title in NEEDED]
    return [[_as_text(row[place]) for place in kept] for row in sheet.rows if any(row)]


def _as_text(cell: str) -> str:
    """A student may have chosen their own name. A dash, a number or ="007" is the site's own."""
    return cell if re.fullmatch(r'-|-?[\d.,]+|="\d+"', cell) else str(for_spreadsheet(cell))


def _column(sheet: Sheet, heading: str) -> int:
    wanted = f"{re.escape(plain(heading))}({ENDINGS})?"
    found = [place for place, title in enumerate(sheet.headings) if re.fullmatch(wanted, title)]
    if len(found) != 1:
        raise InputError(
            f"{sheet.path}: no one column is headed {heading}; it has {', '.join(sheet.rows[0])}"
        )
    title = sheet.headings[found[0]]
    if title in NOT_FOR_MARKS:
        raise InputError(f"{sheet.path}: the column {heading} is not for marks; name another")
    if (title == "grade" and "scale" in sheet.headings) or re.search(NOT_NUMBERS, title):
        raise InputError(
            f"{sheet.path}: {heading} is graded on a scale, and not in points, so the site would skip these "
            "marks; set the assignment to be graded in points, and download the sheet again"
        )
    return found[0]


def _most_points(sheet: Sheet, row: list[str], column: int, out_of: float | None) -> float:
    """What a full mark is worth in this cell."""
    possible = [above[column] for above in sheet.rows[1:4] if CANVAS_EXTRAS[0] in map(plain, above)]
    in_heading = chain(*re.findall(MAXIMUM, sheet.headings[column]))
    text = next(filter(None, [sheet.cell(row, "maximum grade"), *possible, *in_heading]), "").strip()
    if not text:
        if out_of is None:
            raise InputError(
                f"{sheet.path} does not say what a full mark is; add --out-of, as in --out-of 20"
            )
        return out_of
    if not re.fullmatch(r"\d+([.,]\d\d?)?", text):
        raise InputError(f"{sheet.path}: the most points are {text!r}, which is not a plain number")
    most = float(text.replace(",", "."))
    if out_of not in (None, most):
        raise InputError(f"{sheet.path} says that a full mark is {most:g}, not {out_of:g}; remove --out-of")
    return most
