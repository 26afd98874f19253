"""A new run of a finished gauntlet, on fresh deals, in which only new and changed submissions play."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlite_utils import Database

from arena.course.choice import run_to_mark
from arena.course.store.remarking import carry_over
from arena.entries.faults import Failure, Objection
from arena.errors import InputError, Tell
from arena.league.league import Entry, League, Role
from arena.league.seeds import fresh_seed
from arena.running.in_play import submitted_entries
from arena.running.league_planner import LeaguePlanner
from arena.running.runner import Runner
from arena.running.worker_options import WorkerOptions
from arena.store.database import for_writing, transaction
from arena.store.entries import code_of, entries
from arena.store.runs import LeagueChoice, Purpose, Run, new_run
from arena.store.standings import standings

WITHDRAWN = Objection(Failure.WITHDRAWN, "it was withdrawn")


@contextmanager
def remark(
    database: Path, number: int | None, league: LeagueChoice | None, options: WorkerOptions, tell: Tell
) -> Iterator[Runner | None]:
    """Gives None if nothing has changed."""
    workers = options.workers(database)
    with for_writing(database) as db, ExitStack() as stack:
        run = None
        with transaction(db):
            earlier = run_to_mark(db, number, league, tell)
            field, unchanged = _field_now(db, earlier)
            if len(unchanged) < sum(not entry.house for entry in field):
                purpose = Purpose(Role.REMARK, earlier.assignment, earlier.id)
                opening = new_run(db, _as_long_as(db, earlier), purpose, field, fresh_seed(), options.trusted)
                run = stack.enter_context(opening)
                carry_over(db, earlier, run, unchanged)
        yield run and stack.enter_context(Runner(db, run, LeaguePlanner(), workers, tell, options.clock))


def _field_now(db: Database, earlier: Run) -> tuple[list[Entry], set[int]]:
    """The earlier field in its order, brought up to date, and the numbers of those who need not play."""
    if not earlier.league.gauntlet:
        raise InputError(f"run {earlier.id} is a league, where each score depends on the rest; play it again")
    if earlier.role == Role.PRACTICE:
        raise InputError(f"run {earlier.id} is a practice round, and the server plays the next by itself")
    before = entries(db, earlier)
    code = dict(code_of(db, before))
    latest = {entry.entrant: entry for entry in submitted_entries(db, earlier.assignment)}
    field = []
    unchanged = set()
    for stored in before:
        then = Entry(stored.name, code.get(stored.bot), stored.house, None, stored.entrant, stored.submission)
        now = latest.pop(stored.entrant, None)
        was_withdrawn = stored.failure == Failure.WITHDRAWN
        if now and (now.code != then.code or was_withdrawn):
            field.append(now)
        elif not now and stored.submission and not was_withdrawn:
            field.append(then._replace(objection=WITHDRAWN))
        else:
            field.append(now or then)
            if not stored.house:
                unchanged.add(stored.bot)
    places = {entry.name: place for place, entry in enumerate(field)}
    for entry in latest.values():
        place = places.get(entry.name)
        if place is None:
            field.append(entry)
        elif field[place].code == entry.code and place in unchanged:  # a file that has since been submitted
            field[place] = entry
        elif field[place].code is None:  # a file that could not be read
            field[place] = entry
            unchanged.remove(place)
        else:
            problem = f"two bots are named {entry.name}: one of the league's own, and a submission"
            raise InputError(f"{problem}; `arena withdraw {entry.name}`, and submit it with another --name")
    return field, unchanged


def _as_long_as(db: Database, earlier: Run) -> League:
    """Its league, with the number of matches that a precision or a time came to."""
    league = earlier.league
    if league.precision or league.minutes:
        matches = max(row.matches for row in standings(db, earlier)) // len(league.seats)
        return league.changed(matches_per_bot=max(matches, 1), precision=None, minutes=None)
    return league
