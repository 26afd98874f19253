"""Names the bots that took most of a run's time."""

from sqlite_utils import Database

from arena.league.resource_use import QUICK_DECISION, QUICK_START
from arena.store.entries import bot_stats, entries, resource_use
from arena.store.runs import Run

SLOW_SECONDS, SLOW_SHARE = 0.5, 0.05  # of all the bots' time, from which one that is not quick is named
MOST_SLOW = 5


def slow_bots(db: Database, run: Run) -> list[str]:
    """Slowest first, each with its time."""
    stats = bot_stats(db, run)
    needs = resource_use(db, run)
    slow = []
    spent = {bot: its.seconds + its.processes * needs[bot].start_seconds for bot, its in stats.items()}
    least = max(SLOW_SECONDS, SLOW_SHARE * sum(spent.values()))
    for entry in sorted(entries(db, run), key=lambda entry: -spent[entry.bot])[:MOST_SLOW]:
        its = stats[entry.bot]
        seconds = spent[entry.bot]
        if seconds > max(least, QUICK_DECISION * its.decisions + QUICK_START * its.processes):
            pace = f"{1000 * its.seconds / max(its.decisions, 1):.2f} ms a decision"
            slow.append(
                f"{entry.name} ({seconds:,.0f} s, {pace if 2 * its.seconds > seconds else 'mostly loading'})"
            )
    return slow
