"""The cause and the cure, for errors that an honest bot meets only in the arena."""

import re
from collections.abc import Mapping

from arena.entries.file_types import JAVASCRIPT

LARGE_SCRIPT = 1_000_000  # bytes

# By what the last line of the traceback says.
HINTS = {
    r"^ModuleNotFoundError: No module named '([\w.]{1,60})'": (
        "{} is not installed where the arena runs, nor among the bot's files; add it there, or do without"
    ),
    r"^SyntaxError: \(unicode error\) 'utf-8'|^SyntaxError: .*encoding|^UnicodeDecodeError": (
        "a file is not saved as UTF-8; save it again as that"
    ),
    r"cannot cache function": "numba's cache=True writes files, which a bot cannot; remove it",
    r"can't start new thread": "it is out of memory, or the machine is at its limit on processes (ulimit -u)",
    r"^AttributeError: .*get attribute '(\w{1,60})' on <module '(?:bot|__main__)'": (
        "its pickle needs {} from the script that saved it; "
        "define or import that in the bot's main file, before anything loads the pickle"
    ),
    r"^FileNotFoundError": "a bot can open only the files that were entered with it, by relative paths",
    r"View' (?:object )?has no (?:len|attribute '(?:features|answers_for|action_masks)')": (
        "it was given one view; a bot that expects arrays needs batched = True"
    ),
    r"^PermissionError(?!.*when it is confined)": (
        "a bot can read only its own files, and cannot write any, start processes or use the network"
    ),
}


def hint(traceback: str) -> str:
    """To put after a fault's summary."""
    last = traceback.rpartition("\n")[2]
    for pattern, words in HINTS.items():
        if found := re.search(pattern, last):
            return f" ({words.format(*found.groups())})"
    return ""


def hint_for_files(files: Mapping[str, bytes]) -> str:
    """For a bot that died as it loaded. The parser of scripts crashes when it is out of memory."""
    if any(path.endswith(JAVASCRIPT) and len(source) > LARGE_SCRIPT for path, source in files.items()):
        return ", perhaps as a script of over a megabyte needs too much memory; keep large tables in JSON"
    return ""
