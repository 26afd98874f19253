"""A new run of a finished gauntlet, on fresh deals, in which only new and changed submissions play."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlite_utils import Database

from arena.course.choice import run_to_mark
from arena.course.store.remarking import Score, carry_over
from arena.entries.faults import OUT_OF_PLAY, TAKEN_BACK, WITHDRAWN
from arena.errors import InputError, Tell
from arena.league.field import gather
from arena.league.file import LeagueFile
from arena.league.league import Entry, League, Role
from arena.league.seeds import fresh_seed
from arena.running.in_play import current_versions, submitted_entries
from arena.running.league_planner import LeaguePlanner
from arena.running.roster import roster_of
from arena.running.runner import Runner
from arena.running.worker_options import WorkerOptions
from arena.store.database import files_of, for_writing, transaction
from arena.store.entries import code_of, entries
from arena.store.runs import LeagueChoice, Purpose, Run, all_runs, new_run, playoff_of
from arena.store.standings import standings

NO_PLAYOFF = "A remark has no play-off, so its places go by score alone. `arena playoff` gives it one."
Scores = dict[str | None, list[Score]]  # by the hash of the code


@contextmanager
def remark(
    database: Path, number: int | None, league: LeagueChoice | None, options: WorkerOptions, tell: Tell
) -> Iterator[Runner | None]:
    """Gives None if nothing has changed."""
    file = league and league.file
    workers = options.workers(database, *([file.path] if file else []))
    own_bots = _own_bots(file, database, tell) if file else []
    with for_writing(database) as db, ExitStack() as stack:
        run = None
        with transaction(db):
            earlier = run_to_mark(db, number, league, tell)
            field, scores = _field_now(db, earlier, own_bots)
            unchanged = [
                bot for bot, score in scores.items() if (score.run.id, score.bot) == (earlier.id, bot)
            ]
            owners = [entry.entrant for entry in entries(db, earlier)]
            has_changed_hands = [entry.entrant for entry in field] != owners
            if has_changed_hands or len(unchanged) < sum(not entry.house for entry in field):
                purpose = Purpose(Role.REMARK, earlier.assignment, earlier.id)
                opening = new_run(db, _as_long_as(db, earlier), purpose, field, fresh_seed(), options.trusted)
                run = stack.enter_context(opening)
                carry_over(db, earlier, run, scores)
                if playoff_of(db, earlier):
                    tell(NO_PLAYOFF)
        yield run and stack.enter_context(Runner(db, run, LeaguePlanner(), workers, tell, options.clock))


def _own_bots(file: LeagueFile, database: Path, tell: Tell) -> list[Entry]:
    """A remark needs no file but the database, so one that has gone is no error."""
    try:
        return gather(file.with_keys(house=[]), [], files_of(database), tell, whole=False)
    except InputError as error:
        tell(f"No bot is added from the league file. {error}")
        return []


def _field_now(db: Database, earlier: Run, own_bots: list[Entry]) -> tuple[list[Entry], dict[int, Score]]:
    """The earlier field in its order, brought up to date; and by number, the score that its code has."""
    if not earlier.league.gauntlet:
        raise InputError(f"run {earlier.id} is a league, where each score depends on the rest; play it again")
    if earlier.role == Role.PLAYOFF:
        raise InputError(f"run {earlier.id} is a play-off, which takes no late work; remark its league")
    if earlier.role == Role.PRACTICE:
        raise InputError(f"run {earlier.id} is a practice round, and the server plays the next by itself")
    before = entries(db, earlier)
    code = dict(code_of(db, before))
    scores = _scores(db, earlier)
    latest = {entry.entrant: entry for entry in submitted_entries(db, earlier.assignment)}
    with_work = current_versions(db, earlier.assignment)
    field = []
    kept = {}
    for stored in before:
        then = Entry(stored.name, code.get(stored.bot), stored.house, None, stored.entrant, stored.submission)
        now = latest.pop(stored.entrant, None)
        why_out = WITHDRAWN if stored.entrant in with_work else TAKEN_BACK
        field.append(now or (then._replace(objection=why_out) if stored.submission else then))
        if not (now or stored.house) and (not stored.submission or stored.failure in OUT_OF_PLAY):
            kept[stored.bot] = Score(earlier, stored.bot)
    for entry in latest.values():
        place = _place_for(entry, field, scores)
        field[place : place + 1] = [entry]
        kept.pop(place, None)
    for place, entry in enumerate(field):
        if entry.submission and not entry.objection and (found := scores.get(_hash(entry))):
            # A bot that uses chance may have been handed in by several people, and has a score for each.
            kept[place] = max(
                found, key=lambda score: (score.bot == place, score.submission == entry.submission)
            )
    names = {entry.name for entry in field}
    added = roster_of(db).with_owners([entry for entry in own_bots if entry.name not in names])
    return field + added, kept


def _hash(entry: Entry) -> str | None:
    return entry.code and entry.code.sha256


def _scores(db: Database, run: Run) -> Scores:
    """Of this run and those that it rests on, the latest first."""
    runs = {each.id: each for each in all_runs(db)}
    found: Scores = defaultdict(list)
    while True:
        for entry in entries(db, run):
            if not entry.house and entry.failure not in OUT_OF_PLAY:
                found[entry.sha256].append(Score(run, entry.bot, entry.submission))
        if run.role != Role.REMARK or run.parent not in runs:
            return found
        run = runs[run.parent]


def _place_for(entry: Entry, field: list[Entry], scores: Scores) -> int:
    """That of the same bot as a league's file, or of one with its code that has gone; or a new one."""
    for place, other in enumerate(field):
        if other.name == entry.name:
            if other.code is None or (other.code == entry.code and not other.house):
                return place
            problem = f"two bots are named {entry.name}: one of the league's own, and a submission"
            raise InputError(f"{problem}; `arena withdraw {entry.name}`, and submit it with another --name")
    had_its_code = (score.bot for score in scores.get(_hash(entry), []))
    return next((place for place in had_its_code if _has_gone(field[place])), len(field))


def _has_gone(entry: Entry) -> bool:
    is_erased = bool(entry.entrant) and entry.code is None and not entry.submission
    return is_erased or entry.objection in (WITHDRAWN, TAKEN_BACK)


def _as_long_as(db: Database, earlier: Run) -> League:
    """Its league, with the number of matches that a precision or a time came to."""
    league = earlier.league
    if league.precision or league.minutes:
        matches = max(row.matches for row in standings(db, earlier)) // len(league.seats)
        return league.changed(matches_per_bot=max(matches, 1), precision=None, minutes=None)
    return league
