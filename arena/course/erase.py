"""Erases people for good. Nobody else's figures move."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.people import Directory, Person, new_alias
from arena.course.roster import find_person
from arena.course.store import erasing, ownership, people
from arena.entries.code import clean_name
from arena.errors import ArenaError, InputError, Tell
from arena.store import entrants
from arena.store.database import transaction
from arena.store.forgetting import drop_unused_files

SHORTEST_SOUGHT = 4  # a shorter name or number would be found in anyone's code


class Target(NamedTuple):
    title: str
    entrant: int | None
    files: list[str]  # bots that league files named after them
    words: list[str]  # by which someone else's code may mention them


def targets(db: Database, given: Sequence[str]) -> list[Target]:
    """With nobody given, everyone: on the roster or not."""
    directory = Directory(people.people(db))
    own = people.own_entrants(db)
    files = defaultdict(list)
    for name in ownership.played_file_names(db):
        if isinstance(person := directory.named(name), Person):
            files[person].append(name)

    def of_person(person: Person) -> Target:
        words = [word for word in (person.name, person.number) if word and len(word) >= SHORTEST_SOUGHT]
        return Target(person.title, person.entrant, files[person], words)

    if not given:
        others = [entrant for entrant in entrants.all_entrants(db) if entrant.id not in own]
        return [
            *map(of_person, directory.people),
            *(Target(other.name, other.id, [], []) for other in others),
        ]
    found = []
    for name in map(clean_name, given):
        labelled = entrants.labelled(db, name)
        if directory.named(name):
            found.append(of_person(find_person(db, name)))
            if labelled and labelled.id not in own:
                raise InputError(
                    f"{name} could be {found[-1].title}, or the bot of that name; give an id or alias"
                )
        elif labelled:
            found.append(Target(name, labelled.id, [], []))
        elif name in ownership.played_file_names(db):
            found.append(Target(name, None, [name], []))
        else:
            raise InputError(f"no person or bot is named {name}; `arena roster` and `arena bots` list them")
    return found


def erase(db: Database, chosen: list[Target], tell: Tell) -> None:
    """All of them, or none. A group's work goes with its last member."""
    db.execute("pragma secure_delete = on")
    with transaction(db):
        taken = ownership.names_in_use(db)

        def wipe(entrant: int) -> None:
            alias = new_alias(taken)
            taken.add(alias)
            erasing.erase_entrant(db, entrant, alias)

        their_groups = set()
        for target in chosen:
            if target.entrant:
                their_groups |= erasing.groups_of(db, target.entrant)
                wipe(target.entrant)
            for name in target.files:
                wipe(ownership.adopt_file(db, name))
        for group in their_groups - {target.entrant for target in chosen}:
            if erasing.is_empty(db, group):
                wipe(group)
            else:
                tell(
                    f"The code of the group {entrants.with_id(db, group).name} stays, as it is its "
                    f"other members' too."
                )
        drop_unused_files(db)
    if not erasing.wipe_free_space(db):
        raise ArenaError(
            "they are erased, but stay in the journal until every other command on this database has ended"
        )
    for target in chosen:
        if bots := sorted({bot for word in target.words for bot in erasing.mentioning(db, word)}):
            tell(
                f"{target.title} is still mentioned by {', '.join(bots)}; `arena erase` takes a bot's "
                f"name too."
            )
