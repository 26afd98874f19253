"""Who plays in a league's play-off, and which of them was entered first."""

from sqlite_utils import Database

from arena import products
from arena.league.league import Entry
from arena.running.contests import contests_of
from arena.running.in_play import mark_those_out
from arena.scoring.playoff import finalists
from arena.scoring.standings import OK, CannotWin
from arena.store import submissions
from arena.store.database import update
from arena.store.entries import StoredEntry, code_of, entries
from arena.store.runs import Run
from arena.store.standings import standings


def bar_those_who_left(db: Database, run: Run) -> None:
    """A play-off is a later run, so it is without those who were withdrawn or erased since the league."""
    mark_those_out(db, run)
    for entry in entries(db, run):
        version = submissions.with_id(db, entry.submission) if entry.submission else None
        is_gone = not entry.files or (entry.submission and (version is None or version.taken_out))
        if is_gone and entry.status == OK and not (entry.house or entry.cannot_win):
            update(db, "entries", {"run": run.id, "bot": entry.bot}, cannot_win=CannotWin.WITHDRAWN)


def finalists_of(db: Database, run: Run, places: int, playoff: list[str] | None = None) -> list[StoredEntry]:
    """With the names of those in a `playoff`, any of them that is withdrawn was so after it began."""
    field = entries(db, run)
    barred = {
        entry.bot
        for entry in field
        if entry.cannot_win
        and not (entry.cannot_win == CannotWin.WITHDRAWN and entry.name in (playoff or ()))
    }
    rows = [row for row in standings(db, run) if row.number not in barred]
    return [field[row.number] for row in finalists(rows, places, run.league.measure, run.league.rules)]


def left_out_of(db: Database, run: Run, playoff: Run) -> list[str]:
    """Those who should be its finalists and are not, as when a withdrawal has been undone."""
    playing = [entry.name for entry in entries(db, playoff) if not entry.house]
    due = finalists_of(db, run, playoff.league.places, playing)
    return [entry.name for entry in due if entry.name not in playing]


def finalists_in_order(db: Database, run: Run, places: int) -> list[Entry]:
    """In the order that they were submitted, and then the league's own files by name."""
    chosen = sorted(
        finalists_of(db, run, places), key=lambda entry: (_entry_time(db, run, entry), entry.name)
    )
    code = dict(code_of(db, chosen))
    return [
        Entry(entry.name, code[entry.bot], entrant=entry.entrant, submission=entry.submission)
        for entry in chosen
    ]


def _entry_time(db: Database, run: Run, entry: StoredEntry) -> tuple[str, int]:
    """Of the first version that was this bot, but for its comments, layout and names."""
    played = submissions.with_id(db, entry.submission) if entry.submission else None
    if played is None:
        return "never", 0  # which sorts after any date
    first = played
    earlier = [
        each for each in submissions.versions(db, run.assignment, played.entrant) if each.id < played.id
    ]
    if earlier:
        fingerprint = products.load("authoring.copies.likeness").fingerprint
        wanted = fingerprint(submissions.code_of(db, played))
        first = next(
            (each for each in earlier if fingerprint(submissions.code_of(db, each)) == wanted), played
        )
    return contests_of(db).entry_time(first)
