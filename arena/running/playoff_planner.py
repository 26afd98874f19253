"""Plans a play-off: whole stages of its ladder, for the finalists whose places are still open."""

from math import inf

from sqlite_utils import Database

from arena.errors import Tell
from arena.league.ladder import playoff_matches
from arena.league.position import Field, Position
from arena.league.schedule import Schedule, Stage
from arena.running.planner import Planner
from arena.scoring.playoff import LEAST_PLAYOFF_DEALS
from arena.store.recording import drop_stage
from arena.store.runs import Run
from arena.store.stages import schedules
from arena.store.standings import estimates, playoff_so_far
from arena.store.totals import keep_totals

TO_FINISH_SECONDS = 1


class PlayoffPlanner(Planner):
    """Its minutes include the trials. A stage that overruns them is dropped, unless it is the first."""

    def plan_first(self, db: Database, run: Run, field: Field, now: Position, tell: Tell) -> None:
        self._store_plan(db, run, field, now, playoff_matches)

    def plan_next(self, db: Database, run: Run, field: Field, last: Schedule, tell: Tell) -> bool:
        found = estimates(db, run)
        field = field._replace(entrants=playoff_so_far(db, run, found).unsettled)
        if not field.entrants:
            return False
        played = {seats: seats * int(found.over(found.rank_by, seats).deals.max()) for seats in found.sizes}
        goes_on = self._store_plan(db, run, field, Position(played, run.seconds, last=last), playoff_matches)
        if goes_on:
            keep_totals(db, run, schedules(db, run)[-1].stage)
        return goes_on

    def drops(self, db: Database, run: Run, played: Schedule) -> bool:
        if is_cut := run.matches < played.next_match - 1:
            drop_stage(db, run, played)
        return is_cut

    def cuts_short(self, run: Run, stage: Stage) -> bool:
        enough = stage.first_deal > LEAST_PLAYOFF_DEALS
        return enough and run.seconds > 60 * (run.league.minutes or inf) - TO_FINISH_SECONDS
