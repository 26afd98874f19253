"""Where a contest stands: for everyone, and for the organiser."""

from datetime import datetime
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest
from arena.contest.store import contests, final_seals, links
from arena.contest.store.rounds import last_round_before, latest_round
from arena.contest.store.setbacks import setbacks
from arena.contest.store.uploads import Upload, latest_of_each
from arena.running.in_play import current_versions, in_play
from arena.running.roster import roster_of
from arena.store import entrants, seals, submissions
from arena.store.entrants import Entrant
from arena.store.entries import entries
from arena.store.runs import Run, playoff_of
from arena.store.submissions import Version


class Status(NamedTuple):
    """It is public."""

    round: int | None  # that is on the board
    finished: datetime | None
    final: bool
    closed: bool
    frozen: bool
    playing: str | None  # the kind of run
    progress: float
    notice: str | None  # why there is no result, when one is due
    seal: str | None


class EntrantRow(NamedTuple):
    entrant: Entrant
    person: str | None
    invited: bool
    uploads: int
    latest: Upload | None
    version: Version | None  # that is in play, unless it is withdrawn
    problem: str | None


def public_round(db: Database, contest: Contest) -> Run | None:
    """All that anyone but the organiser may see goes by this."""
    return last_round_before(db, contest.id, contest.frozen_at(contests.state(db, contest.id)))


def withdrawn_from(db: Database, contest: Contest, run: Run) -> set[str]:
    out = {
        version.entrant for version in current_versions(db, contest.assignment).values() if version.withdrawn
    }
    return {entry.name for entry in entries(db, run) if entry.submission and entry.entrant in out}


def _in_hand(db: Database, contest: Contest) -> Run | None:
    """The latest round, or its play-off."""
    run = latest_round(db, contest.id)
    return run and (playoff_of(db, run) or run)


def status(db: Database, contest: Contest, shown: Run | None) -> Status:
    state = contests.state(db, contest.id)
    frozen = bool(contest.frozen_at(state))
    last = _in_hand(db, contest)
    playing = last if last and last.status == "running" else None
    final = bool(shown and shown.id == state.final)
    notice = None
    if state.final_in_hand and last and last.status == "failed":
        notice = "The final failed, and there is no new result until the organiser plays it again."
    elif state.final and not (final or frozen or state.final_in_hand):
        notice = "The final's result has been deleted. This is an earlier round."
    ended = shown and (playoff_of(db, shown, finished=True) or shown).finished
    seal = seals.of_run(db, shown) if shown and final else final_seals.latest(db, contest.id)
    return Status(
        round=shown and shown.id,
        finished=datetime.fromisoformat(ended) if ended else None,
        final=final,
        closed=contest.closed,
        frozen=frozen,
        playing=playing and playing.role,
        progress=playing.matches / playing.planned_matches
        if playing and playing.planned_matches and not frozen
        else 0,
        notice=notice,
        seal=seal.commitment if seal else None,
    )


def entrant_rows(db: Database, contest: Contest) -> list[EntrantRow]:
    real = roster_of(db).real_names()
    invited = links.invited(db)
    current = current_versions(db, contest.assignment)
    uploads = latest_of_each(db, contest.id)
    problems = {
        entrant: refusal.reason for entrant, refusal in submissions.refusals(db, contest.assignment).items()
    }
    for number, setback in setbacks(db, contest.id).items():
        version = submissions.with_id(db, number)
        if version.entrant in current and version.version >= current[version.entrant].version:
            problems.setdefault(version.entrant, f"version {version.version} failed: {setback.objection}")
    rows = []
    for entrant in sorted(entrants.all_entrants(db), key=lambda entrant: entrant.name.casefold()):
        count, latest = uploads.get(entrant.id, (0, None))
        rows.append(
            EntrantRow(
                entrant=entrant,
                person=real.get(entrant.name),
                invited=entrant.id in invited,
                uploads=count,
                latest=latest,
                version=current.get(entrant.id),
                problem=problems.get(entrant.id),
            )
        )
    return rows


def troubles(db: Database, contest: Contest) -> list[str]:
    last = _in_hand(db, contest)
    failed = [f"Run {last.id} failed: {last.failure}"] if last and last.failure else []
    own = contest.own_bots
    shadowed = [
        f"The submission {version.name} does not play, as the league has a bot of its own by that name."
        for version in in_play(db, contest.assignment)
        if own.get(version.name) not in (None, version.sha256)
    ]
    return failed + shadowed + contests.troubles(db, contest.id)
