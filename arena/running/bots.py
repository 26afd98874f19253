"""Finds the bot that a command's argument means: a path, a submission, or one that comes with the arena."""

import os
from pathlib import Path

from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.entries.reading import Reading
from arena.errors import InputError
from arena.league.bot_paths import read_bots
from arena.league.file import LeagueFile
from arena.running.in_play import assignment_of, in_play
from arena.running.naming import entrant_named
from arena.store import submissions
from arena.store.database import exists, files_of, for_reading


def find_bot(given: str, database: Path, file: LeagueFile | None = None) -> BotCode:
    read = look_up(given, database, file)
    if read.code is None:
        raise InputError(f"{given}: {read.problem}")
    return read.code


def read_one_bot(path: Path) -> BotCode:
    if not os.path.lexists(path):
        raise InputError(f"there is no file {path}")
    [read] = read_bots([path], [])
    if read.code is None:
        raise InputError(f"{path}: {read.problem}")
    return read.code


def look_up(given: str, database: Path, file: LeagueFile | None = None) -> Reading:
    """A submission is looked for in the assignment of `file`, or else in all of them."""
    read = next(read_bots([Path(given)], files_of(database))) if os.path.lexists(given) else None
    if not (read and read.code) and exists(database):
        with for_reading(database) as db:
            found = {}
            for assignment in [assignment_of(db, file)] if file else submissions.assignments(db):
                playing = {version.entrant: version for version in in_play(db, assignment)}
                if entrant := entrant_named(db, given, assignment, playing):
                    found[playing[entrant].sha256] = playing[entrant]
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
