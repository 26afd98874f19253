"""The people of a class, and telling who a row of a sheet or a hand-in belongs to."""

import re
import secrets
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

ADJECTIVES = """
    amber azure bold brave brisk calm clever coral dapper eager fair fleet gentle glad golden grand happy
    hardy jade jolly keen kind lively lucky merry mighty nimble noble plucky proud quick quiet ready ruby
    sharp silver sleek smart snowy spry stout sunny swift tidy true vivid warm wily wise witty
"""
ANIMALS = """
    badger bison carp civet cobra crane deer dingo dove eagle egret falcon ferret finch fox gecko gibbon
    hare hawk heron ibis koala lark lemur lion loris lynx macaw mole moth myna newt otter owl panda puma
    quail raven robin seal shrew sloth stork swan tapir tiger toad trout whale wren
"""
LASTING = ("id", "canvas")  # a person has only one key of these kinds; Moodle's change with the assignment


class Person(NamedTuple):
    name: str
    id: str | None = None
    bot: str | None = None  # their alias
    team: str | None = None
    keys: tuple[str, ...] = ()  # what else they are known by

    @property
    def all_keys(self) -> set[str]:
        return {*self.keys, *([key("id", self.id)] if self.id else [])}

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})" if self.id and self.id != self.name else self.name


class Namesakes(Exception):
    """Its argument is the people that it could be."""


def key(kind: str, value: str) -> str:
    """A spreadsheet drops the zeros from the front of a number."""
    return f"{kind}:{value.casefold().lstrip('0')}"


def new_alias(taken: Collection[str]) -> str:
    """At random, so that it says nothing of whose it is."""
    while True:
        alias = f"{secrets.choice(ADJECTIVES.split())}-{secrets.choice(ANIMALS.split())}"
        alias += f"-{secrets.randbelow(100)}" * (len(taken) > 1000)
        if alias not in taken:
            return alias


def _words(name: str, accents: bool = False) -> list[str]:
    """Only the accents of Latin, Greek and Cyrillic can be left out. Marks such as Thai's are letters."""
    text = unicodedata.normalize("NFKD", name.casefold())
    text = text if accents else re.sub("[\u0300-\u036f]", "", text)
    return "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text).split()


def _spellings(name: str, accents: bool = False) -> set[str]:
    """Sites put the family name first or last, and Canvas drops the spaces."""
    words = _words(name, accents)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def _alike(first: str, second: str) -> bool:
    """Jose may be José, but Bình is not Bính."""
    ours, theirs = _spellings(first, accents=True), _spellings(second, accents=True)
    return bool(ours & (theirs | _spellings(second)) or theirs & _spellings(first))


class Directory:
    def __init__(self, people: Iterable[Person]) -> None:
        self.people = {person.bot or "": person for person in people}
        self._by_key: dict[str, str] = {}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for alias, person in self.people.items():
            self._by_key |= dict.fromkeys([*person.all_keys, key("alias", alias)], alias)
            for spelling in _spellings(person.name):
                self._by_name[spelling].add(alias)

    def by_number(self, wanted: Person) -> Person | None:
        """A hand-in that has only a name may have a number, a login or an alias for it."""
        keys = sorted(wanted.all_keys, key=lambda each: not each.startswith(LASTING))
        if not keys:
            numbers = [word for word in _words(wanted.name) if len(word) > 3 and word.isdigit()]
            keys = [key(kind, wanted.name) for kind in ("id", "login", "alias")]
            keys += [key(kind, number) for number in numbers for kind in ("id", "moodle")]
        known = (self.people[self._by_key[each]] for each in keys if each in self._by_key)
        return next((person for person in known if not _differ(person, wanted)), None)

    def find(self, wanted: Person) -> Person | None:
        if person := self.by_number(wanted):
            return person
        aliases = set().union(*(self._by_name.get(each, ()) for each in _spellings(wanted.name)))
        named = [self.people[alias] for alias in sorted(aliases)]
        named = [each for each in named if _alike(each.name, wanted.name) and not _differ(each, wanted)]
        if len(named) > 1:
            named = [each for each in named if each.name.casefold() == wanted.name.casefold()] or named
        if len(named) > 1:
            raise Namesakes(named)
        return named[0] if named else None


def _differ(first: Person, second: Person) -> bool:
    for kind in LASTING:
        ours, theirs = (
            {each for each in one.all_keys if each.startswith(f"{kind}:")} for one in (first, second)
        )
        if ours and theirs:
            return ours.isdisjoint(theirs)
    return False
