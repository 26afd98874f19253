"""What an organiser should know of a run, and the public should not."""

from typing import Any, NamedTuple

from sqlite_utils import Database

from arena.store.entries import entries
from arena.store.runs import Run
from arena.store.stages import kept_apart


class Audit(NamedTuple):
    kept_apart: list[dict[str, Any]]


def audit(db: Database, run: Run) -> Audit:
    names = [entry.name for entry in entries(db, run)]
    pairs = [
        each._asdict() | {"giver": names[each.giver], "taker": names[each.taker]}
        for each in kept_apart(db, run)
    ]
    return Audit(pairs)
