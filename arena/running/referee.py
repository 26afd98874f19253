"""The decisions of a run: who is entered, and after each stage, who plays on and with whom.

Each is made in one transaction, from what is stored, so an interruption changes none of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import inf

import numpy as np
from sqlite_utils import Database

from arena.entries.faults import BotStats, Objection
from arena.errors import ArenaError, Tell
from arena.league.league import League, Role
from arena.league.schedule import Schedule
from arena.league.seeds import workers_in
from arena.league.stages import Field, Position, matches_to_play, plan_stage, playoff_matches
from arena.league.trial import TrialResult
from arena.scoring.collusion.by_decisions import favours
from arena.scoring.collusion.by_draws import Evidence, find_feeding
from arena.scoring.collusion.by_results import suspects
from arena.scoring.standings import NOT_ENTERED
from arena.store import entries as stored
from arena.store import stages
from arena.store.blocks import deals_that_count
from arena.store.database import transaction
from arena.store.habits import clear_habits
from arena.store.matches import matches_of_pairs
from arena.store.runs import Run, add_seconds, excuse_time_so_far, find_run, set_plan
from arena.store.standings import estimates, playoff_so_far

DEALS_TO_READ = 200  # of a suspect's, with its rival and without
LONG_SECONDS = 1200


class RunFailed(ArenaError):
    """Resuming would not help."""

    def __str__(self) -> str:
        return f"{self.args[0]}; `arena faults` shows more"


def enter(db: Database, run: Run, tried: Mapping[int, TrialResult], seconds: float, tell: Tell) -> None:
    """Leave out those that failed their trials, and plan the first stage. `tried` is by bot."""
    with transaction(db):
        if find_run(db, run.id).planned_matches is not None:
            return
        add_seconds(db, run, seconds)
        if run.role != Role.PLAYOFF:  # whose minutes are a promise
            excuse_time_so_far(db, run)
            seconds = 0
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
            league = _shrunk(run.league, field, tell)
            played = dict.fromkeys(league.seats if field.entrants else [], 0)
            last = next(reversed(stages.schedules(db, run)), None)
            _plan(db, run, league, field, Position(played, seconds, last=last, wary=wary))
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


def review(db: Database, run: Run, played: Schedule, tell: Tell) -> bool:
    """Retire the disqualified, part those who feed, and plan what is left. Gives whether anything is."""
    with transaction(db):
        run, bots = find_run(db, run.id), stored.entries(db, run)
        if stages.schedules(db, run)[-1].stage.number > played.stage.number:
            return True
        for bot, reason in stored.disqualified(db, run).items():
            if bots[bot].house:
                raise RunFailed(f"the house bot {bots[bot].name} was disqualified: {reason}")
            stored.disqualify(db, run, bot, reason)
        field = _field(db, run)
        gauntlet = run.league.gauntlet
        if (
            not run.league.void_deals
            or run.ended
            or not field.entrants
            or field.largest_table(run.league) < 2
        ):
            return False
        if run.role == Role.PLAYOFF:
            return _plan_playoff(db, run, field, played)
        voided = not gauntlet and (
            _part_feeders(db, run, field, tell) or field.entrants != played.stage.field
        )
        if voided:
            excuse_time_so_far(db, run)
            run = find_run(db, run.id)
        league = _shrunk(run.league, field, tell)
        now = _position(db, run._replace(league=league), field, played)
        now = now._replace(pace_known=not voided)
        if league.precision and played.stage.number == 1:
            _warn_if_long(league, now, tell)
        wants_more = now.margin > league.precision if league.precision else league.minutes
        if wants_more and min(now.played.values()) >= league.matches_per_bot:
            tell("It stopped at matches_per_bot, which is the most to play; remove that to play on.")
        goes_on = _plan(db, run, league, field, now)
        if voided and goes_on:
            clear_habits(db, run)
        return goes_on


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


def _part_feeders(db: Database, run: Run, field: Field, tell: Tell) -> int:
    """Adds them to `field`. It looks again after each find, as a large gift can hide a smaller one."""
    sums = stages.gifts_in(db, run)
    before = len(field.apart)
    while len(field.entrants) > 2:
        known = len(field.apart)
        for evidence in find_feeding(sums, field.entrants, field.apart, run.league.rules):
            _part(db, run, field, evidence)
        if len(field.apart) == known:
            break
    if len(field.entrants) > 2:
        for evidence in _favours(db, run):
            _part(db, run, field, evidence)
    if len(field.apart) > before:
        tell(
            "Some bots are seated apart from here on, and the deals they shared are void. See `arena audit`."
        )
    return len(field.apart) - before


def _favours(db: Database, run: Run) -> Iterator[Evidence]:
    found = estimates(db, run)
    for seats in run.league.seats:
        if odd := suspects(found, seats, run.league.rules):
            pairs = [(suspect.giver, suspect.taker) for suspect in odd]
            yield from favours(
                *matches_of_pairs(db, run, seats, pairs, DEALS_TO_READ), odd, run.league.measure
            )


def _part(db: Database, run: Run, field: Field, evidence: Evidence) -> None:
    pair = evidence.giver, evidence.taker
    if pair not in field.apart and pair[::-1] not in field.apart and field.can_part(pair):
        stages.keep_apart(db, run, evidence)
        field.apart.append(pair)


def _plan_playoff(db: Database, run: Run, field: Field, last: Schedule) -> bool:
    if run.matches != run.planned_matches:  # its time ran out, and only a last stage may have gaps
        return False
    found = estimates(db, run)
    unsettled = playoff_so_far(db, run, found).unsettled
    played = {seats: seats * int(found.over(found.rank_by, seats).deals.max()) for seats in run.league.seats}
    now = Position(played, run.seconds, last=last)
    return bool(unsettled) and _plan(db, run, run.league, field._replace(entrants=unsettled), now)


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


def _plan(db: Database, run: Run, league: League, field: Field, now: Position) -> bool:
    plan = playoff_matches if run.role == Role.PLAYOFF else matches_to_play
    matches = plan(league, field, now)
    planned = run.matches
    if matches:
        stage = plan_stage(league, field, matches, now, workers_in(run.seed))
        stages.add_stage(db, run, stage)
        planned += Schedule(league, run.seed, field.entrants, field.house, stage).matches
    if not (league.precision or league.minutes):
        for seats, planned_now in matches.items():
            planned += (
                (league.matches_per_bot - now.played[seats] - planned_now) * len(field.entrants) // seats
            )
    set_plan(db, run, league, planned)
    return bool(matches)
