"""Entrants' private links, each kept only as the hash of its token."""

from sqlite_utils import Database

from arena.store import entrants
from arena.store.database import insert, now, one, update
from arena.store.entrants import Entrant


def owner(db: Database, digest: str) -> Entrant | None:
    entrant = one(db, "select entrant from links where hash = ?", [digest])
    return entrants.with_id(db, entrant) if entrant else None


def invited(db: Database) -> dict[int, str]:
    """By each entrant who has one, its hash."""
    return dict(db.execute("select entrant, hash from links"))


def give(db: Database, entrant: int, digest: str) -> None:
    insert(db, "links", {"entrant": entrant, "hash": digest, "issued": now()}, "replace")


def cancel(db: Database, entrant: int) -> None:
    db.execute("delete from links where entrant = ?", [entrant])


def vouch_for(db: Database, entrant: int) -> None:
    """Its link is now known to be with the person whom the organiser takes it for."""
    update(db, "entrants", {"id": entrant}, joined=False)
