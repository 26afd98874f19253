"""Plans a league: so many matches for each bot, or as many as a precision or a time calls for."""

from math import inf

import numpy as np
from sqlite_utils import Database

from arena.errors import Tell
from arena.league.league import League
from arena.league.position import Field, Position
from arena.league.schedule import Schedule
from arena.league.stages import matches_to_play
from arena.running.parting import part_colluders
from arena.running.planner import Planner
from arena.store.blocks import deals_that_count
from arena.store.habits import clear_habits
from arena.store.runs import Run, excuse_time_so_far, find_run
from arena.store.standings import estimates

LONG_SECONDS = 1200


class LeaguePlanner(Planner):
    def plan_first(self, db: Database, run: Run, field: Field, now: Position, tell: Tell) -> None:
        excuse_time_so_far(db, run)  # trials do not count against `minutes`
        league = _shrunk(run.league, field, tell)
        # Where all the scores were carried over from another run, there is nothing to play.
        now = now._replace(played=dict.fromkeys(league.seats if field.entrants else [], 0), seconds=0)
        self._store_plan(db, run._replace(league=league), field, now, matches_to_play)

    def plan_next(self, db: Database, run: Run, field: Field, last: Schedule, tell: Tell) -> bool:
        """Parts those who collude, and makes up any deals that have become void."""
        voided = not run.league.gauntlet and (
            part_colluders(db, run, field, tell) or field.entrants != last.stage.field
        )
        if voided:
            excuse_time_so_far(db, run)
            run = find_run(db, run.id)
        league = _shrunk(run.league, field, tell)
        run = run._replace(league=league)
        now = _position(db, run, field, last)._replace(pace_known=not voided)
        if league.precision and last.stage.number == 1:
            _warn_if_long(league, now, tell)
        wants_more = now.margin > league.precision if league.precision else league.minutes
        if wants_more and min(now.played.values()) >= league.matches_per_bot:
            tell("It stopped at matches_per_bot, which is the most to play; remove that to play on.")
        goes_on = self._store_plan(db, run, field, now, matches_to_play)
        if voided and goes_on:
            clear_habits(db, run)
        return goes_on


def _warn_if_long(league: League, now: Position, tell: Tell) -> None:
    growth = (now.margin / (league.precision or inf)) ** 2
    growth = min(growth, league.matches_per_bot / max(min(now.played.values()), 1))
    seconds = min(now.seconds * growth, 60 * (league.minutes or inf))
    if seconds > LONG_SECONDS:
        time = f"{seconds / 3600:,.1f} hours" if seconds > 5400 else f"{seconds / 60:.0f} minutes"
        tell(
            f"At this pace, precision = {league.precision:g} will take about {time}. To name the winners, "
            "a shorter league and `arena playoff` are far quicker. Ctrl-C stops it."
        )


def _shrunk(league: League, field: Field, tell: Tell) -> League:
    most = field.largest_table(league)
    if most < max(league.seats):
        tell(f"Only {most} bots can sit together, so no table has more seats than that.")
    return league.for_field_of(most)


def _position(db: Database, run: Run, field: Field, last: Schedule) -> Position:
    read = deals_that_count(db, run)
    played = {}
    league = run.league
    for seats in league.seats:
        deals = np.zeros(len(field.resource_use), np.int64)
        for scores in read(seats):
            deals += np.bincount(scores.samples(league.measure).each_bot.ravel(), minlength=len(deals))
        played[seats] = seats * int(deals[field.entrants].min())
    margins = estimates(db, run).over(league.measure).margin()[field.entrants] if league.precision else inf
    return Position(
        played,
        run.seconds - run.excused_seconds,
        league.measure.points * float(np.nan_to_num(margins, nan=inf).max()),
        last,
    )
