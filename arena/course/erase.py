"""Erases people for good. Nobody else's figures move, and nobody else loses a mark."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.people import Directory, Person, known_as, new_alias
from arena.course.roster import find_person
from arena.course.store import erasing, ownership, people, renames, stored_work, traces
from arena.course.term import Term
from arena.entries.code import clean_name
from arena.errors import ArenaError, InputError, Tell
from arena.report.text import listed
from arena.running.versions import settle
from arena.store import entrants
from arena.store.database import rolled_back, transaction
from arena.store.forgetting import drop_unused_files

SHORTEST_SOUGHT = 4  # a shorter name or number would be found in anyone's code
NO_ROOM = (
    "They are erased, but the disk has no room to rewrite the file, so its unused parts may hold scraps. "
    "A copy from `arena backup` has none."
)


class Target(NamedTuple):
    title: str
    entrants: list[int]  # a person has more than one if they were once known only by a number
    files: Sequence[str] = ()  # bots that league files named after them
    words: Sequence[str] = ()  # by which someone else's work may mention them
    mentions: Sequence[int] = ()  # of them, in sheets and downloads
    doubtful: int = 0  # hand-ins that may be theirs, or a namesake's


def targets(db: Database, given: Sequence[str]) -> list[Target]:
    """With nobody given, everyone: on the roster or not."""
    term = Term(db)
    stand_ins = term.identities.stand_ins()
    of_people = _of_people(db, term, stand_ins)
    own = people.own_entrants(db)
    if not given:
        others = [entrant for entrant in entrants.all_entrants(db) if entrant.id not in own]
        return [*of_people.values(), *(Target(other.name, [other.id]) for other in others)]
    found = {}
    for name in map(clean_name, given):
        labelled = entrants.labelled(db, name)
        if any(known_as(term.stored, [Person(name)])):
            person = find_person(db, name).id
            target = of_people[stand_ins.get(person, person)]
            is_another_bot = labelled and labelled.id not in own
            if labelled and is_another_bot and not (labelled.joined or labelled.group_name):
                target = target._replace(entrants=[*target.entrants, labelled.id])  # as `submit` was told
            elif is_another_bot:
                raise InputError(
                    f"{name} could be {target.title}, or the bot of that name; give an id or alias"
                )
        elif labelled:
            target = Target(name, [labelled.id])
        elif name in ownership.played_file_names(db):
            target = Target(name, [], [name])
        else:
            raise InputError(f"no person or bot is named {name}; `arena roster` and `arena bots` list them")
        found[target.title, *target.entrants] = target
    _require_no_others_work(db, list(found.values()))
    return list(found.values())


def _of_people(db: Database, term: Term, stand_ins: dict[int, int]) -> dict[int, Target]:
    who = term.identities
    everyone = [person for person in term.stored if person.id not in stand_ins]
    directory = Directory(everyone)
    files, own, mentions = defaultdict(list), defaultdict(list), defaultdict(list)
    doubtful = Counter(person.id for namesakes in who.namesakes_of.values() for person in namesakes.people)
    for name in ownership.played_file_names(db):
        if isinstance(person := directory.named(name), Person):
            files[person.id].append(name)
    for person in term.stored:
        own[stand_ins.get(person.id, person.id)].append(person.entrant)
    for entrant, number in renames.given(db).items():
        own[stand_ins.get(number, number)].append(entrant)
    # By person, the entrant of each whom only a download named, and who has turned out to be a namesake.
    added_for_a_name = {
        person.id: person.entrant for person in everyone if not (person.listed or person.id in who.people)
    }
    for mention in (mention for some in term.records.mentions.values() for mention in some):
        if namesakes := who.namesakes_of.get(mention.id):
            for person in namesakes.people:
                mentions[person.id].append(mention.id)
                if mention.first in added_for_a_name:
                    own[person.id].append(added_for_a_name[mention.first])
        elif mention.first or mention.id in who.person_of:
            number = who.person_of.get(mention.id, mention.first or 0)
            mentions[stand_ins.get(number, number)].append(mention.id)

    def words(person: Person) -> list[str]:
        logins = (
            known_by.removeprefix("login:") for known_by in person.keys if known_by.startswith("login:")
        )
        known = {person.name, person.number or "", *who.names[person.id], *logins}
        return sorted(word for word in known if len(word) >= SHORTEST_SOUGHT)

    return {
        person.id: Target(
            title=person.title,
            entrants=list(dict.fromkeys(own[person.id])),
            files=files[person.id],
            words=words(person),
            mentions=mentions[person.id],
            doubtful=doubtful[person.id],
        )
        for person in everyone
    }


def _require_no_others_work(db: Database, chosen: list[Target]) -> None:
    going = {entrant for target in chosen for entrant in target.entrants}
    for target in chosen:
        members = (member for entrant in target.entrants for member in stored_work.members_of(db, entrant))
        if staying := [name for entrant, name in members if entrant not in going]:
            raise InputError(f"{target.title} is the group of {listed(staying)}, whose marks rest on it")


def _delete(db: Database, given: Sequence[str]) -> list[Target]:
    """A group's work in an assignment goes with the last of those who did it."""
    chosen = targets(db, given)
    taken = ownership.names_in_use(db)

    def wipe(entrant: int) -> None:
        alias = new_alias(taken)
        taken.add(alias)
        erasing.erase_entrant(db, entrant, alias)

    going = [entrant for target in chosen for entrant in target.entrants]
    their_groups = {group for entrant in going for group in stored_work.groups_of(db, entrant)} - set(going)
    mentions = [mention for target in chosen for mention in target.mentions]
    erasing.forget_mentions(db, mentions, going, _late_hand_ins(db))
    if not given:
        erasing.forget_every_change(db)
    for group in their_groups:
        for assignment, members in stored_work.members_by_assignment(db, group).items():
            if members.keys() <= set(going):
                erasing.erase_work(db, group, assignment)
    for entrant in going:
        wipe(entrant)
    for name in (name for target in chosen for name in target.files):
        wipe(ownership.adopt_file(db, name))
    for group in their_groups:
        if not stored_work.members_of(db, group):
            wipe(group)
    for target in chosen if given else ():
        traces.remove(db, target.words, their_groups)
    settle(db)
    drop_unused_files(db)
    return chosen


