"""Whose the stored work is, and the names that a new alias must avoid."""

from sqlite_utils import Database

from arena.running.contests import contests_of
from arena.store import entrants
from arena.store.database import one
from arena.store.entrants import WORK


def has_work(db: Database, entrant: int) -> bool:
    places = [
        *(f"{table} where entrant" for table in WORK),
        "uploads where sender",
        "withdrawals where sender",
    ]
    return any(one(db, f"select 1 from {place} = ? limit 1", [entrant]) for place in places)


def names_in_use(db: Database) -> set[str]:
    return {name for [name] in db.execute("select name from entrants")} | contests_of(db).league_bot_names()


def claim_league_bots(db: Database, entrant: int, name: str) -> list[int] | None:
    """Makes the files that have played under `name` this entrant's, and gives their runs.

    Gives None, and claims none, if a run would then have it twice.
    """
    key = {"entrant": entrant, "name": name}
    files = "name = :name and not house"
    twice = """select 1 from entries
        where name = :name and run in (select run from entries where entrant = :entrant)"""
    if one(db, twice, key):
        return None
    runs = [run for [run] in db.execute(f"select run from entries where {files}", key)]
    db.execute(f"update entries set entrant = :entrant, name = null where {files}", key)
    return runs


def played_file_names(db: Database) -> list[str]:
    return [
        name for [name] in db.execute("select distinct name from entries where entrant is null and not house")
    ]


def adopt_file(db: Database, name: str) -> int:
    """Makes an entrant of the files that have played under `name`."""
    found = entrants.labelled(db, name)
    entrant = entrants.add(db, f"{name} (file)" if found else name)
    claim_league_bots(db, entrant, name)
    return entrant
