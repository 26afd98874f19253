"""Finds the bot that a command's argument means: a path, a submission, or one that comes with the arena."""

import os
from collections.abc import Iterable
from pathlib import Path

import arena
from arena.errors import InputError
from arena.host.code import MAIN, BotCode, clean_name
from arena.host.reading import Reading, read_bots
from arena.results import submissions
from arena.results.database import files_of, for_reading


def bundled() -> list[Path]:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(arena.__file__).parent
    return sorted((package / "bundled").glob("*.py")) or sorted((package.parent / "bots").glob("*.py"))


def bundled_bot(name: str) -> BotCode:
    return BotCode(name, {MAIN: next(path for path in bundled() if path.stem == name).read_bytes()})


def find_bots(arguments: Iterable[str], database: Path) -> list[Reading]:
    return [_find(given, database) for given in arguments]


def find_bot(given: str, database: Path) -> BotCode:
    read = _find(given, database)
    if read.code is None:
        raise InputError(f"{given}: {read.problem}")
    return read.code


def _find(given: str, database: Path) -> Reading:
    read = next(read_bots([Path(given)], files_of(database))) if os.path.lexists(given) else None
    if not (read and read.code) and database.exists():
        with for_reading(database) as db:
            if code := submissions.find(db, clean_name(given)):
                return Reading(Path(given), code.name, code, None)
    if read is None:
        raise InputError(f"there is no file {given}, and no submitted bot of that name")
    return read
