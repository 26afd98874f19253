"""Says whose each hand-in is, and stores the roster. Where that would be a guess, it goes to nobody."""

from collections import defaultdict
from functools import cache

from sqlite_utils import Database

from arena.course.grouping import NOW, Rows
from arena.course.kept_work import renamed_groups
from arena.course.people import Person, is_made_from
from arena.course.store import groups, ownership, people, renames
from arena.course.store.records import Mention
from arena.course.term import Term
from arena.running.roster import Receiver
from arena.store.changes import Change, Command
from arena.store.hand_ins import HandIn

OWN_SHEET = "give `arena roster` this assignment's own worksheet"
UNKNOWN = f"no person or group on the roster has this name; {OWN_SHEET}"
REGROUPED = "its group has changed, and who handed it in is not known; collect it again"
NEEDS_GROUPS = (
    "it has the id of {} under another name, as a group's work does; "
    "give `arena roster` a sheet of the class with a group column, and this assignment's --league"
)


def settle_class(db: Database) -> dict[int, Receiver]:
    """Gives the receiver of each hand-in."""
    groups.note_uploads_of_newcomers(db)
    matching = Matching(db, Term(db))
    receivers = matching.receivers()
    matching.store()
    groups.move_uploads(db, matching.now_known_as)
    return receivers


