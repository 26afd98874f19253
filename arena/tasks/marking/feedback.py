"""What one entrant may be told of their own bot."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.code import BotCode
from arena.entries.faults import BotStats
from arena.errors import Unfit
from arena.scoring.standings import Standing
from arena.store import submissions
from arena.store.entries import bot_stats, code_of, entries
from arena.store.runs import Run
from arena.store.snapshot import Summary, summary
from arena.store.standings import standings
from arena.tasks.authoring.review import Review, review
from arena.tasks.marking.marks import Mark, marks
from arena.workers.jobs import Workers


class Feedback(NamedTuple):
    run: Summary
    mark: Mark
    standing: Standing | None
    ranked: int
    stats: BotStats
    refusal: submissions.Refusal | None
    review: Review | str | None  # or why there is none


def feedback(db: Database, run: Run, trusted: bool, workers: Workers) -> tuple[int, Iterator[Feedback]]:
    """How many there will be, and each in turn."""
    everyone, rows = marks(db, run), {row.bot: row for row in standings(db, run)}
    field, stats = {entry.name: entry for entry in entries(db, run)}, bot_stats(db, run)
    ranked, reviews = sum(bool(row.rank) for row in rows.values()), dict[str, Review | str]()

    def of(mark: Mark) -> Feedback:
        entry = field.get(mark.bot) if mark.bot in rows else None
        for _, code in code_of(db, [entry] if entry and not entry.reason else []):
            if code.sha256 not in reviews:
                reviews[code.sha256] = review_or_why_not(code._replace(name="your bot"), trusted, workers)
        own = stats[entry.bot] if entry else BotStats()
        refusal, reviewed = (
            submissions.refusal_of(db, mark.bot),
            reviews.get(entry.sha256 or "") if entry else None,
        )
        return Feedback(summary(run), mark, rows.get(mark.bot), ranked, own, refusal, reviewed)

    return len(everyone), map(of, everyone)


def review_or_why_not(code: BotCode, trusted: bool, workers: Workers) -> Review | str:
    try:
        return review(code, trusted, workers, lambda _: None)
    except Unfit as error:
        return str(error)
