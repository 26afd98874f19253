"""Each bot's faults in a run: the counts, and the earliest few examples."""

from collections import defaultdict

from msgspec import structs
from sqlite_utils import Database

from arena.entries.faults import MOST_EXAMPLES, Cause, Conduct, Fault
from arena.store.runs import Run

COLUMNS = Fault.__struct_fields__


def add_conduct(db: Database, run: Run, bot: int, conduct: Conduct) -> None:
    key = [run.id, bot]
    db.execute(
        "update entries set decisions = decisions + ? where run = ? and bot = ?", [conduct.decisions, *key]
    )
    for cause, count in conduct.counts.items():
        add = (
            "insert into faults values (?, ?, ?, ?) on conflict do update set count = count + excluded.count"
        )
        db.execute(add, [*key, cause, count])
    for fault in conduct.examples:
        # The earliest are kept, whatever the order in which batches finish.
        db.execute(
            f"""insert into fault_examples (run, bot, {", ".join(COLUMNS)})
            values (?, ?{", ?" * len(COLUMNS)})
            on conflict do update set ({", ".join(COLUMNS)}) = (excluded.{", excluded.".join(COLUMNS)})
            where excluded.match < match""",
            [*key, *structs.astuple(fault)],
        )
        db.execute(
            """delete from fault_examples where rowid in (
                select rowid from fault_examples where run = ? and bot = ? and cause = ?
                order by match limit -1 offset ?)""",
            [*key, fault.cause, MOST_EXAMPLES],
        )


def conduct_in(db: Database, run: Run) -> dict[int, Conduct]:
    found: dict[int, Conduct] = defaultdict(Conduct)
    for bot, decisions in db.execute("select bot, decisions from entries where run = ?", [run.id]):
        found[bot].decisions = decisions
    for bot, cause, count in db.execute("select bot, cause, count from faults where run = ?", [run.id]):
        found[bot].counts[Cause(cause)] = count
    query = f"select bot, {', '.join(COLUMNS)} from fault_examples where run = ? order by match, cause"
    for bot, cause, *rest in db.execute(query, [run.id]):
        found[bot].examples.append(Fault(Cause(cause), *rest))
    return found
