"""A bot as a name and its files, apart from where they were found."""

import re
import unicodedata
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError

MAIN = "bot.py"
LONGEST_NAME = 100
FROM_NOTEBOOK = b"# The code cells of a notebook.\n"
CELL = "# %% cell "  # starts each of them, with its number


class BadBot(InputError):
    """The files cannot be a bot. The message is for its author, and has none of the organiser's paths."""


class BotCode(NamedTuple):
    name: str
    files: dict[str, bytes]  # by path within the bot; a bot of one file has it as MAIN

    @property
    def manifest(self) -> dict[str, str]:
        return {path: sha256(self.files[path]).hexdigest() for path in sorted(self.files)}

    @property
    def sha256(self) -> str:
        """What `sha256sum` gives for a bot of one file. For more, the hash of its output for them all."""
        manifest = self.manifest
        if len(manifest) == 1:
            return manifest[MAIN]
        return sha256(
            "".join(f"{digest}  {path}\n" for path, digest in manifest.items()).encode()
        ).hexdigest()

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))

    def write_to(self, folder: Path) -> None:
        write_files(folder, self.files)

    def as_its_author_knows(self, text: str, copy: Path) -> str:
        """A traceback without the path of the copy that ran, and with a notebook's own cells."""
        main = self.files[MAIN]
        if main.startswith(FROM_NOTEBOOK):
            frame = rf'"{re.escape(str(copy / MAIN))}", line (\d{{1,9}})'
            text = re.sub(frame, lambda found: f'"{self.name}.ipynb", {_in_cell(main, int(found[1]))}', text)
        if len(self.files) == 1:
            text = text.replace(str(copy / MAIN), f"{self.name}.py")
        return text.replace(str(copy), self.name)


def _in_cell(module: bytes, line: int) -> str:
    for above, text in enumerate(reversed(module.split(b"\n", line)[: line - 1]), 1):
        if text.startswith(CELL.encode()):
            return f"cell {text[len(CELL) :].decode(errors='replace')}, line {above}"
    return f"line {line}"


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
