"""What an organiser should know of a run, and the public should not."""

from typing import Any, NamedTuple

from sqlite_utils import Database

from arena import products
from arena.running.in_play import in_play_anywhere
from arena.store import submissions
from arena.store.entries import code_of, entries
from arena.store.runs import Run
from arena.store.stages import kept_apart


class Audit(NamedTuple):
    kept_apart: list[dict[str, Any]]
    copies: list[list[str]]
    similar: list[dict[str, Any]]


def audit(db: Database, run: Run | None) -> Audit:
    """Before there is a run, of the submissions."""
    find_copies = products.load("authoring.copies").find_copies
    if run is None:
        bots = [submissions.code_of(db, version) for version in in_play_anywhere(db)]
        return Audit([], *find_copies(bots, []))
    field = entries(db, run)
    pairs = [
        pair._asdict() | {"giver": field[pair.giver].name, "taker": field[pair.taker].name}
        for pair in kept_apart(db, run)
    ]
    code = dict(code_of(db, field))
    return Audit(
        pairs, *find_copies(list(code.values()), [its for bot, its in code.items() if field[bot].house])
    )