def _late_hand_ins(db: Database) -> list[int]:
    """A sheet knows only the latest attempt's time, so one that made a version is as late as that version."""
    versions = stored_work.lateness(db)
    outcomes = settle(db).items()
    return [number for number, each in outcomes if versions.get(each.submission, each.hand_in.late)]


def code_that_goes(copy: Database, given: Sequence[str]) -> dict[tuple[str, str], bool]:
    """As `stored_code` gives it. It is found by erasing them, and taking that back."""
    with rolled_back(copy):
        settle(copy)
        before = stored_work.stored_code(copy)
        _delete(copy, given)
        return {code: before[code] for code in before.keys() - stored_work.stored_code(copy).keys()}


def erase(db: Database, given: Sequence[str], tell: Tell) -> None:
    """All of them, or none."""
    db.execute("pragma secure_delete = on")
    with transaction(db):
        chosen = _delete(db, given)
    _wipe_free_space(db, tell)
    for target in chosen if given else ():
        if bots := traces.bots_mentioning(db, target.words):
            tell(
                f"{target.title} is still named in the code or the name of {listed(bots, 10)}, "
                f"which others' results rest on."
            )


def _wipe_free_space(db: Database, tell: Tell) -> None:
    if not erasing.rewrite_file(db):
        tell(NO_ROOM)
    if not erasing.empty_journal(db):
        raise ArenaError(
            "they are erased, but stay in the journal until every other command on this database has ended"
        )
