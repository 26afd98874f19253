"""The seal of a contest's final. It is kept for every playing that it can deal fairly."""

from sqlite_utils import Database

from arena.contest.contest import Contest
from arena.contest.store import contests
from arena.league.league import Entry
from arena.store import seals
from arena.store.seals import Seal

DUTY = "seal"  # under which the host is warned
LATE = "It was drawn after the deadline, so it does not show entrants that the cards were fixed before."


def current(db: Database, contest: int) -> Seal | None:
    """For the next playing."""
    return next(
        iter(seals.select(db, "id = (select seal from contests where id = :id)", {"id": contest})), None
    )


def on_the_board(db: Database, contest: int) -> Seal | None:
    """That of the final that counts, or else of the one to come."""
    of_final = "id = (select runs.seal from contests join runs on runs.id = final where contests.id = :id)"
    return next(iter(seals.select(db, of_final, {"id": contest})), None) or current(db, contest)


def every_seal(db: Database, contest: int) -> list[Seal]:
    return seals.select(db, "contest = :id", {"id": contest})


def why_renew(db: Database, contest: Contest, field: list[Entry] | None) -> str | None:
    """If the seal cannot deal this field. While uploads are open there is no field, as any bot may come."""
    seal = current(db, contest.id)
    if seal is None:
        return "it had none"
    if changes := seal.changes(contest.terms):
        return f"the settings have changed ({changes})"
    if not seal.opened:
        return None
    query = "select sha256 from entries join runs on runs.id = run where seal = ?"
    dealt = {digest for [digest] in db.execute(query, [seal.id])}
    if field is None or any(entry.code and entry.code.sha256 not in dealt for entry in field):
        return "the last one's secret has been published, so a new bot could know its cards"
    return None


def renew(db: Database, contest: Contest) -> Seal:
    """If the settings have been put back, so is their seal."""
    unopened = (seal for seal in every_seal(db, contest.id) if not seal.opened)
    seal = next((seal for seal in unopened if seal.terms and not seal.changes(contest.terms)), None)
    seal = seal or seals.add(db, contest.file, contest.assignment, contest.terms)
    contests.change(db, contest.id, seal=seal.id)
    return seal


def fit_seal(db: Database, contest: Contest, field: list[Entry] | None = None) -> Seal:
    """The one that there is, or else another, of which the host is warned."""
    old = current(db, contest.id)
    why = why_renew(db, contest, field)
    if old and not why:
        if not contest.closed and LATE in contests.troubles(db, contest.id).get(DUTY, ""):
            contests.set_trouble(db, contest.id, DUTY, None)  # the deadline has been moved
        return old
    seal = renew(db, contest)
    warning = f"A new seal was drawn for the final, as {why}: {seal.commitment}."
    if contest.closed:
        contests.set_trouble(db, contest.id, DUTY, f"{warning} {LATE}")
    elif old:
        contests.set_trouble(db, contest.id, DUTY, f"{warning} The board shows it. Tell the entrants.")
    return seal
