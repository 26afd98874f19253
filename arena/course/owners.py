"""Who is behind each entrant, in a database that has a class."""

from functools import cached_property

from arena.course.kept_work import erase_unclaimed
from arena.course.matching import settle_class
from arena.course.people import Directory, Namesakes, Person, known_as
from arena.course.store import groups, people, renames
from arena.league.league import Entry
from arena.running.roster import Identity, NotTheirs, Owner, Receiver, Roster
from arena.store import entrants
from arena.store.assignments import Assignment
from arena.store.changes import Change
from arena.store.entrants import Entrant


class ClassRoster(Roster):
    @cached_property
    def _directory(self) -> Directory:
        return Directory(people.people(self.db))

    def entrant_meant(self, name: str) -> Entrant | None:
        labelled = entrants.labelled(self.db, name)
        if labelled and (not labelled.joined or labelled.id in people.own_entrants(self.db)):
            return labelled
        person = self._directory.named(name)
        if isinstance(person, Namesakes):
            raise NotTheirs(f"several people are named {name}; give the id of {person}")
        number = person.entrant if isinstance(person, Person) else groups.by_name(self.db).get(name)
        return entrants.with_id(self.db, number) if number else super().entrant_meant(name)

    def settle(self) -> dict[int, Receiver]:
        return settle_class(self.db)

    def take_back(self, change: Change) -> None:
        renames.take_back(self.db, change)

    def erase_unclaimed(self) -> list[str]:
        return erase_unclaimed(self.db)

    def drop_unused(self) -> None:
        people.drop_unnamed(self.db)

    def owners(self, assignment: Assignment) -> list[Owner]:
        bots = groups.bots_of_people(self.db, assignment)
        names = {group: name for name, group in groups.by_name(self.db).items()}
        return [
            Owner(
                person=person.id,
                title=person.title,
                on_roster=person.on_roster,
                same_as=person.same_as,
                entrant=bots[person.id],
                group=names.get(bots[person.id]),
            )
            for person in people.everyone(self.db)
        ]

    def bot_of(self, name: str, assignment: Assignment) -> int | None:
        [person] = known_as(people.everyone(self.db), [Person(name)])
        if isinstance(person, Namesakes):
            raise NotTheirs(f"several people are named {name}; give the id of {person}")
        if person is None:
            return groups.by_name(self.db).get(name)
        return groups.bots_of_people(self.db, assignment)[person.id]

    def own_entrant(self, name: str) -> int | None:
        [person] = known_as(people.everyone(self.db), [Person(name)])
        return person.entrant if isinstance(person, Person) and person.listed else None

    def same_people(self) -> dict[int, int]:
        return people.same_people(self.db)

    def receiver(self, assignment: Assignment, entrant: int) -> int:
        return groups.receiver(self.db, assignment, entrant)

    def member_with(self, assignment: Assignment, entrant: int, sha256: str) -> int:
        group = self.receiver(assignment, entrant)
        members = groups.who_handed_in(self.db, assignment, group, sha256) if group != entrant else []
        return entrant if entrant in members else min(members, default=entrant)

    def note_upload(self, assignment: Assignment, entrant: int) -> None:
        groups.note_upload(self.db, assignment, entrant)

    def superseded(self, assignment: Assignment) -> set[int]:
        return groups.superseded(self.db, assignment)

    def with_owners(self, field: list[Entry]) -> list[Entry]:
        """The organiser makes a file someone's by giving its name as their alias."""
        by_alias = {person.alias: person.entrant for person in people.people(self.db)}
        teams = people.teams(self.db)
        owned = []
        for entry in field:
            entrant = None if entry.house else entry.entrant or by_alias.get(entry.name)
            owned.append(entry._replace(entrant=entrant, team=teams.get(entrant)))
        return owned

    def identities(self) -> dict[int, Identity]:
        return {person.entrant: Identity(person.name, person.number) for person in people.people(self.db)}

    def real_names(self) -> dict[str, str]:
        return people.real_names(self.db)
