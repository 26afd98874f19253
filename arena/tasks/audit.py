"""What an organiser should know of a run, and the public should not."""

from typing import Any, NamedTuple

from sqlite_utils import Database

from arena.league.footprint import QUICK_DECISION, QUICK_START
from arena.store.entries import conduct_in, entries, footprints
from arena.store.runs import Run
from arena.store.stages import kept_apart

SLOW_SECONDS, SLOW_SHARE = 0.5, 0.05  # of all the bots' time, from which one that is not quick is named
MOST_SLOW = 5


class Audit(NamedTuple):
    kept_apart: list[dict[str, Any]]


def audit(db: Database, run: Run) -> Audit:
    names = [entry.name for entry in entries(db, run)]
    pairs = [
        each._asdict() | {"giver": names[each.giver], "taker": names[each.taker]}
        for each in kept_apart(db, run)
    ]
    return Audit(pairs)


def slow_bots(db: Database, run: Run) -> list[str]:
    """Slowest first, each with its time."""
    conduct, needs, slow = conduct_in(db, run), footprints(db, run), []
    spent = {bot: its.seconds + its.processes * needs[bot].start_seconds for bot, its in conduct.items()}
    least = max(SLOW_SECONDS, SLOW_SHARE * sum(spent.values()))
    for entry in sorted(entries(db, run), key=lambda each: -spent[each.bot])[:MOST_SLOW]:
        its, seconds = conduct[entry.bot], spent[entry.bot]
        if seconds > max(least, QUICK_DECISION * its.decisions + QUICK_START * its.processes):
            pace = f"{1000 * its.seconds / max(its.decisions, 1):.2f} ms a decision"
            slow.append(
                f"{entry.name} ({seconds:,.0f} s, {pace if 2 * its.seconds > seconds else 'mostly loading'})"
            )
    return slow
