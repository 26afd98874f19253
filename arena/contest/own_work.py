"""What an entrant may see of a contest: their own versions, and how those played.

Every such page starts here.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest, Refused
from arena.contest.overview import public_round
from arena.contest.store import comparisons
from arena.contest.store.comparisons import Compared
from arena.contest.store.setbacks import Setback, setbacks
from arena.contest.store.uploads import uploads_of
from arena.entries.faults import BotStats
from arena.errors import InputError
from arena.league.league import Role
from arena.running.in_play import current_versions
from arena.scoring.standings import NOT_ENTERED
from arena.store import submissions
from arena.store.entrants import Entrant
from arena.store.entries import StoredEntry, bot_stats, entries
from arena.store.matches import Match, find_match, matches
from arena.store.result import Result, ResultState, result_of
from arena.store.runs import Run, find_run
from arena.store.submissions import Version

MATCHES_LISTED = 20


class OwnVersion(NamedTuple):
    version: Version
    in_play: bool
    compared: Compared | None  # with the one before
    setback: Setback | None


class OwnFaults(NamedTuple):
    version: int
    stats: BotStats


class OwnPlace(NamedTuple):
    version: int
    result: Result
    place: int | None  # once the final's result is public


def visible_versions(db: Database, contest: Contest, entrant: Entrant) -> list[Version]:
    """Oldest first.

    Whoever came in by the join code sees only what they uploaded, whoever they are taken for.
    """
    found = submissions.versions(db, contest.assignment, entrant.id)
    return [version for version in found if version.contest or not entrant.joined]


def version_in_play(db: Database, contest: Contest, entrant: Entrant) -> Version | None:
    current = current_versions(db, contest.assignment, entrant.id).get(entrant.id)
    return (
        current
        if current in visible_versions(db, contest, entrant) and current and not current.withdrawn
        else None
    )


def own_versions(db: Database, contest: Contest, entrant: Entrant) -> list[OwnVersion]:
    """Newest first."""
    playing = version_in_play(db, contest, entrant)
    compared = comparisons.of_entrant(db, entrant.id)
    failed = setbacks(db, contest.id)
    return [
        OwnVersion(
            version,
            version == playing and version.id not in failed,
            compared.get(version.id),
            failed.get(version.id),
        )
        for version in reversed(visible_versions(db, contest, entrant))
    ]


def own_uploads(db: Database, contest: Contest, entrant: Entrant) -> list[dict[str, Any]]:
    """Oldest first, each with how the version that it made compares with the one before."""
    results = {
        own.version.version: own.compared and own.compared.result
        for own in own_versions(db, contest, entrant)
    }
    return [
        upload._asdict()
        | {
            "name": entrant.name,
            "goes_back": bool(upload.goes_back),
            "checked": bool(upload.checked),
            "against_previous": results.pop(upload.version or 0, None)
            if upload.status == "accepted"
            else None,
        }
        for upload in uploads_of(db, contest.id, entrant.id)
    ]


def own_place(db: Database, contest: Contest, entrant: Entrant) -> OwnPlace | None:
    """In the round that is on the board."""
    run = public_round(db, contest)
    entry = run and _own_entry(db, contest, entrant, run)
    played = submissions.with_id(db, entry.submission) if entry and entry.submission else None
    if not (run and entry and played):
        return None
    result = result_of(db, run)
    row = result.of(entry.name) if result.state is ResultState.DECIDED else None
    return OwnPlace(played.version, result, row and row.rank)


def setback_faults(db: Database, contest: Contest, entrant: Entrant) -> OwnFaults | None:
    """Of their newest version, if that failed in a round that still has its faults."""
    for own in own_versions(db, contest, entrant)[:1]:
        with suppress(InputError):
            run = find_run(db, own.setback.round) if own.setback else None
            if run and (entry := _own_entry(db, contest, entrant, run)):
                return OwnFaults(own.version.version, bot_stats(db, run)[entry.bot])
    return None


def _own_entry(db: Database, contest: Contest, entrant: Entrant, run: Run) -> StoredEntry | None:
    own = {version.id for version in visible_versions(db, contest, entrant)}
    return next((entry for entry in entries(db, run) if entry.submission in own), None)


def own_round(db: Database, contest: Contest, entrant: Entrant) -> tuple[Run, BotStats, list[Match]] | None:
    """The latest round, if they were in it, with their faults and first few matches."""
    run = public_round(db, contest)
    entry = run and _own_entry(db, contest, entrant, run)
    if not (run and entry):
        return None
    played = () if entry.status == NOT_ENTERED else matches(db, run, entry.bot, MATCHES_LISTED)
    return run, bot_stats(db, run)[entry.bot], list(played)


def own_match(
    db: Database, contest: Contest, entrant: Entrant, round_number: int, number: int
) -> tuple[Run, Match]:
    """Of a round that has been on the board: until then, others may have still to play its deals."""
    shown = public_round(db, contest)
    with suppress(InputError):
        run = find_run(db, round_number, finished=True)
        is_practice = run.assignment.contest == contest.id and run.role == Role.PRACTICE
        was_shown = shown and (run.id == shown.id or (is_practice and run.id < shown.id))
        if was_shown and (entry := _own_entry(db, contest, entrant, run)):
            match = find_match(db, run, number)
            if entry.name in match.bots:
                return run, match
    raise Refused(404, "That is not one of your matches, or its round is too old to have kept them.")
