"""Lists the files of a folder or a zip, without reading them, and leaves out what tools leave lying about."""

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any, NamedTuple, NoReturn

from arena.entries.code import BadBot, clean_name

MB = 1_000_000
MOST_DEPTH = 50
LONGEST_PATH = 250  # within a bot
LONGEST_IN_ZIP = 2000
TOOL_FOLDERS = {"__pycache__", "__MACOSX", "node_modules", "site-packages"}
ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


class Member(NamedTuple):
    path: PurePosixPath
    opener: Callable[[], IO[bytes]]  # raises BadBot for one that must not be read
    packed: int = 0  # its bytes in a zip
    garbled: bool = False  # its name is in an encoding that the zip does not give
    saved: float = 0  # when, in seconds. It can be compared only with those beside it

    def read(self, most: int) -> bytes:
        """No more than one byte over `most`."""
        try:
            with self.opener() as file:
                return file.read(most + 1)
        except BadBot:
            raise
        except DAMAGE:
            raise BadBot("the zip is damaged; make it again") from None
        except OSError as error:
            raise BadBot(f"it cannot be read: {error.strerror or 'damaged file'}") from None

    @property
    def ending(self) -> str:
        return self.path.suffix.lower()

    @property
    def depth(self) -> int:
        return len(self.path.parts)

    @property
    def title(self) -> str:
        """Its path, for a message."""
        return "/".join(map(clean_name, self.path.parts))[-LONGEST_PATH:]

    def under(self, folder: PurePosixPath) -> "Member":
        return self._replace(path=self.path.relative_to(folder))


def _when(info: zipfile.ZipInfo) -> float:
    try:
        return datetime(*info.date_time, tzinfo=UTC).timestamp()
    except ValueError:
        return 0


def some_of(members: list[Member]) -> str:
    more = f" and {len(members) - 5:,} more" if len(members) > 5 else ""
    return ", ".join(member.title for member in members[:5]) + more


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in TOOL_FOLDERS or name in ("Thumbs.db", "desktop.ini")


def of_file(path: Path) -> Member:
    return Member(_normal(path.name), partial(_open, path.absolute()))


def in_folder(root: Path, hidden: Collection[Path], most: int, links: bool = True) -> list[Member]:
    """If `links` are followed, it is only to files inside it that are not `hidden`."""
    inside = root.resolve()
    members = list[Member]()
    seen = 0

    def visit(folder: Path, within: PurePosixPath) -> None:
        nonlocal seen
        try:
            names = sorted(os.listdir(folder))
        except OSError as error:
            return members.append(_refused(within / "*", f"{within} cannot be read: {error.strerror}"))
        if within.parts and not ENVIRONMENT_MARKS.isdisjoint(names):
            return
        for path in (folder / name for name in names if not is_clutter(name) and folder / name not in hidden):
            seen += 1
            _require_at_most(seen, most)
            its = within / _normal(path.name)
            if len(its.parts) > MOST_DEPTH:
                members.append(_refused(its, f"a path is over {MOST_DEPTH} folders deep"))
            elif path.is_symlink() and not (links and _is_own_file(path, inside, hidden)):
                members.append(_refused(its, f"{its} is a link, and not to one of the bot's own files"))
            elif path.is_dir():
                visit(path, its)
            else:
                odd = _refused(its, f"{its} is not an ordinary file")
                members.append(
                    Member(its, partial(_open, path), saved=path.stat().st_mtime) if path.is_file() else odd
                )

    visit(inside, PurePosixPath())
    return members


def _is_own_file(link: Path, inside: Path, hidden: Collection[Path]) -> bool:
    target = Path(os.path.realpath(link))
    return target.is_file() and target.is_relative_to(inside) and target not in hidden


def in_zip(source: Path | bytes, most: int) -> list[Member]:
    """A zip on disk stays open for as long as its members are kept."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except DAMAGE:
        raise BadBot("it is not a zip, or is damaged") from None
    _require_at_most(len(archive.infolist()), most)
    return list(
        _without_environments([member for info in archive.infolist() for member in _from_zip(archive, info)])
    )


@dataclass
class _InZip:
    """It can be sent to another process, if the zip is on disk."""

    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    def __call__(self) -> IO[bytes]:
        return self.archive.open(self.info)

    def __reduce__(self) -> tuple[Any, ...]:
        assert self.archive.filename
        path = Path(self.archive.filename).absolute()
        return partial, (_open_in_zip, path, path.stat().st_mtime_ns, self.info)


def _open_in_zip(path: Path, version: int, info: zipfile.ZipInfo) -> IO[bytes]:
    return _zip_at(path, version).open(info)


@lru_cache(1)
def _zip_at(path: Path, version: int) -> zipfile.ZipFile:
    """A class's download is listed once, and not for each person."""
    return zipfile.ZipFile(path)


def _from_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[Member]:
    name = info.filename.replace("\\", "/")
    garbled = False
    if not info.flag_bits & 0x800:
        try:
            name = name.encode("cp437").decode()  # macOS writes UTF-8 names and does not mark them so
        except UnicodeError:
            garbled = True
    if len(name) > LONGEST_IN_ZIP:  # patterns are matched against it, and no system could unpack it
        yield _refused(_normal(name[:LONGEST_PATH].lstrip("/.")), "a file's name is too long")
        return
    path = _normal(name)
    if PureWindowsPath(name).anchor or ".." in path.parts:
        raise BadBot("the zip has a path that leaves the bot's folder")
    if name.endswith("/") or not path.parts or any(map(is_clutter, path.parts)):
        return
    if stat.S_ISLNK(info.external_attr >> 16):
        yield _refused(path, f"{clean_name(name)} in the zip is a link")
    elif info.flag_bits & 1:
        yield _refused(path, "the zip has a password; make it again without")
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on memory.
        yield _refused(path, "the zip's compression is not supported; use the usual one (deflate)")
    elif len(path.parts) > MOST_DEPTH:
        yield _refused(PurePosixPath(*path.parts[:MOST_DEPTH]), f"a path is over {MOST_DEPTH} folders deep")
    else:
        yield Member(path, _InZip(archive, info), info.compress_size, garbled, _when(info))


def _without_environments(members: list[Member]) -> Iterable[Member]:
    marked = {
        member.path.parts[:depth]
        for member in members
        for depth, part in enumerate(member.path.parts)
        if depth and part in ENVIRONMENT_MARKS
    }
    depths = {len(parts) for parts in marked}
    return (member for member in members if not any(member.path.parts[:depth] in marked for depth in depths))


def _normal(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _refused(path: PurePosixPath, why: str) -> Member:
    return Member(path, partial(_refuse, why))


def _refuse(why: str) -> NoReturn:
    raise BadBot(why)


def _require_at_most(entries: int, most: int) -> None:
    if entries > most:
        raise BadBot(f"it has over {most:,} files and folders")
