"""The people of a class, and telling who a row of a sheet or a hand-in belongs to."""

import re
import secrets
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import combinations, product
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
LASTING = (
    "id",
    "canvas",
    "brightspace",
)  # a person has only one key of these kinds; Moodle's change with the assignment


class Person(NamedTuple):
    """As a sheet or a download gives them, or with an `id`, as the roster has them."""

    name: str
    number: str | None = None  # their student id
    alias: str | None = None
    team: str | None = None
    group: str | None = None
    keys: tuple[str, ...] = ()  # what else they are known by
    late: tuple[str, ...] = ()  # those of their keys whose work a site says was late
    origins: tuple[
        str, ...
    ] = ()  # a site's numbers that belong to one assignment, such as those of their files
    handed_in: bool | None = None  # as a worksheet says
    id: int = 0
    entrant: int = 0  # their own
    listed: bool = False  # by a sheet, and not only by a download
    on_roster: bool = True
    same_as: int | None = None  # the person whom they have turned out to be
    all_names: tuple[str, ...] = ()  # that sheets have given them, as a name may change during term

    @property
    def masked(self) -> bool:
        """Whether anonymous marking hides who it is."""
        return bool(re.fullmatch(r"Participant \d+|Anonymous \w{5}", self.name)) and not self.number

    @property
    def site_numbers(self) -> set[str]:
        """Those that tell one of a site's assignments from another."""
        return {*self.origins, *(known_by for known_by in self.keys if known_by.startswith("moodle:"))}

    @property
    def anonymous(self) -> bool:
        """Whether the name only stands in for one, as where marking is anonymous."""
        return self.masked or key("id", self.name) == key("id", self.number or "")

    @property
    def all_keys(self) -> set[str]:
        return {*self.keys, key("id", self.number)} if self.number else set(self.keys)

    @property
    def title(self) -> str:
        return f"{self.name} ({self.number})" if self.number and self.number != self.name else self.name


class Namesakes(NamedTuple):
    """The people that a name could mean."""

    people: list[Person]

    def __str__(self) -> str:
        return " or ".join(sorted(person.title for person in self.people))


def key(kind: str, value: str) -> str:
    """A spreadsheet drops the zeros from the front of a number."""
    return f"{kind}:{value.casefold().lstrip('0')}"


def new_alias(taken: Collection[str]) -> str:
    """At random, so that it says nothing of whose it is."""
    while True:
        alias = f"{secrets.choice(ADJECTIVES.split())}-{secrets.choice(ANIMALS.split())}"
        if len(taken) > 1000:
            alias += f"-{secrets.randbelow(100)}"
        if alias not in taken:
            return alias


def _words(name: str, accents: bool = False) -> list[str]:
    """Only the accents of Latin, Greek and Cyrillic can be left out. Marks such as Thai's are letters."""
    text = unicodedata.normalize("NFKD", name.casefold())
    text = text if accents else re.sub("[\u0300-\u036f]", "", text)
    return "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in text).split()


@lru_cache(20_000)
def _spellings(name: str, accents: bool = False) -> frozenset[str]:
    """Sites put the family name first or last, and Canvas drops the spaces."""
    words = _words(name, accents)
    return frozenset("".join(words[start:] + words[:start]) for start in range(len(words)))


def _alike(first: str, second: str) -> bool:
    """Jose may be José, but Bình is not Bính."""
    ours = _spellings(first, accents=True)
    theirs = _spellings(second, accents=True)
    return bool(ours & (theirs | _spellings(second)) or theirs & _spellings(first))


@lru_cache(20_000)
def _letters(name: str) -> str:
    return "".join(_words(name, accents=True))


def _ends_with(label: str, name: str) -> bool:
    """Older Moodles put the group before the name."""
    parts = label.split("-")
    return any(_alike(" ".join(parts[start:]), name) for start in range(len(parts)))


def names_agree(first: Person, second: Person) -> bool:
    if first.name == second.name or first.anonymous or second.anonymous:
        return True
    return _ends_with(first.name, second.name) or _ends_with(second.name, first.name)


def is_made_from(label: str, name: str) -> bool:
    """Whether most of a file's label is words of the name, in any order."""
    letters = "".join(_words(label))
    return 2 * sum(len(word) for word in set(_words(name)) if word in letters) >= len(letters)


