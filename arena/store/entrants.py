"""Entrants, and their private links. An entrant's name is only a label: all that is theirs goes by its id."""

from typing import NamedTuple

from sqlite_utils import Database

from arena.errors import InputError
from arena.store.database import insert, now, one, update

WORK = ("submissions", "refusals", "uploads", "entries")


class Entrant(NamedTuple):
    id: int
    name: str
    joined: bool  # it chose its own name, so it may be anyone
    group_name: str | None
    person: int | None  # whose own it is
    invited: bool  # whether it has a link


SELECT = """select entrants.id, entrants.name, joined, group_name, people.id, hash is not null
    from entrants left join people on people.entrant = entrants.id
    left join links on links.entrant = entrants.id"""


def all_entrants(db: Database) -> list[Entrant]:
    return list(map(Entrant._make, db.execute(f"{SELECT} order by entrants.name")))


def _find(db: Database, column: str, value: object) -> Entrant | None:
    return next(map(Entrant._make, db.execute(f"{SELECT} where {column} = ?", [value]).fetchall()), None)


def with_id(db: Database, number: int) -> Entrant:
    found = _find(db, "entrants.id", number)
    if found is None:
        raise InputError("there is no such entrant now")
    return found


def of_person(db: Database, person: int) -> Entrant | None:
    return _find(db, "people.id", person)


def labelled(db: Database, name: str) -> Entrant | None:
    return _find(db, "entrants.name", name)


def with_link(db: Database, digest: str) -> Entrant | None:
    return _find(db, "hash", digest)


def add(db: Database, name: str, joined: bool = False, group_name: str | None = None) -> int:
    return insert(db, "entrants", {"name": name, "joined": joined, "group_name": group_name})


def rename(db: Database, entrant: int, name: str) -> None:
    update(db, "entrants", {"id": entrant}, name=name)


def set_link(db: Database, entrant: int, digest: str) -> None:
    insert(db, "links", {"entrant": entrant, "hash": digest, "issued": now()}, "replace")


def vouch_for(db: Database, entrant: int) -> None:
    """Its link is now known to be with the person whom the organiser takes it for."""
    update(db, "entrants", {"id": entrant}, joined=False)


def has_work(db: Database, entrant: int) -> bool:
    return any(one(db, f"select 1 from {table} where entrant = ? limit 1", [entrant]) for table in WORK)


def league_bot_names(db: Database) -> set[str]:
    """Of the bots that league files have named, and that are nobody's."""
    played = "select name from entries where entrant is null"
    served = "select value from contests, json_each(own_bots)"
    return {name for [name] in db.execute(f"{played} union {served}")}


def names_in_use(db: Database) -> set[str]:
    return {name for [name] in db.execute("select name from entrants")} | league_bot_names(db)


def claim_league_bots(db: Database, entrant: int, name: str) -> bool:
    """Makes the files that have played under `name` this entrant's, unless a run would then have it twice."""
    key = {"entrant": entrant, "name": name}
    twice = (
        "select 1 from entries where name = :name and run in (select run from entries "
        "where entrant = :entrant)"
    )
    if one(db, twice, key):
        return False
    db.execute("update entries set entrant = :entrant, name = null where name = :name and not house", key)
    return True


def played_file_names(db: Database) -> list[str]:
    return [
        name for [name] in db.execute("select distinct name from entries where entrant is null and not house")
    ]


def adopt_file(db: Database, name: str) -> int:
    """Makes an entrant of the files that have played under `name`."""
    found = labelled(db, name)
    entrant = add(db, f"{name} (file)" if found else name)
    claim_league_bots(db, entrant, name)
    return entrant
