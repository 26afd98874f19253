"""The bots of a run, and how each has fared: its faults, its time, and whether it still plays."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from arena.entries.code import BotCode, clean_name
from arena.entries.faults import MOST_EXAMPLES, BotStats, Cause, Failure, Fault, Objection
from arena.errors import InputError
from arena.league.resource_use import ResourceUse
from arena.scoring.standings import DISQUALIFIED, NOT_ENTERED, OK, CannotWin
from arena.store.assignments import WITHIN
from arena.store.database import update
from arena.store.files import load_code
from arena.store.runs import Run

EXAMPLE = Fault.__struct_fields__
TOTALS = ("decisions", "processes", "seconds")


class StoredEntry(NamedTuple):
    bot: int
    name: str
    entrant: int | None
    submission: int | None
    house: bool
    sha256: str | None
    files: str | None
    team: str | None
    status: str
    failure: str | None
    reason: str | None
    played_in: int | None  # if its score was carried over, the run that has its matches
    seed: str | None  # and their seed
    cannot_win: str | None

    @property
    def objection(self) -> Objection | None:
        return Objection(Failure(self.failure), self.reason or "") if self.failure else None

    @property
    def plays(self) -> bool:
        """In its run, from now on."""
        return self.status == OK and not self.played_in


def entries(db: Database, run: Run) -> list[StoredEntry]:
    """Each at the index of its number."""
    query = f"""select bot, coalesce(entrants.name, entries.name), {", ".join(StoredEntry._fields[2:])}
        from entries left join entrants on entrants.id = entrant where run = ? order by bot"""
    return list(map(StoredEntry._make, db.execute(query, [run.id])))


def find_entry(db: Database, run: Run, name: str) -> StoredEntry:
    for entry in entries(db, run):
        if entry.name == clean_name(name):
            return entry
    raise InputError(f"run {run.id} has no bot named {name}; `arena leaderboard --run {run.id}` lists them")


def code_of(db: Database, field: list[StoredEntry]) -> Iterator[tuple[int, BotCode]]:
    return ((entry.bot, load_code(db, entry.name, entry.files)) for entry in field if entry.files)


def resource_use(db: Database, run: Run) -> dict[int, ResourceUse]:
    rows = db.execute("select bot, coalesce(resource_use, '{}') from entries where run = ?", [run.id])
    return {bot: msgspec.json.decode(text, type=ResourceUse) for bot, text in rows}


def admit(db: Database, run: Run, bot: int, needs: ResourceUse) -> None:
    update(db, "entries", {"run": run.id, "bot": bot}, resource_use=msgspec.json.encode(needs).decode())


def leave_out(db: Database, run: Run, bot: int, objection: Objection, examples: list[Fault]) -> None:
    update(db, "entries", {"run": run.id, "bot": bot}, status=NOT_ENTERED, **objection._asdict())
    add_stats(db, run, bot, BotStats(examples=examples))


def disqualify(db: Database, run: Run, bot: int, objection: Objection) -> None:
    key = {"run": run.id, "bot": bot, "status": OK}
    update(db, "entries", key, status=DISQUALIFIED, **objection._asdict())


def add_stats(db: Database, run: Run, bot: int, stats: BotStats) -> None:
    key = [run.id, bot]
    sums = ", ".join(f"{name} = {name} + ?" for name in TOTALS)
    db.execute(
        f"update entries set {sums} where run = ? and bot = ?",
        [*(getattr(stats, name) for name in TOTALS), *key],
    )
    if stats.fatal:
        disqualify(db, run, bot, stats.fatal.objection)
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


def disqualified(db: Database, run: Run) -> dict[int, Objection]:
    """During a stage this includes those that will be if it ends as it stands."""
    stats = bot_stats(db, run)
    found = {}
    for entry in entries(db, run):
        if entry.status == DISQUALIFIED:
            found[entry.bot] = entry.objection
        elif entry.plays and run.status != "finished":
            found[entry.bot] = stats[entry.bot].objection(run.league.limits)
    return {bot: objection for bot, objection in found.items() if objection}


def mark_withdrawn(db: Database, run: Run, entrant: int | None = None) -> None:
    """Brings the run's record of who has been withdrawn up to date: for one entrant, or for all.

    A version that has been taken out, or taken back, counts as withdrawn.
    """
    gone = "select 1 from submissions where id = entries.submission and (entrant is null or taken_out)"
    withdrawn = f"""select 1 from withdrawals where entrant = entries.entrant and {WITHIN}
        and version >= (select version from submissions where id = entries.submission)"""
    db.execute(
        f"""update entries set cannot_win = iif(exists ({withdrawn}) or exists ({gone}), :withdrawn, null)
        where run = :run and submission is not null and entrant = coalesce(:entrant, entrant)""",
        run.assignment.parameters | {"run": run.id, "entrant": entrant, "withdrawn": CannotWin.WITHDRAWN},
    )
