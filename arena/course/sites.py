"""How each course site lays out a download. Each function gives nothing for another site's."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from itertools import combinations
from pathlib import PurePosixPath
from typing import NamedTuple

import yaml

from arena.course.people import Person, key
from arena.entries.code import BadBot, clean_name
from arena.entries.file_types import CODE
from arena.entries.members import MB, Member

MOST_METADATA = 50 * MB
MOODLE = r"(.*?)(?:_(\d+))?_assignsubmission_(?:file|onlinetext)(?:_(.*))?"
CANVAS = r"(?i)(?:(?!late_\d+_\d+_|\d+_\d+_\D)(.*?)_)?(late_)?(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)"
CANVAS_ANONYMOUS = (
    r"()(LATE_)?anon_([A-Za-z\d]{5})_(?:(\d+)_(.+)|(?:text|link)\.html)"  # with the same groups
)
BLACKBOARD = r"(.+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)"
BRIGHTSPACE = r"(\d+)-(\d+) - (.+?) ?- (\w+\.? \w+\.?,? \d{4}) (\d{1,2})[:_]?(\d\d) ?([AP]M)?(?: - (.+))?"
IsPerson = Callable[[str], bool]


class Part(NamedTuple):
    """One file of a hand-in."""

    owners: tuple[Person, ...]  # as far as the download says; several are partners
    member: Member  # by its path in the hand-in
    late: bool = False
    attempt: str = ""  # later ones sort last
    origin: str | None = None  # the site's number for it, or for its folder, which no other assignment has


def may_be_bot(member: Member) -> bool:
    return member.path.suffix.lower() in (*CODE, ".zip")


def _at(member: Member, *parts: str) -> Member:
    return member._replace(path=PurePosixPath(*parts))


def _moodle(members: list[Member], is_person: IsPerson) -> Iterator[Part]:
    """A folder for each person or group, or flat, with the same words before each file's name.

    A group's folder has the group's number, which may also be some participant's.
    """
    for member in members:
        for depth, part in enumerate(member.path.parts):
            if found := re.fullmatch(MOODLE, part):
                name, number, flat = found.groups()
                name = name.replace("amp;", "&")  # all that is left of a group's &amp;
                within = ([flat] if flat else []) + list(member.path.parts[depth + 1 :])
                keys = (key("moodle", number),) if number else ()
                owner = Person(f"Participant {number}" if name == "Participant" else name, keys=keys)
                yield Part((owner,), _at(member, *within or [part]))
                break


def _canvas(members: list[Member], is_person: IsPerson) -> Iterator[Part]:
    """It puts -1, -2 and so on after a name that the person has used before, and numbers files in order."""
    matches = [
        (member, found) for member in members if (found := re.fullmatch(CANVAS_ANONYMOUS, member.path.name))
    ]
    is_masked = 2 * len(matches) > len(members) and not all(found[3].isdigit() for _, found in matches)
    if not is_masked:
        matches = [(member, found) for member in members if (found := re.fullmatch(CANVAS, member.path.name))]
    names = {found[3]: found[1] for _, found in matches}
    if 2 * len(matches) <= len(members) or any(names[found[3]] != found[1] for _, found in matches):
        return
    if any(found[1] is None and is_person(found[3]) for _, found in matches):
        return  # a student's id and then a date
    latest: dict[tuple[str, str], Part] = {}
    for member, found in sorted(matches, key=lambda pair: int(pair[1][4] or 0)):
        name, late, number, file_number, file = found.groups()
        file = file or "text.html"
        if name == "studenttest":  # the teacher, trying the assignment out
            continue
        anonymous = name in (None, "anon")
        person = Person(f"Participant {number}" if anonymous else name, keys=(key("canvas", number),))
        if is_masked:
            person = Person(f"Anonymous {number}", keys=(f"anonymous:{number}",))
        unnumbered = re.sub(r"(-\d+)+(?=\.\w+$)", "", file)
        # Data may really be called table-1.csv.
        for stored_as in [unnumbered] if may_be_bot(member) else [unnumbered, file]:
            latest[number, stored_as] = Part(
                (person,),
                _at(member, stored_as),
                bool(late),
                origin=file_number and f"file:{file_number:0>20}",
            )
    yield from latest.values()


def _gradescope(members: list[Member], is_person: IsPerson) -> Iterator[Part]:
    for metadata in [file for file in members if file.path.name == "submission_metadata.yml"][:1]:
        try:
            listed = yaml.load(metadata.read(MOST_METADATA), yaml.BaseLoader)  # which reads only text
            owners = {
                folder: tuple(map(_submitter, about.get(":submitters") or []))
                for folder, about in listed.items()
            }
        except (yaml.YAMLError, AttributeError, TypeError, RecursionError):
            raise BadBot("its submission_metadata.yml is damaged; export it again") from None
        home = metadata.path.parent
        for member in (file.under(home) for file in members if file.path.is_relative_to(home)):
            folder, *within = member.path.parts
            if owners.get(folder):
                yield Part(owners[folder], _at(member, *within or [folder]))


def _submitter(about: dict[str, str]) -> Person:
    name, number, email = (about.get(field, "").strip() for field in (":name", ":sid", ":email"))
    return Person(name, number or None, keys=((key("login", email),) if email else ()))


def _teams(members: list[Member], is_person: IsPerson) -> Iterator[Part]:
    for member in members:
        if "Submitted files" in member.path.parts[:-2]:
            name, *within = member.path.parts[member.path.parts.index("Submitted files") + 1 :]
            yield Part((Person(name),), _at(member, *within))


def _blackboard(members: list[Member], is_person: IsPerson) -> Iterator[Part]:
    """Each file starts with the assignment's title and a username. Each attempt has a receipt, as .txt."""
    matches = [(member, found) for member in members if (found := re.fullmatch(BLACKBOARD, member.path.name))]
    if 2 * len(matches) <= len(members):
        return
    owners = {}
    for member, found in matches:
        receipt = "" if found[3] else member.read(1000).decode("utf-8-sig", "replace")
        signed = re.match(r"Name: (.+) \((.+)\)\s*$", receipt, re.M)
        if signed and found[1].endswith(f"_{signed[2]}"):
            owners[found[1]] = Person(signed[1], keys=(key("login", signed[2]),))
    labels = {found[1] for _, found in matches}
    if unsigned := labels - owners.keys():
        start = _after_the_title(labels, is_person)
        owners |= {label: Person(label[start:]) for label in unsigned}
    for member, found in matches:
        # A receipt stands for a hand-in of only a comment, and is no part of any bot.
        origin = f"attempt:{sha256(f'{found[1]} {found[2]}'.encode(errors='replace')).hexdigest()[:16]}"
        yield Part((owners[found[1]],), _at(member, found[3] or "README"), attempt=found[2], origin=origin)


