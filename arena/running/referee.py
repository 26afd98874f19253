"""The decisions of a run: who is entered, and after each stage, who plays on.

Each is made in one transaction, from what is stored, so an interruption changes none of them.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

from sqlite_utils import Database

from arena.entries.faults import BotStats, Objection
from arena.errors import ArenaError, Tell
from arena.league.position import Field, Position
from arena.league.schedule import Schedule
from arena.league.trial import TrialResult
from arena.running.planner import Planner
from arena.scoring.standings import NOT_ENTERED
from arena.store import entries as stored
from arena.store import stages
from arena.store.database import transaction
from arena.store.runs import Run, add_seconds, find_run


class RunFailed(ArenaError):
    """Resuming would not help."""

    def __str__(self) -> str:
        return f"{self.args[0]}; `arena faults` shows more"


def enter(
    db: Database, run: Run, planner: Planner, tried: Mapping[int, TrialResult], seconds: float, tell: Tell
) -> None:
    """Leave out those that failed their trials, and plan the first stage. `tried` is by bot."""
    with transaction(db):
        if find_run(db, run.id).planned_matches is not None:
            return
        add_seconds(db, run, seconds)
        wary = False
        for bot, result in tried.items():
            if objection := _why_not_entered(result.stats):
                stored.leave_out(db, run, bot, objection, result.stats.examples)
            else:
                stored.admit(db, run, bot, result.resource_use)
                wary |= result.stats.faults > 0
        failure = _why_nobody_plays(stored.entries(db, run), run.league.gauntlet)
        field = _field(db, run)
        if not failure and field.largest_table(run.league) < 2:
            failure = "all the bots that can play are of one team"
        if not failure:
            last = next(reversed(stages.schedules(db, run)), None)
            now = Position(dict.fromkeys(run.league.seats, 0), seconds, last=last, wary=wary)
            planner.plan_first(db, run, field, now, tell)
    if failure:
        raise RunFailed(failure)


def _why_not_entered(stats: BotStats) -> Objection | None:
    if stats.fatal:
        return stats.fatal.objection
    return stats.too_many_faults() if stats.faults >= stats.decisions else None


def _why_nobody_plays(field: Sequence[stored.StoredEntry], gauntlet: bool) -> str | None:
    out = [entry for entry in field if entry.status == NOT_ENTERED]
    for entry in out:
        if entry.house:
            return f"the house bot {entry.name} cannot play: {entry.reason}"
    if sum(not entry.house for entry in field) - len(out) < (1 if gauntlet else 2):
        return f"too few bots can play ({'; '.join(f'{entry.name}: {entry.reason}' for entry in out[:5])})"
    return None


def review(db: Database, run: Run, planner: Planner, played: Schedule, tell: Tell) -> bool:
    """Retire the disqualified, and plan what is left. Gives whether anything is."""
    with transaction(db):
        run = find_run(db, run.id)
        bots = stored.entries(db, run)
        if stages.schedules(db, run)[-1].stage.number > played.stage.number:
            return True
        for bot, reason in stored.disqualified(db, run).items():
            if bots[bot].house:
                raise RunFailed(f"the house bot {bots[bot].name} was disqualified: {reason}")
            stored.disqualify(db, run, bot, reason)
        field = _field(db, run)
        if run.ended or not run.league.void_deals or planner.drops(db, run, played):
            return False
        can_play = field.entrants and field.largest_table(run.league) >= 2
        return bool(can_play) and planner.plan_next(db, run, field, played, tell)


def _field(db: Database, run: Run) -> Field:
    playing = [entry for entry in stored.entries(db, run) if entry.plays]
    teams = [
        (entry.team.casefold(), entry.bot) for entry in playing if entry.team and not run.league.gauntlet
    ]
    mates = [(first, second) for (team, first), (other, second) in combinations(teams, 2) if team == other]
    return Field(
        [entry.bot for entry in playing if not entry.house],
        [entry.bot for entry in playing if entry.house],
        [(pair.giver, pair.taker) for pair in stages.kept_apart(db, run)] + mates,
        stored.resource_use(db, run),
    )
