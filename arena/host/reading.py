"""Reads a bot from a file, a folder or a zip."""

import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from arena.host.code import MAIN, BadBot, BotCode, clean_name, is_plain

MB = 1_000_000
MOST_PACKED = 10 * MB
MOST_UNPACKED = 20 * MB
MOST_FILES = 1000
LONGEST_PATH = 250
TOOL_FOLDERS = {"__pycache__", "__MACOSX"}

Member = tuple[PurePosixPath, Callable[[], IO[bytes]]]


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in TOOL_FOLDERS


def is_no_hand_in(path: Path) -> bool:
    """What lies about in a folder of bots, for a glob to pass over."""
    return (
        is_clutter(root_of(path).name)
        or path.stem.lower() == "readme"
        or not TOOL_FOLDERS.isdisjoint(path.parts)
    )


def looks_like_bot(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".py", ".zip")


def root_of(path: Path) -> Path:
    """`ann/bot.py` stands for the folder `ann`."""
    path = Path(os.path.abspath(path))
    return path.parent if path.name == MAIN else path


class Reading(NamedTuple):
    path: Path
    name: str
    code: BotCode | None
    problem: str | None


def read_bots(paths: Sequence[Path], secrets: Iterable[Path] = ()) -> Iterator[Reading]:
    """No bot's folder takes in another of `paths`, nor any of `secrets`."""
    roots = [root_of(path) for path in paths]
    hidden = {Path(os.path.realpath(path)) for path in (*roots, *secrets)}
    crowded = {root.parent for root in roots}
    for path, root in zip(paths, roots):
        name = clean_name(root.name if root.is_dir() else root.stem)
        try:
            # A bot.py among other people's bots is one file, with no claim to the folder.
            files = _read(path if path.name == MAIN and root in crowded else root, hidden)
            yield Reading(path, name, BotCode(name, _unwrapped(files)), None)
        except BadBot as error:
            yield Reading(path, name, None, str(error))
        except OSError as error:
            yield Reading(path, name, None, f"it cannot be read: {error.strerror or 'damaged file'}")


def _read(root: Path, hidden: Collection[Path]) -> dict[PurePosixPath, bytes]:
    if root.is_symlink():
        raise BadBot("it is a link; use the file or folder itself")
    if root.is_dir():
        return _collect(_folder_members(root, hidden))
    if root.suffix.lower() == ".zip" and root.is_file():
        return _read_zip(root)
    if root.suffix.lower() == ".py" and root.is_file():
        return _collect([(PurePosixPath(MAIN), partial(_open, root))])
    raise BadBot("it is not a .py file, a folder or a .zip" if root.exists() else "there is no such file")


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _folder_members(root: Path, hidden: Collection[Path]) -> Iterator[Member]:
    def wanted(parent: str, names: list[str]) -> list[str]:
        return sorted(name for name in names if not is_clutter(name) and Path(parent, name) not in hidden)

    def fail(error: OSError) -> None:
        raise error

    inside = root.resolve()
    for parent, folders, files in os.walk(inside, onerror=fail):
        folders[:] = wanted(parent, folders)
        for name in folders + wanted(parent, files):
            path = Path(parent, name)
            within = PurePosixPath(path.relative_to(inside))
            target = Path(os.path.realpath(path))
            own_file = path.is_file() and target.is_relative_to(inside) and target not in hidden
            if path.is_symlink() and not own_file:
                raise BadBot(f"{clean_name(str(within))} is a link, and not to one of the bot's own files")
            if path.is_file():
                yield within, partial(_open, path)
            elif not path.is_dir():
                raise BadBot(f"{clean_name(str(within))} is not an ordinary file")


def _read_zip(path: Path) -> dict[PurePosixPath, bytes]:
    if path.stat().st_size > MOST_PACKED:
        raise BadBot(f"the zip is over {MOST_PACKED // MB} MB")
    try:
        with zipfile.ZipFile(path) as archive:
            return _collect(_zip_members(archive))
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeError, NotImplementedError, OverflowError):
        raise BadBot("it is not a zip, or is damaged") from None


def _zip_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if not member.flag_bits & 0x800:
            with suppress(UnicodeError):  # macOS writes UTF-8 names and does not mark them so
                name = name.encode("cp437").decode()
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts:
            raise BadBot("the zip has a path that leaves the bot's folder")
        if name.endswith("/") or not path.parts or any(map(is_clutter, path.parts)):
            continue
        if stat.S_ISLNK(member.external_attr >> 16):
            raise BadBot(f"{clean_name(name)} in the zip is a link")
        if member.flag_bits & 1:
            raise BadBot("the zip has a password")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory.
            raise BadBot("the zip's compression is not supported; use the usual one (deflate)")
        yield path, partial(archive.open, member)


def _collect(members: Iterable[Member]) -> dict[PurePosixPath, bytes]:
    files: dict[PurePosixPath, bytes] = {}
    room = MOST_UNPACKED
    for given, opener in members:
        path = PurePosixPath(unicodedata.normalize("NFC", str(given)))
        if not all(map(is_plain, str(path))) or len(str(path).encode()) > LONGEST_PATH:
            raise BadBot(f"a file's path is not plain text of at most {LONGEST_PATH} bytes")
        if len(files) == MOST_FILES:
            raise BadBot(f"it has over {MOST_FILES:,} files")
        if path in files:
            raise BadBot(f"it has {path} twice")
        with opener() as file:
            files[path] = file.read(room + 1)
        room -= len(files[path])
        if room < 0:
            raise BadBot(f"it is over {MOST_UNPACKED // MB} MB")
    if clash := files.keys() & {folder for path in files for folder in path.parents}:
        raise BadBot(f"it has {min(clash)} as both a file and a folder")
    return files


def _unwrapped(files: dict[PurePosixPath, bytes]) -> dict[str, bytes]:
    """Without the folders that were wrapped round all of the files."""
    top = os.path.commonpath([path.parent for path in files]) if files else ""
    inner = {str(path.relative_to(top)): content for path, content in files.items()}
    if MAIN not in inner:
        raise BadBot(f"it has no {MAIN} at its top")
    return inner
