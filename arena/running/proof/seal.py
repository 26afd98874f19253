"""Commits to the cards of a league's next run."""

from pathlib import Path

from arena.errors import InputError
from arena.league.file import LeagueFile
from arena.store import seals
from arena.store.database import for_writing


def seal_next_run(database: Path, file: LeagueFile) -> str:
    if file.seed is not None:
        raise InputError(f"{file.path}: seed: a sealed league draws its own; remove it")
    with for_writing(database, create=True) as db:
        return seals.draw(db, file.league.name, file.assignment).commitment
