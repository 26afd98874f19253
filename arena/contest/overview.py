"""Where a contest stands: for everyone, and for the organiser."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlite_utils import Database

from arena.contest import sealing
from arena.contest.contest import Contest
from arena.contest.field import field_key, uninvited
from arena.contest.states import State, state_of
from arena.contest.store import contests, links
from arena.contest.store.rounds import last_practice, latest_round
from arena.contest.store.setbacks import setbacks
from arena.contest.store.uploads import Upload, latest_of_each, waiting
from arena.report.text import listed
from arena.running.in_play import current_versions, in_play
from arena.running.roster import roster_of
from arena.store import entrants, submissions
from arena.store.database import one
from arena.store.entrants import Entrant
from arena.store.entries import StoredEntry, entries
from arena.store.result import ResultState, result_of
from arena.store.runs import Run, find_run, playoff_of
from arena.store.submissions import Version

READY = (
    "The result is ready, and the board is frozen. Press Reveal the standings on your page to announce it."
)


class Status(NamedTuple):
    """It is public."""

    state: State
    round: int | None  # that is on the board
    finished: datetime | None
    final: bool
    closed: bool
    frozen: bool
    playing: str | None  # the kind of run
    progress: float
    notice: str | None  # why there is no result, when one is due
    seal: str | None  # of the final that counts, or else of the one to come
    next_seal: str | None  # if the final would be played again with another
    earlier_seals: list[str]


class EntrantRow(NamedTuple):
    entrant: Entrant
    person: str | None
    link_hash: str | None
    uploads: int
    latest: Upload | None
    version: Version | None  # that is in play, unless it is withdrawn
    lost_place: bool  # whether the version in the latest round is withdrawn, though there is a newer one
    problem: str | None


def public_round(db: Database, contest: Contest) -> Run | None:
    """All that anyone but the organiser may see goes by this."""
    since = contests.facts(db, contest.id).frozen_since
    return last_practice(db, contest.id, since) if since else unfrozen_round(db, contest)


def unfrozen_round(db: Database, contest: Contest) -> Run | None:
    """The final that counts, or else the last practice round."""
    final = one(
        db, "select runs.id from contests join runs on runs.id = final where contests.id = ?", [contest.id]
    )
    if final and result_of(db, run := find_run(db, final)).state is ResultState.DECIDED:
        return run
    return last_practice(db, contest.id)


def _in_hand(db: Database, contest: Contest) -> Run | None:
    """The latest round, or its play-off."""
    run = latest_round(db, contest.id)
    return run and (playoff_of(db, run) or run)


def status(db: Database, contest: Contest, shown: Run | None) -> Status:
    facts = contests.facts(db, contest.id)
    state = state_of(contest, facts)
    frozen = bool(facts.frozen_since)
    last = _in_hand(db, contest)
    playing = last if last and last.status == "running" else None
    final = shown if shown and shown.id == facts.final else None
    notice = None
    if state is State.PLAYING and last and last.status == "failed":
        notice = "The final failed, and there is no new result until the organiser plays it again."
    elif state is State.CLOSED and not (field_key(db, contest) or waiting(db, contest.id)):
        notice = "Too few bots are in play for a final."
    elif state is State.READY:
        notice = "The final has ended, and the host will reveal its result."
    elif state is State.ANNOUNCED and not final:
        notice = "The final's result has been deleted." + (" This is an earlier round." if shown else "")
    ended = (final and playoff_of(db, final, finished=True)) or shown
    return Status(
        state=state,
        round=shown and shown.id,
        finished=datetime.fromisoformat(ended.finished) if ended and ended.finished else None,
        final=bool(final),
        closed=contest.closed,
        frozen=frozen,
        playing=playing and playing.role,
        progress=playing.matches / playing.planned_matches
        if playing and playing.planned_matches and not frozen
        else 0,
        notice=notice,
        **_seals(db, contest),
    )


def _seals(db: Database, contest: Contest) -> dict[str, Any]:
    upcoming = sealing.current(db, contest.id)
    seal = sealing.on_the_board(db, contest.id)
    earlier = [other for other in sealing.every_seal(db, contest.id) if other not in (seal, upcoming)]
    return {
        "seal": seal and seal.commitment,
        "next_seal": upcoming.commitment if upcoming and upcoming != seal else None,
        "earlier_seals": [other.commitment for other in earlier],
    }


def news(db: Database, contest: Contest) -> list[str]:
    """What the host must hear of, in the terminal too."""
    is_ready = state_of(contest, contests.facts(db, contest.id)) is State.READY
    return list(
        filter(None, [contests.troubles(db, contest.id).get(sealing.DUTY), READY if is_ready else None])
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
        if version and version.entrant in current and version.version >= current[version.entrant].version:
            problems.setdefault(version.entrant, f"version {version.version} failed: {setback.objection}")
    shown = unfrozen_round(db, contest)
    gone = {entry.entrant for entry in (entries(db, shown) if shown else ()) if _is_withdrawn(db, entry)}
    rows = []
    for entrant in sorted(entrants.all_entrants(db), key=lambda entrant: entrant.name.casefold()):
        count, latest = uploads.get(entrant.id, (0, None))
        rows.append(
            EntrantRow(
                entrant=entrant,
                person=real.get(entrant.name),
                link_hash=invited.get(entrant.id),
                uploads=count,
                latest=latest,
                version=current.get(entrant.id),
                lost_place=entrant.id in gone and entrant.id in current and not current[entrant.id].withdrawn,
                problem=problems.get(entrant.id),
            )
        )
    return rows


def _is_withdrawn(db: Database, entry: StoredEntry) -> bool:
    version = submissions.with_id(db, entry.submission) if entry.cannot_win and entry.submission else None
    return bool(version and version.withdrawn)


def troubles(db: Database, contest: Contest) -> list[str]:
    last = _in_hand(db, contest)
    failed = [f"Run {last.id} failed: {last.failure}"] if last and last.failure else []
    own = contest.own_bots
    shadowed = [
        f"The submission {version.name} does not play, as the league has a bot of its own by that name."
        for version in in_play(db, contest.assignment)
        if own.get(version.name) not in (None, version.sha256)
    ]
    others = uninvited(db, contest)
    submitted = [
        f"These were handed in outside this site, and play: {listed(others)}. Withdraw any that should not."
    ]
    return (
        failed + shadowed + (submitted if others else []) + list(contests.troubles(db, contest.id).values())
    )
