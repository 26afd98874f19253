"""What goes wrong outside the database, and so cannot be written into it."""

from contextlib import suppress
from pathlib import Path

from arena.contest.contest import Contest, read_about
from arena.contest.uploads import disk_is_full
from arena.errors import ArenaError, InputError
from arena.league.field import MOST_IN_GAUNTLET, find_paths
from arena.store.database import files_of


class Watch:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._stamps = self._stamp()
        self.warnings: list[str] = []

    def _stamp(self) -> dict[Path, bytes]:
        """Of the league file and its bots."""
        file = self._contest.file
        stamps = {}
        with suppress(ArenaError, OSError):
            stamps[file.path] = file.path.read_bytes()
            secrets = files_of(self._contest.database)
            for key in ("house", "bots"):
                for path in find_paths(file, key, MOST_IN_GAUNTLET, secrets, lambda _: None):
                    stamps[path] = b"%d" % path.stat().st_mtime_ns
        return stamps

    def look(self) -> list[str]:
        """Gives the warnings that are new."""
        now = self._stamp()
        changed = sorted(
            path for path in now.keys() | self._stamps.keys() if now.get(path) != self._stamps.get(path)
        )
        warnings = [
            f"{path} has changed. To use it, stop the server and start it again." for path in changed[:1]
        ]
        try:
            read_about(self._contest.file)
        except (InputError, OSError) as error:
            warnings.append(f"The About page cannot be shown. {error}")
        if disk_is_full(self._contest):
            warnings.append("The disk is nearly full, so uploads are being refused. Free some space.")
        new = [warning for warning in warnings if warning not in self.warnings]
        self.warnings = warnings
        return new
