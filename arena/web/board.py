"""The public board, made once for each round, so that a viewer costs next to nothing."""

from typing import Any, NamedTuple

from markupsafe import Markup

from arena.contest.contest import Contest
from arena.contest.overview import status
from arena.report.page import context
from arena.store.database import for_reading
from arena.store.runs import rounds
from arena.store.snapshot import snapshot
from arena.store.standings import standings
from arena.web.rendering import pages

PARTS = ("headline", "results", "leaders")


class Shown(NamedTuple):
    round: int | None
    parts: dict[str, Markup]
    standings: list[dict[str, Any]]


class LiveBoard:
    def __init__(self, contest: Contest) -> None:
        self._contest, self.shown = contest, Shown(None, dict.fromkeys(PARTS, Markup()), [])
        self.refresh()

    def refresh(self) -> None:
        """The last round stays up until the next is ready."""
        with for_reading(self._contest.database) as db:
            latest = status(db, self._contest)
            if latest.round not in (None, self.shown.round):
                run, *before = rounds(db, 2, finished=True)
                found = snapshot(db, run)
                values = context(found, {row.bot: row.rank for each in before for row in standings(db, each)})
                parts = {part: Markup(pages.get_template(f"{part}.html").render(values)) for part in PARTS}
                self.shown = Shown(run.id, parts, [row._asdict() for row in found.standings])
        self.status = latest
