"""Who is expected to have work in an assignment, and what can be said of someone who has none."""

from sqlite_utils import Database

from arena.course.people import Person
from arena.course.store import groups, people
from arena.store import submissions
from arena.store.assignments import Assignment

NOTHING = "nothing was handed in"
ANONYMOUS = "any work of theirs is still anonymous"


def people_in(db: Database, assignment: Assignment) -> list[Person]:
    """The roster, without the numbers that stand for people in another assignment."""
    own = people.listed_with(db, _anonymous_authors(db, assignment))
    return [person for person in people.people(db) if not person.masked or person.id in own]


def reasons_for_no_work(db: Database, assignment: Assignment) -> dict[int, str]:
    """By person, what to say if they have none."""
    reason = ANONYMOUS if _anonymous_authors(db, assignment) else NOTHING
    return {person.id: NOTHING if person.masked else reason for person in people.everyone(db)}


def _anonymous_authors(db: Database, assignment: Assignment) -> list[int]:
    with_work = {version.entrant for version in submissions.all_versions(db, assignment)}
    with_work |= submissions.refusals(db, assignment).keys()
    bots = groups.bots_of_people(db, assignment)
    return [person.id for person in people.people(db) if person.masked and bots[person.id] in with_work]
