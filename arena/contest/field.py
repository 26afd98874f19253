"""Who plays in a contest's rounds."""

from hashlib import sha256
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest
from arena.contest.store.setbacks import setbacks
from arena.entries.faults import Failure, Objection
from arena.league.field import MOST_CODE, MOST_IN_GAUNTLET, MOST_IN_LEAGUE
from arena.league.league import Entry, League
from arena.running.in_play import as_entries, in_play
from arena.store.entries import entries
from arena.store.runs import Run
from arena.store.submissions import Version

NO_ROOM = Objection(Failure.FILES, "the field has no room for it, and it is among the largest")


class FieldKey(NamedTuple):
    """What tells one field from another."""

    own: list[tuple[str, str]]  # the name and hash of each of the league's own bots
    submissions: list[int]

    def digest(self, league: League) -> str:
        return sha256(repr((self, league.settings())).encode()).hexdigest()


def playing_versions(db: Database, contest: Contest) -> list[Version]:
    """Two bots cannot share a name, so a submission gives way to one of the league's own."""
    taken = contest.own_bots
    return [version for version in in_play(db, contest.assignment) if version.name not in taken]


def field_key(db: Database, contest: Contest) -> FieldKey | None:
    """None if too few would play."""
    failed = setbacks(db, contest.id)
    submitted = [version.id for version in playing_versions(db, contest) if version.id not in failed]
    entrants = len(submitted) + sum(not entry.house for entry in contest.own)
    enough = entrants >= (1 if contest.league.gauntlet else 2)
    return FieldKey(list(contest.own_bots.items()), submitted) if enough else None


def whole_field(db: Database, contest: Contest, own: list[Entry]) -> list[Entry]:
    """If they do not all fit, the largest are left out, so that nobody can stop the rest from playing."""
    submitted = as_entries(db, contest.assignment, playing_versions(db, contest))
    most = MOST_IN_GAUNTLET if contest.league.gauntlet else MOST_IN_LEAGUE
    field = list(own)
    room = MOST_CODE - sum(map(_size, own))
    for entry in sorted(submitted, key=_size):
        room -= _size(entry)
        fits = room >= 0 and len(field) < most
        field.append(entry if fits else entry._replace(code=None, objection=NO_ROOM))
    return sorted(field, key=lambda entry: entry.name)


def _size(entry: Entry) -> int:
    return entry.code.size if entry.code else 0


def submissions_in(db: Database, run: Run) -> set[int]:
    return {entry.submission for entry in entries(db, run) if entry.submission}


def uninvited(db: Database, contest: Contest) -> list[str]:
    """The bots from `arena submit` that play in it, though its league file does not ask for those."""
    if contest.file.keys.submissions or contest.assignment.name:
        return []
    return [version.name for version in playing_versions(db, contest) if version.contest is None]
