"""A run as the database holds it: enough to resume it with every other file gone."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import psutil
from sqlite_utils import Database

import arena
from arena.entries.code import BotCode, clean_name
from arena.errors import ArenaError, InputError
from arena.league.league import Entry, League
from arena.store.database import transaction
from arena.store.files import load_code, store_code
from arena.store.submissions import NOW


class Run(NamedTuple):
    id: int
    league: League
    status: str  # running, interrupted, finished or failed
    started: str
    matches: int
    planned_matches: int | None  # None until the bots have been tried
    decisions: int
    seconds: float
    seed: str
    trusted: bool
    failure: str | None


class StoredEntry(NamedTuple):
    """A row of `entries`. A bot with a `reason` is not entered."""

    bot: int
    name: str
    house: bool
    sha256: str | None
    files: str | None
    reason: str | None


def create_run(db: Database, league: League, field: list[Entry], seed: str, trusted: bool) -> Run:
    with transaction(db):
        number = db.execute(
            f"""insert into runs (league, started, matches, decisions, seconds, seed, settings, arena_version)
            values (?, {NOW}, 0, 0, 0, ?, ?, ?)""",
            [league.name, seed, json.dumps(league.settings(), ensure_ascii=False), arena.__version__],
        ).lastrowid
        assert number
        for bot, (name, code, house, reason) in enumerate(field):
            stored = (code.sha256, store_code(db, code)) if code else (None, None)
            db.execute(
                "insert into entries values (?, ?, ?, ?, ?, ?, ?, 0)",
                [number, bot, name, house, *stored, reason],
            )
        _take(db, number, trusted)
    return find_run(db, number)


def claim_run(db: Database, number: int, trusted: bool) -> Run:
    with transaction(db):
        if (status := find_run(db, number).status) != "interrupted":
            raise ArenaError(f"run {number} is {status} already, so there is nothing to resume")
        _take(db, number, trusted)
    return find_run(db, number)


def _take(db: Database, number: int, trusted: bool) -> None:
    runner = {"runner_pid": os.getpid(), "runner_started": psutil.Process().create_time()}
    db.table("runs").update(number, {"status": "running", "trusted": trusted, **runner})


def set_status(db: Database, run: Run, status: str, failure: str | None = None) -> None:
    change = "update runs set status = ?, failure = ? where id = ? and status != 'finished'"
    db.execute(change, [status, failure, run.id])


def all_runs(db: Database) -> list[Run]:
    return list(map(_run, db.query("select * from runs order by id")))


def find_run(db: Database, number: int | None = None, league: str | None = None) -> Run:
    """The latest that fits."""
    name = league and clean_name(league)
    query = "select * from runs where id = coalesce(?, id) and league = coalesce(?, league) order by id desc"
    for row in db.query(f"{query} limit 1", [number, name]):
        return _run(row)
    if number is None and league is None:
        raise InputError("the database has no runs yet; `arena run` plays one")
    wanted = (f" {number}" if number is not None else "") + (f" of the league {name}" if name else "")
    raise InputError(f"there is no run{wanted}; `arena runs` lists them")


def _run(row: dict[str, Any]) -> Run:
    row["league"], row["trusted"] = League.from_settings(json.loads(row["settings"])), bool(row["trusted"])
    if row["status"] == "running" and not _alive(row["runner_pid"], row["runner_started"]):
        row["status"] = "interrupted"
    return Run(*(row[field] for field in Run._fields))


def _alive(pid: int, started: float) -> bool:
    with suppress(psutil.Error):
        runner = psutil.Process(pid)
        return abs(runner.create_time() - started) < 2 and runner.status() != psutil.STATUS_ZOMBIE
    return False


def entries(db: Database, run: Run) -> list[StoredEntry]:
    """Each at the index of its number."""
    query = f"select {', '.join(StoredEntry._fields)} from entries where run = ? order by bot"
    return list(map(StoredEntry._make, db.execute(query, [run.id])))


def find_entry(db: Database, run: Run, name: str) -> StoredEntry:
    for entry in entries(db, run):
        if entry.name == clean_name(name):
            return entry
    raise InputError(f"run {run.id} has no bot named {name}; `arena leaderboard --run {run.id}` lists them")


def code_of(db: Database, field: list[StoredEntry]) -> Iterator[tuple[int, BotCode]]:
    return ((entry.bot, load_code(db, entry.name, entry.files)) for entry in field if entry.files)
