"""Finds the bot that a command's argument means: a path, a submission, or one that comes with the arena."""

import os
from pathlib import Path
from typing import Any

from sqlite_utils import Database

import arena
from arena.entries.code import MAIN, BotCode, clean_name
from arena.entries.reading import Reading
from arena.errors import InputError
from arena.league.bot_paths import read_bots
from arena.league.file import LeagueFile
from arena.store import submissions
from arena.store.contests import assignment_of, league_names
from arena.store.database import exists, files_of, for_reading


def bundled() -> list[Path]:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(arena.__file__).parent
    return sorted((package / "bundled").glob("*.py")) or sorted((package.parent / "bots").glob("*.py"))


def bundled_bots() -> list[BotCode]:
    return [BotCode(path.stem, {MAIN: path.read_bytes()}) for path in bundled()]


def find_bot(given: str, database: Path, file: LeagueFile | None = None) -> BotCode:
    read = look_up(given, database, file)
    if read.code is None:
        raise InputError(f"{given}: {read.problem}")
    return read.code


def look_up(given: str, database: Path, file: LeagueFile | None = None) -> Reading:
    """A submission is looked for in the assignment of `file`, or else in all of them."""
    read = next(read_bots([Path(given)], files_of(database))) if os.path.lexists(given) else None
    if not (read and read.code) and exists(database):
        with for_reading(database) as db:
            playing = (
                submissions.in_play(db, assignment_of(db, file)) if file else submissions.in_play_anywhere(db)
            )
            found = {version.sha256: version for version in playing if version.name == clean_name(given)}
            if len(found) > 1:
                places = " and ".join(version.assignment or "no assignment" for version in found.values())
                raise InputError(f"{given} has bots in {places}; pick one with --league")
            for version in found.values():
                return Reading(given, version.name, submissions.code_of(db, version))
    for code in bundled_bots() if read is None else ():
        if code.name == given:
            return Reading(given, given, code)
    if read is None:
        raise InputError(f"there is no file {given}, and no submitted or bundled bot of that name")
    return read


def listing(db: Database) -> list[dict[str, Any]]:
    """The submitted bots that are in play."""
    served = league_names(db)
    return [
        {
            "name": version.name,
            "version": version.version,
            "sha256": version.sha256,
            "submitted": version.submitted,
            "assignment": version.assignment or None,
            "contest": served.get(version.contest),
        }
        for version in submissions.in_play_anywhere(db)
    ]
