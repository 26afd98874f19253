"""What an entrant may see of a contest: their own versions, and how those played.

Every such page starts here.
"""

from contextlib import suppress
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest, Refused
from arena.contest.overview import latest_round
from arena.entries.faults import BotStats
from arena.errors import InputError
from arena.scoring.standings import NOT_ENTERED, Standing
from arena.store import submissions
from arena.store.entrants import Entrant
from arena.store.entries import StoredEntry, bot_stats, entries
from arena.store.matches import Match, find_match, matches
from arena.store.runs import Run, rounds
from arena.store.standings import latest_standings
from arena.store.submissions import Version

MATCHES_LISTED = 20


class OwnVersion(NamedTuple):
    version: Version
    in_play: bool
    round: int | None  # the last that it played in
    standing: Standing | None


def visible_versions(db: Database, contest: Contest, entrant: Entrant) -> list[Version]:
    """Oldest first.

    Whoever came in by the join code sees only what they uploaded, whoever they are taken for.
    """
    found = submissions.versions(db, contest.assignment, entrant.id)
    return [version for version in found if version.contest or not entrant.joined]


def version_in_play(db: Database, contest: Contest, entrant: Entrant) -> Version | None:
    current = submissions.current(db, contest.assignment, entrant.id).get(entrant.id)
    return (
        current
        if current in visible_versions(db, contest, entrant) and current and not current.withdrawn
        else None
    )


def own_versions(db: Database, contest: Contest, entrant: Entrant) -> list[OwnVersion]:
    """Newest first."""
    playing = version_in_play(db, contest, entrant)
    played = latest_standings(db, contest.id, entrant.id)
    return [
        OwnVersion(version, version == playing, *played.get(version.id, (None, None)))
        for version in reversed(visible_versions(db, contest, entrant))
    ]


def _own_entry(db: Database, contest: Contest, entrant: Entrant, run: Run) -> StoredEntry | None:
    own = {version.id for version in visible_versions(db, contest, entrant)}
    return next((entry for entry in entries(db, run) if entry.submission in own), None)


def own_round(db: Database, contest: Contest, entrant: Entrant) -> tuple[Run, BotStats, list[Match]] | None:
    """The latest round, if they were in it, with their faults and first few matches."""
    run = latest_round(db, contest)
    entry = run and _own_entry(db, contest, entrant, run)
    if not (run and entry):
        return None
    played = () if entry.status == NOT_ENTERED else matches(db, run, entry.bot, MATCHES_LISTED)
    return run, bot_stats(db, run)[entry.bot], list(played)


def own_match(
    db: Database, contest: Contest, entrant: Entrant, round_number: int, number: int
) -> tuple[Run, Match]:
    """Of a finished round alone: until then, others have still to play its deals."""
    for run in rounds(db, contest.id, 10, finished=True):
        if run.id == round_number and (entry := _own_entry(db, contest, entrant, run)):
            with suppress(InputError):
                match = find_match(db, run, number)
                if entry.name in match.bots:
                    return run, match
    raise Refused(404, "That is not one of your matches, or its round is too old to have kept them.")
