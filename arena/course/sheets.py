"""A class list in CSV, as a course site or a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from arena.course.people import Person, key
from arena.entries.code import clean_name
from arena.errors import InputError

MOST_BYTES, MOST_ROWS_ABOVE = 20_000_000, 20
# What each column may be headed, with the first that is there preferred.
HEADINGS = {
    "name": ("full name", "student", "name", "student name"),
    "first": ("first name",),
    "last": ("last name", "surname"),
    "id": ("id number", "sis user id", "student id", "student number", "sid", "id"),
    "alias": ("alias",),
    "team": ("team",),
    "participant": ("identifier",),
    "status": ("status",),
}
LOGINS = ("sis login id", "email address", "email", "username", "login", "github username", "github")
CANVAS_EXTRAS = ("points possible", "student, test", "test student")


def _plain(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = _text_of(path)
        for delimiter in ",;\t":
            try:
                rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            except csv.Error as error:
                raise InputError(f"{path}: is not a CSV file: {error}") from None
            for above, row in enumerate(rows[:MOST_ROWS_ABOVE]):
                headings = list(map(_plain, row))
                named = not {*HEADINGS["name"], *HEADINGS["first"]}.isdisjoint(headings)
                if named and (len(row) > 1 or all(len(cells) <= 1 for cells in rows)):
                    self._above, self._headings = above, headings
                    self.rows = [cells + [""] * (len(row) - len(cells)) for cells in rows[above:]]
                    return
        raise InputError(
            f"{path}: no row has the headings id and name, or those of Moodle or Canvas in English"
        )

    def cell(self, row: list[str], *headings: str) -> str:
        """The first of these columns that is filled."""
        cells = (row[self._headings.index(heading)] for heading in headings if heading in self._headings)
        return next(
            filter(None, (re.sub(r"""^'|^="(.*)"$""", r"\1", " ".join(cell.split())) for cell in cells)), ""
        )

    def column(self, heading: str) -> int:
        """Canvas puts an assignment's number after its name."""
        wanted = re.escape(_plain(heading)) + r"( \(\d+\))?"
        found = [place for place, title in enumerate(self._headings) if re.fullmatch(wanted, title)]
        if len(found) != 1:
            raise InputError(
                f"{self.path}: no one column is headed {heading}; it has {', '.join(self.rows[0])}"
            )
        if self._headings[found[0]] in (*chain(*HEADINGS.values()), *LOGINS, "maximum grade", "section"):
            raise InputError(f"{self.path}: the column {heading} is not for marks; name another")
        return found[0]

    def most_points(self, row: list[str], column: int) -> float:
        """What a full mark is worth in this cell."""
        possible = (
            above[column]
            for above in self.rows[1:4]
            if _plain(self.cell(above, "student")) == CANVAS_EXTRAS[0]
        )
        text = self.cell(row, "maximum grade") or next(possible, "100")
        if not re.fullmatch(r"\d+([.,]\d\d?)?", text.strip()):
            raise InputError(f"{self.path}: the most points are {text!r}, which is not a plain number")
        return float(text.replace(",", "."))

    def people(self) -> Iterator[tuple[list[str], Person]]:
        seen: dict[str, Person] = {}
        for line, row in enumerate(self.rows[1:], self._above + 2):
            if row != self.rows[0] and (person := self._person(row, f"{self.path}, row {line}")):
                if person.number and seen.setdefault(key("id", person.number), person) != person:
                    raise InputError(
                        f"{self.path}, row {line}: the id {person.number} is in two rows that differ"
                    )
                yield row, person

    def _person(self, row: list[str], where: str) -> Person | None:
        cells = {column: self.cell(row, *headings) for column, headings in HEADINGS.items()}
        name = clean_name(cells["name"] or f"{cells['first']} {cells['last']}")
        if name.casefold() in CANVAS_EXTRAS or not (name or cells["id"]):
            return None
        if len(row) > len(self._headings) and any(row[len(self._headings) :]):
            raise InputError(
                f"{where}: has more cells than there are headings; put quotes round a name with a comma"
            )
        if re.fullmatch(r"\d[.,]\d+[eE]\+?\d+|\d{1,3}([,. ]\d{3})+|\d+[.,]0+", cells["id"]):
            raise InputError(
                f"{where}: the id {cells['id']} was saved as a number; format that column as text"
            )
        keys = [key("login", login) for heading in LOGINS if (login := self.cell(row, heading))]
        if {"student", "id", "section"} <= set(self._headings):
            keys.append(key("canvas", self.cell(row, "id")))
            cells["id"] = self.cell(row, "sis user id")
        late = []
        if participant := re.fullmatch(r"\D+ (\d+)", cells["participant"]):
            keys.append(key("moodle", participant[1]))
            late = keys[-1:] if re.search(r"\blate\b", cells["status"]) else []
        alias = clean_name(cells["alias"]) or None
        team = clean_name(cells["team"]) if "team" in self._headings else None  # a blank leaves a team
        number = clean_name(cells["id"]) or None
        return Person(name or cells["id"], number, alias, team, keys=tuple(keys), late=tuple(late))


def _text_of(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path}: is over {MOST_BYTES // 1_000_000} MB, too large for a class list")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise InputError(f'{path}: is not UTF-8 text; in a spreadsheet, save it as "CSV UTF-8"') from None
