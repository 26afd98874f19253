"""A contest's states, and how a final becomes its result. docs/hosts.md has them as a table."""

from enum import StrEnum

from sqlite_utils import Database

from arena.contest import sealing
from arena.contest.contest import Contest
from arena.contest.field import playing_versions, submissions_in
from arena.contest.store import contests
from arena.contest.store.contests import Facts
from arena.contest.store.rounds import count_only
from arena.running.finalists import left_out_of
from arena.store import seals
from arena.store.database import now, one, transaction
from arena.store.forgetting import forget
from arena.store.runs import Run, find_run, playoff_of


class State(StrEnum):
    """Whether the board is frozen is a fact beside these."""

    OPEN = "open"
    CLOSED = "closed"  # the deadline has passed, and the final has not begun
    PLAYING = "playing the final"  # or its play-off
    READY = "ready"  # it has ended, behind a frozen board
    ANNOUNCED = "announced"


def state_of(contest: Contest, facts: Facts) -> State:
    if not contest.closed:
        return State.OPEN
    if facts.final_in_hand:
        return State.PLAYING
    if not facts.final:
        return State.CLOSED
    return State.READY if facts.frozen_since else State.ANNOUNCED


def count_final(db: Database, contest: Contest, final: Run) -> None:
    """It has ended, with its play-off, and is now the result."""
    with transaction(db):
        count_only(db, contest.id, final.id)
        note_if_announced(db, contest)


def note_if_announced(db: Database, contest: Contest) -> None:
    """So that a freeze that is added afterwards does not hide it again."""
    if state_of(contest, contests.facts(db, contest.id)) is State.ANNOUNCED:
        contests.change(db, contest.id, revealed=True)


def restore_final(db: Database, contest: Contest) -> bool:
    """If it was reopened and nothing has changed, the result that it had stands. Gives whether that is so."""
    with transaction(db):
        number = one(db, "select max(id) from runs where contest = ? and role = 'final'", [contest.id])
        if not (number and _would_be_played_alike(db, contest, final := find_run(db, number))):
            return False
        facts = contests.facts(db, contest.id)
        if facts.reopened_hidden:  # then only the host reveals it, whatever has become of the freeze
            contests.change(db, contest.id, freeze=facts.frozen_since or now(), revealed=False)
        count_final(db, contest, final)
        contests.set_trouble(db, contest.id, sealing.DUTY, None)
        later = "select id from runs where contest = ? and id > ? and role = 'practice'"
        practice = [number for [number] in db.execute(later, [contest.id, final.id])]
    forget(db, practice)  # or commands would show those in its place
    return True


def _would_be_played_alike(db: Database, contest: Contest, final: Run) -> bool:
    playoff = playoff_of(db, final, finished=True)
    seal = seals.of_run(db, final)
    if final.status != "finished" or (final.promises_playoff and not playoff):
        return False
    if (seal and seal.changes(contest.terms)) or (playoff and left_out_of(db, final, playoff)):
        return False
    return {version.id for version in playing_versions(db, contest)} <= submissions_in(db, final)
