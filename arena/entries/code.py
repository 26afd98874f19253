"""A bot as a name and its files, apart from where they were found."""

import unicodedata
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError

MAIN = "bot.py"
LONGEST_NAME = 100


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
        """A traceback without the path of the copy that ran."""
        if len(self.files) == 1:
            text = text.replace(str(copy / MAIN), f"{self.name}.py")
        return text.replace(str(copy), self.name)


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
