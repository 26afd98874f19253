"""Format 4 gives assignments a table, and keeps what a result and its seal rest on."""

from importlib.resources import files

from sqlite_utils import Database


def format_4(db: Database) -> None:
    db.execute("pragma legacy_alter_table = on")  # so that what refers to a table follows its name
    # One statement at a time, as `executescript` would commit.
    for statement in files(__package__).joinpath("format_4.sql").read_text("utf-8").split(";\n"):
        db.execute(statement)
    db.execute("pragma legacy_alter_table = off")
