"""A run as the database holds it: enough to resume it with every other file gone."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

import arena
from arena.entries.code import BotCode, clean_name
from arena.errors import InputError
from arena.league.file import LeagueFile, find_league_file, read_league_file
from arena.league.league import Entry, League, Role
from arena.scoring.standings import NOT_ENTERED
from arena.store import locks
from arena.store.assignments import ASSIGNMENT_NAME, Assignment, assignment_columns
from arena.store.database import insert, now, one, transaction, update
from arena.store.files import load_code, store_code

SELECT = f"select *, {ASSIGNMENT_NAME} as assignment_name from runs"
# Those that have yet to take the place of a contest's result. Only its server does that.
REPLAYED_FINALS = "select final_in_hand from contests join runs on runs.id = final where final_in_hand"
IS_REPLAY = f"iif(role = 'playoff', parent, id) in ({REPLAYED_FINALS})"


class Run(NamedTuple):
    id: int
    league: League
    status: str  # running, interrupted, finished or failed
    started: str
    finished: str | None
    matches: int
    planned_matches: int | None  # None until the bots have been tried
    decisions: int
    seconds: float
    seed: str
    trusted: bool
    failure: str | None
    role: Role
    parent: int | None  # the run that it remarks, or plays off
    assignment: Assignment
    pruned: bool  # whether it has given up its matches
    excused_seconds: float  # that do not count against `minutes`
    shaky_leads: list[int]  # the table sizes, or 0 for all, at which the lead rests on one rival's deals
    set_aside: bool  # whether it is a contest's final, or the play-off of one, that no longer counts

    @property
    def promises_playoff(self) -> bool:
        return bool(self.league.places) and self.role in (Role.LEAGUE, Role.FINAL)

    @property
    def ended(self) -> bool:
        return self.status in ("finished", "failed")

    def require_matches(self) -> None:
        if self.pruned:
            raise InputError(
                f"run {self.id} is an old practice round, and has no matches now, only standings"
            )


class Purpose(NamedTuple):
    """What a new run is for."""

    role: Role
    assignment: Assignment
    parent: int | None = None


@contextmanager
def new_run(
    db: Database, league: League, purpose: Purpose, field: list[Entry], seed: str, trusted: bool
) -> Iterator[Run]:
    """Makes a run, and holds it as `holding` does."""
    with ExitStack() as stack:
        with transaction(db):
            used = "select id from runs union all select run from forgotten"
            number = one(db, f"select coalesce(max(id), 0) + 1 from ({used})")
            row = {
                "id": number,
                "league": league.name,
                "role": purpose.role,
                "parent": purpose.parent,
                "started": now(),
                "seed": seed,
                "settings": _settings(league),
                "arena_version": arena.__version__,
                "last_change": one(db, "select max(id) from changes"),
            }
            insert(db, "runs", row | assignment_columns(db, purpose.assignment))
            for bot, entry in enumerate(field):
                _add_entry(db, number, bot, entry)
            run = stack.enter_context(holding(db, number, trusted))
        yield run


def _add_entry(db: Database, run: int, bot: int, entry: Entry) -> None:
    row = {
        "run": run,
        "bot": bot,
        "entrant": entry.entrant,
        "submission": entry.submission,
        "name": None if entry.entrant else entry.name,
        "house": entry.house,
        "team": entry.team,
        "cannot_win": entry.cannot_win,
    }
    if entry.code:
        row |= {"sha256": entry.code.sha256, "files": store_code(db, entry.code)}
    if entry.objection:
        row |= {"status": NOT_ENTERED, **entry.objection._asdict()}
    insert(db, "entries", row)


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
    update(db, "runs", {"id": run.id}, status=status, failure=failure, finished=now())


def excuse_time_so_far(db: Database, run: Run) -> None:
    db.execute("update runs set excused_seconds = seconds where id = ?", [run.id])


def add_seconds(db: Database, run: Run, seconds: float) -> None:
    db.execute("update runs set seconds = seconds + ? where id = ?", [seconds, run.id])


def set_plan(db: Database, run: Run, league: League, matches: int) -> None:
    """The league as it is now played, and how many matches that should come to."""
    change = "update runs set settings = ?, planned_matches = ? where id = ?"
    db.execute(change, [_settings(league), matches, run.id])


def _settings(league: League) -> str:
    return json.dumps(league.settings(), ensure_ascii=False)


def playoff_of(db: Database, run: Run, finished: bool = False) -> Run | None:
    query = (
        "select max(id) from runs where parent = ? and role = 'playoff' and (status = 'finished' or not ?)"
    )
    number = one(db, query, [run.id, finished])
    return find_run(db, number) if number else None


def league_before(db: Database, run: Run) -> Run:
    """For a play-off, the run that it settles, unless that has been forgotten. Any other is its own."""
    there = run.role == Role.PLAYOFF and one(db, "select 1 from runs where id = ?", [run.parent])
    return find_run(db, run.parent) if there else run


def keep_playoff_house(db: Database, run: Run, house: Sequence[BotCode]) -> None:
    for code in house:
        insert(db, "playoff_house", {"run": run.id, "name": code.name, "files": store_code(db, code)})


def playoff_house(db: Database, run: Run) -> list[BotCode]:
    rows = db.execute(
        "select name, files from playoff_house where run = ? order by rowid", [run.id]
    ).fetchall()
    return [load_code(db, name, files) for name, files in rows]


def all_runs(db: Database) -> list[Run]:
    return [_run(db, row) for row in db.query(f"{SELECT} order by id")]


class LeagueChoice(NamedTuple):
    """A league, as `--league` picks it: by its name, or by its file, which also gives an assignment."""

    name: str
    assignment: str | None = None
    file: LeagueFile | None = None

    def __str__(self) -> str:
        return f"{self.name}, for {self.assignment}" if self.assignment else self.name

    def has(self, run: Run) -> bool:
        return run.league.name == self.name and self.assignment in (None, run.assignment.name)


def league_choice(given: str) -> LeagueChoice:
    if given.lower().endswith(".toml") and find_league_file(Path(given)):
        file = read_league_file(Path(given))
        return LeagueChoice(file.league.name, file.assignment, file)
    return LeagueChoice(clean_name(given))


def find_run(
    db: Database, number: int | None = None, league: LeagueChoice | None = None, finished: bool = False
) -> Run:
    """The latest that fits, and that has not been set aside if there is such a one.

    While a contest's final is being played again, the one that still stands comes first.
    """
    fits = """id = coalesce(:id, id) and league = coalesce(:league, league)
        and assignment_name = coalesce(:assignment, assignment_name)
        and (status = 'finished' or not :finished)"""
    order = f"set_aside, {IS_REPLAY}, id desc"
    key = {
        "id": number,
        "league": league and league.name,
        "assignment": league and league.assignment,
        "finished": finished,
    }
    for row in list(db.query(f"{SELECT} where {fits} order by {order} limit 1", key)):
        return _run(db, row)
    if number is None and league is None and not finished:
        raise InputError("the database has no runs yet; `arena run` plays one")
    wanted = "finished run" if finished else "run"
    if number is not None:
        wanted += f" {number}"
    if league:
        wanted += f" of the league {league}"
    raise InputError(f"there is no {wanted}; `arena runs` lists them")


def latest_replay(db: Database) -> int | None:
    """The latest run of all, if that is of a final which is being played again."""
    number: int | None = one(db, f"select id from runs where id = (select max(id) from runs) and {IS_REPLAY}")
    return number


def _run(db: Database, row: dict[str, Any]) -> Run:
    row["league"] = League.from_settings(json.loads(row["settings"]))
    row["trusted"] = bool(row["trusted"])
    row["role"] = Role(row["role"])
    row["shaky_leads"] = json.loads(row["shaky_leads"])
    row["assignment"] = Assignment(row["assignment_name"], row["contest"])
    if row["status"] == "running" and not locks.is_held(db, f"run{row['id']}"):
        row["status"] = "interrupted"
    return Run(**{field: row[field] for field in Run._fields})