class Matching:
    def __init__(self, db: Database, term: Term) -> None:
        self._db, self._term = db, term
        self._who = term.identities
        self._stand_ins = term.identities.stand_ins()
        self._own_entrants = {person.entrant: person.id for person in term.stored} | renames.given(db)
        self._entrants = {person.id: person.entrant for person in term.stored}
        taken = ownership.names_in_use(db)
        self._group = cache(lambda name: groups.named(db, name, taken))
        self._renamed = {key: self._group(name) for key, name in renamed_groups(db, term.grouping).items()}
        self._broken_up = cache(self._groups_with_leavers)
        self._partners: dict[str, dict[int, int]] = defaultdict(dict)  # by assignment and person
        rows = [row for sheet in term.records.of(Command.ROSTER) for row in term.records.said_in(sheet)]
        self._late = {number: number in row.late for row in rows for number in row.site_numbers}
        self._on_time_in = {
            number: sheet.id
            for sheet in term.records.of(Command.ROSTER)
            for row in term.records.said_in(sheet)
            if row.handed_in and not row.late
            for number in row.site_numbers
        }

    def now_known_as(self, assignment: str, sender: int) -> int:
        """One who was anonymous may have been revealed, and a group renamed."""
        person = self._stand_ins.get(self._own_entrants.get(sender, 0))
        return self._entrants[person] if person else self._renamed.get((assignment, sender), sender)

    def _by_person(self, rows: Rows) -> Rows:
        return {self._stand_ins.get(number, number): row for number, row in rows.items()}

    def receivers(self) -> dict[int, Receiver]:
        records = self._term.records
        found = {}
        for change in records.of(Command.COLLECT, Command.SUBMIT):
            rows = self._by_person(self._term.grouping.rows_for(change))
            senders = defaultdict(list)
            for mention in records.mentions[change.id]:
                senders[mention.hand_in].append(mention)
            doubts = self._doubts(change, rows)
            late_groups = {row.group for row in rows.values()} - {
                row.group for row in rows.values() if not row.late
            }
            numbers_of = defaultdict[str | None, set[str]](set)
            for row in rows.values():
                numbers_of[row.group] |= row.site_numbers
            for hand_in in records.hand_ins[change.id]:
                named = senders[hand_in.id]
                if doubt := next((doubts[each.id] for each in named if each.id in doubts), None):
                    found[hand_in.id] = Receiver(None, problem=doubt, may_be=self._namesakes(named))
                elif not change.made and hand_in.sender in self._broken_up(change.assignment or ""):
                    found[hand_in.id] = Receiver(None, problem=REGROUPED)
                elif group := named and self._who.group_of.get(named[0].id):
                    found[hand_in.id] = Receiver(
                        self._group(group),
                        group in late_groups,
                        on_time_in=self._last_on_time(numbers_of[group]),
                    )
                else:
                    numbers = {number for each in named for number in each.said.site_numbers}
                    found[hand_in.id] = Receiver(
                        entrant=self._receiver(change, hand_in, named, rows),
                        late=any(map(self._late.get, numbers)),
                        on_time_in=self._last_on_time(numbers),
                        drop_box=min((each for each in numbers if each.startswith("moodle:")), default=""),
                    )
        return found

    def _last_on_time(self, numbers: set[str]) -> int:
        return max((self._on_time_in.get(number, 0) for number in numbers), default=0)

    def _groups_with_leavers(self, assignment: str) -> set[int]:
        """Since the upgrade to format 4. Before that, which member had handed in was not recorded."""
        grouping = self._term.grouping
        then, now = map(self._by_person, (grouping.rows_at_upgrade(assignment), grouping.rows(assignment)))
        return {
            self._group(row.group)
            for person, row in then.items()
            if assignment and row.group and person in now and now[person].group != row.group
        }

    def _doubts(self, download: Change, rows: Rows) -> dict[int, str]:
        """By mention, why it is nobody's."""
        who = self._who
        senders = self._term.records.mentions[download.id]
        among_groups = any(mention.id in who.group_of for mention in senders)
        doubts = {}
        misnamed = {}
        for mention in (each for each in senders if each.id not in who.group_of):
            person = who.people.get(who.person_of.get(mention.id, 0))
            if namesakes := who.namesakes_of.get(mention.id):
                doubts[mention.id] = (
                    f"namesakes cannot be told apart, and this may be the work of {namesakes}; "
                    f"put each one's id after their name in the download, or on Moodle {OWN_SHEET}"
                )
            elif mention.id in who.superseded:
                doubts[mention.id] = "it is an earlier attempt than any in the named download"
            elif person is None or (among_groups and not person.listed):
                doubts[mention.id] = UNKNOWN
            elif download.site == "Canvas" and self._is_misnamed(mention.said, person):
                misnamed[mention.id] = person
        if 2 * len(misnamed) > len(senders):  # a few may have changed their names
            doubts |= {
                each: NEEDS_GROUPS.format(who.title) for each, who in misnamed.items() if who.id not in rows
            }
        return doubts

    def _namesakes(self, named: list[Mention]) -> list[int]:
        found = filter(None, (self._who.namesakes_of.get(mention.id) for mention in named))
        everyone = (self._who.people[person.id] for namesakes in found for person in namesakes.people)
        return [person.entrant for person in everyone if person.on_roster]

    def _is_misnamed(self, said: Person, person: Person) -> bool:
        if said.masked or person.anonymous or not person.listed:
            return False
        return not any(is_made_from(said.name, name) for name in self._who.names[person.id])

    def _receiver(self, change: Change, hand_in: HandIn, named: list[Mention], rows: Rows) -> int | None:
        """Partners that a download names are a group in that assignment, until one names them apart."""
        partners = self._partners[change.assignment or ""]
        senders = sorted({self._who.person_of[mention.id] for mention in named})
        if own := self._own_entrants.get(hand_in.sender or 0):
            senders = [self._stand_ins.get(own, own)]
        elif hand_in.sender:  # a group, or a bot that is nobody's
            partners |= {
                number: hand_in.sender
                for number in senders
                if number not in rows or change.site == "Gradescope"
            }
            return self._renamed.get((change.assignment or "", hand_in.sender), hand_in.sender)
        names = {rows[number].group if number in rows else None for number in senders}
        if len(senders) > 1 and (len(names) > 1 or not any(names)):
            partners |= dict.fromkeys(senders, self._group(groups.PARTNERS + "+".join(map(str, senders))))
        elif change.site == "Gradescope":
            for number in senders:
                partners.pop(number, None)
        if not senders:
            return None
        [name, *_] = names
        return partners.get(senders[0]) or (self._group(name) if name else self._entrants[senders[0]])

    def store(self) -> None:
        db, grouping = self._db, self._term.grouping
        usual = self._by_person(grouping.for_new_assignments())
        for stored in self._term.stored:
            person = self._who.people.get(stored.id) or stored._replace(on_roster=False)
            person = person._replace(
                group=(stored.id in usual and usual[stored.id].group) or None,
                same_as=self._stand_ins.get(stored.id),
            )
            if stored.id in self._term.records.same_people:  # that id may be someone else's
                person = person._replace(number=None, keys=())
            if person != stored:
                people.save(db, person, self._group(person.group) if person.group else None)
        members = {}
        for assignment in {
            *grouping.began,
            *grouping.uploads,
            *(name for name, sheets in grouping.own_sheets.items() if sheets),
        }:
            rows = self._by_person(grouping.rows(assignment, NOW))
            in_group = {number: self._group(row.group) for number, row in rows.items() if row.group}
            members[assignment] = dict.fromkeys(self._who.people) | in_group | self._partners[assignment]
        groups.set_members(db, members)
