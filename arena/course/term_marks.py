"""Several leagues' marks in one table."""

from collections import Counter

from sqlite_utils import Database

from arena.course.choice import run_to_mark
from arena.course.marks import Yardsticks, marks
from arena.course.missing import ANONYMOUS, NOTHING
from arena.errors import InputError, Tell
from arena.report.text import listed
from arena.scoring.standings import OK
from arena.store.runs import LeagueChoice


def term_marks(
    db: Database, leagues: list[LeagueChoice], yardsticks: Yardsticks, tell: Tell
) -> list[list[object]]:
    """A row of headings, and one for each person. With no roster, each bot is a person."""
    runs = [run_to_mark(db, None, league, tell) for league in leagues]
    if len({run.id for run in runs}) < len(runs):
        raise InputError("a league is given twice")
    names = Counter(run.league.name for run in runs)
    headings = [
        run.league.name if names[run.league.name] == 1 else str(league) for run, league in zip(runs, leagues)
    ]
    rows: dict[int | str, list[object]] = {}
    for column, run in enumerate(runs):
        found = marks(db, run, yardsticks)
        for mark, work in [each for each in found if each.work.person] or found:
            row = rows.setdefault(
                work.person.id if work.person else mark.bot, [mark.id, mark.name, *[None] * len(runs)]
            )
            row[2 + column] = mark.mark
            if mark.reason and mark.status != "missing":
                outcome = "is marked on earlier work" if mark.status == OK else "has no mark"
                who = work.person.title if work.person else mark.name
                tell(f"In {headings[column]}, {who} {outcome}: {mark.reason}.")
        for reason, words in {NOTHING: "no work was found", ANONYMOUS: "any work is still anonymous"}.items():
            if missing := [
                work.person.title for mark, work in found if work.person and mark.reason == reason
            ]:
                tell(f"In {headings[column]}, {words} for {listed(missing, 20)}.")
    return [["id", "name", *headings], *rows.values()]
