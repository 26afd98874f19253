"""Reads the files of one hand-in, and the zips inside it, within limits on size."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from arena.entries.code import BadBot
from arena.entries.file_types import CODE
from arena.entries.members import MB, Member, in_zip
from arena.entries.notebooks import convert

MOST_UNPACKED = 20 * MB  # for the bot itself
MOST_HANDED_IN = 100 * MB  # with all that lies round it
MOST_LISTED = 50_000
MOST_ZIPS_DEEP = 2
VERSION_FOLDER = r"(?i)version (\d{1,9})"


class Reader:
    """It keeps count of what it has read, and reads no source twice."""

    def __init__(self) -> None:
        self._room = MOST_HANDED_IN
        self._listed = 0
        self._sources = dict[PurePosixPath, bytes]()
        self._written = dict[PurePosixPath, dict[str, bytes]]()

    def source(self, member: Member) -> bytes:
        """A notebook's is the module that its cells make."""
        if member.path not in self._sources:
            content = self._read(member, MOST_UNPACKED)
            if member.ending == ".ipynb":
                content, self._written[member.path] = convert(content)
            self._sources[member.path] = content
        return self._sources[member.path]

    def written_by(self, member: Member) -> dict[str, bytes]:
        """The files that a notebook's cells write."""
        self.source(member)
        return self._written.get(member.path, {})

    def unzipped(self, members: list[Member], depth: int = 0) -> Iterator[Member]:
        """A zip that holds code is taken as a folder. Any other may be a bot's data."""
        for member in members:
            inner = self._inside(member, depth) if member.ending == ".zip" else []
            if any(file.ending in (*CODE, ".zip") for file in inner):
                yield from self.unzipped(inner, depth + 1)
            else:
                yield member

    def _inside(self, archive: Member, depth: int) -> list[Member]:
        if depth == MOST_ZIPS_DEEP:
            raise BadBot(f"it has zips inside zips over {MOST_ZIPS_DEEP} deep")
        inner = in_zip(self._read(archive, MOST_HANDED_IN), MOST_LISTED - self._listed)
        self._listed += len(inner)
        return [file._replace(path=archive.path / file.path) for file in inner]

    def _read(self, member: Member, most: int) -> bytes:
        content = member.read(min(most, self._room))
        self._room -= len(content)
        if len(content) > most:
            raise BadBot(f"it is over {most // MB} MB")
        if self._room < 0:
            raise BadBot(f"it is over {MOST_HANDED_IN // MB} MB")
        return content


def last_versions(members: list[Member]) -> list[Member]:
    """Of folders named Version 1, Version 2 and so on, only the last."""
    last: dict[tuple[str, ...], int] = {}
    for member in members:
        for home, number in _versions(member):
            last[home] = max(number, last.get(home, 0))
    return [member for member in members if all(number == last[home] for home, number in _versions(member))]


def _versions(member: Member) -> Iterator[tuple[tuple[str, ...], int]]:
    """For each such folder that it is in: where that lies, and its number."""
    for depth, part in enumerate(member.path.parts[:-1]):
        if found := re.fullmatch(VERSION_FOLDER, part):
            yield member.path.parts[:depth], int(found[1])
