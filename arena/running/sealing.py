"""Which seal deals a league's run, and what that fixes. A run never goes without one in silence."""

from sqlite_utils import Database

from arena.errors import InputError, Tell
from arena.league.file import LeagueFile
from arena.league.league import Entry, League
from arena.league.seeds import hashes_of, sealed_order, sealed_seed
from arena.league.terms import Terms
from arena.running.contests import contests_of
from arena.store import seals
from arena.store.database import one
from arena.store.seals import Seal


def waiting_seal(db: Database, file: LeagueFile, terms: Terms) -> Seal | None:
    seal = seals.waiting(db, file)
    if seal and (changes := seal.changes(terms)):
        raise InputError(
            f"{file.path} has changed since it was sealed: {changes}. Put that back, "
            f"or draw another seal with `arena seal --new`, and publish it"
        )
    return seal


def seal_for_run(db: Database, file: LeagueFile, terms: Terms, tell: Tell) -> Seal | None:
    if seal := waiting_seal(db, file, terms):
        earlier = one(db, "select max(id) from runs where seal = ?", [seal.id])
        again = f" Run {earlier} did not reach a result, so the seal is still good." if earlier else ""
        tell(f"It is dealt from the seal {seal.commitment}.{again}")
    elif contests_of(db).serving(file):
        tell(
            "This run is not the contest's final. It is not sealed, and does not change the contest's result."
        )
    elif others := seals.of_league(db, file):
        why = "was used up by an earlier run" if others[0].spent else "is for another assignment"
        tell(f"This run is not sealed: the league's last seal {why}.")
    return seal


def dealt_by(seal: Seal, league: League, field: list[Entry]) -> tuple[League, list[Entry], str]:
    """The league and the field as they are then played, and their seed."""
    if seal.terms:
        league = league.changed(fixed_stages=True)
        field = sorted(
            field,
            key=lambda entry: sealed_order(entry.code and entry.code.sha256, entry.house, entry.cannot_win),
        )
    return league, field, sealed_seed(seal.secret, hashes_of(field))
