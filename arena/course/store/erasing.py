"""Deletes all that is an entrant's but their figures, and leaves no byte of it in the file."""

from sqlite_utils import Database

from arena.entries.faults import PUBLIC_REASONS
from arena.errors import InputError
from arena.store import entrants
from arena.store.database import one, update
from arena.store.runs import find_run

BY_ENTRANT = ("members", "links", "withdrawals", "refusals", "uploads", "submissions")


def erase_entrant(db: Database, entrant: int, alias: str) -> None:
    """Their results stay, under `alias`."""
    _require_ended(db, entrant)
    old = entrants.with_id(db, entrant).name
    db.execute("delete from people where entrant = ?", [entrant])
    db.execute("update people set in_group = null where in_group = ?", [entrant])
    for table in BY_ENTRANT:
        db.execute(f"delete from {table} where entrant = ?", [entrant])
    own = "select run, bot from entries where entrant = ?"
    db.execute(f"delete from fault_examples where (run, bot) in ({own})", [entrant])
    update(db, "entries", {"entrant": entrant}, files=None)
    for failure, reason in PUBLIC_REASONS.items():
        update(db, "entries", {"entrant": entrant, "failure": failure}, reason=reason)
    db.execute(
        (
            f"update runs set failure = 'its bots could not play' where failure is not null and id in "
            f"(select run from ({own}))"
        ),
        [entrant],
    )
    db.execute("delete from troubles where instr(message, ?)", [old])
    others = "select json_group_array(value) from json_each(own_bots) where value != ?"
    db.execute(f"update contests set own_bots = ({others})", [old])
    update(db, "entrants", {"id": entrant}, name=alias, group_name=None, joined=False)


def _require_ended(db: Database, entrant: int) -> None:
    """Without its code a bot would play on with the default moves, and so change the others' figures."""
    query = "select run from entries where entrant = ? and files is not null and played_in is null"
    for [number] in db.execute(query, [entrant]).fetchall():
        if not (run := find_run(db, number)).ended:
            fix = f"`arena resume --run {number}` or `arena forget {number}`"
            raise InputError(f"run {number} has their bot, and is {run.status}; let it end, or {fix}")


def groups_of(db: Database, entrant: int) -> set[int]:
    query = """select members.entrant from members join people on people.id = person
        where people.entrant = :own and members.entrant is not null
        union select in_group from people where entrant = :own and in_group is not null"""
    return {group for [group] in db.execute(query, {"own": entrant})}


def is_empty(db: Database, group: int) -> bool:
    query = "select 1 from members where entrant = :group union select 1 from people where in_group = :group"
    return not one(db, query, {"group": group})


def mentioning(db: Database, text: str) -> list[str]:
    """The bots whose code, or whose group's name, still has `text` in it."""
    query = """with found as (select sha256 from files where instr(content, cast(:text as blob)))
        select coalesce(entrants.name, work.name) from (
            select entrant, name, files from entries union select entrant, null, files from submissions
        ) as work join json_each(files) left join entrants on entrants.id = entrant where value in found
        union select name from entrants where instr(group_name, :text)"""
    return [name for [name] in db.execute(query, {"text": text})]


def wipe_free_space(db: Database) -> bool:
    """Gives whether the journal is empty too, as it is unless another command is still reading from it."""
    db.conn.executescript("pragma auto_vacuum = incremental; vacuum")
    busy, *_ = db.execute("pragma wal_checkpoint(truncate)").fetchone()
    return not busy
