"""The board, made once for each round, so that a viewer costs next to nothing."""

import threading
from hashlib import sha256
from typing import Any, NamedTuple

from markupsafe import Markup
from sqlite_utils import Database

from arena.contest.contest import Contest
from arena.contest.overview import news, public_round, status, unfrozen_round
from arena.contest.store import contests
from arena.contest.store.rounds import round_before
from arena.contest.web.rendering import as_html, pages
from arena.report.page import context
from arena.scoring.standings import as_records
from arena.store.database import for_reading
from arena.store.entries import entries
from arena.store.result import result_of
from arena.store.runs import Run, playoff_of
from arena.store.snapshot import snapshot

PARTS = ("headline", "results", "leaders")


class Shown(NamedTuple):
    key: str  # changes whenever the rest does
    round: int | None
    parts: dict[str, Markup]
    standings: list[dict[str, Any]]
    playoff: list[dict[str, Any]]


NOTHING = Shown("", None, dict.fromkeys(PARTS, Markup()), [], [])


class LiveBoard:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self.shown = NOTHING
        self.private = NOTHING  # the organiser's, which is never frozen
        self._lock = threading.Lock()
        self.refresh()

    def refresh(self) -> None:
        """The last round stays up until the next is ready."""
        contest = self._contest
        with self._lock, for_reading(contest.database) as db:
            public = public_round(db, contest)
            latest = unfrozen_round(db, contest)
            self.shown = self._made(db, public)
            self.private = self.shown if latest == public else self._made(db, latest)
            self.status = status(db, contest, public)
            self.news = news(db, contest)
            self.announcements = [
                (made, as_html(made.words)) for made in contests.announcements(db, contest.id)
            ]

    def _made(self, db: Database, run: Run | None) -> Shown:
        if run is None:
            return NOTHING
        bots = [(entry.name, entry.cannot_win) for entry in entries(db, run)]  # an alias can change
        playoff = playoff_of(db, run, finished=True)
        key = sha256(repr((run.id, playoff and playoff.id, bots)).encode()).hexdigest()[:16]
        for made in (self.shown, self.private):
            if made.key == key:
                return made
        return _shown(db, run, key)


def _shown(db: Database, run: Run, key: str) -> Shown:
    found = snapshot(db, run, lists_withdrawn=False)
    earlier = round_before(db, run)
    values = context(found, {row.bot: row.rank for row in result_of(db, earlier).placed} if earlier else {})
    parts = {part: Markup(pages.get_template(f"{part}.html").render(values)) for part in PARTS}
    return Shown(
        key, run.id, parts, as_records(found.standings), as_records(found.playoff[1] if found.playoff else [])
    )
