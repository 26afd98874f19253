"""What an organiser should know of a run, and the public should not."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlite_utils import Database

from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.entries.likeness import fingerprint
from arena.entries.similarity import similar
from arena.entries.starters import all_starters
from arena.league.resource_use import QUICK_DECISION, QUICK_START
from arena.running.in_play import in_play_anywhere
from arena.store import submissions
from arena.store.entries import bot_stats, code_of, entries, resource_use
from arena.store.runs import Run
from arena.store.stages import kept_apart

SLOW_SECONDS, SLOW_SHARE = 0.5, 0.05  # of all the bots' time, from which one that is not quick is named
MOST_SLOW = 5


class Audit(NamedTuple):
    kept_apart: list[dict[str, Any]]
    copies: list[list[str]]
    similar: list[dict[str, Any]]


def _alike(bots: list[BotCode], house: list[BotCode]) -> tuple[list[list[str]], list[dict[str, Any]]]:
    """The copies, with the starter and the bundled bots among them, and the other pairs that are close."""
    ours = all_starters() + bundled_bots()
    alike: dict[str, dict[str, None]] = defaultdict(dict)
    for code in bots + ours:
        alike[fingerprint(code)][code.name] = None
    copies = [list(names) for names in alike.values() if len(names) > 1]
    original = {name: names[0] for names in copies for name in names}
    close = [
        pair._asdict()
        for pair in similar(bots, ours + house)
        if original.get(pair.a, pair.a) != original.get(pair.b, pair.b)
    ]
    return copies, close


def audit(db: Database, run: Run | None) -> Audit:
    """Before there is a run, of the submissions."""
    if run is None:
        bots = [submissions.code_of(db, version) for version in in_play_anywhere(db)]
        return Audit([], *_alike(bots, []))
    field = entries(db, run)
    pairs = [
        pair._asdict() | {"giver": field[pair.giver].name, "taker": field[pair.taker].name}
        for pair in kept_apart(db, run)
    ]
    code = dict(code_of(db, field))
    return Audit(pairs, *_alike(list(code.values()), [its for bot, its in code.items() if field[bot].house]))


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