@lru_cache(100)
def _by_letters(names: frozenset[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in names:
        found[_letters(name)].append(name)
    return found


def group_named(label: str, names: frozenset[str]) -> str | None:
    """Sites drop the marks from a name to make a file's."""
    if label in names:
        return label
    found = _by_letters(names).get(_letters(label), [])
    return found[0] if len(found) == 1 else None


class Directory:
    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self._by_key: dict[str, Person] = {}
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        for person in self.people:
            self._by_key |= dict.fromkeys([*person.all_keys, key("alias", person.alias or "")], person)
            for spelling in _spellings(person.name):
                self._by_name[spelling].append(person)

    def named(self, name: str) -> Person | Namesakes | None:
        """Whoever has this name, id, login or alias."""
        return self.identify([Person(name)])[0]

    def identify(self, wanted: Sequence[Person]) -> list[Person | Namesakes | None]:
        """Who each is on the roster. Two are never taken for one person on the strength of a name."""
        sure = [self.by_number(person) for person in wanted]
        claimed = set(sure)
        found: list[Person | Namesakes | None] = []
        for person, known in zip(wanted, sure):
            guess = None if known else self._by_name_alone(person)
            is_another = isinstance(guess, Person) and guess in claimed and person.all_keys
            found.append(known or (None if is_another else guess))
        claims = Counter(person for person in found if isinstance(person, Person))
        return [
            Namesakes([person]) if isinstance(person, Person) and claims[person] > 1 and not known else person
            for person, known in zip(found, sure)
        ]

    def by_number(self, wanted: Person) -> Person | None:
        """A hand-in that has only a name may have a number, a login or an alias for it."""
        keys = sorted(wanted.all_keys, key=lambda known_by: (not known_by.startswith(LASTING), known_by))
        for known_by in keys or [key(kind, wanted.name) for kind in ("id", "login", "alias")]:
            person = self._by_key.get(known_by)
            if person and not _differ(person, wanted) and not _is_a_groups(known_by, person, wanted):
                return person
        if not re.search(r"\d{4}", wanted.name):
            return None
        person = self._by_number_within(wanted.name, with_name=bool(keys))
        return None if person and _differ(person, wanted) else person

    def _by_number_within(self, label: str, with_name: bool) -> Person | None:
        """As in 1001_bot. Among other numbers it may be a date or a time, so then the name must agree."""
        words = _words(label)
        numbers = [word for word in words if word.isdigit()]
        runs = ("".join(words[start:stop]) for start, stop in combinations(range(len(words[:20]) + 1), 2))
        named = {person for run in runs for person in self._by_name.get(run, ())}
        for number in numbers:
            person = self._by_key.get(key("id", number)) if len(number) > 3 else None
            alone = sum(len(other) > 2 for other in numbers) == 1
            if person and (person in named or (alone and not (named or with_name))):
                return person
        return None

    def _by_name_alone(self, wanted: Person) -> Person | Namesakes | None:
        if wanted.anonymous and (wanted.all_keys or not wanted.masked):
            return None
        spelt_so = {person for name in _spellings(wanted.name) for person in self._by_name.get(name, ())}
        named = [
            person for person in spelt_so if _alike(person.name, wanted.name) and not _differ(person, wanted)
        ]
        if len(named) > 1:
            named = [person for person in named if person.name.casefold() == wanted.name.casefold()] or named
        if len(named) > 1:
            return Namesakes(named)
        return named[0] if named else None


def _is_a_groups(known_by: str, person: Person, wanted: Person) -> bool:
    """These sites number groups and people apart, so a number counts only if the names agree."""
    if not known_by.startswith(("moodle:", "brightspace:")):
        return False
    if person.anonymous:
        return not (wanted.anonymous or wanted.listed)
    if wanted.anonymous:
        return not person.listed
    names = (person._replace(name=name) for name in person.all_names)
    return not (names_agree(person, wanted) or any(names_agree(other, wanted) for other in names))


def _differ(first: Person, second: Person) -> bool:
    for kind in LASTING:
        ours, theirs = (
            {known_by for known_by in one.all_keys if known_by.startswith(f"{kind}:")}
            for one in (first, second)
        )
        if ours and theirs:
            return ours.isdisjoint(theirs)
    return False


def known_as(everyone: Sequence[Person], wanted: Sequence[Person]) -> list[Person | Namesakes | None]:
    """A number comes before a name. Whoever a sheet has named comes first, and whoever was removed last."""
    named = Directory(person for person in everyone if not person.masked)
    found: list[Person | Namesakes | None] = [
        named.by_number(person) if person.all_keys else None for person in wanted
    ]
    for on_roster, listed in product((True, False), repeat=2):
        some = Directory(each for each in everyone if (each.on_roster, each.listed) == (on_roster, listed))
        found = [known or guess for known, guess in zip(found, some.identify(wanted))]
    return found
