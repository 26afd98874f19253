"""Gives a person another alias or another bot, in a way that `undo` can take back."""

import json
from collections.abc import Sequence

from sqlite_utils import Database

from arena.course.people import Person, new_alias
from arena.course.store.ownership import names_in_use
from arena.store import entrants
from arena.store.changes import Change
from arena.store.database import insert, one, update
from arena.store.entrants import Entrant


def rename(db: Database, change: Change, entrant: int, name: str, claimed_runs: Sequence[int] = ()) -> None:
    was = entrants.with_id(db, entrant).name
    insert(
        db, "renames", {"change": change.id, "entrant": entrant, "was": was, "runs": json.dumps(claimed_runs)}
    )
    update(db, "entrants", {"id": entrant}, name=name)


def take_over(db: Database, change: Change, person: Person, other: Entrant) -> None:
    """It becomes their own, in place of one that has done nothing."""
    row = {
        "change": change.id,
        "entrant": other.id,
        "was": other.name,
        "former_entrant": person.entrant,
        "former_name": person.alias,
        "had_link": bool(one(db, "select 1 from links where entrant = ?", [other.id])),
    }
    insert(db, "renames", row)
    update(db, "people", {"id": person.id}, entrant=other.id)
    db.execute("update or ignore links set entrant = ? where entrant = ?", [other.id, person.entrant])
    db.execute("delete from links where entrant = ?", [person.entrant])
    db.execute("delete from entrants where id = ?", [person.entrant])


def give_work(db: Database, change: Change, other: Entrant, person: Person) -> None:
    """To one who has work already. What the organiser submitted under its name counts as theirs."""
    insert(
        db, "renames", {"change": change.id, "entrant": other.id, "was": other.name, "given_to": person.id}
    )
    update(db, "entrants", {"id": other.id}, name=new_alias(names_in_use(db)))


def given(db: Database) -> dict[int, int]:
    """By entrant, the person."""
    return dict(db.execute("select entrant, given_to from renames where given_to is not null"))


def take_back(db: Database, change: Change) -> None:
    for row in list(db.query("select * from renames where change = ? order by rowid desc", [change.id])):
        entrant = row["entrant"]
        name = one(db, "select name from entrants where id = ?", [entrant])
        for run in json.loads(row["runs"]):
            update(db, "entries", {"run": run, "entrant": entrant}, entrant=None, name=name)
        if not entrants.labelled(db, row["was"]):  # someone may have joined under it since
            update(db, "entrants", {"id": entrant}, name=row["was"])
        if former := row["former_entrant"]:
            alias = (
                new_alias(names_in_use(db))
                if entrants.labelled(db, row["former_name"])
                else row["former_name"]
            )
            insert(db, "entrants", {"id": former, "name": alias})
            update(db, "people", {"entrant": entrant}, entrant=former)
            if not row["had_link"]:
                update(db, "links", {"entrant": entrant}, entrant=former)
