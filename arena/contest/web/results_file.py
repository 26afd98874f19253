"""The final as a file that anyone can verify. It is made when it is first asked for."""

import tempfile
import threading
from functools import cached_property
from pathlib import Path

from arena.contest.contest import Contest, Refused
from arena.report.publishing import publish_run

NO_ROOM = "The server has no room in its temporary folder to make the file. Tell the organiser."


class ResultsFile:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._lock = threading.Lock()

    @cached_property
    def _folder(self) -> "tempfile.TemporaryDirectory[str]":
        return tempfile.TemporaryDirectory(prefix="arena-")  # which goes when the server does

    def of(self, run: int, key: str) -> Path:
        """`key` is the board's, so that a changed alias makes it anew."""
        try:
            return self._made(run, key)
        except OSError:
            raise Refused(507, NO_ROOM) from None

    def _made(self, run: int, key: str) -> Path:
        path = Path(self._folder.name, f"{key}.zip")
        if not path.exists():
            if not self._lock.acquire(blocking=False):  # or a crowd would take up all the site's threads
                raise Refused(503, "The file is being made. Try again in a moment.")
            try:
                publish_run(self._contest.database, run, None, path, False, lambda *_: None)
            finally:
                self._lock.release()
        return path
