"""Reads a file that a person has typed or saved."""

from pathlib import Path

from arena.errors import InputError


def read_text(path: Path, most_bytes: int, too_large: str, how_to_save: str) -> str:
    """The last two arguments end the messages for a file that is too large, and for one that is not UTF-8."""
    if path.stat().st_size > most_bytes:
        raise InputError(f"{path}: is over {too_large}")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise InputError(f"{path}: is not UTF-8 text; {how_to_save}") from None
