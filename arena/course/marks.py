"""Everyone's result in a run, or the reason that they have none."""

from collections import defaultdict
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.missing import NOTHING, people_in, reasons_for_no_work
from arena.course.people import Person
from arena.course.store import groups
from arena.entries.code import clean_name
from arena.entries.faults import OUT_OF_PLAY
from arena.errors import InputError
from arena.league.league import CONTEST_ROLES, Role
from arena.report.text import listed
from arena.running.in_play import current_versions
from arena.running.naming import name_in_run
from arena.scoring.standings import OK, Standing
from arena.store import entrants, submissions
from arena.store.entries import StoredEntry, entries
from arena.store.runs import Run
from arena.store.standings import standings
from arena.store.submissions import Refusal, Version

Yardsticks = tuple[str, str]  # the bots whose scores make 0 and 100


class Mark(NamedTuple):
    """A row of `arena marks`."""

    id: str | None
    name: str
    bot: str
    status: str
    version: int | None = None
    late: bool = False
    score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    mark: float | None = None
    reason: str | None = None
    run: int | None = None
    sha256: str | None = None
    mark_low: float | None = None
    mark_high: float | None = None


class Scale(NamedTuple):
    zero: float  # the score that is a mark of 0
    full: float  # and of 100

    def mark(self, score: float | None) -> float | None:
        if score is None:
            return None
        return round(min(max(100 * (score - self.zero) / (self.full - self.zero), 0), 100), 2)


class Work(NamedTuple):
    """What one person, or one bot that is nobody's on the roster, has to do with a run."""

    person: Person | None
    bot: str
    entry: StoredEntry | None
    standing: Standing | None
    played: Version | None
    current: Version | None
    refusal: Refusal | None


class Marked(NamedTuple):
    mark: Mark
    work: Work


def marks(db: Database, run: Run, yardsticks: Yardsticks | None = None) -> list[Marked]:
    """The roster in its order, and then the other bots, less the yardsticks."""
    rows = standings(db, run)
    ends = [_yardstick(run, rows, name_in_run(db, run, name)) for name in yardsticks or ()]
    scale = _scale(run, *ends) if ends else None
    everyone = (work for work in _everyone(db, run, rows) if work.person or work.standing not in ends)
    reasons = reasons_for_no_work(db, run.assignment)
    return [
        Marked(_mark(run, work, scale, reasons[work.person.id] if work.person else NOTHING), work)
        for work in everyone
    ]


def on_earlier_work(found: list[Marked]) -> list[str]:
    """A sentence for each mark that is not for the latest hand-in."""
    return [
        f"{work.person.title if work.person else mark.name} is marked on earlier work: {mark.reason}."
        for mark, work in found
        if mark.status == OK and mark.reason
    ]


def without_a_mark(found: list[Marked]) -> list[str]:
    """A sentence for each reason that people have no score."""
    by_status = defaultdict(list)
    for mark, work in found:
        if work.person and mark.status != OK:
            by_status[mark.status].append(work.person.title)
    advice = {"not played": " In a gauntlet, `arena remark` gives them one."}
    return [
        f"No mark ({status}): {listed(titles, 20)}.{advice.get(status, '')}"
        for status, titles in by_status.items()
    ]


