"""From a course site's download to a submission for each person."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.downloads import HandIn, read_download
from arena.course.people import Directory, Namesakes, Person
from arena.entries.code import clean_name
from arena.entries.reading import Reading, read_bot
from arena.errors import Tell
from arena.store import entrants, people, submissions
from arena.store.database import exists, files_of, for_reading, for_writing, transaction
from arena.tasks.marking.roster import add_person, adopt_entrants
from arena.tasks.running.submit import Intake, named, record, verdicts, within_limits
from arena.tasks.worker_options import WorkerOptions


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
    download: Path,
    intake: Intake,
    progress: Callable[[int, int], None],
    tell: Tell,
) -> list[Collected]:
    """A row for everyone on the roster, to which anyone new is added."""
    workers = WorkerOptions(intake.trusted).workers(database, download)
    hand_ins = _hand_ins(database, download, tell)
    unread = (read_bot(hand_in.person.name, "", hand_in.members.copy) for hand_in in hand_ins)
    readings = within_limits(len(hand_ins), unread)
    with for_writing(database, create=True) as db, workers:
        owned = {}
        unowned = []
        for hand_in, read, owner in zip(hand_ins, readings, _owners(db, hand_ins, tell)):
            if isinstance(owner, Namesakes):
                unowned.append(_ambiguous(hand_in, read, owner))
            else:
                late = hand_in.late or not set(hand_in.person.keys).isdisjoint(owner.late)
                owned[owner.entrant] = named(read, owner.alias or "")._replace(late=late)
        receipts = {}
        for entrant, verdict in verdicts(db, owned, intake, workers):
            receipts[entrant] = record(db, intake, entrant, verdict)
            progress(len(receipts), len(owned))
        current = submissions.current(db, intake.assignment)
        refusals = submissions.refusals(db, intake.assignment)
        rows = []
        for person in people.people(db):
            row = Collected(person.number, person.name, person.alias, "missing")
            if receipt := receipts.get(person.entrant):
                read = receipt.read
                rows.append(
                    row._replace(status=receipt.status, file=read.file, late=read.late, reason=receipt.reason)
                )
            else:
                rows.append(
                    row._replace(
                        reason=_why_missing(current.get(person.entrant), refusals.get(person.entrant))
                    )
                )
        return rows + unowned


def _hand_ins(database: Path, download: Path, tell: Tell) -> list[HandIn]:
    known = Directory([])
    if exists(database):
        with for_reading(database) as db:
            known = Directory(people.people(db))
    by_owner = defaultdict(list)  # as with 1001_bot.py and 1001_report.pdf
    for hand_in in read_download(download, files_of(database), lambda name: bool(known.named(name)), tell):
        by_owner[known.by_number(hand_in.person) or hand_in.person].append(hand_in)
    return [
        HandIn(
            own[0].person,
            [file for hand_in in own for file in hand_in.members],
            any(hand_in.late for hand_in in own),
        )
        for own in by_owner.values()
    ]


def _owners(db: Database, hand_ins: list[HandIn], tell: Tell) -> list[Person | Namesakes]:
    wanted = [hand_in.person._replace(name=clean_name(hand_in.person.name)) for hand_in in hand_ins]
    with transaction(db):
        directory = Directory(people.people(db))
        taken = entrants.names_in_use(db)
        owners: list[Person | Namesakes] = []
        for person, known in zip(wanted, directory.identify(wanted)):
            if known is None:
                known = add_person(db, person, taken)
                if directory.people:
                    tell(f"{person.title} was not on the roster, and has been added.")
            elif isinstance(known, Person):
                people.save(db, known._replace(number=known.number or person.number, keys=person.keys))
            owners.append(known)
        adopt_entrants(db, tell)
        by_id = {person.id: person for person in people.people(db)}
        return [by_id[owner.id] if isinstance(owner, Person) else owner for owner in owners]


def _ambiguous(hand_in: HandIn, read: Reading, namesakes: Namesakes) -> Collected:

    fix = "give `arena roster` this assignment's own worksheet, or put ids in the files' names"
    reason = f"namesakes cannot be told apart, and this may be the work of {namesakes}; {fix}"
    return Collected(None, clean_name(hand_in.person.name), None, "refused", read.file, hand_in.late, reason)


def _why_missing(current: submissions.Version | None, refusal: submissions.Refusal | None) -> str:
    parts = ["nothing was handed in"]
    if refusal:
        parts.append(f"their last hand-in was refused, as {refusal.reason}")
    if current and not current.withdrawn:
        parts.append(f"version {current.version} is still in play")
    return "; ".join(parts)
