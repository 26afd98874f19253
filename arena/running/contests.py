"""All that the core and the other products ask of contests."""

from sqlite_utils import Database

from arena import products
from arena.entries.faults import Objection
from arena.errors import Tell
from arena.league.file import LeagueFile
from arena.store.assignments import Assignment
from arena.store.contents import has_contest
from arena.store.entrants import played_bot_names
from arena.store.runs import Run
from arena.store.seals import Seal
from arena.store.submissions import Version


class Contests:
    """This one is for a database in which no league has been served."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def serving(self, file: LeagueFile) -> int | None:
        """The contest whose uploads play in this league."""
        return None

    def league_names(self) -> dict[int | None, str]:
        """By contest."""
        return {}

    def league_bot_names(self) -> set[str]:
        """Of the bots that league files have named, whether played or only served."""
        return played_bot_names(self.db)

    def passed_over(self, assignment: Assignment) -> set[int]:
        """The submissions that give way to an earlier one."""
        return set()

    def objections(self, assignment: Assignment) -> dict[int, Objection]:
        """By submission, why it may not play."""
        return {}

    def entry_time(self, version: Version) -> tuple[str, int]:
        """When it reached the arena, to sort by."""
        return version.submitted, version.id

    def waiting_in(self, assignment: Assignment) -> set[int]:
        """The entrants with an upload that has yet to be tried."""
        return set()

    def with_final(self, assignment: Assignment) -> list[str]:
        """The names of those whose final has begun, and that would otherwise take its work."""
        return []

    def note_reinstatement(self, entrant: int, change: int) -> None:
        pass

    def finals_missed(self, entrant: int) -> list[int]:
        return []

    def note_versions(self, changed: list[int]) -> None:
        """These submissions have become versions, or ceased to be. Groups may have changed too."""

    def note_withdrawal(self, assignment: Assignment, entrant: int, change: int | None) -> None:
        pass

    def seal_on_the_board(self, file: LeagueFile, tell: Tell) -> Seal | None:
        return None

    def is_hidden(self, run: Run) -> bool:
        """Whether a frozen board keeps it from the public."""
        return False


def contests_of(db: Database) -> Contests:
    kind = products.load("contest.served").ServedContests if has_contest(db) else Contests
    contests: Contests = kind(db)
    return contests


def warn_if_hidden(db: Database, run: Run, tell: Tell) -> None:
    if run.assignment.contest and contests_of(db).is_hidden(run):
        tell(f"The contest's board is frozen, and does not show run {run.id}.")
