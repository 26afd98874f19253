"""The reviews that a contest's entrants have asked for."""

from sqlite_utils import Database

from arena.store.database import insert, update


def ask(db: Database, contest: int, submission: int) -> None:
    insert(db, "reviews", {"contest": contest, "submission": submission}, "insert or ignore")


def find(db: Database, contest: int, submission: int) -> tuple[bool, str | None]:
    """Whether it was asked for, and its JSON once it is made."""
    query = "select review from reviews where contest = ? and submission = ?"
    row = db.execute(query, [contest, submission]).fetchone()
    return bool(row), row and row[0]


def next_wanted(db: Database, contest: int) -> tuple[int, str] | None:
    """The submission, and its files."""
    query = """select submission, files from reviews join submissions on id = submission
        where reviews.contest = ? and review is null order by reviews.rowid limit 1"""
    return next(iter(db.execute(query, [contest]).fetchall()), None)


def save(db: Database, contest: int, submission: int, review: str) -> None:
    update(db, "reviews", {"contest": contest, "submission": submission}, review=review)
