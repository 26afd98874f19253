"""Splits a course site's download into one hand-in for each person."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml

from arena.course.people import Person, key
from arena.entries.code import MAIN, BadBot
from arena.entries.finding import CODE, some_of
from arena.entries.members import MB, Member, in_folder, in_zip
from arena.errors import InputError, Tell

MOST_BYTES = 2000 * MB
MOST_FILES = 500_000
MOST_METADATA = 50 * MB
MOODLE = r"(.*)_(\d+)_assignsubmission_(file|onlinetext)(?:_(.*))?"
CANVAS = r"(?i)(.*?)(_late)?_(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)"
SHEET = r"(?i)[^/]*\.(csv|xlsx?|ods|toml)"  # the organiser's own
PLAIN = r"(?i)(.+?)([-_ ]late_?)?(?: \((\d{1,4})\))?"


class HandIn(NamedTuple):
    person: Person  # as far as the download says
    members: list[Member]
    late: bool = False


Part = tuple[Person, Member, bool]  # whose a file is, the file by its path in the hand-in, and whether late


def read_download(
    path: Path, hidden: Collection[Path], is_person: Callable[[str], bool], tell: Tell
) -> list[HandIn]:
    try:
        if path.is_dir():
            members = in_folder(path, {secret.resolve() for secret in hidden}, MOST_FILES, links=False)
        elif not path.is_file():
            raise BadBot("there is no such zip or folder")
        elif path.stat().st_size > MOST_BYTES:
            raise BadBot(f"it is over {MOST_BYTES // MB:,} MB; unzip it, and name the folder")
        else:
            members = in_zip(path, MOST_FILES)
        parts = next(filter(None, (list(layout(members)) for layout in SITES.values())), None)
        parts = parts or list(_plain(members, path.resolve().stem, is_person))
    except BadBot as error:
        raise InputError(f"{path}: {error}") from None
    if not parts:
        raise InputError(f"{path}: there are no hand-ins in it")
    taken = {id(member.opener) for _, member, _ in parts}
    if left := [member for member in members if _may_be_bot(member) and id(member.opener) not in taken]:
        tell(f"Passed over, as part of nobody's latest hand-in: {some_of(left)}.")
    return _grouped(parts)


def _may_be_bot(member: Member) -> bool:
    return member.path.suffix.lower() in (*CODE, ".zip")


def site_of(members: list[Member]) -> str | None:
    """If these are several people's."""
    return next(
        (site for site, layout in SITES.items() if len({person for person, *_ in layout(members)}) > 1), None
    )


def _grouped(parts: list[Part]) -> list[HandIn]:
    grouped: dict[Person, list[Part]] = defaultdict(list)
    for part in parts:
        grouped[part[0]].append(part)
    return [
        HandIn(person, [file for _, file, _ in own], any(late for *_, late in own))
        for person, own in grouped.items()
    ]


def _at(member: Member, *parts: str) -> Member:
    return member._replace(path=PurePosixPath(*parts))


def _moodle(members: list[Member]) -> Iterator[Part]:
    """A folder for each person, or flat, with the same words before each file's name."""
    for member in members:
        for depth, part in enumerate(member.path.parts):
            if found := re.fullmatch(MOODLE, part):
                name, number, _, flat = found.groups()
                within = ([flat] if flat else []) + list(member.path.parts[depth + 1 :])
                yield Person(name, keys=(key("moodle", number),)), _at(member, *within or [part]), False
                break


def _canvas(members: list[Member]) -> Iterator[Part]:
    """It puts -1, -2 and so on after a name that the person has used before, and numbers files in order."""
    matches = [(member, found) for member in members if (found := re.fullmatch(CANVAS, member.path.name))]
    names = {found[3]: found[1] for _, found in matches}
    if 2 * len(matches) <= len(members) or any(names[found[3]] != found[1] for _, found in matches):
        return
    latest: dict[tuple[str, str], Part] = {}
    for member, found in sorted(matches, key=lambda pair: int(pair[1][4] or 0)):
        name, late, number, _, file = found.groups()
        file = file or "text.html"
        person = Person(name, keys=(key("canvas", number),))
        first = re.sub(r"(-\d+)+(?=\.\w+$)", "", file)
        for stored_as in (
            [first] if _may_be_bot(member) else [first, file]
        ):  # data may really be called table-1.csv
            latest[number, stored_as] = person, _at(member, stored_as), bool(late)
    yield from latest.values()


def _gradescope(members: list[Member]) -> Iterator[Part]:
    for metadata in [file for file in members if file.path.name == "submission_metadata.yml"][:1]:
        try:
            listed = yaml.load(metadata.read(MOST_METADATA), yaml.BaseLoader)  # which reads only text
            owners = {
                folder: [_submitter(submitter) for submitter in about.get(":submitters") or []]
                for folder, about in listed.items()
            }
        except (yaml.YAMLError, AttributeError, TypeError, RecursionError):
            raise BadBot("its submission_metadata.yml is damaged; export it again") from None
        home = metadata.path.parent
        for member in (file.under(home) for file in members if file.path.is_relative_to(home)):
            folder, *within = member.path.parts
            yield from (
                (person, _at(member, *within or [folder]), False) for person in owners.get(folder, [])
            )


def _submitter(about: dict[str, str]) -> Person:
    name, number, email = (about.get(field, "").strip() for field in (":name", ":sid", ":email"))
    return Person(name, number or None, keys=((key("login", email),) if email else ()))


def _teams(members: list[Member]) -> Iterator[Part]:
    for member in members:
        if "Submitted files" in member.path.parts[:-2]:
            name, *within = member.path.parts[member.path.parts.index("Submitted files") + 1 :]
            yield Person(name), _at(member, *within), False


SITES = {"Moodle": _moodle, "Canvas": _canvas, "Gradescope": _gradescope, "Teams": _teams}


def _plain(members: list[Member], top: str, is_person: Callable[[str], bool]) -> Iterator[Part]:
    """A file or folder for each person. GitHub Classroom's all start with the assignment's name."""
    while len(tops := {file.path.parts[0] for file in members}) == 1 and _is_wrapper(members, is_person):
        [top] = tops
        members = [file.under(PurePosixPath(top)) for file in members]
    members = [file for file in members if file.path.stem.lower() != "readme"]  # a repository starts with one
    prefix = top.removesuffix("submissions") if top.endswith("-submissions") else ""
    labelled = defaultdict(list)
    for member in members:
        first, *within = member.path.parts
        if label := re.fullmatch(
            PLAIN, (first if within else os.path.splitext(first)[0]).removeprefix(prefix)
        ):
            labelled[label[1].casefold()].append(((bool(label[2]), int(label[3] or 0)), label[1], member))
    for own in labelled.values():
        if all(re.fullmatch(SHEET, str(member.path)) for *_, member in own) and not is_person(own[0][1]):
            continue
        latest = max(attempt for attempt, *_ in own)
        yield from ((Person(own[0][1]), member, latest[0]) for attempt, _, member in own if attempt == latest)


def _is_wrapper(members: list[Member], is_person: Callable[[str], bool]) -> bool:
    """Whether the one folder at the top holds the class, and not one person's work."""
    inside = {file.path.parts[1].lower() for file in members if len(file.path.parts) > 1}
    top = members[0].path.parts[0]
    if not inside or is_person(top) or not inside.isdisjoint((MAIN, "my_bot.py", "src")):
        return False
    return (
        len(inside) > 1
        or top.endswith("-submissions")
        or any(is_person(os.path.splitext(name)[0]) for name in inside)
    )
