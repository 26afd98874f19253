"""The bots of a run, and how each has fared: its faults, its time, and whether it still plays."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from arena.entries.code import BotCode, clean_name
from arena.entries.faults import MOST_EXAMPLES, BotStats, Cause, Fault
from arena.errors import InputError
from arena.league.resource_use import ResourceUse
from arena.store.files import load_code
from arena.store.runs import Run

EXAMPLE = Fault.__struct_fields__
TOTALS = ("decisions", "processes", "seconds")


class StoredEntry(NamedTuple):
    bot: int
    name: str
    house: bool
    sha256: str | None
    files: str | None
    reason: str | None  # why it was not entered
    retired: str | None  # why it was disqualified
    team: str | None
    played_in: int | None  # the earlier run that its scores come from, if it does not play in this one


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


def resource_use(db: Database, run: Run) -> dict[int, ResourceUse]:
    rows = db.execute("select bot, coalesce(footprint, '{}') from entries where run = ?", [run.id])
    return {bot: msgspec.json.decode(text, type=ResourceUse) for bot, text in rows}


def admit(db: Database, run: Run, bot: int, resource_use: ResourceUse) -> None:
    change = "update entries set footprint = ? where run = ? and bot = ?"
    db.execute(change, [msgspec.json.encode(resource_use).decode(), run.id, bot])


def leave_out(db: Database, run: Run, bot: int, reason: str, examples: list[Fault]) -> None:
    db.execute("update entries set reason = ? where run = ? and bot = ?", [reason, run.id, bot])
    add_stats(db, run, bot, BotStats(examples=examples))


def retire(db: Database, run: Run, bot: int, reason: str) -> None:
    db.execute(
        "update entries set retired = coalesce(retired, ?) where run = ? and bot = ?", [reason, run.id, bot]
    )


def add_stats(db: Database, run: Run, bot: int, stats: BotStats) -> None:
    key = [run.id, bot]
    sums = ", ".join(f"{name} = {name} + ?" for name in TOTALS)
    db.execute(
        f"update entries set {sums} where run = ? and bot = ?",
        [*(getattr(stats, name) for name in TOTALS), *key],
    )
    if stats.fatal:
        retire(db, run, bot, f"it {stats.fatal.summary}")
    for cause, count in stats.counts.items():
        db.execute(
            """insert into faults (run, bot, cause, count) values (?, ?, ?, ?)
            on conflict (run, bot, cause) do update set count = count + excluded.count""",
            [*key, cause, count],
        )
    for fault in stats.examples:
        # The earliest are kept, whatever the order in which batches finish.
        db.execute(
            f"""insert into fault_examples (run, bot, {", ".join(EXAMPLE)})
            values (?, ?{", ?" * len(EXAMPLE)})
            on conflict (run, bot, cause, detail)
            do update set ({", ".join(EXAMPLE)}) = (excluded.{", excluded.".join(EXAMPLE)})
            where excluded.match < match""",
            [*key, *msgspec.structs.astuple(fault)],
        )
        db.execute(
            """delete from fault_examples where rowid in (
                select rowid from fault_examples where run = ? and bot = ? and cause = ?
                order by match limit -1 offset ?)""",
            [*key, fault.cause, MOST_EXAMPLES],
        )


def bot_stats(db: Database, run: Run) -> dict[int, BotStats]:
    found: dict[int, BotStats] = defaultdict(BotStats)
    for bot, *totals in db.execute(f"select bot, {', '.join(TOTALS)} from entries where run = ?", [run.id]):
        found[bot] = BotStats(**dict(zip(TOTALS, totals)))
    for bot, cause, count in db.execute("select bot, cause, count from faults where run = ?", [run.id]):
        found[bot].counts[Cause(cause)] = count
    query = f"select bot, {', '.join(EXAMPLE)} from fault_examples where run = ? order by match, cause"
    for bot, cause, *rest in db.execute(query, [run.id]):
        found[bot].examples.append(Fault(Cause(cause), *rest))
    return found


def disqualified(db: Database, run: Run) -> dict[int, str]:
    """With the reasons. During a stage this includes those that will be retired if it ends as it stands."""
    stats, found = bot_stats(db, run), {}
    for entry in entries(db, run):
        bot, left_out, retired = entry.bot, entry.reason, entry.retired
        # Format 1 counted all the rest of a batch as deaths, so only its own rule fits its counts.
        objection = (
            stats[bot].objection(run.league.limits)
            if run.format > 1 and not entry.played_in
            else stats[bot].too_many_faults()
        )
        if not left_out and (reason := retired or objection):
            found[bot] = reason
    return found
