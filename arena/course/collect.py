"""From a course site's download to a submission for each person."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.downloads import Download, HandIn, read_download
from arena.course.importing import Attempt, Choices, store_download
from arena.course.missing import people_in, reasons_for_no_work
from arena.course.people import Directory, group_named
from arena.course.store import groups, people
from arena.entries.code import clean_name
from arena.entries.reading import Reading, read_bot
from arena.errors import Tell, tell_nobody
from arena.running.effects import Effects, noting_effects
from arena.running.in_play import current_versions, in_play
from arena.running.submit import (
    Intake,
    Progress,
    Receipt,
    receipts_for,
    try_bots,
    within_limits,
)
from arena.running.versions import settle
from arena.running.worker_options import WorkerOptions
from arena.store import changes, entrants, hand_ins, submissions
from arena.store.announced import guarding_results
from arena.store.assignments import Assignment
from arena.store.changes import Change, Command
from arena.store.database import exists, files_of, for_changing, for_reading, rolled_back

MOST_EARLIER_ATTEMPTS = 10


class Collected(NamedTuple):
    id: str | None
    name: str
    bot: str | None
    status: str  # accepted, unchanged, refused, withdrawn or missing
    file: str | None = None
    late: bool = False
    reason: str | None = None


def collect(
    database: Path, path: Path, intake: Intake, choices: Choices, progress: Progress, tell: Tell
) -> tuple[list[Collected], Effects]:
    """A row for everyone on the roster, to which anyone new is added. It is stored whole, or not at all."""
    workers = WorkerOptions(intake.trusted).workers(database, path)
    download = _read(database, path, tell)
    readings = within_limits(len(download.hand_ins), map(_reading, download.hand_ins))
    assignment = intake.assignment
    change = Change(
        command=Command.COLLECT,
        assignment=assignment.name,
        file=clean_name(path.resolve().name),
        site=download.site,
        regroups=choices.no_groups or (not assignment.name if choices.regroup is None else choices.regroup),
        no_groups=choices.no_groups,
        fingerprint=_fingerprint(readings),
    )
    with for_changing(database, choices.dry_run) as db, workers:
        untried = [Receipt(read, "refused", reason="") for read in readings]
        with rolled_back(db):  # so that it stops before the trials, if it is to
            store_download(db, change, download, untried, {}, choices, tell_nobody)
        passed = {version.sha256 for version in submissions.all_versions(db, assignment)}

        def judge(given: Mapping[int, Reading]) -> dict[int, Receipt]:
            new = {
                place: read for place, read in given.items() if not (read.code and read.code.sha256 in passed)
            }
            tried = try_bots(new, intake, workers, progress)
            return {place: tried.get(place) or Receipt(read, "accepted") for place, read in given.items()}

        verdicts = list(judge(dict(enumerate(readings))).values())
        earlier = _good_earlier_attempts(download, verdicts, judge)
        with guarding_results(db, choices.confirmed), noting_effects(db) as effects:
            was_in_play = {version.entrant for version in in_play(db, assignment)}
            kept = store_download(db, change, download, verdicts, earlier, choices, tell)
            outcomes = settle(db)
            _keep_withdrawals(db, assignment, changes.standing(db)[-1], was_in_play)
            receipts = receipts_for(db, assignment, kept, outcomes)
            by_entrant = {outcomes[number].hand_in.entrant: receipt for number, receipt in receipts.items()}
            unowned = [
                receipt for number, receipt in receipts.items() if not outcomes[number].hand_in.entrant
            ]
            rows = [*_rows(db, assignment, by_entrant), *map(_unowned_row, unowned)]
    return rows, effects


def _keep_withdrawals(db: Database, assignment: Assignment, download: Change, was_in_play: set[int]) -> None:
    """Had it been collected in place of the download that it replaces, they would have been of its work."""
    if replaced := changes.first_replaced_by(db, download):
        out = set(submissions.withdrawn_since(db, assignment, replaced)) - was_in_play
        first_seen = hand_ins.first_seen(db)  # any that came earlier is still as it was
        for version in in_play(db, assignment):
            if version.entrant in out and first_seen.get(version.id) == download.id:
                submissions.withdraw_version(db, assignment, version, download.id)


def _reading(hand_in: HandIn) -> Reading:
    return read_bot(hand_in.owners[0].name, "bot", hand_in.members)._replace(late=hand_in.late)


def _good_earlier_attempts(
    download: Download, verdicts: list[Receipt], judge: Callable[[Mapping[int, Reading]], dict[int, Receipt]]
) -> dict[int, Attempt]:
    """By each hand-in that was refused. It would be in play if a download had been collected sooner."""
    refused = {
        place: download.hand_ins[place] for place, each in enumerate(verdicts) if each.status == "refused"
    }
    found: dict[int, Attempt] = {}
    for _ in range(MOST_EARLIER_ATTEMPTS):
        before = {place: its for place, each in refused.items() if (its := download.attempt_before(each))}
        tried = judge(dict(zip(before, within_limits(len(before), map(_reading, before.values())))))
        refused = {place: before[place] for place, each in tried.items() if each.status == "refused"}
        found |= {
            place: Attempt(before[place].attempt, tried[place]) for place in before.keys() - refused.keys()
        }
    return found


def _read(database: Path, path: Path, tell: Tell) -> Download:
    known = Directory([])
    group_names = frozenset[str]()
    if exists(database):
        with for_reading(database) as db:
            known = Directory(people.people(db))
            group_names = frozenset(groups.by_name(db))
    site, hand_ins = read_download(
        path, files_of(database), lambda name: bool(known.named(name) or group_named(name, group_names)), tell
    )
    by_owner = defaultdict(list)  # as with 1001_bot.py and 1001_report.pdf
    for hand_in in hand_ins:
        by_owner[tuple(known.by_number(person) or person for person in hand_in.owners)].append(hand_in)
    return Download(site, [_together(own) for own in by_owner.values()])


def _together(own: list[HandIn]) -> HandIn:
    return HandIn(
        owners=tuple(person._replace(name=clean_name(person.name)) for person in own[0].owners),
        members=[file for hand_in in own for file in hand_in.members],
        late=any(hand_in.late for hand_in in own),
        attempt=max(hand_in.attempt for hand_in in own),
        earlier=[part for hand_in in own for part in hand_in.earlier],
    )


def _fingerprint(readings: list[Reading]) -> str | None:
    """One person may well hand in the same bot for two assignments, but a class does not."""
    bots = sorted((read.origin, read.code.sha256) for read in readings if read.code)
    return sha256(repr(bots).encode()).hexdigest() if len({code for _, code in bots}) > 1 else None


def _rows(db: Database, assignment: Assignment, receipts: dict[int | None, Receipt]) -> Iterator[Collected]:
    current = current_versions(db, assignment)
    refusals = submissions.refusals(db, assignment)
    bots = groups.bots_of_people(db, assignment)
    reasons = reasons_for_no_work(db, assignment)
    for person in people_in(db, assignment):
        entrant = entrants.with_id(db, bots[person.id])
        row = Collected(person.number, person.name, entrant.name, "missing")
        if receipt := receipts.get(entrant.id):
            read = receipt.read
            reason = receipt.reason or read.advice
            yield row._replace(status=receipt.status, file=read.file, late=read.late, reason=reason)
        else:
            earlier = _earlier_work(current.get(entrant.id), refusals.get(entrant.id))
            yield row._replace(reason=earlier or reasons[person.id])


def _unowned_row(receipt: Receipt) -> Collected:
    read = receipt.read
    return Collected(None, read.origin, None, "refused", read.file, read.late, receipt.reason)


def _earlier_work(current: submissions.Version | None, refusal: submissions.Refusal | None) -> str | None:
    parts = []
    if refusal:
        parts.append(f"their last hand-in was refused, as {refusal.reason}")
    if current:
        parts.append(
            f"version {current.version} {'was withdrawn' if current.withdrawn else 'is still in play'}"
        )
    return "; ".join(["this download has nothing of theirs", *parts]) if parts else None
