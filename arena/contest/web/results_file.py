"""The final as a file that anyone can verify. It is made when it is first asked for."""

import threading
from typing import IO

from arena.contest.contest import Contest, Refused
from arena.report.publishing import publish_run
from arena.scratch import scratch_folder

NO_ROOM = "The server has no room in its temporary folder to make the file. Tell the organiser."


class ResultsFile:
    """It is kept in a file with no name, so that it goes with the server, or when the result changes."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._lock = threading.Lock()
        self._made: dict[str, IO[bytes]] = {}

    def of(self, run: int, key: str) -> IO[bytes]:
        """`key` is the board's, so that a changed alias makes it anew."""
        try:
            made = self._made.get(key) or self._make(run, key)
            return open(f"/proc/self/fd/{made.fileno()}", "rb")  # with a position of its own
        except OSError:
            raise Refused(507, NO_ROOM) from None

    def keep_only(self, key: str) -> None:
        """An older one may name someone who has been erased."""
        self._made = {key: made} if (made := self._made.get(key)) else {}

    def _make(self, run: int, key: str) -> IO[bytes]:
        if not self._lock.acquire(blocking=False):  # or a crowd would take up all the site's threads
            raise Refused(503, "The file is being made. Try again in a moment.")
        try:
            with scratch_folder() as folder:
                publish_run(self._contest.database, run, None, folder / "results.zip", False, lambda *_: None)
                made = (folder / "results.zip").open("rb", buffering=0)
        finally:
            self._lock.release()
        self._made = {key: made}
        return made
