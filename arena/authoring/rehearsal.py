"""Makes an unconfined bot fail where a confined one would, so that its author finds out. It is no guard."""

import os
import sys
from typing import Any

from arena.python import libraries, use_as_scratch

WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
# By Python's audit events.
FORBIDDEN = {
    "change files": "os.mkdir os.remove os.rename os.rmdir os.link os.symlink os.truncate os.chmod",
    "use the network or asyncio": "socket.__new__ socket.getaddrinfo socket.gethostbyname",
    "start a process": """subprocess.Popen os.system os.fork os.forkpty os.exec os.posix_spawn os.spawn
        os.startfile _winapi.CreateProcess""",
}
SYSTEM = ("/etc", "/usr", "/sys", "/proc", "/dev", "/lib", "/System", "/Library")  # which libraries read


def rehearse_confinement(folder: str) -> None:
    forbidden = {event: what for what, events in FORBIDDEN.items() for event in events.split()}
    places = [folder, *map(str, libraries()), *SYSTEM, os.environ.get("SYSTEMROOT", folder)]
    readable = tuple(
        os.path.normcase(os.path.join(way(place), ""))
        for place in places
        for way in (os.path.abspath, os.path.realpath)
    )
    use_as_scratch(folder)

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        what = forbidden.get(event)
        if (
            event == "sqlite3.connect"
            and ":memory:" not in str(arguments[0])
            and not os.path.exists(arguments[0])
        ):
            what = "write a database" if arguments[0] and "mode=" not in str(arguments[0]) else None
        if event == "open" and not isinstance(arguments[0], int) and arguments[0] != os.devnull:
            path = os.fsdecode(arguments[0])
            if arguments[2] & WRITING:
                what = f"write {path}"
            elif os.path.exists(path) and not os.path.normcase(os.path.abspath(path)).startswith(readable):
                what = f"read {path}, which is not one of its own files"
        if what:
            raise PermissionError(f"this will fail when it is confined, as in a league: a bot cannot {what}")

    sys.addaudithook(watch)
