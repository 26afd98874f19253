"""What can be said of someone who has no work in an assignment."""

from sqlite_utils import Database

from arena.course.store import groups, people
from arena.store import submissions
from arena.store.assignments import Assignment

NOTHING = "nothing was handed in"
ANONYMOUS = "any work of theirs is still anonymous"


def reasons_for_no_work(db: Database, assignment: Assignment) -> dict[int, str]:
    """By person, what to say if they have none."""
    everyone = people.everyone(db)
    with_work = {version.entrant for version in submissions.all_versions(db, assignment)}
    with_work |= submissions.refusals(db, assignment).keys()
    bots = groups.bots_of_people(db, assignment)
    is_anonymous = any(
        person.masked and person.on_roster and bots[person.id] in with_work for person in everyone
    )
    return {person.id: ANONYMOUS if is_anonymous and not person.masked else NOTHING for person in everyone}
