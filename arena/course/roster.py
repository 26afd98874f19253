"""Adds a sheet to the class's records, or takes a person off the roster."""

from pathlib import Path

from sqlite_utils import Database

from arena.course.aliases import adopt_entrants, give_alias
from arena.course.grouping import NO_GROUPS, names_in
from arena.course.matching import settle_class
from arena.course.pairing import with_assignment
from arena.course.people import Namesakes, Person, known_as
from arena.course.sheets import Sheet
from arena.course.site_assignments import MOODLE, by_number
from arena.course.store import ownership, people, records
from arena.course.term import Term
from arena.entries.code import clean_name
from arena.errors import InputError, Tell
from arena.running.effects import Effects, noting_effects
from arena.running.naming import assignment_meant
from arena.running.roster import roster_of
from arena.running.versions import settle
from arena.store import changes
from arena.store.announced import guarding_results
from arena.store.assignments import Assignment
from arena.store.changes import Change, Command
from arena.store.database import for_changing, for_reading, transaction
from arena.store.runs import LeagueChoice

NO_GROUPS_OF_ITS_OWN = (
    "that league has no `assignment`, so it has the roster's groups; leave out --league to change those. "
    "Whoever has uploaded to its contest stays in their group, so for that start a new contest, "
    "in a league file with an `assignment`"
)


def roster(
    database: Path,
    path: Path | None,
    remove: str | None,
    same_as: str | None,
    league: LeagueChoice | None,
    dry_run: bool,
    confirmed: bool,
    tell: Tell,
) -> tuple[list[dict[str, str | None]], Effects]:
    """Gives everyone on it afterwards."""
    if same_as and not remove:
        raise InputError("--same-as goes with --remove")
    rows = read_roster(path) if path else []
    changing = for_changing(database, dry_run, create=bool(path)) if path or remove else for_reading(database)
    with changing as db:
        assignment = league and assignment_meant(db, None, league)
        name = assignment.name if assignment else None
        if name == "" and any(row.group is not None for row in rows):
            raise InputError(NO_GROUPS_OF_ITS_OWN)
        with guarding_results(db, confirmed or not path), noting_effects(db) as effects:
            if remove:
                remove_person(db, remove, same_as)
            if path:
                name = add_sheet(db, path, rows, name, confirmed, tell)
        return listing(db, name), effects


def read_roster(path: Path) -> list[Person]:
    listed = [person for _, person in Sheet(path).people()]
    if not listed:
        raise InputError(f"{path}: it lists nobody")
    once = {person if person.all_keys else number: person for number, person in enumerate(listed)}
    return list(once.values())


def add_sheet(
    db: Database, path: Path, rows: list[Person], assignment: str | None, confirmed: bool, tell: Tell
) -> str | None:
    """All of its rows, or none. Gives the assignment that it is for, if that is known."""
    with transaction(db):
        site = MOODLE if by_number(rows) else None
        sheet = Change(Command.ROSTER, assignment, clean_name(path.name), site)
        change = changes.add(db, with_assignment(Term(db), sheet, rows, confirmed))
        everyone = people.everyone(db)
        found = known_as(everyone, rows)
        left_out = {
            person.name.casefold(): person for person in everyone if person.on_roster and person.listed
        }
        for known in found:
            if isinstance(known, Person) and left_out.get(known.name.casefold()) == known:
                del left_out[known.name.casefold()]
        taken = ownership.names_in_use(db) | {row.alias for row in rows if row.alias}
        for row, known in zip(rows, found):
            if isinstance(known, Namesakes) and not row.all_keys:
                raise InputError(f"several people are named {row.name}; give each an id")
            person = known if isinstance(known, Person) else people.add(db, row, taken)
            if person is not known and (other := left_out.get(row.name.casefold())):
                tell(_added_beside(row, other))
            records.mention(db, change, row._replace(alias=None), person.id)
            if row.alias and row.alias != person.alias:
                give_alias(db, change, person, row.alias, tell)
        settle_class(db)
        adopt_entrants(db, change, tell)
        settle(db)
        term = Term(db)
        own = [name for name, sheets in term.grouping.own_sheets.items() if change in sheets]
        if not own and term.grouping.has_groups(change) and any(term.grouping.began):
            tell(
                "Its groups are for the next assignment that you collect, and for any contest. "
                "If they are only for one that has been collected, "
                "use `arena undo`, and read it again with --league."
            )
        elif not (own or site) and any(row.group for row in rows):
            tell("Its groups are for every assignment. For only one, use `arena undo`, and add --league.")
        gives_none = own and not (site or term.grouping.has_groups(change))
        if gives_none and names_in(term.grouping.rows(own[0])):
            tell(f"It gives no groups, so {own[0]} keeps those that it has. {NO_GROUPS}")
        return own[0] if own else None


def _added_beside(new: Person, other: Person) -> str:
    if not (new.number and other.number):
        advice = "Namesakes can be told apart only by a column of ids or logins."
    else:
        advice = f"If they are one person, use `arena roster --remove {other.number} --same-as {new.number}`."
    return f"{new.title} is added beside {other.title}. If this sheet is wrong, use `arena undo`. {advice}"


def find_person(db: Database, who: str) -> Person:
    """Even one who is no longer on the roster."""
    [person] = known_as(people.everyone(db), [Person(clean_name(who))])
    if isinstance(person, Namesakes):
        raise InputError(f"{who} could be {person}; give an id or alias, as `arena roster` lists them")
    if person is None:
        raise InputError(f"no one person is {who}; give an id or alias, as `arena roster` lists them")
    return person


def remove_person(db: Database, who: str, same_as: str | None = None) -> None:
    """Their bot stays under its alias, and is theirs again if a sheet or a download names them.

    If they are the `same_as` someone else, all that is theirs becomes that person's instead.
    """
    with transaction(db):
        person = find_person(db, who)
        other = find_person(db, same_as) if same_as else None
        if other and (other == person or not other.on_roster):
            raise InputError("--same-as takes another person, who is on the roster")
        if person.same_as or not (person.on_roster or other):
            raise InputError(f"{person.title} is not on the roster now")
        change = changes.add(db, Change(Command.REMOVE, file=person.alias))
        records.mention(db, change, Person("", same_as=other and other.id), person.id)
        settle(db)


def listing(db: Database, assignment: str | None) -> list[dict[str, str | None]]:
    """With their groups in that assignment, or else those for the next."""
    in_group = {owner.person: owner.group for owner in roster_of(db).owners(Assignment(assignment or ""))}
    return [
        {
            "id": person.number,
            "name": person.name,
            "bot": person.alias,
            "team": person.team,
            "group": in_group[person.id] if assignment else person.group,
        }
        for person in people.people(db)
    ]
