"""The organiser's commands that can be taken back. Whose work is whose follows from those that stand."""

from enum import StrEnum
from typing import NamedTuple

from sqlite_utils import Database

from arena.store import submissions
from arena.store.assignments import ASSIGNMENT_NAME, assignment_id
from arena.store.database import insert, now, update


class Command(StrEnum):
    ROSTER = "roster"
    REMOVE = "remove"
    COLLECT = "collect"
    SUBMIT = "submit"
    WITHDRAW = "withdraw"


class Change(NamedTuple):
    """docs/schema.sql describes the fields."""

    command: Command
    assignment: str | None = None
    file: str | None = None
    site: str | None = None
    inferred: bool = False
    regroups: bool = False
    no_groups: bool = False
    groups_from: int | None = None
    fingerprint: str | None = None
    made: str | None = None
    id: int = 0

    @property
    def typed(self) -> str:
        return "roster --remove" if self.command is Command.REMOVE else self.command

    @property
    def title(self) -> str:
        where = f", for {self.assignment}" if self.assignment else ""
        return f"`arena {self.typed}{f' {self.file}' if self.file else ''}`{where}"


def add(db: Database, change: Change) -> Change:
    change = change._replace(made=now())
    assignment = None if change.assignment is None else assignment_id(db, change.assignment)
    return change._replace(
        id=insert(db, "changes", change._asdict() | {"id": None, "assignment": assignment})
    )


def _select(db: Database, condition: str) -> list[Change]:
    query = f"""select command, {ASSIGNMENT_NAME}, {", ".join(Change._fields[2:])}
        from changes where {condition} order by id"""
    return [Change(Command(command), *rest) for command, *rest in db.execute(query)]


def standing(db: Database) -> list[Change]:
    """Oldest first."""
    return _select(db, "replaced_by is null")


def undoable(db: Database) -> list[Change]:
    """Newest first."""
    return _select(db, "made is not null")[::-1]


def replace(db: Database, old: Change, new: Change) -> None:
    update(db, "changes", {"id": old.id}, replaced_by=new.id)


def in_place_of(db: Database) -> dict[int, int]:
    """By each download that had none standing before it, its assignment's first, which has been replaced."""
    query = """select own.id, min(earlier.id) from changes as own
        join changes as earlier using (command, assignment)
        left join changes as replacing on replacing.id = earlier.replaced_by
        where own.command = 'collect' and earlier.id < own.id group by own.id
        having min(coalesce(replacing.id <= own.id or replacing.assignment != own.assignment, 0))"""
    return dict(db.execute(query))


def first_replaced_by(db: Database, download: Change) -> int | None:
    """Of its own assignment's."""
    replaced = _select(db, f"replaced_by = {download.id:d}")
    return next((each.id for each in replaced if each.assignment == download.assignment), None)


def delete(db: Database, change: Change) -> bool:
    """Gives whether any of its work had played."""
    query = """select submission from hand_ins where change = :id and submission is not null
        except select submission from hand_ins where change != :id"""
    own = db.execute(query, {"id": change.id}).fetchall()
    db.execute("delete from changes where id = ?", [change.id])
    played = [submissions.take_back(db, number) for [number] in own]
    return any(played)
