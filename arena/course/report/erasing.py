"""What `erase` is about to delete."""

from sqlite_utils import Database

from arena.course.erase import Target
from arena.course.store import erasing, people
from arena.report.text import counted, listed

MOST_DESCRIBED = 20


def what_goes(db: Database, chosen: list[Target]) -> str:
    going = {entrant for target in chosen for entrant in target.entrants}
    lines = [line for target in chosen[:MOST_DESCRIBED] for line in _of(db, target, going)]
    if others := len(chosen[MOST_DESCRIBED:]):
        lines.append(f"The same goes for {others:,} more.")
    if any(person.masked and person.entrant not in going for person in people.people(db)):
        lines.append("Work that is still anonymous stays, as nobody knows whose it is. Reveal it first.")
    return "\n".join([*lines, "Their scores stay, under new aliases, but are nobody's marks."])


def _of(db: Database, target: Target, going: set[int]) -> list[str]:
    parts = [
        "name",
        "numbers",
        "link",
        *_work(db, target.entrants),
        *(f"the file {name}" for name in target.files),
    ]
    lines = [f"This deletes, of {target.title}: {listed(parts, len(parts))}."]
    if target.doubtful:
        lines.append(
            f"  It also deletes {counted(target.doubtful, 'hand-in')} that may be theirs or a namesake's. "
            f"The namesake's must then be collected again."
        )
    for group in sorted(
        {group for entrant in target.entrants for group in erasing.groups_of(db, entrant)} - going
    ):
        staying = [name for entrant, name in erasing.members_of(db, group) if entrant not in going]
        if work := listed(_work(db, [group]), 20):
            fate = f"stays, for {listed(staying, 10)}" if staying else "goes too, as nobody else is in it"
            lines.append(f"  Their group's work ({work}) {fate}.")
    return lines


def _work(db: Database, entrants: list[int]) -> list[str]:
    return [
        f"{counted(count, 'version')}{f' in {assignment}' if assignment else ' with no assignment'}"
        for entrant in entrants
        for assignment, count in erasing.versions_by_assignment(db, entrant)
    ]