def _everyone(db: Database, run: Run, rows: list[Standing]) -> list[Work]:
    row_of = {row.number: row for row in rows}
    versions = {
        (version.entrant, version.sha256): version
        for version in submissions.all_versions(db, run.assignment)
        if not version.taken_out
    }
    # A score is for code. If that is no longer one of an entrant's versions, it is not theirs.
    field = [
        entry
        for entry in entries(db, run)
        if not entry.house and (not entry.submission or (entry.entrant, entry.sha256) in versions)
    ]
    entry_of = {entry.entrant: entry for entry in field if entry.entrant}
    # Where only versions that were taken out are left, as when their download has been replaced.
    taken_out = (each for each in submissions.all_versions(db, run.assignment) if each.taken_out)
    refusals = submissions.refusals(db, run.assignment)
    told_otherwise = groups.superseded(db, run.assignment) | refusals.keys()
    current = {
        each.entrant: each._replace(withdrawn=True)
        for each in taken_out
        if each.entrant not in told_otherwise
    }
    current |= current_versions(db, run.assignment)
    labels = {entrant.id: entrant.name for entrant in entrants.all_entrants(db)}

    def work_of(entrant: int, person: Person | None = None) -> Work:
        entry = entry_of.get(entrant)
        played = None
        if person and entry and entry.sha256 and not (entry.files or entry.submission):
            entry = None  # of erased people, whose group had the same name
        if entry and entry.submission:
            played = submissions.with_id(db, entry.submission)
            played = played if played and played.entrant == entrant else versions[entrant, entry.sha256 or ""]
            latest = current.get(entrant)
            if latest and latest.sha256 == played.sha256:  # as it would be, had the run come later
                played = latest
        standing = entry and row_of[entry.bot]
        return Work(
            person, labels[entrant], entry, standing, played, current.get(entrant), refusals.get(entrant)
        )

    everyone = people_in(db, run.assignment)
    bots = groups.bots_of_people(db, run.assignment)
    roster = [work_of(bots[person.id], person) for person in everyone]
    # One who played alone and was then put in a group has a row for that score too.
    owned = {bots[person.id] for person in everyone}
    owned |= {person.entrant for person in everyone if person.entrant not in entry_of}
    others = [work_of(entrant) for entrant in {*entry_of, *current, *refusals} - owned]
    files = [
        Work(None, entry.name, entry, row_of[entry.bot], None, None, None)
        for entry in field
        if not entry.entrant
    ]
    return roster + sorted(others + files, key=lambda work: work.bot)


def _yardstick(run: Run, rows: list[Standing], name: str) -> Standing:
    for row in rows:
        if row.bot == clean_name(name) and row.status == OK and row.figure(run.league.measure)[0] is not None:
            return row
    raise InputError(
        f"{name} has no score in run {run.id}; "
        f"put a yardstick under `bots` in the league file, and {_to_add(run)}"
    )


def _to_add(run: Run) -> str:
    return "give that file to `arena remark --league`" if run.league.gauntlet else "play the league again"


def _scale(run: Run, zero: Standing, full: Standing) -> Scale:
    scale = Scale(*(row.figure(run.league.measure)[0] or 0.0 for row in (zero, full)))
    if scale.full <= scale.zero:
        raise InputError(f"{full.bot} did not score above {zero.bot}; swap --zero and --full, or pick others")
    return scale


def _mark(run: Run, work: Work, scale: Scale | None, why_missing: str) -> Mark:
    person, bot, _, row, played, current, refusal = work
    mark = Mark(person and person.number, person.name if person else bot, bot, "missing", run=run.id)
    if current and current.withdrawn:
        return mark._replace(status="withdrawn", reason="it was withdrawn")
    if row is None or (work.entry and work.entry.failure in OUT_OF_PLAY and current):
        if current:
            reason = f"version {current.version} was not in run {run.id}; {_to_play_it(run)}"
            return mark._replace(status="not played", late=bool(current.late), reason=reason)
        if refusal:
            return mark._replace(status="refused", late=bool(refusal.late), reason=refusal.reason)
        return mark._replace(reason=why_missing)

    score, low, high = row.figure(run.league.measure) if row.status == OK else (None, None, None)
    mark = mark._replace(
        status=row.status,
        version=played and played.version,
        late=bool(played and played.late),
        score=score,
        score_low=low,
        score_high=high,
        reason=row.reason or newer_work(run, work),
        sha256=row.sha256,
    )
    if scale:
        return mark._replace(mark=scale.mark(score), mark_low=scale.mark(low), mark_high=scale.mark(high))
    return mark


def newer_work(run: Run, work: Work) -> str | None:
    """If the version that played was not the last to be handed in."""
    if work.current and work.standing and work.current.sha256 != work.standing.sha256:
        return f"version {work.current.version} has not been played; {_to_play_it(run)}"
    return work.refusal and f"a later hand-in was refused: {work.refusal.reason}"


def _to_play_it(run: Run) -> str:
    if run.role in CONTEST_ROLES and not (run.role == Role.FINAL and run.league.gauntlet):
        return "only the host can play the contest again"
    return "see `arena remark`" if run.league.gauntlet else "play the league again"
