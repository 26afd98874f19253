"""How a run's stages are planned. Each choice follows from what is stored, so resuming is exact."""

from typing import Protocol

from sqlite_utils import Database

from arena.errors import Tell
from arena.league.position import Field, Position
from arena.league.schedule import Schedule, Stage
from arena.league.seeds import workers_in
from arena.league.stages import plan_stage
from arena.store import stages
from arena.store.runs import Run, set_plan


class Planner(Protocol):
    def plan_first(self, db: Database, run: Run, field: Field, now: Position, tell: Tell) -> None:
        """Once the bots have been tried."""

    def plan_next(self, db: Database, run: Run, field: Field, last: Schedule, tell: Tell) -> bool:
        """Gives whether there is another stage."""

    def cuts_short(self, run: Run, stage: Stage) -> bool:
        """Whether to leave the rest of the stage unplayed."""


def store_plan(db: Database, run: Run, field: Field, now: Position, matches: dict[int, int]) -> bool:
    """A stage of so many `matches` for each bot, by table size. Gives whether that is any."""
    league = run.league
    planned = run.matches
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
