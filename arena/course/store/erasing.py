"""Deletes all that is an entrant's but their figures, and leaves no byte of it in the file."""

import json
import sqlite3
from collections.abc import Collection

from sqlite_utils import Database

from arena.course.store.stored_work import KeptForGroup
from arena.entries.faults import PUBLIC_REASONS
from arena.errors import InputError
from arena.store import entrants, submissions
from arena.store.assignments import SAME_ASSIGNMENT
from arena.store.database import is_disk_full, one, update
from arena.store.runs import find_run

# Parts of queries. With no :assignment they take in all of an entrant's work.
IN_ASSIGNMENT = f"(:assignment is null or {SAME_ASSIGNMENT})"
WRONGLY_SUBMITTED = "taken_out and contest is null and not collected"  # perhaps as someone else's
Entries = list[tuple[int, int]]  # each by its run and its number in that


def erase_entrant(db: Database, entrant: int, alias: str) -> None:
    """Their results stay, under `alias`."""
    erase_work(db, entrant)
    old = entrants.with_id(db, entrant).name
    db.execute("delete from people where entrant = ?", [entrant])
    db.execute("update people set in_group = null where in_group = ?", [entrant])
    aliases = "select :old union select was from renames where entrant = :entrant"
    name = "substr(file, 1, instr(file || ' --version ', ' --version ') - 1)"
    db.execute(
        f"update changes set file = null where {name} in ({aliases})", {"old": old, "entrant": entrant}
    )
    for table in ("members", "links", "renames"):
        db.execute(f"delete from {table} where entrant = ?", [entrant])
    db.execute("delete from troubles where instr(message, ?)", [old])
    others = "select json_group_array(value) from json_each(own_bots) where value != ?"
    db.execute(f"update contests set own_bots = ({others})", [old])
    update(db, "entrants", {"id": entrant}, name=alias, group_name=None, joined=False)


def erase_work(db: Database, entrant: int, assignment: str | None = None) -> None:
    """Code and output: in one assignment, or in all."""
    key = {"entrant": entrant, "assignment": assignment}
    _erase_entries(db, entries_of(db, entrant, assignment))
    own_code = f"select sha256 from submissions where entrant = :entrant and {IN_ASSIGNMENT}"
    copies = f"""select id from submissions
        where {WRONGLY_SUBMITTED} and entrant != :entrant and sha256 in ({own_code})"""
    for [submission] in db.execute(copies, key).fetchall():
        erase_submission(db, submission)
    # Their code may have played as someone else's, by a slip that has been taken back.
    db.execute(
        f"""update entries set files = null
        where sha256 in ({own_code})
            and submission in (select id from submissions where entrant is null)
            and run in (select id from runs where status in ('finished', 'failed'))""",
        key,
    )
    handed_in = f"entrant = :entrant and change in (select id from changes where {IN_ASSIGNMENT})"
    db.execute(
        f"delete from submissions where id in (select submission from hand_ins where {handed_in})", key
    )
    db.execute(f"delete from hand_ins where {handed_in}", key)
    for table in ("withdrawals", "refusals", "submissions"):
        db.execute(f"delete from {table} where entrant = :entrant and {IN_ASSIGNMENT}", key)
    contests = f"select id from contests where {IN_ASSIGNMENT}"
    db.execute(f"delete from uploads where entrant = :entrant and contest in ({contests})", key)


def entries_of(db: Database, entrant: int, assignment: str | None = None) -> Entries:
    runs = f"select id from runs where {IN_ASSIGNMENT}"
    query = f"select run, bot from entries where entrant = :entrant and run in ({runs})"
    return db.execute(query, {"entrant": entrant, "assignment": assignment}).fetchall()


def _erase_entries(db: Database, entries: Entries) -> None:
    require_ended(db, entries)
    for run, bot in entries:
        key = {"run": run, "bot": bot}
        db.execute("delete from fault_examples where run = :run and bot = :bot", key)
        failure = one(db, "select failure from entries where run = :run and bot = :bot", key)
        update(db, "entries", key, files=None, reason=PUBLIC_REASONS.get(failure))
        db.execute(
            "update runs set failure = 'its bots could not play' where id = :run and failure != ''", key
        )


