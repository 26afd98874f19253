"""Splits a course site's download into one hand-in for each person."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.capped import OverCap, capped
from arena.course.people import Person
from arena.course.sites import SITES, IsPerson, Part, may_be_bot
from arena.entries.code import MAINS, BadBot
from arena.entries.file_types import JAVASCRIPT
from arena.entries.main_file import DEFINES_BOT, HAS_DECISIONS
from arena.entries.members import MB, Member, in_folder, in_zip, some_of
from arena.entries.scripts import DEFINES_JS_BOT
from arena.entries.unpacking import MOST_HANDED_IN, MOST_LISTED
from arena.errors import InputError, Tell

MOST_BYTES = 2000 * MB
MOST_FILES = 500_000
SHEET = r"(?i)[^/]*\.(csv|xlsx?|ods|toml)"  # the organiser's own
PLAIN = r"(?i)(.+?)([-_ ]late_?)?(?: \((\d{1,4})\))?"


class HandIn(NamedTuple):
    owners: tuple[Person, ...]  # as far as the download says; several are partners
    members: list[Member]
    late: bool = False
    attempt: str = ""  # if the site puts them in order, later ones sort last
    earlier: Sequence[Part] = ()  # the files of the attempts before it


class Download(NamedTuple):
    site: str | None
    hand_ins: list[HandIn]

    def attempt_before(self, hand_in: HandIn) -> HandIn | None:
        return _latest_attempt(hand_in.earlier, self.site) if hand_in.earlier else None


def _members(path: Path, hidden: Collection[Path]) -> list[Member]:
    if path.is_dir():
        return in_folder(path, {secret.resolve() for secret in hidden}, MOST_FILES, links=False)
    if not path.is_file():
        raise BadBot("there is no such zip or folder")
    if path.stat().st_size > MOST_BYTES:
        raise BadBot(f"it is over {MOST_BYTES // MB:,} MB; unzip it, and name the folder")
    return in_zip(path, MOST_FILES)


def _latest_attempt(given: Sequence[Part], site: str | None) -> HandIn:
    """That has a bot: a report that is sent afterwards does not take its place.

    Brightspace adds files at each attempt, so there those that came afterwards go with it.
    """
    adds_files = site == "Brightspace"
    parts = sorted(given, key=lambda part: part.attempt)
    last = parts[-1].attempt
    if parts[0].attempt != last:
        with suppress(OverCap):  # then the last is taken, and is refused if it is the cause
            last = capped(_last_with_a_bot, parts, adds_files)
    kept = [part for part in parts if part.attempt == last or (adds_files and part.attempt > last)]
    newest = {part.member.path: part.attempt for part in kept}
    origins = tuple(sorted({part.origin for part in parts if part.origin}))
    return HandIn(
        owners=tuple(person._replace(origins=origins) for person in parts[0].owners),
        members=[part.member for part in kept if part.attempt == newest[part.member.path]],
        late=any(part.late for part in kept),
        attempt=parts[-1].attempt or max((each for each in origins if each.startswith("file:")), default=""),
        earlier=[part for part in parts if part.attempt < kept[-1].attempt],
    )


def _last_with_a_bot(parts: list[Part], adds_files: bool) -> str:
    tests = [_has_bot, _has_code] if adds_files else [_has_code]
    found = (part.attempt for test in tests for part in reversed(parts) if test(part.member))
    return next(found, parts[-1].attempt)


def _has_bot(member: Member) -> bool:
    """And is not only a helper for one."""
    if member.path.suffix.lower() not in (".py", *JAVASCRIPT):
        return _has_code(member)
    with suppress(BadBot):
        source = member.read(MOST_HANDED_IN)
        return any(re.search(pattern, source) for pattern in (DEFINES_BOT, DEFINES_JS_BOT, HAS_DECISIONS))
    return True


def _has_code(member: Member) -> bool:
    if member.path.suffix.lower() == ".zip":
        with suppress(BadBot):  # one that cannot be read is refused later, with the reason
            return any(map(may_be_bot, in_zip(member.read(MOST_HANDED_IN), MOST_LISTED)))
    return may_be_bot(member)


def read_download(path: Path, hidden: Collection[Path], is_person: IsPerson, tell: Tell) -> Download:
    try:
        members = _members(path, hidden)
        layouts = ((site, list(layout(members, is_person))) for site, layout in SITES.items())
        site, parts = next((found for found in layouts if found[1]), (None, []))
        parts = parts or list(_plain(members, path.resolve().stem, is_person))
    except BadBot as error:
        raise InputError(f"{path}: {error}") from None
    if not parts:
        raise InputError(f"{path}: there are no hand-ins in it")
    by_owners = defaultdict(list)
    for part in parts:
        by_owners[part.owners].append(part)
    hand_ins = [_latest_attempt(own, site) for own in by_owners.values()]
    taken = {id(member.opener) for hand_in in hand_ins for member in hand_in.members}
    if left := [member for member in members if may_be_bot(member) and id(member.opener) not in taken]:
        tell(f"Not part of anyone's latest hand-in: {some_of(left)}.")
    return Download(site, hand_ins)


def site_of(members: list[Member]) -> str | None:
    """If these are several people's."""
    for site, layout in SITES.items():
        if len({part.owners for part in layout(members, lambda _: False)}) > 1:
            return site
    return None


def _plain(members: list[Member], top: str, is_person: IsPerson) -> Iterator[Part]:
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
        owners = (Person(own[0][1]),)
        yield from (Part(owners, member, late=latest[0]) for attempt, _, member in own if attempt == latest)


def _is_wrapper(members: list[Member], is_person: IsPerson) -> bool:
    """Whether the one folder at the top holds the class, and not one person's work."""
    inside = {file.path.parts[1].lower() for file in members if len(file.path.parts) > 1}
    top = members[0].path.parts[0]
    if not inside or is_person(top) or not inside.isdisjoint((*MAINS, "my_bot.py", "my_bot.js", "src")):
        return False
    return (
        len(inside) > 1
        or top.endswith("-submissions")
        or any(is_person(os.path.splitext(name)[0]) for name in inside)
    )
