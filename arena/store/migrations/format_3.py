"""Format 3 gives people, entrants and versions ids, and says what each run and submission is for."""

import re
from importlib.resources import files

from sqlite_utils import Database

REPLACED = """
    runs entries standings standings_by_seats submissions refusals people person_keys tokens uploads contest
"""

# Format 2 had only the words of a reason. Its code is the first of these that fits.
FAILURES = {
    "time": "time limit",
    "memory": "memory limit",
    "load": "while loading|^it has no (class|method)",
    "faults": "^faults in",
    "died": "^it (died|crashed|exited|started|wrote)",
    "withdrawn": "^it was withdrawn",
    "files": "",
}


def format_3(db: Database) -> None:
    db.execute("pragma legacy_alter_table = on")  # or other tables would go on referring to the old `runs`
    for table in REPLACED.split():
        db.execute(f"alter table {table} rename to old_{table}")
    db.execute("pragma legacy_alter_table = off")
    db.conn.create_function("failure_of", 1, _failure_of)
    for script in ("format_3.sql", "format_3_from_2.sql"):
        # One statement at a time, as `executescript` would commit.
        for statement in files(__package__).joinpath(script).read_text("utf-8").split(";\n"):
            db.execute(statement)
    for table in REPLACED.split():
        db.execute(f"drop table old_{table}")


def _failure_of(reason: str) -> str:
    return next(code for code, pattern in FAILURES.items() if re.search(pattern, reason))
