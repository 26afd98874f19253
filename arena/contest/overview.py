"""Where things stand: for everyone, for one entrant, and for the organiser."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest, Refused
from arena.contest.rounds import FINAL
from arena.entries.faults import BotStats
from arena.errors import InputError
from arena.scoring.standings import Standing
from arena.store import contest as stored
from arena.store import people, submissions
from arena.store.contest import Upload
from arena.store.entries import bot_stats, entries
from arena.store.matches import Match, find_match, matches
from arena.store.runs import Run, rounds

MATCHES_LISTED = 20


class Status(NamedTuple):
    """It is public."""

    round: int | None  # the latest that has finished
    finished: datetime | None
    final: bool
    closed: bool
    playing: str | None  # the kind of round
    progress: float


class OwnVersion(NamedTuple):
    version: submissions.Version
    in_play: bool
    round: int | None  # the last that it played in
    standing: Standing | None


class EntrantRow(NamedTuple):
    name: str
    person: str | None
    invited: bool
    uploads: list[Upload]
    version: int | None  # in play
    refusal: submissions.Refusal | None


def latest_round(db: Database) -> Run | None:
    return next((each for each in rounds(db, 1, finished=True) if not each.pruned), None)


def status(db: Database, contest: Contest) -> Status:
    done = latest_round(db)
    finished = done and datetime.fromisoformat(done.started) + timedelta(seconds=done.seconds)
    playing = next((each for each in rounds(db, 1) if each.status == "running"), None)
    progress = playing.matches / playing.planned_matches if playing and playing.planned_matches else 0
    final = bool(done and done.round == FINAL and contest.closed)
    return Status(done and done.id, finished, final, contest.closed, playing and playing.round, progress)


def own_versions(db: Database, name: str) -> list[OwnVersion]:
    """Newest first."""
    versions, played = submissions.versions(db, name), stored.latest_standings(db, name)
    return [
        OwnVersion(each, each is versions[-1] and not each.withdrawn, *played.get(each.sha256, (None, None)))
        for each in reversed(versions)
    ]


def own_round(db: Database, name: str) -> tuple[Run, BotStats, list[Match]] | None:
    """The latest round, if they were in it, with their faults and first few matches."""
    if run := latest_round(db):
        for entry in (each for each in entries(db, run) if each.name == name and not each.house):
            played = () if entry.reason else matches(db, run, entry.bot, MATCHES_LISTED)
            return run, bot_stats(db, run)[entry.bot], list(played)
    return None


def own_match(db: Database, name: str, round_number: int, number: int) -> tuple[Run, Match]:
    """Of a finished round alone: until then, others have still to play its deals."""
    for run in (each for each in rounds(db, 10, finished=True) if each.id == round_number):
        try:
            match = find_match(db, run, number)
        except InputError:
            break
        if name in match.bots:
            return run, match
    raise Refused(404, "That is not one of your matches, or its round is too old to have kept them.")


def entrant_rows(db: Database) -> list[EntrantRow]:
    invited, real = set(stored.invited(db)), people.real_names(db)
    in_play = {each["name"]: each["version"] for each in submissions.listing(db)}
    return [
        EntrantRow(
            name,
            real.get(name),
            name in invited,
            stored.uploads_of(db, name),
            in_play.get(name),
            submissions.refusal_of(db, name),
        )
        for name in sorted(invited | real.keys() | submissions.names(db), key=str.casefold)
    ]


def troubles(db: Database, contest: Contest) -> list[str]:
    failed = [f"Round {each.id} failed: {each.failure}" for each in rounds(db, 1) if each.failure]
    shadowed = [
        f"The submission {each['name']} does not play, as the league has a bot of its own by that name."
        for each in submissions.listing(db)
        if contest.own_bots.get(each["name"]) not in (None, each["sha256"])
    ]
    return failed + shadowed + [stored.note(db, key) for key in stored.notes_like(db, "trouble: %")]
