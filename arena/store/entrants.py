"""Whoever has a bot. An entrant's name is only a label: all that is theirs goes by its id."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from arena.errors import InputError
from arena.store.database import insert


class Entrant(NamedTuple):
    id: int
    name: str
    joined: bool  # it chose its own name, so it may be anyone
    group_name: str | None


WORK = ("hand_ins", "submissions", "refusals", "uploads", "entries")  # tables that have an entrant's
SELECT = f"select {', '.join(Entrant._fields)} from entrants"


def all_entrants(db: Database) -> list[Entrant]:
    return list(map(Entrant._make, db.execute(f"{SELECT} order by name")))


def _find(db: Database, column: str, value: object) -> Entrant | None:
    return next(map(Entrant._make, db.execute(f"{SELECT} where {column} = ?", [value]).fetchall()), None)


def with_id(db: Database, number: int) -> Entrant:
    found = _find(db, "id", number)
    if found is None:
        raise InputError("there is no such entrant now")
    return found


def labelled(db: Database, name: str) -> Entrant | None:
    return _find(db, "name", name)


def add(db: Database, name: str, joined: bool = False, group_name: str | None = None) -> int:
    return insert(db, "entrants", {"name": name, "joined": joined, "group_name": group_name})


def played_bot_names(db: Database) -> set[str]:
    """Of the bots that have played, and that are nobody's."""
    return {name for [name] in db.execute("select distinct name from entries where entrant is null")}


def in_use(db: Database) -> set[int]:
    """Those that have work, a link or a score."""
    columns = (f"select entrant from {table}" for table in (*WORK, "withdrawals", "links"))
    senders = (f"select sender from {table}" for table in ("hand_ins", "uploads", "withdrawals"))
    return {entrant for [entrant] in db.execute(" union ".join([*columns, *senders]))}


def drop_unused(db: Database, numbers: Iterable[int]) -> None:
    on_roster = (
        "select entrant from people union select in_group from people union select entrant from members"
    )
    for number in set(numbers) - in_use(db) - {entrant for [entrant] in db.execute(on_roster)}:
        db.execute("delete from entrants where id = ?", [number])
