"""The board, made once for each round, so that a viewer costs next to nothing."""

import threading
from hashlib import sha256
from typing import Any, NamedTuple

from markupsafe import Markup
from sqlite_utils import Database

from arena.contest.contest import Contest
from arena.contest.overview import public_round, status, withdrawn_from
from arena.contest.store import contests
from arena.contest.store.rounds import last_round_before, round_before
from arena.contest.web.rendering import as_html, pages
from arena.league.league import Role
from arena.report.page import context
from arena.scoring.standings import as_records
from arena.store.database import for_reading
from arena.store.entries import entries
from arena.store.runs import Run, playoff_of
from arena.store.snapshot import snapshot
from arena.store.standings import standings

PARTS = ("headline", "results", "leaders")
PODIUM = 3
WITHDRAWN = "A bot that was placed has been withdrawn, so the result waits for the final to be played again."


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
            latest = last_round_before(db, contest.id)
            self.shown = self._made(db, public)
            self.private = self.shown if latest == public else self._made(db, latest)
            self.status = status(db, contest, public)
            self.announcements = [
                (made, as_html(made.words)) for made in contests.announcements(db, contest.id)
            ]

    def _made(self, db: Database, run: Run | None) -> Shown:
        if run is None:
            return NOTHING
        is_final = run.id == contests.state(db, self._contest.id).final
        withdrawn = withdrawn_from(db, self._contest, run)
        names = [entry.name for entry in entries(db, run)]  # an alias can change
        key = sha256(repr((run.id, is_final, names, sorted(withdrawn))).encode()).hexdigest()[:16]
        for made in (self.shown, self.private):
            if made.key == key:
                return made
        return _shown(db, self._contest, run, key, is_final, withdrawn)


def _shown(db: Database, contest: Contest, run: Run, key: str, is_final: bool, withdrawn: set[str]) -> Shown:
    found = snapshot(db, run, withdrawn)
    if not is_final:  # it may have been one, before the deadline was extended
        found = found._replace(run=found.run._replace(role=Role.PRACTICE), playoff=None)
    earlier = round_before(db, run)
    values = context(found, {row.bot: row.rank for row in standings(db, earlier)} if earlier else {})
    decisive = playoff_of(db, run, finished=True) or run
    placed = {row.bot for row in standings(db, decisive)[: run.league.places or PODIUM]}
    stands = is_final and placed.isdisjoint(withdrawn)
    if is_final and not stands:
        values |= {
            name: values[name]._replace(overruled=WITHDRAWN) for name in ("board", "playoff") if values[name]
        }
    values["podium"] = (
        [row for row in (values["playoff"] or values["board"]).rows if row.rank][:PODIUM] if stands else []
    )
    parts = {part: Markup(pages.get_template(f"{part}.html").render(values)) for part in PARTS}
    return Shown(
        key, run.id, parts, as_records(found.standings), as_records(found.playoff[1] if found.playoff else [])
    )
