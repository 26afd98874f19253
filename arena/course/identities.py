"""Whom each row and each hand-in names, by all that is known now. So their order does not matter."""

from collections import defaultdict
from collections.abc import Iterator

from arena.course.grouping import Grouping, names_in
from arena.course.people import LASTING, Directory, Namesakes, Person, group_named, is_made_from, names_agree
from arena.course.store.records import Mention, Records
from arena.store.changes import Command


class Identities:
    def __init__(self, records: Records, grouping: Grouping, stored: list[Person]) -> None:
        self._records, self._grouping = records, grouping
        self._stored = {person.id: person for person in stored}
        self.people: dict[int, Person] = {}  # all whom the records name
        self.person_of: dict[int, int] = {}  # by mention
        self.group_of: dict[int, str] = {}  # by mention, where a download names a group
        self.namesakes_of: dict[int, Namesakes] = {}  # by mention, where it could be any of these
        self.superseded: set[int] = set()  # anonymous mentions that the named download does not have
        self.names: dict[int, set[str]] = defaultdict(set)  # by person, all that sheets have given
        self._last_named: dict[int, int] = defaultdict(int)  # by person, a change
        self._first_named: dict[int, int] = {}  # likewise
        self._keys: dict[str, int] = {}
        self._revealed: dict[tuple[str, str], int] = {}  # by assignment and a site's number

        rows = [mention for sheet in records.of(Command.ROSTER) for mention in records.mentions[sheet.id]]
        for row in rows:
            if row.first and (row.said.name or row.said.all_keys) and not row.said.masked:
                self._note(row, row.first)
        listed = (person for person in self._with_keys() if person.listed)
        self._listed = Directory(each._replace(all_names=tuple(self.names[each.id])) for each in listed)
        removed = {
            mention.first: change.id
            for change in records.of(Command.REMOVE)
            for mention in records.mentions[change.id]
        }
        self._in_class = {
            number for number, last in self._last_named.items() if last > removed.get(number, 0)
        }
        self._accounts = self._accounts_given_ids()
        senders: dict[str, list[Mention]] = defaultdict(list)
        for download in records.of(Command.COLLECT):
            senders[download.assignment or ""] += records.mentions[download.id]
        for assignment, own in senders.items():
            self._match_by_name(assignment, [mention for mention in own if not mention.said.masked])
        self._unmask()
        self.people = {
            person.id: person._replace(on_roster=self._last_named[person.id] > removed.get(person.id, 0))
            for person in self._with_keys()
        }

    def _note(self, mention: Mention, number: int) -> None:
        said, stored = mention.said, self._stored[number]
        known = self.people.get(number) or Person(
            said.name, id=number, entrant=stored.entrant, alias=stored.alias
        )
        names_them = said.listed and not said.masked
        self.person_of[mention.id] = number
        self._first_named.setdefault(number, mention.change)
        self._last_named[number] = max(self._last_named[number], mention.change)
        self.people[number] = known._replace(
            name=said.name
            if said.name and (names_them or known.masked) and not said.anonymous
            else known.name,
            number=max(said.number or "", known.number or "", key=len) or None,  # with its zeros
            team=known.team if said.team is None else said.team or None,
            listed=known.listed or names_them,
        )
        for known_by in said.keys:
            if names_them or known_by not in self._keys:
                self._keys[known_by] = number
        if names_them:
            self.names[number].add(said.name)

    def _with_keys(self) -> list[Person]:
        keys = defaultdict(list)
        for known_by, number in self._keys.items():
            keys[number].append(known_by)
        return [
            person._replace(keys=tuple(keys[number]), name=person.name or self._stored[number].name)
            for number, person in self.people.items()
        ]

    def _match_by_name(self, assignment: str, senders: list[Mention]) -> None:
        """A number decides. Otherwise it stays with whom it was first taken for, unless that is in doubt."""
        downloads = (
            each for each in self._records.of(Command.COLLECT) if (each.assignment or "") == assignment
        )
        groups = {
            each.id: names_in(self._grouping.rows_for(each))
            for each in downloads
            if self._records.mentions[each.id]
        }
        distinct = list(dict.fromkeys(mention.said._replace(origins=()) for mention in senders))
        guesses = dict(zip(distinct, self._listed.identify(distinct)))
        for mention in senders:
            sure = self._owner_of_account(mention.said) or self._listed.by_number(mention.said)
            guess = guesses[mention.said._replace(origins=())]
            first = self.people.get(mention.first or 0)
            if not sure and (group := group_named(mention.said.name, groups[mention.change])):
                self.group_of[mention.id] = group
                continue
            stays = first and first.listed and not self._may_be_mistaken(mention, first, guess)
            found = sure or (first if stays else guess)
            if isinstance(found, Namesakes):
                self.namesakes_of[mention.id] = found
            elif number := found.id if found else mention.first:
                self._note(mention, number)
                self._revealed |= {(assignment, each): number for each in mention.said.site_numbers}

    def _accounts_given_ids(self) -> dict[str, Person]:
        """By a site's lasting number for a person, whose id the latest download has beside it."""
        downloads = self._records.of(Command.COLLECT)
        everyone = dict.fromkeys(
            said._replace(origins=()) for each in reversed(downloads) for said in self._records.said_in(each)
        )
        found: dict[str, Person] = {}
        for said in everyone:
            accounts = [known_by for known_by in said.keys if known_by.startswith(LASTING)]
            if accounts and (person := self._listed.by_number(said)):
                found.setdefault(accounts[0], person)
        return found

    def _owner_of_account(self, said: Person) -> Person | None:
        """The name must fit too, as a group may have a person's number."""
        owners = filter(None, map(self._accounts.get, said.keys))
        return next((person for person in owners if is_made_from(said.name, person.name)), None)

    def _may_be_mistaken(self, mention: Mention, first: Person, guess: Person | Namesakes | None) -> bool:
        """If a namesake has since joined; or if the name has gone to another, as when ids were swapped."""
        if isinstance(guess, Namesakes):
            return sum(person.id in self._in_class for person in guess.people) > 1
        was_there = isinstance(guess, Person) and self._first_named[guess.id] < mention.change
        return was_there and not names_agree(first, mention.said)

    def _masked(self) -> Iterator[tuple[list[str], Mention]]:
        own_sheets = self._grouping.own_sheets.items()
        for change in self._records.of(Command.ROSTER, Command.COLLECT):
            assignments = [name for name, sheets in own_sheets if change in sheets] or [
                change.assignment or ""
            ]
            if not change.made:  # before format 4 no sheet was any one assignment's
                assignments = list(self._grouping.began)
            yield from ((assignments, each) for each in self._records.mentions[change.id] if each.said.masked)

    def _unmask(self) -> None:
        """On Canvas one id covers all of a person's attempts, and the named download has only the last."""
        found = [
            (mention, self._revealed_as(assignments, mention)) for assignments, mention in self._masked()
        ]
        on_canvas = {change.id for change in self._records.changes if change.site == "Canvas"}
        revealed = [(mention, person) for mention, person in found if person and mention.change in on_canvas]
        by_id = {mention.first: person for mention, person in revealed}
        named = {mention.change for mention, _ in revealed if mention.said.origins}
        for mention, person in found:
            person = person or (by_id.get(mention.first) if mention.change in on_canvas else None)
            if not person and mention.change in named and mention.said.name.startswith("Anonymous"):
                self.superseded.add(mention.id)
            elif number := person or mention.first:
                self._note(mention, number)

    def _revealed_as(self, assignments: list[str], mention: Mention) -> int | None:
        """By a sheet that has the number, or by a named download of the same assignment."""
        listed = self._listed.by_number(mention.said)
        numbers = (
            (assignment, number) for assignment in assignments for number in sorted(mention.said.site_numbers)
        )
        return (listed and listed.id) or next(filter(None, map(self._revealed.get, numbers)), None)

    def stand_ins(self) -> dict[int, int]:
        """By each who was added for a hand-in or a number, the person whom they have turned out to be."""
        mentions = (
            mention for change in self._records.changes for mention in self._records.mentions[change.id]
        )
        same = {was: now for was, now in self._records.same_people.items() if now in self._stored}
        return same | {
            mention.first: self.person_of[mention.id]
            for mention in mentions
            if mention.first and mention.first not in self.people and mention.id in self.person_of
        }
