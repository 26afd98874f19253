"""Finds the bot that a command's argument means: a path, a submission, or one that comes with the arena."""

import os
from pathlib import Path

import arena
from arena.entries.code import MAIN, BotCode, clean_name
from arena.entries.reading import Reading
from arena.errors import InputError
from arena.league.bot_paths import read_bots
from arena.store import submissions
from arena.store.database import exists, files_of, for_reading


def bundled() -> list[Path]:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(arena.__file__).parent
    return sorted((package / "bundled").glob("*.py")) or sorted((package.parent / "bots").glob("*.py"))


def bundled_bots() -> list[BotCode]:
    return [BotCode(path.stem, {MAIN: path.read_bytes()}) for path in bundled()]


def find_bot(given: str, database: Path) -> BotCode:
    read = look_up(given, database)
    if read.code is None:
        raise InputError(f"{given}: {read.problem}")
    return read.code


def look_up(given: str, database: Path) -> Reading:
    read = next(read_bots([Path(given)], files_of(database))) if os.path.lexists(given) else None
    if not (read and read.code) and exists(database):
        with for_reading(database) as db:
            if code := submissions.find(db, clean_name(given)):
                return Reading(given, code.name, code)
    if read is None:
        raise InputError(f"there is no file {given}, and no submitted bot of that name")
    return read