def _after_the_title(labels: set[str], is_person: IsPerson) -> int:
    """Where the usernames start. Both a title and a username may have underscores of their own."""
    first = min(labels)
    starts = [found.end() for found in re.finditer("_", first)]
    starts = [start for start in starts if all(label[:start] == first[:start] for label in labels)]
    known = {start: sum(is_person(label[start:]) for label in labels) for start in starts}
    best = [start for start in starts if known[start] == max(known.values())]
    if not best or (len(best) > 1 and len(labels) == 1):
        raise BadBot(
            f"it looks like Blackboard's, but the username in {clean_name(first)} cannot be told "
            "from the title; download one assignment, and give `arena roster` the usernames first"
        )
    return best[-1]


def _brightspace(members: list[Member], is_person: IsPerson) -> Iterator[Part]:
    """A file or folder for each attempt. The name may come with a group's name, or the student's id."""
    for member in members:
        for depth, part in enumerate(member.path.parts):
            if found := re.fullmatch(BRIGHTSPACE, part):
                user, folder, who, day, hour, minute, half, flat = found.groups()
                words = _parts_of_name(who, is_person)
                name = next((word for word in reversed(words) if not word.isdigit()), who)
                number = next(filter(str.isdigit, words), None)
                hours = int(hour) % 12 + 12 * (half == "PM") if half else int(hour)
                within = ([flat] if flat else []) + list(member.path.parts[depth + 1 :])
                owner = Person(name, number, keys=(key("brightspace", user),))
                if groups := [word for word in words if word != name and not word.isdigit()]:
                    owner = Person(groups[0]) if is_person(groups[0]) else owner._replace(keys=())
                attempt = f"{_date(day)} {hours:02}:{minute}"
                yield Part(
                    (owner,),
                    _at(member, *within or [part]),
                    attempt=attempt,
                    origin=f"folder:{user}-{folder}",
                )
                break


def _parts_of_name(who: str, is_person: IsPerson) -> list[str]:
    """A dash may also be within a person's name, or a group's."""
    words = who.split(" - ")
    for start, stop in sorted(combinations(range(len(words[:8]) + 1), 2), key=lambda ends: ends[0] - ends[1]):
        whole = " - ".join(words[start:stop])
        if stop - start > 1 and not any(map(str.isdigit, words[start:stop])) and is_person(whole):
            return [*words[:start], whole, *words[stop:]]
    return words


def _date(text: str) -> str:
    words = " ".join(word[:3] if word.isalpha() else word for word in re.findall(r"\w+", text))
    for pattern in ("%b %d %Y", "%d %b %Y"):
        with suppress(ValueError):
            return datetime.strptime(words, pattern).date().isoformat()
    raise BadBot(
        f"it looks like Brightspace's, but the date {clean_name(text)} is not in English, "
        "so attempts cannot be put in order; set the site's language to English, and download it again"
    )


SITES = {
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Brightspace": _brightspace,
    "Canvas": _canvas,
    "Gradescope": _gradescope,
    "Teams": _teams,
}
