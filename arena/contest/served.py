"""What the leagues that have been served mean for any other command."""

from arena.contest.store import contests, uploads, versions
from arena.contest.store.setbacks import setbacks
from arena.entries.faults import Objection
from arena.league.file import LeagueFile
from arena.running.contests import Contests
from arena.store.assignments import Assignment
from arena.store.submissions import Version


class ServedContests(Contests):
    def serving(self, file: LeagueFile) -> int | None:
        return contests.serving(self.db, file)

    def league_names(self) -> dict[int | None, str]:
        return contests.league_names(self.db)

    def league_bot_names(self) -> set[str]:
        return super().league_bot_names() | contests.own_bot_names(self.db)

    def passed_over(self, assignment: Assignment) -> set[int]:
        return versions.passed_over(self.db, assignment) if assignment.contest else set()

    def objections(self, assignment: Assignment) -> dict[int, Objection]:
        failed = setbacks(self.db, assignment.contest)
        return {submission: setback.objection for submission, setback in failed.items()}

    def entry_time(self, version: Version) -> tuple[str, int]:
        """Not when it was judged."""
        return uploads.arrival(self.db, version) or super().entry_time(version)

    def waiting_in(self, entrant: int) -> set[str]:
        return uploads.waiting_assignments(self.db, entrant)

    def note_withdrawal(self, assignment: Assignment, entrant: int) -> None:
        uploads.refuse_waiting(self.db, assignment, entrant, "the organiser withdrew it")
