"""A bot as a name and its files, apart from where they were found."""

import re
import unicodedata
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.errors import InputError

MAIN = "bot.py"
WASM = "bot.wasm"
WRITTEN_MAIN = "written_bot"  # the module that a bot.py becomes, where the notebook itself is the bot
MAINS = (MAIN, "bot.js", WASM)  # a bot's main file is the first of these that it has
MAIN_WAS = "bot.js.name"  # has the name of a JavaScript main file, where an import depends on it
SOURCES = (".py", ".js")
LONGEST_NAME = 100
FROM_NOTEBOOK = b"# The code cells of a notebook.\n"
CELL = "# %% cell "  # starts each of them, with its number


class BadBot(InputError):
    """The files cannot be a bot. The message is for its author, and has none of the organiser's paths."""


class BotCode(NamedTuple):
    name: str
    files: dict[str, bytes]  # by path within the bot; its main file is one of MAINS

    @property
    def main(self) -> str:
        return next(main for main in MAINS if main in self.files)

    @property
    def manifest(self) -> dict[str, str]:
        return {path: sha256(self.files[path]).hexdigest() for path in sorted(self.files)}

    @property
    def sha256(self) -> str:
        return hash_of(self.manifest)

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))

    def write_to(self, folder: Path) -> None:
        write_files(folder, self.files)

    def as_its_author_knows(self, text: str, copy: Path) -> str:
        """A traceback without the path of the copy that ran, and with a notebook's own cells."""
        main = self.files[self.main]
        if main.startswith(FROM_NOTEBOOK):
            frame = rf'"{re.escape(str(copy / MAIN))}", line (\d{{1,9}})'
            text = re.sub(frame, lambda found: f'"{self.name}.ipynb", {_in_cell(main, int(found[1]))}', text)
        if len(self.files) == 1:
            text = text.replace(str(copy / self.main), self.name + PurePosixPath(self.main).suffix)
        return text.replace(str(copy), self.name)


def _in_cell(module: bytes, line: int) -> str:
    for above, text in enumerate(reversed(module.split(b"\n", line)[: line - 1]), 1):
        if text.startswith(CELL.encode()):
            return f"cell {text[len(CELL) :].decode(errors='replace')}, line {above}"
    return f"line {line}"


def hash_of(manifest: dict[str, str]) -> str:
    """What `sha256sum` gives for a bot of one file. For more, the hash of its output for them all."""
    if len(manifest) == 1:
        return next(iter(manifest.values()))
    return sha256("".join(f"{manifest[path]}  {path}\n" for path in sorted(manifest)).encode()).hexdigest()


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def is_plain(character: str) -> bool:
    """Not one that moves the cursor, hides text or turns it round. Some scripts need the two joiners."""
    return (
        unicodedata.category(character) not in ("Cc", "Cf", "Cs", "Zl", "Zp") or character in "\u200c\u200d"
    )


def clean_name(text: str) -> str:
    """One spelling however the name was typed or saved, with nothing in it that a terminal would obey."""
    composed = unicodedata.normalize("NFC", text).strip()
    return "".join(letter if is_plain(letter) else "\ufffd" for letter in composed)[:LONGEST_NAME]


def safe_file_name(name: str) -> str:
    """One that any system can hold, with room for an ending."""
    unsafe = r'(?i)[<>:"/\\|?*%]|^[.-]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).'
    safe = re.sub(unsafe, lambda found: f"%{ord(found[0]):X}", name)
    return safe.encode()[:240].decode(errors="ignore")


def write_new(folder: Path, files: dict[str, bytes]) -> None:
    """Write them all, or none if that would change a file that is there."""
    for name, content in files.items():
        path = folder / name
        if path.is_symlink() or (path.exists() and not (path.is_file() and path.read_bytes() == content)):
            raise InputError(f"{path} exists already; move it, or choose another folder")
    write_files(folder, files)
