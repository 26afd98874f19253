"""Says whose each hand-in of a download is. Where that would be a guess, it goes to nobody."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.downloads import Download, HandIn, read_download
from arena.course.people import Directory, Namesakes, Person, same_words
from arena.course.roster import add_person, adopt_entrants
from arena.course.store import groups, ownership, people
from arena.entries.code import clean_name
from arena.errors import InputError, Tell
from arena.store import entrants
from arena.store.assignments import Assignment
from arena.store.database import exists, files_of, for_reading, transaction

NEWER_SHEET = "give `arena roster` this assignment's own worksheet"


class Owner(NamedTuple):
    entrant: int | None
    late: bool = False  # as a sheet says
    problem: str | None = None  # why it is nobody's


def hand_ins_of(database: Path, path: Path, tell: Tell) -> Download:
    """Raises if the roster says that its layout has not been understood."""
    known = Directory([])
    group_names: list[str] = []
    if exists(database):
        with for_reading(database) as db:
            known = Directory(people.people(db))
            group_names = list(groups.by_name(db))

    def is_known(name: str) -> bool:
        return bool(known.named(name) or _group_named(name, group_names))

    site, hand_ins = read_download(path, files_of(database), is_known, tell)
    by_owner = defaultdict(list)  # as with 1001_bot.py and 1001_report.pdf
    for hand_in in hand_ins:
        by_owner[tuple(known.by_number(person) or person for person in hand_in.owners)].append(hand_in)
    hand_ins = [_together(own) for own in by_owner.values()]
    named = [person for hand_in in hand_ins for person in hand_in.owners]
    strangers = [
        clean_name(person.name)
        for person, found in zip(named, known.identify(named))
        if not (found or _group_named(person.name, group_names))
    ]
    too_many = len(strangers) == len(named) if site else 2 * len(strangers) > len(named)
    if too_many and any(person.listed for person in known.people):
        layout = (
            f"it is laid out as {site}'s" if site else "it is not laid out as any site that the arena knows"
        )
        raise InputError(
            f"{path}: {layout}, and {len(strangers):,} of the {len(named):,} names in it match nobody on the "
            f"roster: {', '.join(strangers[:5])}. Nothing was stored. If these are groups, numbers or new "
            f"students, {NEWER_SHEET} first; otherwise name each file or folder by a student's id"
        )
    return Download(site, hand_ins)


def _together(own: list[HandIn]) -> HandIn:
    files = [file for hand_in in own for file in hand_in.members]
    return HandIn(own[0].owners, files, any(hand_in.late for hand_in in own))


def _group_named(name: str, names: Iterable[str]) -> str | None:
    found = [group for group in names if same_words(group, name)]
    return name if name in found else found[0] if len(found) == 1 else None


def owners_of(
    db: Database, download: Download, assignment: Assignment, regroup: bool | None, tell: Tell
) -> list[Owner]:
    """One for each hand-in. Anyone new is added to the roster."""
    with transaction(db):
        _settle_groups(db, assignment, regroup, tell)
        directory = Directory(people.people(db))
        group_ids = groups.by_name(db)
        in_groups = [_group_of(hand_in, directory, group_ids) for hand_in in download.hand_ins]
        personal = [hand_in for hand_in, group in zip(download.hand_ins, in_groups) if not group]
        wanted = [person._replace(name=clean_name(person.name)) for own in personal for person in own.owners]
        found = dict(zip(wanted, directory.identify(wanted)))
        taken = ownership.names_in_use(db)
        outcomes: list[list[Person] | str] = []
        for hand_in in personal:
            named = [person._replace(name=clean_name(person.name)) for person in hand_in.owners]
            if problem := _doubt(named, found, among_groups=any(in_groups)):
                outcomes.append(problem)
                continue
            for person in named:
                found[person] = _on_the_roster(db, person, found[person], taken)
                if directory.people and found[person] not in directory.people:
                    tell(f"{person.title} was not on the roster, and has been added.")
            partners = [known for person in named if isinstance(known := found[person], Person)]
            if download.site == "Gradescope":
                _note_partners(db, assignment, partners, taken)
            outcomes.append(partners)
        adopt_entrants(db, tell)
        roster = {person.id: person for person in people.people(db)}
        by_hand_in = map(partial(_owner, db, assignment, roster), personal, outcomes)
        return [_group_owner(db, roster, group) if group else next(by_hand_in) for group in in_groups]


def _group_of(hand_in: HandIn, directory: Directory, group_ids: dict[str, int]) -> int | None:
    [named, *partners] = hand_in.owners
    name = None if partners or directory.by_number(named) else _group_named(named.name, group_ids)
    return group_ids[name] if name else None


def _doubt(
    named: list[Person], found: dict[Person, Person | Namesakes | None], among_groups: bool
) -> str | None:
    for person in named:
        if isinstance(known := found[person], Namesakes):
            fix = f"{NEWER_SHEET}, or put ids in the files' names"
            return f"namesakes cannot be told apart, and this may be the work of {known}; {fix}"
        if known is None and among_groups:
            return f"no person or group on the roster has this name; {NEWER_SHEET}"
    return None


def _on_the_roster(db: Database, person: Person, known: Person | Namesakes | None, taken: set[str]) -> Person:
    if not isinstance(known, Person):
        # A Moodle number that is a listed person's stays theirs.
        return add_person(db, person._replace(keys=people.unclaimed(db, person.keys)), taken)
    keys = people.unclaimed(db, person.keys)
    people.save(db, known._replace(number=known.number or person.number, keys=keys))
    return known


def _settle_groups(db: Database, assignment: Assignment, regroup: bool | None, tell: Tell) -> None:
    """An assignment keeps the groups that it was first collected with, unless it is meant to have new
    ones."""
    now = groups.on_the_roster(db)
    before = groups.recorded(db, assignment)
    partners = groups.of_partners(db)
    moved = {
        person: now[person] for person, old in before.items() if old != now[person] and old not in partners
    }
    if moved and regroup is None and assignment.name:
        if not groups.used_elsewhere(db, assignment, moved):
            raise InputError(
                f"the roster's groups for {len(moved):,} people are not those that {assignment.name} was "
                "collected with; add --keep-groups if they are for another assignment, or --regroup "
                "to correct it"
            )
        tell(f"{assignment.name} keeps the groups that it had. To give it the roster's, add --regroup.")
        regroup = False
    new = {person: group for person, group in now.items() if person not in before}
    groups.record(db, assignment, new if regroup is False else new | moved)


def _note_partners(db: Database, assignment: Assignment, partners: list[Person], taken: set[str]) -> None:
    """They are a group in this assignment alone, unless the roster has them in one already."""
    numbers = sorted({person.id for person in partners})
    [listed, *others] = {groups.on_the_roster(db)[number] for number in numbers}
    if len(numbers) > 1 and (others or not listed):
        group = groups.named(db, groups.PARTNERS + "+".join(map(str, numbers)), taken)
        groups.record(db, assignment, dict.fromkeys(numbers, group))
        return
    before = groups.recorded(db, assignment)
    made = groups.of_partners(db)
    groups.record(db, assignment, {number: listed for number in numbers if before.get(number) in made})


def _owner(
    db: Database,
    assignment: Assignment,
    roster: dict[int, Person],
    hand_in: HandIn,
    outcome: list[Person] | str,
) -> Owner:
    if isinstance(outcome, str):
        return Owner(None, problem=outcome)
    person = roster[outcome[0].id]
    return Owner(
        groups.receiver(db, assignment, person.entrant),
        not set(hand_in.owners[0].keys).isdisjoint(person.late),
    )


def _group_owner(db: Database, roster: dict[int, Person], group: int) -> Owner:
    """It was late if the latest worksheet says so of all its members."""
    name = entrants.with_id(db, group).group_name
    members = [person for person in roster.values() if person.group == name]
    latest = [[key for key in person.keys if key.startswith("moodle:")][-1:] for person in members]
    return Owner(
        group, bool(members) and all(set(keys) & set(own.late) for keys, own in zip(latest, members))
    )
