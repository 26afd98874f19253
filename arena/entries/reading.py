"""Reads a bot from a file, a folder or a zip."""

import codecs
import os
import posixpath
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, NamedTuple

from arena.entries.code import MAIN, BadBot, BotCode, clean_name, is_plain
from arena.errors import Tell

MB = 1_000_000
MOST_PACKED = 10 * MB
MOST_UNPACKED = 20 * MB
MOST_FILES = 1000
LONGEST_PATH = 250
TOOL_FOLDERS = {"__pycache__", "__MACOSX"}

Member = tuple[PurePosixPath, Callable[[], IO[bytes]]]


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in TOOL_FOLDERS or name in ("Thumbs.db", "desktop.ini")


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


def read_bots(paths: Sequence[Path], secrets: Iterable[Path], tell: Tell) -> Iterator[Reading]:
    """No bot's folder takes in another bot among `paths`, nor any of `secrets`."""
    roots = [root_of(path) for path in paths]
    hidden = {Path(os.path.realpath(path)) for path in (*filter(_is_bot, roots), *secrets)}
    for path, root in zip(paths, roots):
        name = clean_name(root.name if root.is_dir() else root.stem)
        try:
            # A bot.py that was dropped among other people's bots has no claim to their files.
            if path.name == MAIN and any(_is_bot(each) for each in root.iterdir() if each.name != MAIN):
                fix = "Rename it, or name its folder if all of that is one bot."
                tell(f"{path} lies among other bots, so it is taken alone, as {name}. {fix}")
                root = path
            yield Reading(path, name, BotCode(name, _unwrapped(_read(root, hidden))), None)
        except BadBot as error:
            yield Reading(path, name, None, str(error))
        except OSError as error:
            yield Reading(path, name, None, f"it cannot be read: {error.strerror or 'damaged file'}")


def _is_bot(path: Path) -> bool:
    with suppress(OSError):
        if path.suffix.lower() == ".py" and path.is_file():
            with path.open("rb") as file:
                return bool(re.search(rb"\bclass Bot\b", file.read(MB)))
        return path.suffix.lower() == ".zip" or (path / MAIN).exists()
    return False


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

    inside, seen = root.resolve(), 0
    for parent, folders, files in os.walk(inside, onerror=fail):
        folders[:] = wanted(parent, folders)
        for name in folders + wanted(parent, files):
            path = Path(parent, name)
            within, seen = _checked(PurePosixPath(path.relative_to(inside).as_posix())), seen + 1
            _check_count(seen)
            target = Path(os.path.realpath(path))
            own_file = path.is_file() and target.is_relative_to(inside) and target not in hidden
            if path.is_symlink() and not own_file:
                raise BadBot(f"{within} is a link, and not to one of the bot's own files")
            if path.is_file():
                yield within, partial(_open, path)
            elif not path.is_dir():
                raise BadBot(f"{within} is not an ordinary file")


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
        if PureWindowsPath(name).anchor or ".." in path.parts:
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
    folders, room = set[PurePosixPath](), MOST_UNPACKED
    for given, opener in members:
        path = _checked(given)
        folders.update(path.parents[:-1])
        _check_count(len(files) + len(folders) + 1)
        if path in files:
            raise BadBot(f"it has {path} twice")
        with opener() as file:
            files[path] = file.read(room + 1)
        room -= len(files[path])
        if room < 0:
            raise BadBot(f"it is over {MOST_UNPACKED // MB} MB")
    if clash := files.keys() & folders:
        raise BadBot(f"it has {min(clash)} as both a file and a folder")
    return files


def _checked(path: PurePosixPath) -> PurePosixPath:
    text = unicodedata.normalize("NFC", str(path))
    if not all(map(is_plain, text)) or len(text.encode()) > LONGEST_PATH:
        raise BadBot(f"a file's path is not plain text of at most {LONGEST_PATH} bytes")
    return PurePosixPath(text)


def _check_count(entries: int) -> None:
    if entries > MOST_FILES:
        raise BadBot(f"it has over {MOST_FILES:,} files and folders")


def _unwrapped(files: dict[PurePosixPath, bytes]) -> dict[str, bytes]:
    """From the folder that holds all the code, whatever was wrapped round it."""
    modules = sorted(path for path in files if path.suffix.lower() == ".py")
    top = posixpath.commonpath([path.parent for path in modules]) if modules else ""
    inner = {
        str(path.relative_to(top)): content for path, content in files.items() if path.is_relative_to(top)
    }
    if MAIN not in inner:
        found = f", only {', '.join(map(str, modules[:3]))}" if modules else ""
        raise BadBot(f"it has no {MAIN} at its top{found}")
    if inner[MAIN].startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise BadBot("it is saved as UTF-16, which Python cannot read; save it as UTF-8")
    return inner
