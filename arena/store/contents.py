"""Which products have left anything in a database."""

from sqlite_utils import Database

from arena.store.database import one


def has_class(db: Database) -> bool:
    return bool(
        one(
            db,
            "select exists (select 1 from people) or exists (select 1 from entrants where group_name > '')",
        )
    )


def has_contest(db: Database) -> bool:
    return bool(one(db, "select exists (select 1 from contests)"))
