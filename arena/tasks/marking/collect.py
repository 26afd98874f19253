"""From a course site's download to a submission for each person."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.downloads import HandIn, read_download
from arena.course.people import Directory, Namesakes, Person, new_alias
from arena.entries.code import clean_name
from arena.entries.reading import Reading, read_bot
from arena.errors import Tell
from arena.league.league import League
from arena.store import people, submissions
from arena.store.database import exists, files_of, for_reading, for_writing, transaction
from arena.tasks.marking.roster import adopt_submissions, identify, is_listed
from arena.tasks.running.submit import named, submit, within_limits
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
    league: League | None,
    options: WorkerOptions,
    progress: Callable[[int, int], None],
    tell: Tell,
) -> list[Collected]:
    """A row for everyone on the roster, to which anyone new is added."""
    workers, hand_ins = options.workers(database, download), _hand_ins(database, download, tell)
    readings = within_limits(
        len(hand_ins),
        (read_bot(each.person.name, "", each.members.copy)._replace(late=each.late) for each in hand_ins),
    )
    with for_writing(database, create=True) as db, workers:
        owned, unowned = [], []
        for hand_in, read, owner in zip(hand_ins, readings, list(_owners(db, hand_ins, tell))):
            if isinstance(owner, Namesakes):
                unowned.append(_ambiguous(hand_in, read, owner))
            else:
                late = any(
                    f"late {key}" in owner.keys for key in hand_in.person.keys
                )  # as Moodle's worksheet says
                owned.append(named(read, owner.bot or "")._replace(late=read.late or late))
        found = {}
        for receipt in submit(db, owned, league, options.trusted, workers, alone=False):
            found[receipt.read.name] = receipt.status, receipt.read.file, receipt.read.late, receipt.reason
            if receipt.status == "unchanged" and receipt.version:  # an extension may have been given
                submissions.set_late(db, receipt.read.name, receipt.version, receipt.read.late)
            progress(len(found), len(owned))
        return [
            Collected(each.id, each.name, each.bot, *found.get(each.bot or "") or _missing(db, each))
            for each in people.people(db)
        ] + unowned


def _hand_ins(database: Path, download: Path, tell: Tell) -> list[HandIn]:
    known = Directory([])
    if exists(database):
        with for_reading(database) as db:
            known = Directory(people.people(db))
    by_owner = defaultdict(list)  # as with 1001_bot.py and 1001_report.pdf
    for each in read_download(download, files_of(database), lambda name: is_listed(known, name), tell):
        by_owner[known.by_number(each.person) or each.person].append(each)
    return [
        HandIn(own[0].person, [file for each in own for file in each.members], any(each.late for each in own))
        for own in by_owner.values()
    ]


def _owners(db: Database, hand_ins: list[HandIn], tell: Tell) -> Iterator[Person | Namesakes]:
    wanted = [each.person._replace(name=clean_name(each.person.name)) for each in hand_ins]
    with transaction(db):
        directory, taken = Directory(people.people(db)), people.bot_names(db)
        for person, known in zip(wanted, identify(directory, wanted)):
            if known is None:
                known = person._replace(bot=new_alias(taken))
                taken.add(known.bot or "")
                if directory.people:
                    tell(f"{person.title} was not on the roster, and has been added.")
            if isinstance(known, Person):
                people.save(db, known._replace(id=known.id or person.id, keys=person.keys))
            yield known
        adopt_submissions(db)


def _ambiguous(hand_in: HandIn, read: Reading, namesakes: Namesakes) -> Collected:
    candidates = " or ".join(sorted(each.title for each in namesakes.args[0]))
    fix = "give `arena roster` this assignment's own worksheet, or put ids in the files' names"
    reason = f"namesakes cannot be told apart, and this may be the work of {candidates}; {fix}"
    return Collected(None, clean_name(hand_in.person.name), None, "refused", read.file, hand_in.late, reason)


def _missing(db: Database, person: Person) -> tuple[str, None, bool, str]:
    latest = submissions.latest(db, person.bot or "")
    earlier = f"; version {latest.version} is still in play" if latest and not latest.withdrawn else ""
    if refusal := submissions.refusal_of(db, person.bot or ""):
        earlier = f"; their last hand-in was refused, as {refusal.reason}{earlier}"
    return "missing", None, False, f"nothing was handed in{earlier}"
