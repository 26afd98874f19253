"""The leagues that have been served, and where each stands."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.league.file import LeagueFile
from arena.store.assignments import ASSIGNMENT_NAME, SAME_ASSIGNMENT, Assignment, assignment_id
from arena.store.database import insert, now, one, transaction, update


class Facts(NamedTuple):
    """What is stored of a contest. Its state follows from these and its deadline: see states.py."""

    round_wanted: bool
    practice: int | None  # the latest practice round
    practice_digest: str | None  # a hash of the field and settings that it had
    practice_was_quick: bool  # whether it left out the bots that load slowly
    final: int | None  # that has ended, and counts
    final_in_hand: int | None
    freeze: str | None
    revealed: bool
    reopened_hidden: bool  # whether its last final was hidden when it was set aside
    settings: str | None
    organiser_token: str | None
    cookie_key: str | None

    @property
    def frozen_since(self) -> str | None:
        return self.freeze if self.freeze and self.freeze <= now() and not self.revealed else None


class Earlier(NamedTuple):
    name: str
    path: Path
    has_result: bool


class Announcement(NamedTuple):
    id: int
    made: str
    words: str


def serving(db: Database, file: LeagueFile) -> int | None:
    """A league is the one that was served if it has that one's name, or else its file."""
    query = f"""select id from contests where {SAME_ASSIGNMENT} and (league = :name or path = :path)
        order by league = :name desc, served desc"""
    key = {"assignment": file.assignment, "name": file.league.name, "path": str(file.path.resolve())}
    contest: int | None = one(db, query, key)
    return contest


def earlier(db: Database, contest: int) -> list[Earlier]:
    """The others that have its assignment, or likewise none. The latest is first."""
    query = """select league, path, final is not null from contests
        where assignment = (select assignment from contests where id = :id) and id != :id and path is not null
        order by served desc"""
    return [Earlier(name, Path(path), ended) for name, path, ended in db.execute(query, {"id": contest})]


def namesakes(db: Database, contest: int) -> list[tuple[str, Path]]:
    """The assignment and the file of each that has its name, but another assignment."""
    query = f"""select {ASSIGNMENT_NAME}, path from contests
        where id != :id and league = (select league from contests where id = :id) and path is not null"""
    return [(assignment, Path(path)) for assignment, path in db.execute(query, {"id": contest})]


def with_final(db: Database, assignment: Assignment) -> list[str]:
    query = f"select league from contests where {SAME_ASSIGNMENT} and coalesce(final, final_in_hand)"
    return [name for [name] in db.execute(query, assignment.parameters)]


def open_contest(db: Database, file: LeagueFile, own_bots: Iterable[str]) -> int:
    with transaction(db):
        assignment = assignment_id(db, file.assignment)
        unnamed = "select id from contests where league is null and assignment = ?"
        number: int = (
            serving(db, file)
            or one(db, unnamed, [assignment])
            or insert(db, "contests", {"assignment": assignment})
        )
        db.execute(  # so that --league finds its rounds after a change of name
            """update runs set league = :name, settings = json_set(settings, '$.name', :name)
            where contest = :id
                and league != :name and league = (select league from contests where id = :id)""",
            {"id": number, "name": file.league.name},
        )
        path = str(file.path.resolve())
        change(
            db, number, league=file.league.name, path=path, served=now(), own_bots=json.dumps(list(own_bots))
        )
        return number


def facts(db: Database, contest: int) -> Facts:
    query = f"select {', '.join(Facts._fields)} from contests where id = ?"
    return Facts._make(db.execute(query, [contest]).fetchone())


def change(db: Database, contest: int, **values: object) -> None:
    update(db, "contests", {"id": contest}, **values)


def note_practice(db: Database, contest: int, run: int, digest: str, quick: bool) -> None:
    change(db, contest, round_wanted=False, practice=run, practice_digest=digest, practice_was_quick=quick)


def league_names(db: Database) -> dict[int | None, str]:
    return dict(db.execute("select id, league from contests"))


def own_bot_names(db: Database) -> set[str]:
    return {name for [name] in db.execute("select value from contests, json_each(own_bots)")}


def latest_address(db: Database) -> str | None:
    address: str | None = one(db, "select address from contests order by served desc")
    return address


def set_trouble(db: Database, contest: int, duty: str, message: str | None) -> None:
    if message is None:
        db.execute("delete from troubles where contest = ? and duty = ?", [contest, duty])
    else:
        insert(db, "troubles", {"contest": contest, "duty": duty, "message": message}, "replace")


def troubles(db: Database, contest: int) -> dict[str, str]:
    """By duty."""
    return dict(db.execute("select duty, message from troubles where contest = ?", [contest]))


def announce(db: Database, contest: int, words: str) -> None:
    insert(db, "announcements", {"contest": contest, "made": now(), "words": words})


def take_down(db: Database, contest: int, announcement: int) -> None:
    db.execute("delete from announcements where contest = ? and id = ?", [contest, announcement])


def announcements(db: Database, contest: int) -> list[Announcement]:
    """Newest first."""
    rows = db.execute(
        "select id, made, words from announcements where contest = ? order by id desc", [contest]
    )
    return list(map(Announcement._make, rows))


def forget_verdicts(db: Database, contest: int) -> None:
    """Those that were reached under other settings."""
    db.execute("update reviews set review = null where contest = ?", [contest])
    db.execute("delete from setbacks where contest = ?", [contest])
