"""Adds people to the roster, from a sheet or from their hand-ins."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sqlite_utils import Database

from arena.course.people import Directory, Namesakes, Person, new_alias
from arena.course.sheets import Sheet
from arena.entries.code import clean_name
from arena.errors import InputError, Tell
from arena.store import people, submissions
from arena.store.contest import invited, joined
from arena.store.database import transaction


def identify(directory: Directory, wanted: Sequence[Person]) -> list[Person | Namesakes | None]:
    """Who each is on the roster. Two are never taken for one person on the strength of a name."""
    sure = [directory.by_number(each) for each in wanted]
    claimed = {person.bot for person in sure if person}
    found: list[Person | Namesakes | None] = []
    for each, person in zip(wanted, sure):
        try:
            by_name = None if person else directory.find(each)
        except Namesakes as namesakes:
            found.append(namesakes)
        else:
            found.append(
                person or (by_name if by_name and not (by_name.bot in claimed and each.all_keys) else None)
            )
    claims = Counter(each.bot for each in found if isinstance(each, Person))
    return [
        Namesakes([each]) if isinstance(each, Person) and claims[each.bot] > 1 and not person else each
        for each, person in zip(found, sure)
    ]


def alias_of(directory: Directory, name: str) -> str | None:
    """Of the one person who has this name, id, login or alias."""
    [found] = identify(directory, [Person(name)])
    return found.bot if isinstance(found, Person) else None


def is_listed(directory: Directory, name: str) -> bool:
    """Whether one person or several have this name, id, login or alias."""
    return identify(directory, [Person(name)]) != [None]


def adopt_submissions(db: Database) -> None:
    """What was submitted or invited under someone's name becomes theirs, so the name is never published.

    Whoever chose a name with the join code may not be that person, and is never given their bot.
    """
    directory, have_bots = Directory(people.people(db)), submissions.names(db) | set(invited(db))
    for name in sorted(have_bots - directory.people.keys() - joined(db)):
        if (alias := alias_of(directory, name)) and alias not in have_bots:
            people.rename(db, name, alias)
            have_bots.add(alias)


def remove_person(db: Database, who: str) -> None:
    """Their bot, if they have one, stays under its alias."""
    with transaction(db):
        if not (alias := alias_of(Directory(people.people(db)), clean_name(who))):
            raise InputError(f"no one person is {who}; give an id or alias, as `arena roster` lists them")
        people.remove(db, alias)


def read_roster(path: Path) -> list[Person]:
    listed = [person for _, person in Sheet(path).people()]
    if not listed:
        raise InputError(f"{path}: it lists nobody")
    return list(
        {person if person.all_keys else number: person for number, person in enumerate(listed)}.values()
    )


def update_roster(db: Database, listed: list[Person], tell: Tell) -> None:
    """All of them, or none."""
    with transaction(db):
        directory, taken, handed_in = (
            Directory(people.people(db)),
            people.bot_names(db),
            submissions.names(db),
        )
        aliases, found = set(directory.people), identify(directory, listed)
        unlisted = aliases - {each.bot for each in found if isinstance(each, Person)}
        left_out = {each.name.casefold(): each for each in directory.people.values() if each.bot in unlisted}
        for row, known in zip(listed, found):
            if isinstance(known, Namesakes):
                if not row.all_keys:
                    raise InputError(f"several people are named {row.name}; give each an id")
                known = None
            if not known and (other := left_out.get(row.name.casefold())):
                fix = f"if they are one person, `arena roster --remove {other.id or other.bot}`"
                tell(f"{row.title} was added beside {other.title}; {fix}.")
            people.forget_keys(db, (f"late {key}" for key in row.keys))
            alias = row.bot or (known and known.bot) or new_alias(taken)
            if not known or alias != known.bot:
                if alias in aliases or (alias in taken and known and known.bot in handed_in):
                    raise InputError(
                        f"the alias {alias} of {row.title} is another's already; choose a different one"
                    )
                if known and known.bot:
                    people.rename(db, known.bot, alias)
                    aliases.discard(known.bot)
            aliases.add(alias)
            taken.add(alias)
            number = max(row.id or "", (known and known.id) or "", key=len) or None  # with its zeros
            team = known.team if known and row.team is None else row.team or None
            people.save(db, row._replace(bot=alias, id=number, team=team))
        adopt_submissions(db)
