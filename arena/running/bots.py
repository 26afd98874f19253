"""Finds the bot that a command's argument means: a path, a submission, or one that comes with the arena."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlite_utils import Database

import arena
from arena.contest.store.contests import assignment_of, league_names
from arena.entries.code import MAIN, BotCode, clean_name
from arena.entries.reading import Reading
from arena.errors import ArenaError, InputError
from arena.league.bot_paths import read_bots
from arena.league.file import LeagueFile
from arena.store import submissions
from arena.store.database import exists, files_of, for_reading


def _bundled_files() -> dict[Path, bytes]:
    """A wheel has them inside the package, and a checkout beside it.

    They may play unconfined. So a file that someone has added there, or changed, is not one of them.
    """
    package = Path(arena.__file__).parent
    folder = package / "bundled" if (package / "bundled").is_dir() else package.parent / "bots"
    found = {}
    for digest, name in map(str.split, (package / "bundled.sha256").read_text().splitlines()):
        with suppress(FileNotFoundError):
            content = (folder / name).read_bytes()
            if sha256(content.replace(b"\r\n", b"\n")).hexdigest() == digest:  # git may write CRLF
                found[folder / name] = content
    if not found:
        raise ArenaError(f"the bundled bots are missing from {folder}; put them back, or install again")
    return found


def bundled() -> list[Path]:
    return list(_bundled_files())


def bundled_bots() -> list[BotCode]:
    return [BotCode(path.stem, {MAIN: content}) for path, content in _bundled_files().items()]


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
