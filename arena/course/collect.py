"""From a course site's download to a submission for each person."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.matching import hand_ins_of, owners_of
from arena.course.store import groups, people
from arena.entries.code import clean_name
from arena.entries.reading import Reading, read_bot
from arena.errors import Tell
from arena.running.in_play import current_versions
from arena.running.submit import Intake, Receipt, named, record, verdicts, within_limits
from arena.running.worker_options import WorkerOptions
from arena.store import entrants, submissions
from arena.store.assignments import Assignment
from arena.store.database import for_writing


class Collected(NamedTuple):
    id: str | None
    name: str
    bot: str | None
    status: str  # accepted, unchanged, refused, withdrawn or missing
    file: str | None = None
    late: bool = False
    reason: str | None = None


def collect(
    database: Path,
    path: Path,
    intake: Intake,
    regroup: bool | None,
    progress: Callable[[int, int], None],
    tell: Tell,
) -> list[Collected]:
    """A row for everyone on the roster, to which anyone new is added."""
    workers = WorkerOptions(intake.trusted).workers(database, path)
    download = hand_ins_of(database, path, tell)
    unread = (read_bot(hand_in.owners[0].name, "", hand_in.members.copy) for hand_in in download.hand_ins)
    readings = within_limits(len(download.hand_ins), unread)
    with for_writing(database, create=True) as db, workers:
        by_entrant = defaultdict(list)
        unowned = []
        for hand_in, read, owner in zip(
            download.hand_ins, readings, owners_of(db, download, intake.assignment, regroup, tell)
        ):
            read = read._replace(late=hand_in.late or owner.late)
            if owner.entrant:
                by_entrant[owner.entrant].append(named(read, entrants.with_id(db, owner.entrant).name))
            else:
                name = clean_name(read.origin)
                unowned.append(Collected(None, name, None, "refused", read.file, read.late, owner.problem))
        owned = {entrant: _one_for_the_group(own) for entrant, own in by_entrant.items()}
        receipts = {}
        for entrant, verdict in verdicts(db, owned, intake, workers):
            receipts[entrant] = record(db, intake, entrant, verdict)
            progress(len(receipts), len(owned))
        return list(_rows(db, intake.assignment, receipts)) + unowned


def _one_for_the_group(readings: list[Reading]) -> Reading:
    """Its members may each have handed in the same bot, or some of them only a report."""
    bots = {read.code.sha256: read for read in sorted(readings, key=lambda read: not read.late) if read.code}
    if len(bots) > 1:
        problem = "members of the group handed in different bots; `arena submit` the one that counts"
        return readings[0]._replace(code=None, problem=problem, file=None)
    return next(iter(bots.values()), readings[0])


def _rows(db: Database, assignment: Assignment, receipts: dict[int, Receipt]) -> Iterator[Collected]:
    current = current_versions(db, assignment)
    refusals = submissions.refusals(db, assignment)
    in_group = groups.in_assignment(db, assignment)
    for person in people.people(db):
        entrant = entrants.with_id(db, in_group.get(person.entrant, person.entrant))
        row = Collected(person.number, person.name, entrant.name, "missing")
        if receipt := receipts.get(entrant.id):
            read = receipt.read
            yield row._replace(status=receipt.status, file=read.file, late=read.late, reason=receipt.reason)
        else:
            yield row._replace(reason=_why_missing(current.get(entrant.id), refusals.get(entrant.id)))


def _why_missing(current: submissions.Version | None, refusal: submissions.Refusal | None) -> str:
    parts = ["nothing was handed in"]
    if refusal:
        parts.append(f"their last hand-in was refused, as {refusal.reason}")
    if current and not current.withdrawn:
        parts.append(f"version {current.version} is still in play")
    return "; ".join(parts)
