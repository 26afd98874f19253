"""Which work a league plays."""

from typing import NamedTuple

from sqlite_utils import Database

from arena.store.database import insert, one

# Parts of queries, which take an Assignment's `parameters`. Every table of work has both columns.
SAME_ASSIGNMENT = "assignment = (select id from assignments where name = :assignment)"
WITHIN = f"{SAME_ASSIGNMENT} and (:assignment != '' or contest is null or contest = :contest)"
ASSIGNMENT_NAME = "(select name from assignments where id = assignment)"


class Assignment(NamedTuple):
    """A contest's uploads are part of its assignment. If it has none, they are the contest's alone."""

    name: str = ""  # empty for work that was given none
    contest: int | None = None

    @property
    def parameters(self) -> dict[str, str | int | None]:
        return {"assignment": self.name, "contest": self.contest}


def assignment_id(db: Database, name: str) -> int:
    """It is added if it is new."""
    insert(db, "assignments", {"name": name}, "insert or ignore")
    return int(one(db, "select id from assignments where name = ?", [name]))


def assignment_columns(db: Database, assignment: Assignment) -> dict[str, int | None]:
    """For a new row in a table of work."""
    return {"assignment": assignment_id(db, assignment.name), "contest": assignment.contest}


def all_names(db: Database) -> list[str]:
    return [name for [name] in db.execute("select name from assignments order by id")]


def with_members(db: Database) -> list[str]:
    """Those in which anyone is in a group."""
    query = f"select distinct {ASSIGNMENT_NAME} from members where entrant is not null"
    return [name for [name] in db.execute(query)]
