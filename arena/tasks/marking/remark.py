"""Who plays when a gauntlet is marked again, and for how long."""

from sqlite_utils import Database

from arena.errors import InputError
from arena.league.league import Entry, League
from arena.store import submissions
from arena.store.entries import code_of, entries
from arena.store.runs import Run
from arena.store.standings import standings

WITHDRAWN = "it was withdrawn"


def late_field(db: Database, earlier: Run) -> tuple[list[Entry], set[int]]:
    """The earlier field in its order, brought up to date, and the numbers of those who need not play."""
    if not earlier.league.gauntlet:
        raise InputError(f"run {earlier.id} is a league, where each score depends on the rest; play it again")
    if earlier.status != "finished":
        raise InputError(f"run {earlier.id} is {earlier.status}, and only a finished one can be added to")
    before, latest = entries(db, earlier), {code.name: code for code in submissions.in_play(db)}
    code, field, unchanged = dict(code_of(db, before)), [], set()
    for entry in before:
        now, own = latest.pop(entry.name, None), code.get(entry.bot)
        submitted = any(each.sha256 == entry.sha256 for each in submissions.versions(db, entry.name))
        if now and own and not submitted:
            problem = f"two bots are named {entry.name}: one of the league's own, and a submission"
            raise InputError(f"{problem}; `arena withdraw {entry.name}`, and submit it with another --name")
        if entry.house:
            field.append(Entry(entry.name, own, house=True))
        elif now and (now.sha256 != entry.sha256 or entry.reason == WITHDRAWN):
            field.append(Entry(entry.name, now))
        elif not now and not entry.reason and submitted:
            field.append(Entry(entry.name, own, reason=WITHDRAWN))
        else:
            field.append(Entry(entry.name, own))
            unchanged.add(entry.bot)
    return field + [Entry(name, each) for name, each in latest.items()], unchanged


def as_long_as(db: Database, earlier: Run) -> League:
    """Its league, with the number of matches that a precision or a time came to."""
    league = earlier.league
    if league.precision or league.minutes:
        matches = max(row.matches for row in standings(db, earlier)) // len(league.seats)
        return league._replace(matches_per_bot=max(matches, 1), precision=None, minutes=None)
    return league
