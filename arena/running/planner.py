"""How a run's stages are planned. Each choice follows from what is stored, so resuming is exact."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from sqlite_utils import Database

from arena.errors import Tell
from arena.league.ladder import is_out_of_time, may_stop
from arena.league.league import League
from arena.league.position import Field, Position
from arena.league.schedule import Schedule, Stage
from arena.league.seeds import workers_in
from arena.league.stages import plan_stage
from arena.store import stages
from arena.store.runs import Run, set_plan

Matches = dict[int, int]  # in a stage, for each bot, by table size
Sizing = Callable[[League, Field, Position], Matches]
Pacing = Callable[[Sizing, League, Field, Position], Matches]


def by_the_clock(wanted: Sizing, league: League, field: Field, now: Position) -> Matches:
    matches = wanted(league, field, now)
    return {} if may_stop(league, now) and is_out_of_time(league, field, now, matches) else matches


class Planner(ABC):
    def __init__(self, pacing: Pacing = by_the_clock) -> None:
        """`pacing` has the last word on each stage. `verify` gives one that asks the published file."""
        self._pacing = pacing

    @abstractmethod
    def plan_first(self, db: Database, run: Run, field: Field, now: Position, tell: Tell) -> None:
        """Once the bots have been tried."""

    @abstractmethod
    def plan_next(self, db: Database, run: Run, field: Field, last: Schedule, tell: Tell) -> bool:
        """Gives whether there is another stage."""

    def cuts_short(self, run: Run, stage: Stage) -> bool:
        """Whether to give the stage up."""
        return False

    def drops(self, db: Database, run: Run, played: Schedule) -> bool:
        """Takes back a stage that was given up, and gives whether it was one."""
        return False

    def _store_plan(self, db: Database, run: Run, field: Field, now: Position, wanted: Sizing) -> bool:
        """Gives whether there is a stage."""
        league = run.league
        planned = run.matches
        matches = self._pacing(wanted, league, field, now)
        if matches:
            stage = plan_stage(league, field, matches, now, workers_in(run.seed))
            stages.add_stage(db, run, stage)
            planned += Schedule(league, run.seed, field.entrants, field.house, stage).matches
        if not (league.precision or league.minutes):
            for seats, in_stage in matches.items():
                later = league.matches_per_bot - now.played[seats] - in_stage
                planned += later * len(field.entrants) // seats
        set_plan(db, run, league, planned)
        return bool(matches)
