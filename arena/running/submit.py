"""Takes hand-ins: tries each, keeps those that could play in a league, and notes why the others could not."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.code import BotCode, clean_name
from arena.entries.limits import STRICT, Limits
from arena.entries.members import MB
from arena.entries.reading import Reading
from arena.entries.tracebacks import with_its_message
from arena.errors import InputError, Tell
from arena.league.bot_paths import is_no_hand_in, read_bots, root_of
from arena.league.field import MOST_CODE, MOST_IN_GAUNTLET
from arena.league.file import LeagueFile, usual_league
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.league.trial import Trial, TrialResult, entry_trials, hold_trials
from arena.running.contests import contests_of
from arena.running.effects import Effects, noting_effects
from arena.running.in_play import current_versions
from arena.running.roster import NotTheirs, roster_of
from arena.running.versions import Outcome, settle
from arena.store import changes, entrants, hand_ins, submissions
from arena.store.announced import guarding_results
from arena.store.assignments import Assignment
from arena.store.changes import Change, Command
from arena.store.database import now, rolled_back
from arena.store.hand_ins import HandIn
from arena.store.submissions import Version
from arena.workers.jobs import Workers

WITHDRAWN = "it was withdrawn, and has not changed"
NO_ASSIGNMENT = "This work is for no assignment. If you meant to give --league, use `arena undo`."
Progress = Callable[[int, int], None]
GARBLED = "; also, a file's name in the zip is garbled, so name its files in English letters and zip it again"


class Receipt(NamedTuple):
    read: Reading
    status: str  # accepted, unchanged, refused or withdrawn
    version: int | None = None  # that is now in play
    reason: str | None = None
    detail: str = ""  # the bot's own traceback
    needs: ResourceUse | None = None  # if it has just passed a trial without a fault
    printed: str = ""  # at the end of its trial, or up to its first fault if it was accepted with some
    faults: str = ""  # if it was accepted with some

    @property
    def words(self) -> str:
        code = self.read.code
        faults = f"; {self.faults}" if self.faults else ""
        if self.status == "accepted" and code:
            others = f" and {len(code.files) - 1} more" if len(code.files) > 1 else ""
            advice = f"; {self.read.advice}" if self.read.advice else ""
            return (
                f"version {self.version}, from {self.read.file}{others}, {code.sha256[:12]}{advice}{faults}"
            )
        return self.reason or f"unchanged, still version {self.version}{faults}"


class Intake(NamedTuple):
    """Where hand-ins go, and how they are tried."""

    assignment: Assignment
    league: League | None
    trusted: bool
    alone: bool = False  # if so, a withdrawn bot comes back even unchanged


class Meant(NamedTuple):
    place: int  # among those that were given
    sender: int
    receiver: int  # their group, or else the same
    read: Reading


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


def submit(
    db: Database,
    given: list[Reading],
    intake: Intake,
    workers: Workers,
    progress: Progress,
    confirmed: bool,
    tell: Tell,
) -> tuple[list[Receipt], Effects]:
    """Each goes to whomever the organiser means by its name. They are stored together, once all are tried.

    Without a roster the receipts say all, so there are no effects.
    """
    with rolled_back(db):
        meant, _ = _addressed(db, given, intake.assignment)
        current = current_versions(db, intake.assignment)
        versions = submissions.all_versions(db, intake.assignment)
    taken_out = {(version.entrant, version.sha256): version for version in versions if version.taken_out}
    known = {
        place: if_unchanged(current.get(receiver), read, intake)
        or if_unchanged(read.code and taken_out.get((receiver, read.code.sha256)), read, intake)
        for place, _, receiver, read in meant
    }
    tried = try_bots(
        {each.place: each.read for each in meant if not known[each.place]}, intake, workers, progress
    )
    with guarding_results(db, confirmed), noting_effects(db) as effects:
        has_roster = bool(roster_of(db).identities())
        before = {entrant.id for entrant in entrants.all_entrants(db)}
        meant, refused = _addressed(db, given, intake.assignment)
        for name in (each.read.name for each in meant if each.sender not in before):
            if has_roster:
                tell(f"{name} is nobody on the roster. If it is mistyped, use `arena undo`.")
        if not intake.assignment.name and any(each.name for each in submissions.assignments(db)):
            tell(NO_ASSIGNMENT)
        if not meant:
            return refused, {}
        what = Path(given[0].origin).name if len(given) == 1 else f"({len(given):,} bots)"
        change = changes.add(db, Change(Command.SUBMIT, intake.assignment.name, clean_name(what)))
        kept = {
            keep_hand_in(db, change, known[each.place] or tried[each.place], each.sender): each.read
            for each in meant
        }
        receipts = list(receipts_for(db, intake.assignment, kept, settle(db)).values())
    if any(receipt.status == "accepted" for receipt in receipts):
        for name in contests_of(db).with_final(intake.assignment):
            tell(f"It is too late for the final of {name}, and plays there only if that is played again.")
    return refused + receipts, effects if has_roster else {}


def _addressed(
    db: Database, given: list[Reading], assignment: Assignment
) -> tuple[list[Meant], list[Receipt]]:
    """Those that are for one entrant each, who is added if new; and refusals of the rest."""
    roster = roster_of(db)
    by_receiver = defaultdict(list)
    meant, refused = [], []
    for place, read in enumerate(given):
        try:
            entrant = roster.entrant_meant(read.name)
        except NotTheirs as error:
            refused.append(Receipt(read, "refused", reason=f"{error}; give this one another --name"))
            continue
        sender = entrant.id if entrant else entrants.add(db, read.name)
        if read.code:  # so that it goes with its author, if the groups turn out to be wrong
            sender = roster.member_with(assignment, sender, read.code.sha256)
        receiver = entrants.with_id(db, roster.receiver(assignment, sender))
        by_receiver[receiver].append(Meant(place, sender, receiver.id, named(read, receiver.name)))
    for receiver, (first, *others) in by_receiver.items():
        if not others or (receiver.group_name and all(each.read.code == first.read.code for each in others)):
            meant.append(first)
        else:
            paths = " and ".join(each.read.origin for each in (first, *others))
            reason = f"{paths} would share this name; give each a --name of its own"
            refused.append(Receipt(first.read, "refused", reason=reason))
    return meant, refused


def if_unchanged(current: Version | None, read: Reading, intake: Intake) -> Receipt | None:
    """Then it needs no trial."""
    if not (current and read.code and read.code.sha256 == current.sha256):
        return None
    if not (current.withdrawn or current.taken_out):
        return Receipt(read, "unchanged", current.version)
    return None if intake.alone else Receipt(read, "withdrawn", reason=WITHDRAWN)


def try_bots(
    given: Mapping[int, Reading], intake: Intake, workers: Workers, progress: Progress = lambda *_: None
) -> dict[int, Receipt]:
    """By the same keys. Nothing is stored."""
    verdicts = {
        key: Receipt(read, "refused", reason=read.problem) for key, read in given.items() if not read.code
    }
    limits = (intake.league or usual_league()).limits
    trials = (
        (key, trials_of(read.code, intake.league, intake.trusted)) for key, read in given.items() if read.code
    )
    for key, result in hold_trials(workers, trials):
        verdicts[key] = _verdict(given[key], result, limits)
        progress(len(verdicts), len(given))
    return verdicts


def keep_hand_in(
    db: Database,
    change: Change,
    verdict: Receipt,
    sender: int | None,
    attempt: str = "",
    earlier: bool = False,
) -> int:
    read, refused = verdict.read, verdict.status == "refused"
    collected = change.command is Command.COLLECT
    hand_in = HandIn(
        change=change.id,
        sender=sender,
        submission=None
        if refused
        else submissions.keep(db, Assignment(change.assignment or ""), read, collected),
        sha256=read.code and read.code.sha256,
        received=now(),
        file=read.file,
        late=read.late,
        attempt=attempt,
        anew=verdict.status == "accepted" and not collected,
        reason=verdict.reason if refused else None,
        detail=verdict.detail if refused else "",
        earlier=earlier,
    )
    return hand_ins.add(db, hand_in)


def receipts_for(
    db: Database, assignment: Assignment, kept: Mapping[int, Reading], outcomes: Mapping[int, Outcome]
) -> dict[int, Receipt]:
    """By hand-in."""
    current = current_versions(db, assignment)
    versions = {version.id: version for version in submissions.all_versions(db, assignment)}
    receipts = {}
    for number, read in kept.items():
        hand_in, is_new, submission = outcomes[number]
        read = read._replace(file=hand_in.file, late=hand_in.late)
        playing = current.get(hand_in.entrant or 0)
        version = versions.get(submission or 0)
        if version is None:
            receipt = with_what_plays(Receipt(read, "refused", reason=hand_in.reason), playing)
        elif playing and playing.sha256 == hand_in.sha256 and not (is_new or playing.withdrawn):
            receipt = Receipt(read, "unchanged", playing.version)
        elif version.withdrawn or version.taken_out:
            reason = f"{_why_withdrawn(version, hand_in, is_new)}; submit it alone to enter it"
            receipt = with_what_plays(Receipt(read, "withdrawn", reason=reason), playing)
        elif playing and playing.sha256 != hand_in.sha256:
            later = f"version {playing.version} came later, and stays in play"
            receipt = Receipt(read, "unchanged", playing.version, later)
        else:
            receipt = Receipt(read, "accepted" if is_new else "unchanged", version.version)
        receipts[number] = receipt
    return receipts


def _why_withdrawn(version: Version, hand_in: HandIn, is_new: bool) -> str:
    if version.sha256 != hand_in.sha256:
        return f"it is an earlier attempt than version {version.version}, which was withdrawn"
    return "it takes the place of work that was withdrawn" if is_new else WITHDRAWN


def with_what_plays(refusal: Receipt, playing: Version | None) -> Receipt:
    if playing is None or playing.withdrawn:
        return refusal
    return refusal._replace(
        version=playing.version, reason=f"{refusal.reason}; version {playing.version} is still in play"
    )


def _verdict(read: Reading, result: TrialResult, limits: Limits) -> Receipt:
    stats = result.stats
    example = stats.fatal or next(iter(stats.examples), None)
    detail = read.with_its_own_file(example.detail) if example else ""
    receipt = Receipt(read, "accepted", detail=detail, printed=(example and example.output) or result.printed)
    if objection := stats.objection(limits, STRICT):
        garbled = GARBLED if read.garbled else ""
        advice = f"; {read.advice}" if read.advice else ""
        reason = f"{with_its_message(objection.reason, detail)}{garbled}{advice}"
        return receipt._replace(status="refused", reason=reason, printed=result.printed or receipt.printed)
    if example:
        count = f"{stats.faults:,} of {stats.decisions:,} decisions"
        return receipt._replace(
            faults=f"but it faulted in {count}: it {with_its_message(example.summary, detail)}"
        )
    return receipt._replace(needs=None if stats.faults else result.resource_use)


def destination(given: str | None, file: LeagueFile | None) -> Assignment:
    """Where `--assignment` says, and otherwise where `--league` does."""
    if given is not None:
        return Assignment(clean_name(given))
    return Assignment(file.assignment if file else "")
