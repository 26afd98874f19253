"""A mark, its scale, and putting marks into a course site's sheet."""

from typing import NamedTuple

from arena.course.people import Directory, Person
from arena.course.sheets import Sheet
from arena.errors import Tell


class Mark(NamedTuple):
    """A row of `arena marks`."""

    id: str | None
    name: str
    bot: str
    status: str
    version: int | None = None
    late: bool = False
    score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    mark: float | None = None
    reason: str | None = None
    run: int | None = None
    sha256: str | None = None
    mark_low: float | None = None
    mark_high: float | None = None


class Scale(NamedTuple):
    zero: float  # the score that is a mark of 0
    full: float  # and of 100

    def mark(self, score: float | None) -> float | None:
        if score is None:
            return None
        return round(min(max(100 * (score - self.zero) / (self.full - self.zero), 0), 100), 2)


def filled(sheet: Sheet, heading: str, marks: dict[Person, Mark], tell: Tell) -> list[list[str]]:
    """The sheet's rows, with a mark on its own scale for everyone who has one."""
    column = sheet.column(heading)
    listed = list(sheet.people())
    placed = set()
    for (row, person), known in zip(listed, Directory(marks).identify([person for _, person in listed])):
        own = marks[known] if isinstance(known, Person) else None
        placed.add(own)
        if own and own.mark is not None:
            row[column] = f"{own.mark / 100 * sheet.most_points(row, column):.2f}"
        else:
            tell(f"No mark for {person.title}: {own.reason if own else 'not found on the roster'}.")
    for mark in marks.values():
        if mark.mark is not None and mark not in placed:
            tell(f"{mark.name} has a mark of {mark.mark:g}, and no row in {sheet.path}.")
    return sheet.rows
