"""Adds a download to the class's records, unless it looks like a slip."""

from collections import defaultdict
from typing import NamedTuple

from sqlite_utils import Database

from arena.course import conflicts
from arena.course.aliases import adopt_entrants
from arena.course.downloads import Download, HandIn
from arena.course.grouping import NO_GROUPS, names_in
from arena.course.matching import OWN_SHEET, settle_class
from arena.course.pairing import worksheet_for
from arena.course.people import Person, group_named, known_as
from arena.course.site_assignments import MOODLE
from arena.course.store import ownership, people, records
from arena.course.term import Term
from arena.entries.reading import Reading
from arena.errors import InputError, Tell
from arena.report.text import listed
from arena.running.submit import NO_ASSIGNMENT, Receipt, keep_hand_in
from arena.store import changes, hand_ins
from arena.store.changes import Change, Command

NEW_STUDENTS = "If it has new students, give `arena roster` a new worksheet first. "


class Choices(NamedTuple):
    regroup: bool | None = None  # whether the assignment takes the roster's groups
    replace: bool | None = None  # whether it takes the place of other downloads, or goes beside them
    dry_run: bool = False
    no_groups: bool = False
    confirmed: bool = False  # that an announced result may change


class Attempt(NamedTuple):
    """One that was accepted, and that came before a refused one in the same download."""

    order: str  # as a hand-in's `attempt`
    verdict: Receipt


def store_download(
    db: Database,
    change: Change,
    download: Download,
    verdicts: list[Receipt],
    earlier: dict[int, Attempt],
    choices: Choices,
    tell: Tell,
) -> dict[int, Reading]:
    """Gives the readings by hand-in. `earlier` is by their places in the download."""
    before = Term(db)
    name = change.assignment or ""
    senders = [person for hand_in in download.hand_ins for person in hand_in.owners]
    sheet = worksheet_for(before, change, [person.name for person in senders], bool(choices.replace))
    change = changes.add(db, change._replace(groups_from=sheet))
    own = [other for other in before.records.of(Command.COLLECT) if other.assignment == name]
    if choices.replace and own:
        files = dict.fromkeys(each.file or "earlier work" for each in own)
        tell(f"It takes the place of {listed(list(files), 10)}.")
        for other in own:
            changes.replace(db, other, change)
    term = Term(db)
    first = _first_taken_for(db, term, change, senders)
    stored = []

    def keep(hand_in: HandIn, verdict: Receipt, attempt: str, is_earlier: bool = False) -> int:
        number = keep_hand_in(db, change, verdict, None, attempt, is_earlier)
        for person in hand_in.owners:
            records.mention(db, change, person, first[person], number)
        stored.append(number)
        return number

    for place, attempt in sorted(earlier.items()):
        keep(download.hand_ins[place], attempt.verdict, attempt.order, is_earlier=True)
    kept = {
        keep(each, verdict, each.attempt): verdict.read for each, verdict in zip(download.hand_ins, verdicts)
    }
    after = Term(db)
    if name:
        _settle_conflicts(db, before, after, change, choices.replace)
    _require_known(before, after, change)
    if choices.regroup is None and _looks_individual(after, name) and not _looks_individual(before, name):
        raise InputError(
            f"{change.file}: it would have the groups that the roster had before, but it looks like "
            f"individual work. Nothing was stored. {NO_GROUPS} "
            f"If the groups are meant, add --keep-groups"
        )
    _say_which_groups(after, change, tell)
    if not name and before.sites.downloads:
        tell(NO_ASSIGNMENT)
    receivers = settle_class(db)
    for number in stored:
        hand_ins.take_over_version(db, number, receivers[number].entrant, bool(choices.replace))
    adopt_entrants(db, change, tell)
    return kept


def _first_taken_for(
    db: Database, term: Term, change: Change, senders: list[Person]
) -> dict[Person, int | None]:
    """Anyone new is added. A group is not, nor is anyone who may be one."""
    group_names = names_in(term.grouping.rows_for(change))
    found = dict(zip(senders, known_as(term.stored, senders)))
    in_groups = {person for person in senders if group_named(person.name, group_names)}
    taken = ownership.names_in_use(db)
    first: dict[Person, int | None] = {}
    for person, known in found.items():
        if known is None and not in_groups:
            known = people.add(db, person, taken)
        first[person] = known.id if isinstance(known, Person) else None
    return first


