"""All that sheets and downloads have said of people. The roster is worked out from this."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from sqlite_utils import Database

from arena.course.people import Person
from arena.store import changes, hand_ins
from arena.store.changes import Change, Command
from arena.store.database import insert
from arena.store.hand_ins import HandIn


class Mention(NamedTuple):
    """A person, as one row of a sheet or one hand-in of a download names them."""

    id: int
    change: int
    hand_in: int | None
    first: int | None  # the person whom it was first taken for
    said: Person


class Records(NamedTuple):
    changes: list[Change]  # that stand, oldest first
    mentions: dict[int, list[Mention]]  # by change
    hand_ins: dict[int, list[HandIn]]  # likewise
    same_people: dict[int, int]  # by each who was removed as having had a wrong id, who they are

    def of(self, *commands: Command) -> list[Change]:
        return [change for change in self.changes if change.command in commands]

    def said_in(self, change: Change) -> list[Person]:
        return [mention.said for mention in self.mentions[change.id]]


def load(db: Database) -> Records:
    mentions = defaultdict(list)
    for number, change, hand_in, first, text in db.execute("select * from mentions order by id"):
        said: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in json.loads(text).items()
        }
        mentions[change].append(Mention(number, change, hand_in, first, Person(**said)))
    same: dict[int, int] = {}
    for each in (each for some in mentions.values() for each in some):
        if each.first and (now := each.said.same_as):
            same = {person: now if then == each.first else then for person, then in same.items()}
            same[each.first] = now
    for some in mentions.values() if same else ():
        some[:] = [_as_the_same_person(each, same) for each in some]
    return Records(changes.standing(db), mentions, hand_ins.by_change(db), same)


def _as_the_same_person(mention: Mention, same: dict[int, int]) -> Mention:
    """Without the wrong id. One that only removes them has no name, and must not remove the other."""
    said = mention.said
    if mention.first not in same or not (said.name or said.all_keys):
        return mention
    return mention._replace(first=same[mention.first or 0], said=said._replace(number=None))


def mention(
    db: Database, change: Change, said: Person, person: int | None, hand_in: int | None = None
) -> None:
    given = {key: value for key, value in said._asdict().items() if value != Person._field_defaults.get(key)}
    row = {
        "change": change.id,
        "hand_in": hand_in,
        "person": person,
        "said": json.dumps(given, ensure_ascii=False),
    }
    insert(db, "mentions", row)
