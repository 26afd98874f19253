"""docs/schema.sql says just what the migrations make, from a new file or from any released format."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support import ROOT

from arena.store.database import for_writing


def described(db):
    """All that SQLite knows of each table, index and view, however its statement was spelt."""

    def rows(query):
        return [tuple(str(value).lower() for value in row) for row in db.execute(query)]

    found = {}
    ours = "select type, name, sql from sqlite_master where name || tbl_name not like '%sqlite%'"
    for kind, name, statement in db.execute(ours).fetchall():
        if kind != "table":
            found[name] = statement.split()
            continue
        indexes = rows(f"select name, \"unique\", origin from pragma_index_list('{name}')")
        found[name] = {
            "columns": rows(f"select * from pragma_table_info('{name}')"),
            "references": sorted(
                rows(f'select "from", "table", on_delete from pragma_foreign_key_list(\'{name}\')')
            ),
            "indexes": sorted(
                (*how, rows(f"select name from pragma_index_info('{index}')")) for index, *how in indexes
            ),
            "options": [option in statement.lower() for option in ("autoincrement", "without rowid")],
        }
    return found


@pytest.mark.parametrize(
    "stored", [None, *sorted(Path(__file__).parent.glob("*.db.gz"))], ids=lambda path: path and path.name
)
def test_the_schema_file_is_what_the_migrations_make(desk, stored):
    path = desk.write("arena.db", gzip.decompress(stored.read_bytes()) if stored else b"")
    with for_writing(path, create=True) as db, closing(sqlite3.connect(":memory:")) as documented:
        documented.executescript((ROOT / "docs/schema.sql").read_text())
        assert described(db.conn) == described(documented)
        assert db.execute("pragma foreign_key_check").fetchall() == []
