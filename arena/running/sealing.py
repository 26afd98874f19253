"""Which seal deals a league's run, and what that fixes. A run never goes without one in silence."""

from pathlib import Path

from sqlite_utils import Database

from arena.errors import InputError, Tell
from arena.league.file import LeagueFile
from arena.league.league import Entry, League, Role
from arena.league.seeds import hashes_of, sealed_order, sealed_seed
from arena.league.terms import Terms
from arena.running.contests import contests_of
from arena.store import seals
from arena.store.database import one
from arena.store.result import result_of
from arena.store.runs import Run, find_run
from arena.store.seals import Seal


def waiting_seal(db: Database, file: LeagueFile, terms: Terms) -> Seal | None:
    seal = seals.waiting(db, file)
    if seal and (changes := seal.changes(terms)):
        raise InputError(
            f"{file.path} has changed since it was sealed: {changes}. Put that back, "
            f"or draw another seal with `arena seal --new`, and publish it"
        )
    return seal


def seal_for_run(db: Database, file: LeagueFile, terms: Terms, seed: str | None, tell: Tell) -> Seal | None:
    if seal := waiting_seal(db, file, terms):
        if seed or file.seed:
            raise InputError(
                f"the next run of {file.league.name} is sealed, so it cannot be given a seed; remove that"
            )
        earlier = one(db, "select max(id) from runs where seal = ?", [seal.id])
        again = f" Run {earlier} did not finish, so the seal is still good." if earlier else ""
        tell(f"It is dealt from the seal {seal.commitment}.{again}")
    elif contests_of(db).serving(file):
        tell(
            "This run is not the contest's final. It is not sealed, and does not change the contest's result."
        )
    else:
        _say_why_unsealed(db, file, terms, tell)
    return seal


def _say_why_unsealed(db: Database, file: LeagueFile, terms: Terms, tell: Tell) -> None:
    """Or stop, if a seal may well be meant for it."""
    own = seals.of_league(db, file)
    waiting = seals.all_waiting(db)
    for seal in waiting:
        if _may_be_renamed(seal, terms) or (seal in own and seal.path == str(file.path.resolve())):
            assignment = f' and assignment = "{seal.assignment}"' if seal.assignment else " and no assignment"
            raise InputError(
                f'the seal {seal.commitment} is for a league with name = "{seal.league}"{assignment}. '
                f"To use it, have that in {file.path}. To draw another, use `arena seal --new`"
            )
    if unfinished := awaiting_playoff(db, file, terms):
        raise InputError(unfinished[1])
    if any(seal.spent and seal.assignment == file.assignment for seal in own):
        tell("This run is not sealed: the league's last seal was used up by an earlier run.")
    elif waiting:
        tell(f"This run is not sealed. A seal is waiting for {', '.join(seal.league for seal in waiting)}.")


def meant_for(db: Database, file: LeagueFile, terms: Terms) -> list[Seal]:
    """The seals that wait for this league, or may do so under its former name."""
    own = seals.waiting(db, file)
    return [seal for seal in seals.all_waiting(db) if seal == own or _may_be_renamed(seal, terms)]


def awaiting_playoff(db: Database, file: LeagueFile, terms: Terms) -> tuple[Seal, str] | None:
    """The league's last seal, if its run has finished and that run's play-off has not; and what to do."""
    own = seals.of_league(db, file) or [
        seal for seal in seals.select(db, "contest is null", {}) if _may_be_renamed(seal, terms)
    ]
    for seal in [seal for seal in own if seal.assignment == file.assignment][:1]:
        finished = one(db, "select max(id) from runs where seal = ? and status = 'finished'", [seal.id])
        if finished and (wait := result_of(db, find_run(db, finished)).why_no_places):
            return seal, f"the sealed {wait}. To play the league again instead, use `arena seal --new` first"
    return None


def _may_be_renamed(seal: Seal, terms: Terms) -> bool:
    """Whether its file is gone, and had just these settings."""
    return bool(seal.path and not Path(seal.path).exists() and not seal.changes(terms))


def require_seal_unspent(db: Database, run: Run) -> None:
    """So that one seal has one result. A contest sees to that for itself."""
    seal = seals.of_run(db, run)
    if seal and seal.spent and run.role == Role.LEAGUE:
        raise InputError(
            f"run {run.id} cannot go on, as its seal has been replaced, or a later run has finished with it"
        )


def dealt_by(seal: Seal, league: League, field: list[Entry]) -> tuple[League, list[Entry], str]:
    """The league and the field as they are then played, and their seed."""
    if seal.terms:
        league = league.changed(fixed_stages=True)
        field = sorted(
            field,
            key=lambda entry: sealed_order(entry.code and entry.code.sha256, entry.house, entry.cannot_win),
        )
    return league, field, sealed_seed(seal.secret, hashes_of(field))
