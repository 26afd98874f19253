"""Takes hand-ins: tries each, keeps those that could play in a league, and notes why the others could not."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.code import BotCode, clean_name
from arena.entries.faults import BotStats
from arena.entries.limits import STRICT
from arena.entries.members import MB
from arena.entries.reading import Reading
from arena.errors import InputError, Tell
from arena.league.bot_paths import is_no_hand_in, read_bots, root_of
from arena.league.field import MOST_CODE, MOST_IN_GAUNTLET
from arena.league.file import LeagueFile, usual_league
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.league.trial import Trial, entry_trials, hold_trials
from arena.running.contests import contests_of
from arena.running.in_play import current_versions, in_play_anywhere, withdraw_from
from arena.running.roster import NotTheirs, roster_of
from arena.store import entrants, submissions
from arena.store.announced import guarding_results
from arena.store.assignments import Assignment
from arena.store.database import now, transaction
from arena.store.runs import all_runs
from arena.workers.jobs import Workers

WITHDRAWN = "it was withdrawn, and has not changed"
GARBLED = "; also, a file's name in the zip is garbled, so name its files in English letters and zip it again"


class Receipt(NamedTuple):
    read: Reading
    status: str  # accepted, unchanged, refused or withdrawn
    version: int | None = None  # that is now in play
    reason: str | None = None
    detail: str = ""  # the bot's own traceback
    needs: ResourceUse | None = None  # if it has just passed a trial without a fault

    @property
    def words(self) -> str:
        code = self.read.code
        if self.status == "accepted" and code:
            others = f" and {len(code.files) - 1} more" if len(code.files) > 1 else ""
            return f"version {self.version}, from {self.read.file}{others}, {code.sha256[:12]}"
        return self.reason or f"unchanged, still version {self.version}"


class Intake(NamedTuple):
    """Where hand-ins go, and how they are tried."""

    assignment: Assignment
    league: League | None
    trusted: bool
    collected: bool = False  # from a course site's download
    alone: bool = False  # if so, a withdrawn bot comes back even unchanged


def trials_of(code: BotCode, league: League | None, trusted: bool) -> list[Trial]:
    """Without a league it must play at the usual table, and keep to the limits at any."""
    usual = league or usual_league()
    settings = usual.play_settings(trusted, STRICT)
    others = [] if league else [2, usual.rules.most_seats]
    return entry_trials(code, settings, usual.seats) + [
        Trial(code, settings, seats, limits_only=True) for seats in others
    ]


def read_hand_ins(paths: Sequence[Path], name: str | None, secrets: list[Path], tell: Tell) -> list[Reading]:
    if len(paths) > 1:  # as from `handins/*`
        for path in filter(is_no_hand_in, paths):
            tell(f"Passed over {path}.")
        paths = list({root_of(path): path for path in reversed(paths) if not is_no_hand_in(path)}.values())[
            ::-1
        ]
    if name is not None and (len(paths) > 1 or not clean_name(name)):
        raise InputError("--name takes a name that is not empty, for one bot at a time")
    readings = within_limits(len(paths), read_bots(paths, secrets))
    return [named(read, clean_name(name)) for read in readings] if name else readings


def named(read: Reading, name: str) -> Reading:
    return read._replace(name=name, code=read.code and read.code._replace(name=name))


def within_limits(count: int, readings: Iterable[Reading]) -> list[Reading]:
    if count > MOST_IN_GAUNTLET:
        raise InputError(f"that is over {MOST_IN_GAUNTLET:,} bots; take fewer at once")
    kept = []
    size = 0
    for read in readings:
        size += read.code.size if read.code else 0
        if size > MOST_CODE:
            raise InputError(f"together these are over {MOST_CODE // MB} MB; take fewer at once")
        kept.append(read)
    return kept


def submit(db: Database, hand_ins: list[Reading], intake: Intake, workers: Workers) -> Iterator[Receipt]:
    """Each goes to whomever the organiser means by its name."""
    roster = roster_of(db)
    by_entrant = defaultdict(list)
    for read in hand_ins:
        try:
            with transaction(db):
                entrant = roster.entrant_meant(read.name)
                number = (
                    roster.receiver(intake.assignment, entrant.id) if entrant else entrants.add(db, read.name)
                )
                entrant = entrants.with_id(db, number)
        except NotTheirs as error:
            yield Receipt(read, "refused", reason=f"{error}; give this one another --name")
        else:
            by_entrant[entrant.id].append(named(read, entrant.name))
    for number, shared in by_entrant.items():
        if entrants.with_id(db, number).group_name and all(read.code == shared[0].code for read in shared):
            del shared[1:]
        if len(shared) > 1:
            paths = " and ".join(read.origin for read in shared)
            yield Receipt(
                shared[0], "refused", reason=f"{paths} would share this name; give each a --name of its own"
            )
    single = {entrant: read for entrant, (read, *others) in by_entrant.items() if not others}
    for owner, verdict in verdicts(db, single, intake, workers):
        yield record(db, intake, owner, verdict)


def verdicts(
    db: Database, hand_ins: Mapping[int, Reading], intake: Intake, workers: Workers
) -> Iterator[tuple[int, Receipt]]:
    """By entrant. Nothing is stored."""
    new = {}
    for entrant, read in hand_ins.items():
        last = _last_of_its_kind(db, intake, entrant)
        if read.code is None:
            yield entrant, Receipt(read, "refused", reason=read.problem)
        elif not last or last.sha256 != read.code.sha256 or (last.withdrawn and intake.alone):
            new[entrant] = read.code
        elif last.withdrawn:
            yield entrant, Receipt(read, "withdrawn", reason=f"{WITHDRAWN}; submit it alone to enter it")
        else:
            yield entrant, Receipt(read, "unchanged", last.version)

    limits = (intake.league or usual_league()).limits
    trials = ((entrant, trials_of(code, intake.league, intake.trusted)) for entrant, code in new.items())
    for entrant, result in hold_trials(workers, trials):
        if objection := result.stats.objection(limits, STRICT):
            yield entrant, _refusal(hand_ins[entrant], objection.reason, result.stats)
        else:
            needs = None if result.stats.faults else result.resource_use
            yield entrant, Receipt(hand_ins[entrant], "accepted", needs=needs)


def _last_of_its_kind(db: Database, intake: Intake, entrant: int) -> submissions.Version | None:
    """What a hand-in is no change from. A download that is collected again does not undo a later upload."""
    if intake.collected:
        earlier = submissions.versions(db, intake.assignment, entrant)
        return next((version for version in reversed(earlier) if version.contest is None), None)
    return current_versions(db, intake.assignment, entrant).get(entrant)


def _refusal(read: Reading, reason: str, stats: BotStats) -> Receipt:
    example = stats.fatal or next(iter(stats.examples), None)
    detail = example.detail if example else ""
    if last_line := detail.rpartition("\n")[2].strip()[:200]:
        reason += f" ({last_line})"
    if read.garbled:
        reason += GARBLED
    if read.advice:
        reason += f"; {read.advice}"
    return Receipt(read, "refused", reason=reason, detail=detail)


def record(db: Database, intake: Intake, entrant: int, verdict: Receipt) -> Receipt:
    """Stores it, and fills in the version that is then in play."""
    read, assignment = verdict.read, intake.assignment
    with transaction(db):
        roster_of(db).note_hand_in(assignment, entrant)
        if verdict.status == "accepted":
            return verdict._replace(version=submissions.add(db, assignment, entrant, read, intake.collected))
        if verdict.status == "unchanged":
            submissions.clear_refusal(db, assignment, entrant)
            if intake.collected and (last := _last_of_its_kind(db, intake, entrant)):
                submissions.set_late(db, last, read.late)  # an extension may have been given
        if verdict.status == "refused":
            refusal = submissions.Refusal(now(), read.file, read.late, verdict.reason or "", verdict.detail)
            submissions.refuse(db, assignment, entrant, refusal)
            playing = current_versions(db, assignment, entrant).get(entrant)
            if playing and not playing.withdrawn:
                still = f"{verdict.reason}; version {playing.version} is still in play"
                return verdict._replace(version=playing.version, reason=still)
        return verdict


def destination(given: str | None, file: LeagueFile | None) -> Assignment:
    """Where `--assignment` says, and otherwise where `--league` does."""
    if given is not None:
        return Assignment(clean_name(given))
    return Assignment(file.assignment if file else "")


def withdraw(db: Database, name: str, assignment: str | None, confirmed: bool) -> bool:
    """From one assignment, which need not be named if the bot is in play in only one.

    Gives whether that assignment has a contest.
    """
    with guarding_results(db, confirmed):
        entrant = entrants.labelled(db, clean_name(name))
        playing = in_play_anywhere(db)
        places = {version.assignment for version in playing if entrant and version.entrant == entrant.id}
        places.update(contests_of(db).waiting_in(entrant.id) if entrant else ())
        if assignment is not None:
            places &= {clean_name(assignment)}
        if not (entrant and places):
            raise InputError(f"no submitted bot is named {name}; `arena bots` lists them")
        if len(places) > 1:
            choices = ", ".join(f"--assignment {shlex.quote(place)}" for place in sorted(places))
            raise InputError(f"{name} is in play in several assignments; add one of: {choices}")
        [place] = places
        withdraw_from(db, Assignment(place), entrant.id)
        return any(run.assignment.contest and run.assignment.name == place for run in all_runs(db))
