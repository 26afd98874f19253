"""A run as the database holds it: enough to resume it with every other file gone."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from sqlite_utils import Database

import arena
from arena.entries.code import clean_name
from arena.errors import InputError
from arena.league.league import Entry, League
from arena.store import locks
from arena.store.database import insert, now, transaction
from arena.store.files import store_code

FORMAT = 2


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
    format: int
    remark_of: int | None
    round: str | None  # practice or final, if a server played it
    pruned: bool  # whether it has given up its matches

    @property
    def ended(self) -> bool:
        return self.status in ("finished", "failed")

    def require_matches(self) -> None:
        if self.pruned:
            raise InputError(
                f"run {self.id} is an old practice round, and has no matches now, only standings"
            )


@contextmanager
def new_run(db: Database, league: League, field: list[Entry], seed: str, trusted: bool) -> Iterator[Run]:
    """Makes a run, and holds it as `holding` does."""
    with ExitStack() as stack:
        with transaction(db):
            used = "select id from runs union all select run from forgotten"
            [number] = db.execute(f"select coalesce(max(id), 0) + 1 from ({used})").fetchone()
            row = {
                "id": number,
                "league": league.name,
                "started": now(),
                "seed": seed,
                "settings": _settings(league),
            }
            totals = {"matches": 0, "decisions": 0, "seconds": 0}
            insert(db, "runs", [row | totals | {"arena_version": arena.__version__, "format": FORMAT}])
            for bot, (name, code, house, reason) in enumerate(field):
                stored = {"sha256": code.sha256, "files": store_code(db, code)} if code else {}
                entry = {
                    "run": number,
                    "bot": bot,
                    "name": name,
                    "house": house,
                    "reason": reason,
                    "decisions": 0,
                }
                insert(db, "entries", [entry | stored])
            teams = (
                "update entries set team = (select team from people where bot = entries.name) where run = ?"
            )
            db.execute(teams, [number])
            run = stack.enter_context(holding(db, number, trusted))
        yield run


@contextmanager
def holding(db: Database, number: int, trusted: bool) -> Iterator[Run]:
    """The run is running for as long as this lasts, and then interrupted unless it has ended."""
    with locks.holding(db, f"run{number}", f"run {number} is running already, so there is nothing to resume"):
        start = "update runs set status = 'running', trusted = ? where id = ? and status is not 'finished'"
        db.execute(start, [trusted, number])
        try:
            yield find_run(db, number)
        finally:
            with suppress(sqlite3.Error):  # on a full disk; readers go by the lock
                db.conn.rollback()
                db.execute(
                    "update runs set status = 'interrupted' where id = ? and status = 'running'", [number]
                )


def end_run(db: Database, run: Run, status: str, failure: str | None = None) -> None:
    db.execute("update runs set status = ?, failure = ? where id = ?", [status, failure, run.id])


def add_seconds(db: Database, run: Run, seconds: float) -> None:
    db.execute("update runs set seconds = seconds + ? where id = ?", [seconds, run.id])


def set_plan(db: Database, run: Run, league: League, matches: int) -> None:
    """The league as it is now played, and how many matches that should come to."""
    change = "update runs set settings = ?, planned_matches = ?, format = ? where id = ?"
    db.execute(change, [_settings(league), matches, FORMAT, run.id])


def _settings(league: League) -> str:
    return json.dumps(league.settings(), ensure_ascii=False)


def rounds(db: Database, most: int, finished: bool = False) -> list[Run]:
    """The latest, newest first. A database holds one contest, whatever its league has been called."""
    fits = "round is not null and (status = 'finished' or not ?)"
    rows = db.query(f"select * from runs where {fits} order by id desc limit ?", [finished, most])
    return [_run(db, row) for row in rows]


def all_runs(db: Database) -> list[Run]:
    return [_run(db, row) for row in db.query("select * from runs order by id")]


def find_run(
    db: Database, number: int | None = None, league: str | None = None, finished: bool = False
) -> Run:
    """The latest that fits."""
    name = league and clean_name(league)
    fits = "id = coalesce(?, id) and league = coalesce(?, league) and (status = 'finished' or not ?)"
    for row in list(
        db.query(f"select * from runs where {fits} order by id desc limit 1", [number, name, finished])
    ):
        return _run(db, row)
    if number is None and league is None and not finished:
        raise InputError("the database has no runs yet; `arena run` plays one")
    wanted = (f" {number}" if number is not None else "") + (f" of the league {name}" if name else "")
    raise InputError(f"there is no {'finished ' * finished}run{wanted}; `arena runs` lists them")


def _run(db: Database, row: dict[str, Any]) -> Run:
    row["league"], row["trusted"] = League.from_settings(json.loads(row["settings"])), bool(row["trusted"])
    if row["status"] == "running" and not locks.is_held(db, f"run{row['id']}"):
        row["status"] = "interrupted"
    return Run(*(row[field] for field in Run._fields))
