"""Writes out the very code that played."""

from collections.abc import Mapping
from pathlib import Path

from sqlite_utils import Database

from arena.entries.code import BotCode, safe_file_name, write_new
from arena.errors import InputError
from arena.store.entries import code_of, entries, find_entry
from arena.store.runs import Run


def write_one(db: Database, run: Run, name: str, folder: Path) -> BotCode:
    entry = find_entry(db, run, name)
    if entry.files is None:
        reason = entry.reason or "it was erased, or this database is from `arena verify`"
        raise InputError(f"no code is kept for {entry.name}: {reason}")
    [(_, code)] = code_of(db, [entry])
    write_new(folder, code.files)
    return code


def write_all(db: Database, run: Run, folder: Path, names: Mapping[str, str]) -> int:
    """A folder for each entrant, named by `names` if they are in it. Gives how many."""
    files: dict[str, bytes] = {}
    used = set()
    for bot, code in code_of(db, [entry for entry in entries(db, run) if not entry.house]):
        name = safe_file_name(names.get(code.name, code.name))
        if name.casefold() in used:  # Windows and macOS would put both in one
            name += f" ({bot})"
        used.add(name.casefold())
        files |= {f"{name}/{path}": content for path, content in code.files.items()}
    folder.mkdir(0o700, parents=True, exist_ok=True)
    write_new(folder, files)
    return len(used)
