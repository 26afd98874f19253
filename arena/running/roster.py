"""All that the core and the other products ask of the course."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from arena import products
from arena.errors import InputError
from arena.league.league import Entry
from arena.store import entrants
from arena.store.assignments import Assignment
from arena.store.changes import Change
from arena.store.contents import has_class
from arena.store.entrants import Entrant


class NotTheirs(InputError):
    """The name may be someone else's than the organiser thinks."""


class Joined(NotTheirs):
    pass


class Identity(NamedTuple):
    name: str
    number: str | None


class Receiver(NamedTuple):
    """Whose a hand-in is."""

    entrant: int | None
    late: bool = False  # as a sheet says
    problem: str | None = None  # why it is nobody's
    on_time_in: int = 0  # the last sheet that said that they had handed in, and were not late
    drop_box: str = ""  # the site's number for it, where an assignment may have several
    may_be: Sequence[int] = ()  # if it is nobody's, the entrants whose it could be


class Owner(NamedTuple):
    """A person, in one assignment."""

    person: int
    title: str
    on_roster: bool
    same_as: int | None  # the person whom they have turned out to be
    entrant: int  # their group, or else their own
    group: str | None


class Roster:
    """Who is behind the entrants. This one is for a database with no class, where each is only its name."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def entrant_meant(self, name: str) -> Entrant | None:
        """None if it is new. A stranger who joined under the name is never meant, as anyone could type it."""
        labelled = entrants.labelled(self.db, name)
        if labelled and labelled.joined:
            raise Joined(f"someone has joined a contest as {name}, and may be anyone")
        return labelled

    def settle(self) -> dict[int, Receiver]:
        """Works the class out from the changes that stand. Gives whose each hand-in is."""
        return {}

    def take_back(self, change: Change) -> None:
        """Whatever it did that `settle` does not work out."""

    def erase_unclaimed(self) -> list[str]:
        """Erased people's work that was kept for a group which has been taken back. Gives what it was."""
        return []

    def drop_unused(self) -> None:
        """The people and groups that were only in a change that has been taken back."""

    def owners(self, assignment: Assignment) -> list[Owner]:
        return []

    def bot_of(self, name: str, assignment: Assignment) -> int | None:
        """The entrant that did it for the person with this id, login, name or alias."""
        return None

    def own_entrant(self, name: str) -> int | None:
        """Of the person whom a sheet has given this id, login, name or alias."""
        return None

    def same_people(self) -> dict[int, int]:
        """By the entrant of each who has turned out to be someone else, that person's own."""
        return {}

    def receiver(self, assignment: Assignment, entrant: int) -> int:
        """Whom this entrant's hand-in goes to."""
        return entrant

    def member_with(self, assignment: Assignment, entrant: int, sha256: str) -> int:
        """The member of this person's group who handed in this code; or if none did, the person."""
        return entrant

    def note_upload(self, assignment: Assignment, entrant: int) -> None:
        pass

    def superseded(self, assignment: Assignment) -> set[int]:
        """The entrants whose work does not count."""
        return set()

    def with_owners(self, field: list[Entry]) -> list[Entry]:
        """With the entrant of any file that is someone's, and with each bot's team."""
        return field

    def identities(self) -> dict[int, Identity]:
        """By entrant, the person whose own it is."""
        return {}

    def real_names(self) -> dict[str, str]:
        """By alias."""
        return {}


def roster_of(db: Database) -> Roster:
    kind = products.load("course.owners").ClassRoster if has_class(db) else Roster
    roster: Roster = kind(db)
    return roster
