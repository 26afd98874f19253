"""Takes back the organiser's latest change, as if it had never been typed."""

from typing import NamedTuple

from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.running.contests import contests_of
from arena.running.effects import Effects, noting_effects
from arena.running.roster import roster_of
from arena.running.versions import settle
from arena.store import changes, entrants, hand_ins, submissions
from arena.store.announced import guarding_results
from arena.store.changes import Change
from arena.store.database import rolled_back
from arena.store.forgetting import drop_unused_files

NOTHING = "There is no `roster`, `collect`, `submit` or `withdraw` to take back."
MISSED = "It missed the final (run {}), and has no place unless you play that again."
PLAYED = (
    "A run has played that work, which now earns no mark, and no place in a contest. "
    "If it was a gauntlet, `arena remark` brings it up to date."
)


class TakenBack(NamedTuple):
    was_played: bool  # whether a run has played any of its work
    erased: list[str]  # the work that went with it


def listing(db: Database) -> list[dict[str, str | None]]:
    """Newest first."""
    return [
        {
            "made": change.made,
            "command": change.typed,
            "of": change.file,
            "assignment": change.assignment or None,
        }
        for change in changes.undoable(db)
    ]


def preview(db: Database) -> tuple[Change, Effects]:
    """The latest change, and what taking it back would do."""
    with rolled_back(db), noting_effects(db) as effects:
        change = next(iter(changes.undoable(db)), None)
        if change is None:
            raise InputError(NOTHING)
        if erased := _take_back(db, change).erased:
            effects["Deleted for good, as its author has been erased"] = erased
    return change, effects


def undo(db: Database, change: Change, confirmed: bool) -> list[str]:
    """Gives what the organiser should do next."""
    with guarding_results(db, confirmed, "Take it back?"):
        if changes.undoable(db)[:1] != [change]:
            raise ArenaError("another command has changed the database meanwhile; run `arena undo` again")
        back = submissions.withdrawn_by(db, change.id)
        advice = [PLAYED] if _take_back(db, change).was_played else []
        drop_unused_files(db)
        missed = (run for entrant in back for run in contests_of(db).finals_missed(entrant))
        return advice + [MISSED.format(run) for run in missed]


def _take_back(db: Database, change: Change) -> TakenBack:
    senders = [hand_in.sender for hand_in in hand_ins.by_change(db)[change.id] if hand_in.sender]
    withdrawn = submissions.withdrawn_by(db, change.id)
    roster_of(db).take_back(change)
    was_played = changes.delete(db, change)
    erased = roster_of(db).erase_unclaimed()
    settle(db)
    for entrant in withdrawn:
        contests_of(db).note_reinstatement(entrant, change.id)
    roster_of(db).drop_unused()
    entrants.drop_unused(db, senders)
    return TakenBack(was_played, erased)