def _settle_conflicts(db: Database, before: Term, after: Term, change: Change, replace: bool | None) -> None:
    elsewhere = conflicts.elsewhere(before.sites, after.sites, change)
    for other in elsewhere.downloads if elsewhere and replace else ():
        changes.replace(db, other, change)
    if replace is None and not elsewhere and (unexpected := conflicts.against_its_worksheet(after, change)):
        raise InputError(
            f"{change.file}: {unexpected.words}. Nothing was stored. Check the file and the league. "
            f"If that is late work, give `arena roster` a new worksheet first, or add --add"
        )
    if replace is None and (
        conflict := elsewhere or conflicts.unlike_the_others(before.sites, after, change)
    ):
        raise InputError(
            f"{change.file}: {conflict.words}. Nothing was stored. "
            f"Check the file, the league and its `assignment`. "
            f"{NEW_STUDENTS if change.site == MOODLE and not elsewhere else ''}"
            f"If the earlier one was the slip, {_repair(before, change, conflict)}. "
            f"If both are meant, add --add. Another year's class needs a database of its own"
        )


def _repair(before: Term, change: Change, conflict: conflicts.Conflict) -> str:
    own = [each for each in before.records.of(Command.COLLECT) if each.assignment == change.assignment]
    titles = (
        f"{each.file or 'what was collected'} from {each.assignment}" for each in [*conflict.downloads, *own]
    )
    if going := listed(list(dict.fromkeys(titles)), 10):
        return f"add --replace, which takes out {going}"
    return "take its `arena roster` back with `arena undo`, or read that sheet again with the right --league"


def _looks_individual(term: Term, assignment: str) -> bool:
    """If its groups are only the class's, and its work is not handed in as theirs would be."""
    if not term.grouping.inherits(assignment):  # then one group that differs may have slipped
        return term.grouping.has_the_classes(assignment) and _members_differ(term, assignment, least=2)
    with_work = {download.assignment for download in term.sites.downloads}
    by_groups = {each.assignment for each in term.sites.downloads if _is_named_by_groups(term, each)}
    is_named_otherwise = bool(by_groups) and assignment in with_work - by_groups
    return is_named_otherwise or _members_differ(term, assignment)


def _is_named_by_groups(term: Term, download: Change) -> bool:
    names = names_in(term.grouping.rows_for(download))
    return any(group_named(said.name, names) for said in term.records.said_in(download))


def _members_differ(term: Term, assignment: str, least: int = 1) -> bool:
    """In most of the groups that have several hand-ins."""
    rows = term.grouping.rows(assignment)
    by_group: dict[str, dict[int, str]] = defaultdict(dict)  # by person, the hash of their latest bot
    for download in (each for each in term.sites.downloads if each.assignment == assignment):
        code = {hand_in.id: hand_in.sha256 for hand_in in term.records.hand_ins[download.id]}
        for mention in term.records.mentions[download.id]:
            person = term.identities.person_of.get(mention.id, 0)
            if person in rows and (group := rows[person].group) and (digest := code[mention.hand_in or 0]):
                by_group[group][person] = digest
    differ = [len(set(bots.values())) > 1 for bots in by_group.values() if len(bots) > 1]
    return 2 * sum(differ) > len(differ) and sum(differ) >= least


def _require_known(before: Term, after: Term, change: Change) -> None:
    """Raises if the roster says that the layout has not been understood."""
    who = after.identities
    known = {person.id for person in before.stored if person.on_roster}
    senders = [mention for mention in after.records.mentions[change.id] if not mention.said.masked]
    strangers = [
        mention.said.name
        for mention in senders
        if not (
            mention.id in who.group_of
            or mention.id in who.namesakes_of
            or who.person_of.get(mention.id) in known
        )
    ]
    too_many = len(strangers) == len(senders) if change.site else 2 * len(strangers) > len(senders)
    if strangers and too_many and any(person.listed for person in before.stored if person.on_roster):
        layout = (
            f"laid out as {change.site}'s" if change.site else "not laid out as any site that the arena knows"
        )
        raise InputError(
            f"{change.file}: it is {layout}, and {len(strangers):,} of the {len(senders):,} "
            f"names in it match nobody on the roster: {', '.join(strangers[:5])}. Nothing was stored. "
            f"If these are groups or new students, {OWN_SHEET} first; "
            f"otherwise name each file or folder by a student's id"
        )


def _say_which_groups(term: Term, change: Change, tell: Tell) -> None:
    grouping = term.grouping
    used = [sheet for sheet in grouping.sheets(change.assignment or "") if grouping.has_groups(sheet)]
    if used and used[-1].file and names_in(grouping.rows(change.assignment or "")):
        advice = f" {NO_GROUPS}" if grouping.inherits(change.assignment or "") else ""
        tell(f"Its groups are those of {used[-1].file}.{advice}")
    last = max([grouping.began[change.assignment or ""], *(sheet.id for sheet in used)])
    newer = (
        sheet for sheet in term.records.of(Command.ROSTER) if sheet.id > last and grouping.has_groups(sheet)
    )
    if unused := [
        sheet.file for sheet in newer if sheet.assignment is None and sheet.site is None and sheet.file
    ]:
        tell(f"It keeps the groups that it had. To give it those of {unused[-1]}, add --regroup.")