def erase_submission(db: Database, number: int | None) -> None:
    """One that may have played as someone who stays. Its scores stay too, but earn them nothing."""
    _erase_entries(db, db.execute("select run, bot from entries where submission = ?", [number]).fetchall())
    for table in ("hand_ins", "uploads"):
        db.execute(f"delete from {table} where submission = ?", [number])
    if number:
        submissions.take_back(db, number)


def forget_mentions(
    db: Database, mentions: Collection[int], going: Collection[int], late: Collection[int]
) -> None:
    """What they handed in for a group stays, as the group's. A file's name may be theirs, so that goes.

    `late` has the hand-ins that were late, as their rows in sheets go too.
    """
    key = {
        name: json.dumps(list(its))
        for name, its in {"mentions": mentions, "going": going, "late": late}.items()
    }
    theirs = "select * from mentions where id in (select value from json_each(:mentions))"
    sent = f"(id in (select hand_in from ({theirs})) or sender in (select value from json_each(:going)))"
    sheets = f"select change from ({theirs}) union select change from hand_ins where {sent}"
    others = f"""select change from mentions where id not in (select id from ({theirs}))
        union select change from hand_ins where not coalesce({sent}, 0)"""
    db.execute(f"update changes set file = null where id in ({sheets}) and id not in ({others})", key)
    # As where members of a group handed in different bots, so that neither became a version.
    unused = "sha256 not in (select sha256 from submissions where entrant = hand_ins.entrant)"
    nobodys = f"select submission from hand_ins where (entrant is null or {unused}) and {sent}"
    for [submission] in db.execute(nobodys, key).fetchall():
        erase_submission(db, submission)
    db.execute(f"delete from hand_ins where entrant is null and {sent}", key)
    db.execute(
        f"update submissions set file = null where id in (select submission from hand_ins where {sent})", key
    )
    is_late = "id in (select value from json_each(:late))"
    db.execute(f"update hand_ins set sender = entrant, file = null, late = {is_late} where {sent}", key)
    db.execute(
        "update uploads set sender = entrant where sender in (select value from json_each(:going))", key
    )
    db.execute(
        "update withdrawals set sender = null where sender in (select value from json_each(:going))", key
    )
    db.execute(f"delete from mentions where id in (select id from ({theirs}))", key)


def erase_kept(db: Database, work: KeptForGroup) -> None:
    erase_submission(db, one(db, f"select submission from {work.table} where id = ?", [work.id]))
    if work.table == "uploads":
        its_own = "select contest, entrant from uploads where id = ? and status = 'refused'"
        db.execute(f"delete from refusals where (contest, entrant) = ({its_own})", [work.id])
    db.execute(f"delete from {work.table} where id = ?", [work.id])


def forget_every_change(db: Database) -> None:
    for table in ("submissions", "changes"):
        db.execute(f"delete from {table}")


def require_ended(db: Database, entries: Entries) -> None:
    """Without its code a bot would play on with the default moves, and so change the others' figures."""
    plays = "select 1 from entries where run = ? and bot = ? and files is not null and played_in is null"
    for number, bot in entries:
        if one(db, plays, [number, bot]) and not (run := find_run(db, number)).ended:
            fix = f"`arena resume --run {number}` or `arena forget {number}`"
            raise InputError(
                f"run {number} has a bot that is to be erased, and is {run.status}; let it end, or {fix}"
            )


def rewrite_file(db: Database) -> bool:
    """So that no unused part of it holds anything. Gives whether the disk had room for that."""
    try:
        db.conn.executescript("pragma auto_vacuum = incremental; vacuum")
    except sqlite3.OperationalError as error:
        if not is_disk_full(error):
            raise
        return False
    return True


def empty_journal(db: Database) -> bool:
    """It cannot while another command is still reading from it."""
    busy, *_ = db.execute("pragma wal_checkpoint(truncate)").fetchone()
    return not busy
