"""What the leagues that have been served mean for any other command."""

from pathlib import Path

from sqlite_utils import Database

from arena.contest import sealing
from arena.contest.contest import Contest, as_served, own_bots_of
from arena.contest.hosting import bar_if_left_out, was_left_out
from arena.contest.opening import open_contest
from arena.contest.store import contests, uploads, versions
from arena.contest.store.rounds import entrants_played, rounds_shown, rounds_with
from arena.contest.store.setbacks import setbacks
from arena.entries.faults import Objection
from arena.errors import InputError, Tell
from arena.league.field import playoff_house_of
from arena.league.file import LeagueFile
from arena.league.league import CONTEST_ROLES, Role
from arena.running.contests import Contests
from arena.running.in_play import current_versions, mark_those_out
from arena.running.roster import roster_of
from arena.scoring.standings import CannotWin
from arena.store import entrants
from arena.store.assignments import Assignment
from arena.store.database import files_of, path_of
from arena.store.entries import entries
from arena.store.runs import Run, league_before
from arena.store.seals import Seal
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

    def waiting_in(self, assignment: Assignment) -> set[int]:
        return uploads.waiting_entrants(self.db, assignment)

    def with_final(self, assignment: Assignment) -> list[str]:
        return contests.with_final(self.db, assignment)

    def note_reinstatement(self, entrant: int, change: int) -> None:
        uploads.wait_again(self.db, change)
        self._update_places(entrant)

    def note_versions(self, changed: list[int]) -> None:
        uploads.follow_versions(self.db, changed)
        roster = roster_of(self.db)
        for run in rounds_shown(self.db):
            superseded = roster.superseded(run.assignment)
            for entry in entries(self.db, run):
                is_regrouped = (entry.entrant in superseded) != (entry.cannot_win == CannotWin.WITHDRAWN)
                if entry.entrant and entry.submission and is_regrouped:
                    self._update_place(run, entry.entrant)
        for entrant in entrants_played(self.db, changed):
            self._update_places(entrant)

    def _update_places(self, entrant: int) -> None:
        for run in rounds_with(self.db, entrant):
            self._update_place(run, entrant)

    def _update_place(self, run: Run, entrant: int) -> None:
        mark_those_out(self.db, run, entrant)
        if run.role == Role.FINAL:
            bar_if_left_out(self.db, run.id, entrants.with_id(self.db, entrant))

    def finals_missed(self, entrant: int) -> list[int]:
        finals = (run for run in rounds_shown(self.db) if run.role == Role.FINAL and not run.set_aside)
        who = entrants.with_id(self.db, entrant)
        in_play = (run for run in finals if entrant in current_versions(self.db, run.assignment, entrant))
        return [run.id for run in in_play if was_left_out(self.db, run.id, who)]

    def note_withdrawal(self, assignment: Assignment, entrant: int, change: int | None) -> None:
        uploads.refuse_waiting(self.db, assignment, entrant, change)
        for run in rounds_with(self.db, entrant):
            mark_those_out(self.db, run, entrant)

    def seal_on_the_board(self, file: LeagueFile, tell: Tell) -> Seal | None:
        number = self.serving(file)
        if number is None:
            return None
        seal, upcoming = sealing.on_the_board(self.db, number), sealing.current(self.db, number)
        if not (seal and upcoming):
            raise InputError(f"{file.league.name} is a contest, and gets its seal when `arena serve` starts")
        database = path_of(self.db)
        house = playoff_house_of(served := as_served(file), files_of(database), tell)
        contest = Contest(number, database, served, own_bots_of(database, file, tell), house)
        facts = contests.facts(self.db, number)
        keeps_its_final = contest.closed and (facts.final or facts.final_in_hand)
        if not keeps_its_final:
            if why := sealing.why_renew(self.db, contest, [] if contest.closed else None):
                raise InputError(
                    f"{file.path} has changed, and its contest needs another seal, as {why}. "
                    f"Put the file back, or start `arena serve` again, which draws one"
                )
            return upcoming
        if upcoming != seal:
            tell(f"The final that was played had this one. Its next playing will have {upcoming.commitment}.")
        return seal

    def is_hidden(self, run: Run) -> bool:
        run = league_before(self.db, run)
        since = run.assignment.contest and contests.facts(self.db, run.assignment.contest).frozen_since
        if not since or run.role not in CONTEST_ROLES:
            return False
        return run.role == Role.FINAL or (run.finished or since) >= since


def seal_before_serving(db: Database, database: Path, file: LeagueFile, tell: Tell) -> None:
    """Begins the contest, so that it has the seal that its board will show."""
    open_contest(db, database, file, own_bots_of(database, file, tell), tell)
