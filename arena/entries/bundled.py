"""The bots that come with the arena. A wheel has them inside the package, and a checkout beside it."""

from hashlib import sha256
from pathlib import Path

import arena
from arena.entries.code import MAIN, BotCode
from arena.errors import ArenaError


def _hashes() -> dict[Path, str]:
    """By file, as it was shipped. A file that someone has added to their folder is not one of them."""
    package = Path(arena.__file__).parent
    folder = package / "bundled" if (package / "bundled").is_dir() else package.parent / "bots"
    lines = map(str.split, (package / "bundled.sha256").read_text().splitlines())
    found = {folder / name: digest for digest, name in lines if (folder / name).is_file()}
    if not found:
        raise ArenaError(f"the bundled bots are missing from {folder}; put them back, or install again")
    return found


def _code_at(path: Path) -> BotCode:
    return BotCode(path.stem, {MAIN: path.read_bytes()})


def bundled_bots() -> list[BotCode]:
    """As they are now, with any edits."""
    return list(map(_code_at, _hashes()))


def unedited_bots() -> list[BotCode]:
    """Only these may play unconfined, being the arena's own code."""
    found = []
    for path, digest in _hashes().items():
        code = _code_at(path)
        if sha256(code.files[MAIN].replace(b"\r\n", b"\n")).hexdigest() == digest:  # git may write CRLF
            found.append(code)
    return found
