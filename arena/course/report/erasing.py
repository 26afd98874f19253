"""What `erase` is about to delete."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

from sqlite_utils import Database

from arena.course.erase import Target
from arena.course.people import Person
from arena.course.store import groups, people, stored_work
from arena.course.term import earlier_groupings
from arena.report.text import counted, listed
from arena.store.announced import announced_places
from arena.store.entries import entries
from arena.store.runs import find_run

MOST_DESCRIBED = 20


def without_groups(db: Database, chosen: list[Target]) -> list[Target]:
    """A group's bot goes with its members, and is not one more of them."""
    of_groups = set(groups.by_name(db).values())
    return [target for target in chosen if of_groups.isdisjoint(target.entrants)] or chosen


def what_goes(db: Database, chosen: list[Target], code: dict[tuple[str, str], bool]) -> str:
    """`code` is as `code_that_goes` gives it."""
    going = {entrant for target in chosen for entrant in target.entrants}
    described = without_groups(db, chosen)
    lines = [line for target in described[:MOST_DESCRIBED] for line in _of(db, target, going, code)]
    if others := len(described[MOST_DESCRIBED:]):
        lines.append(f"The same goes for {others:,} more.")
    unused = Counter(assignment for (assignment, _), is_version in code.items() if not is_version)
    if unused:
        parts = (
            f"{counted(count, 'hand-in')} {_where(assignment)}"
            for assignment, count in sorted(unused.items())
        )
        lines.append(f"In all, this much goes that is not in play: {'; '.join(parts)}.")
    everyone = people.everyone(db)
    lines += _former_partners(db, everyone, going, {assignment for assignment, _ in code})
    staying = [person for person in everyone if person.on_roster and person.entrant not in going]
    names = {person.name for person in everyone if person.entrant in going}
    for person in everyone:
        if person.name in names and not (person.on_roster or person.entrant in going):
            lines.append(f"{person.title}, who has been taken off the roster, has the same name, and stays.")
    if any(person.masked for person in staying):
        lines.append("Work that is still anonymous stays, as nobody knows whose it is. Reveal it first.")
    if staying and (unowned := stored_work.count_unowned(db) - sum(target.doubtful for target in chosen)) > 0:
        lines.append(
            f"Whatever was matched to nobody ({counted(unowned, 'hand-in')}) stays until you erase everyone."
        )
    for run, places in announced_places(db).items():
        if any(entry.entrant in going and entry.bot in places for entry in entries(db, find_run(db, run))):
            lines.append(f"A place in run {run} stays, and cannot be withdrawn afterwards.")
    return "\n".join([*lines, "Their scores stay, under new aliases."])


def _of(db: Database, target: Target, going: set[int], code: Container[tuple[str, str]]) -> Iterator[str]:
    work = (pair for entrant in target.entrants for pair in stored_work.versions_by_assignment(db, entrant))
    parts = ["any name, number and link", *(_versions(*pair) for pair in work)]
    parts += [f"the file {name}" for name in target.files]
    yield f"This deletes, of {target.title}: {'; '.join(parts)}."
    if target.doubtful:
        yield (
            f"  What may be theirs or a namesake's goes too ({counted(target.doubtful, 'hand-in')}). "
            f"The namesake's must then be collected again."
        )
    for group in sorted(
        {group for entrant in target.entrants for group in stored_work.groups_of(db, entrant)}
    ):
        members = stored_work.members_by_assignment(db, group)
        for assignment, count in stored_work.versions_by_assignment(db, group):
            if members[assignment].keys() & target.entrants:
                staying = [name for entrant, name in members[assignment].items() if entrant not in going]
                fate = f"stays, for {listed(staying, 10)}" if staying else "goes too, as nobody else is left"
                lost = sum(
                    (assignment, each) in code for each in stored_work.hashes_of(db, group, assignment)
                )
                if staying and lost:
                    fate += f", except for {counted(lost, 'version')} of theirs that no mark rests on"
                yield f"  Their group's work ({_versions(assignment, count)}) {fate}."


def _former_partners(
    db: Database, everyone: list[Person], going: set[int], assignments: set[str]
) -> list[str]:
    """Who would have a claim to that work, if the change that parted them was a slip."""
    leaving = {person.id for person in everyone if person.entrant in going}
    staying = {person.id: person.title for person in everyone if person.id not in leaving}
    lines = []
    seen: dict[str, set[int]] = defaultdict(set)
    later = None
    for change, grouping in earlier_groupings(db) if staying and groups.by_name(db) else ():
        for assignment in sorted(assignments):
            rows = grouping.rows(assignment)
            theirs = {rows[person].group for person in leaving & rows.keys()} - {"", None}
            partners = {person for person in staying.keys() & rows.keys() if rows[person].group in theirs}
            is_begun = assignment in grouping.began or assignment in grouping.uploads
            if (
                later
                and is_begun
                and (parted := sorted(staying[each] for each in partners - seen[assignment]))
            ):
                lines.append(
                    f"Until {later.title}, their group {_where(assignment)} had {listed(parted, 10)}. "
                    f"If that was a slip, take it back first, or the work that goes will be lost to them too."
                )
            seen[assignment] |= partners
        later = change
    return lines


def _versions(assignment: str, count: int) -> str:
    return f"{counted(count, 'version')} {_where(assignment)}"


def _where(assignment: str) -> str:
    return f"in {assignment}" if assignment else "with no assignment"
