"""Where a contest stands: for everyone, and for the organiser."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest
from arena.league.league import Role
from arena.store import contests, entrants, people, submissions
from arena.store.entrants import Entrant
from arena.store.runs import Run, rounds
from arena.store.uploads import Upload, uploads_of


class Status(NamedTuple):
    """It is public."""

    round: int | None  # the latest that has finished
    finished: datetime | None
    final: bool
    closed: bool
    playing: str | None  # the kind of round
    progress: float


class EntrantRow(NamedTuple):
    entrant: Entrant
    person: str | None
    uploads: list[Upload]
    version: int | None  # in play
    refusal: submissions.Refusal | None


def latest_round(db: Database, contest: Contest) -> Run | None:
    return next((run for run in rounds(db, contest.id, 1, finished=True) if not run.pruned), None)


def status(db: Database, contest: Contest) -> Status:
    done = latest_round(db, contest)
    playing = next((run for run in rounds(db, contest.id, 1) if run.status == "running"), None)
    return Status(
        round=done and done.id,
        finished=done and datetime.fromisoformat(done.started) + timedelta(seconds=done.seconds),
        final=bool(done and done.role == Role.FINAL and contest.closed),
        closed=contest.closed,
        playing=playing and playing.role,
        progress=playing.matches / playing.planned_matches if playing and playing.planned_matches else 0,
    )


def entrant_rows(db: Database, contest: Contest) -> list[EntrantRow]:
    real = people.real_names(db)
    in_play = {version.entrant: version.version for version in submissions.in_play(db, contest.assignment)}
    refusals = submissions.refusals(db, contest.assignment)
    return [
        EntrantRow(
            entrant=entrant,
            person=real.get(entrant.name),
            uploads=uploads_of(db, contest.id, entrant.id),
            version=in_play.get(entrant.id),
            refusal=refusals.get(entrant.id),
        )
        for entrant in sorted(entrants.all_entrants(db), key=lambda entrant: entrant.name.casefold())
    ]


def troubles(db: Database, contest: Contest) -> list[str]:
    failed = [f"Round {run.id} failed: {run.failure}" for run in rounds(db, contest.id, 1) if run.failure]
    own = contest.own_bots
    shadowed = [
        f"The submission {version.name} does not play, as the league has a bot of its own by that name."
        for version in submissions.in_play(db, contest.assignment)
        if own.get(version.name) not in (None, version.sha256)
    ]
    return failed + shadowed + contests.troubles(db, contest.id)
