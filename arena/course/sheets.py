"""A class list in CSV, as a course site or a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from arena.course.people import Person, key
from arena.entries.code import clean_name
from arena.errors import InputError
from arena.text_files import read_text

MOST_BYTES, MOST_ROWS_ABOVE = 20_000_000, 20
# What each column may be headed, with the first that is there preferred.
HEADINGS = {
    "name": ("full name", "student", "name", "student name"),
    "first": ("first name", "firstname"),
    "last": ("last name", "lastname", "surname"),
    "id": (
        *("id number", "sis user id", "orgdefinedid", "org defined id"),
        *("student id", "student number", "sid", "id"),
    ),
    "alias": ("alias",),
    "team": ("team",),
    "group": ("group",),
    "participant": ("identifier",),
    "status": ("status",),
}
IDENTIFYING = {*HEADINGS["name"], *HEADINGS["first"], "identifier", "orgdefinedid", "end-of-line indicator"}
FENCED = r"(?ms)^[ \t]*(?:```|~~~)[^\n]*\n(.*?)^[ \t]*(?:```|~~~)"  # as a chat or a forum shows it
LOGINS = ("sis login id", "email address", "email", "username", "login", "github username", "github")
NO_GROUP = r"(?i)^(not a member of any|member of more than one) group\b.*"  # as Moodle puts in its place
HANDED_IN = {"Submitted": True, "No": False}  # by the first word of a worksheet's status
CANVAS_EXTRAS = ("points possible", "student, test", "test student")


def plain(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = _text_of(path)
        csv.field_size_limit(MOST_BYTES)  # a worksheet has students' whole essays
        for delimiter in ",;\t":
            try:
                rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            except csv.Error as error:
                raise InputError(f"{path}: is not a CSV file: {error}") from None
            for above, row in enumerate(rows[:MOST_ROWS_ABOVE]):
                headings = list(map(plain, row))
                named = not IDENTIFYING.isdisjoint(headings)
                if named and (len(row) > 1 or all(len(cells) <= 1 for cells in rows)):
                    self._above = above
                    self.headings = headings
                    self.rows = [cells + [""] * (len(row) - len(cells)) for cells in rows[above:]]
                    return
        raise InputError(f"{path}: no row has the headings id and name, or those of a course site in English")

    @property
    def is_canvas(self) -> bool:
        marked = not {"student", "sis user id", "sis login id"}.isdisjoint(self.headings)
        has_points = any(plain(cell) == CANVAS_EXTRAS[0] for row in self.rows[1:4] for cell in row)
        return {"id", "section"} <= set(self.headings) and (marked or has_points)

    def cell(self, row: list[str], *headings: str) -> str:
        """The first of these columns that is filled, less the marks that keep a number as text."""
        for heading in headings:
            if heading in self.headings:
                text = " ".join(row[self.headings.index(heading)].split())
                if heading in ("orgdefinedid", "username"):  # Brightspace's mark
                    text = text.removeprefix("#")
                if text := re.sub(r"""^'|^="(.*)"$""", r"\1", text):
                    return text
        return ""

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
        logins = [login for heading in LOGINS if (login := self.cell(row, heading))]
        participant = re.fullmatch(r"\D+ (\d+)", cells["participant"])
        if name.casefold() in CANVAS_EXTRAS or not (name or cells["id"] or logins or participant):
            return None
        if any(row[len(self.headings) :]):
            raise InputError(
                f"{where}: has more cells than there are headings; put quotes round a name with a comma"
            )
        if re.fullmatch(r"\d[.,]\d+[eE]\+?\d+|\d{1,3}([,. ]\d{3})+|\d+[.,]0+", cells["id"]):
            raise InputError(
                f"{where}: the id {cells['id']} was saved as a number; format that column as text"
            )
        keys = [key("login", login) for login in logins]
        if self.is_canvas:
            keys.append(key("canvas", self._canvas_number(row, where)))
            cells["id"] = self.cell(row, "sis user id")
        late = []
        if participant:
            keys.append(key("moodle", participant[1]))
            late = keys[-1:] if re.search(r"\blate\b", cells["status"]) else []
            name = name or f"Participant {participant[1]}"
        # A blank leaves a team or a group. So does a Moodle assignment that is not done in groups.
        return Person(
            name=name or clean_name(cells["id"]),
            number=clean_name(cells["id"]) or None,
            alias=clean_name(cells["alias"]) or None,
            team=clean_name(cells["team"]) if "team" in self.headings else None,
            group=clean_name(re.sub(NO_GROUP, "", cells["group"]))
            if "group" in self.headings or participant
            else None,
            keys=tuple(keys),
            late=tuple(late),
            handed_in=HANDED_IN.get(cells["status"].partition(" ")[0]),
            listed=True,
        )

    def _canvas_number(self, row: list[str], where: str) -> str:
        number = self.cell(row, "id")
        if not number.isdigit():
            raise InputError(f"{where}: the ID {number!r} is not a plain number; format that column as text")
        return number


def _text_of(path: Path) -> str:
    too_large = f"{MOST_BYTES // 1_000_000} MB, too large for a class list"
    text = read_text(path, MOST_BYTES, too_large, 'in a spreadsheet, save it as "CSV UTF-8"')
    if fenced := re.search(FENCED, text):
        return "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]  # so that rows keep their numbers
    return text
