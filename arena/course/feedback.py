"""What one entrant may be told of their own bot."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

from arena.authoring.review import Review, Reviewer
from arena.course.marks import Mark, Marked, Work, marks
from arena.entries.bundled import bundled_bots
from arena.entries.faults import BotStats
from arena.league.league import Role
from arena.scoring.places import without
from arena.scoring.standings import NOT_ENTERED, Standing
from arena.store.entries import bot_stats, code_of, entries, resource_use
from arena.store.result import Result, result_of
from arena.store.runs import Run
from arena.store.snapshot import Summary, summary
from arena.store.submissions import Refusal
from arena.workers.jobs import Workers


class Feedback(NamedTuple):
    run: Summary
    mark: Mark
    alias: str  # in a group it is not the bot's
    standing: Standing | None  # in the league
    result: Result
    among_students: Standing | None  # its place, with the staff's bots left out
    students: int  # that have one
    stats: BotStats
    refusal: Refusal | None
    review: Review | str | None  # or why there is none
    newer: str | None  # what became of a later hand-in than the one that played


def feedback(db: Database, run: Run, trusted: bool, workers: Workers) -> tuple[int, Iterator[Feedback]]:
    """How many there will be, and each in turn."""
    everyone = marks(db, run)
    ours = {code.name for code in bundled_bots()}
    result = result_of(db, run)
    students = _students_places(result, [work for _, work in everyone], ours)
    everyone = [marked for marked in everyone if _has_a_reader(marked.work, ours)] or everyone
    stats = bot_stats(db, run)
    house = [code for _, code in code_of(db, [entry for entry in entries(db, run) if entry.house])]
    reviewer = Reviewer(run.league, trusted, workers, lambda _: None, house=house)
    tried = resource_use(db, run).items()
    needs = {bot: known for bot, known in tried if known.resident_mb}  # which a remark lacks for earlier bots
    reviews: dict[str | None, Review | str] = {}

    def of(marked: Marked) -> Feedback:
        mark, work = marked
        entry = work.entry
        for bot, code in code_of(db, [entry] if entry and entry.status != NOT_ENTERED else []):
            if code.sha256 not in reviews:
                reviews[code.sha256] = reviewer.review_or_why_not(code, needs.get(bot))
        return Feedback(
            run=summary(run),
            mark=mark,
            alias=(work.person and work.person.alias) or work.bot,
            standing=work.standing,
            result=result,
            among_students=students.get(work.bot),
            students=len(students),
            newer=_newer(work),
            stats=stats[entry.bot] if entry else BotStats(),
            refusal=work.refusal,
            review=entry and reviews.get(entry.sha256),
        )

    return len(everyone), map(of, everyone)


def _students_places(result: Result, everyone: list[Work], bundled_names: set[str]) -> dict[str, Standing]:
    """By bot. Where the run has people from the roster, any other bot is the staff's.

    A play-off or a final names a winner, so there the places are the result's own.
    """
    placed = {row.bot for row in result.placed}
    readers = [work for work in everyone if work.bot in placed and _has_a_reader(work, bundled_names)]
    students = {work.bot for work in readers if work.person} or {work.bot for work in readers}
    students |= {work.bot for work in everyone if _is_erased(work)}
    staff = placed - students if students and not (result.playoff or result.role == Role.FINAL) else ()
    return {row.bot: row for row in without(result.placed, staff)}


def _is_erased(work: Work) -> bool:
    return bool(work.entry and work.entry.sha256 and not work.entry.files)


def _newer(work: Work) -> str | None:
    if work.current and work.standing and work.current.sha256 != work.standing.sha256:
        return (
            f"Your version {work.current.version} came after this run began, and is not the one that played."
        )
    return None


def _has_a_reader(work: Work, bundled_names: set[str]) -> bool:
    """A yardstick has none, and nor has a bot that was erased."""
    if work.person or work.entry is None:
        return True
    return not _is_erased(work) and not (work.entry.entrant is None and work.bot in bundled_names)
