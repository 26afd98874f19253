"""The public board, made once for each round, so that a viewer costs next to nothing."""

from typing import Any, NamedTuple

from markupsafe import Markup
from sqlite_utils import Database

from arena.contest.contest import Contest
from arena.contest.overview import latest_round, status
from arena.report.page import context
from arena.store.database import for_reading
from arena.store.entries import entries
from arena.store.runs import Run, rounds
from arena.store.snapshot import snapshot
from arena.store.standings import standings
from arena.web.rendering import pages

PARTS = ("headline", "results", "leaders")


class Shown(NamedTuple):
    round: int | None
    parts: dict[str, Markup]
    standings: list[dict[str, Any]]


NOTHING = Shown(None, dict.fromkeys(PARTS, Markup()), [])


class LiveBoard:
    def __init__(self, contest: Contest) -> None:
        self._contest, self.shown = contest, NOTHING
        self._made_from: object = None
        self.refresh()

    def refresh(self) -> None:
        """The last round stays up until the next is ready."""
        with for_reading(self._contest.database) as db:
            run = latest_round(db, self._contest)
            source = run and (run.id, [entry.name for entry in entries(db, run)])  # an alias can change
            if source != self._made_from:
                self.shown = _shown(db, self._contest, run) if run else NOTHING
                self._made_from = source
            self.status = status(db, self._contest)


def _shown(db: Database, contest: Contest, run: Run) -> Shown:
    found = snapshot(db, run)
    before = rounds(db, contest.id, 2, finished=True)[1:]
    values = context(found, {row.bot: row.rank for earlier in before for row in standings(db, earlier)})
    parts = {part: Markup(pages.get_template(f"{part}.html").render(values)) for part in PARTS}
    return Shown(run.id, parts, [row._asdict() for row in found.standings])
