"""Which run marks come from. Where it could be either of two, this stops and lists them."""

from collections import defaultdict

from sqlite_utils import Database

from arena.errors import InputError, Tell, tell_nobody
from arena.league.league import Role
from arena.running.contests import warn_if_hidden
from arena.store.result import ResultState, result_of
from arena.store.runs import LeagueChoice, Run, all_runs, find_run
from arena.store.snapshot import summary

MARKED = (Role.LEAGUE, Role.REMARK, Role.FINAL)


def run_to_mark(db: Database, number: int | None, league: LeagueChoice | None, tell: Tell) -> Run:
    latest = find_run(db, number, league)
    if number is None:
        runs = [run for run in _markable(db) if league is None or league.has(run)]
        if not runs:
            raise InputError(
                f"{latest.league.name} has only practice rounds, and no final yet; "
                f"to use one all the same, give --run"
            )
        latest = _latest(runs if league else _of_the_one_league(runs), tell)
    if latest.status != "finished":
        raise InputError(f"run {latest.id} is {latest.status}, and only a finished one can be marked")
    tell(f"Using {summary(latest).title}.")
    warn_if_hidden(db, latest, tell)
    return latest


def _markable(db: Database) -> list[Run]:
    """While a final is being played again, the one before it is still the result."""
    runs = [run for run in all_runs(db) if run.role in MARKED and not run.set_aside]
    counting = {}  # by contest
    for run in (run for run in runs if run.role == Role.FINAL):
        if result_of(db, run).state is ResultState.DECIDED:
            counting[run.assignment.contest] = run.id
    return [
        run
        for run in runs
        if run.role != Role.FINAL or counting.get(run.assignment.contest, run.id) == run.id
    ]


def _of_the_one_league(runs: list[Run]) -> list[Run]:
    gauntlets = [run for run in runs if run.league.gauntlet]
    if len({run.league.name for run in gauntlets or runs}) == 1:
        return gauntlets or runs
    latest = {(run.league.name, run.assignment.name): run for run in runs}
    choices = (f"  --run {run.id}  {summary(run).title}" for run in latest.values())
    raise InputError(
        "\n".join(["several leagues could be meant; name one with --league, or give one of:", *choices])
    )


def _latest(runs: list[Run], tell: Tell) -> Run:
    """A contest's final, or a remark of it, outranks a later playing of its league."""
    last_assignment = runs[-1].assignment.name
    runs = [run for run in runs if run.assignment.name == last_assignment]
    if finals := [run for run in runs if run.role == Role.FINAL]:
        resting_on_it = {finals[-1].id}
        for run in runs:
            if run.role == Role.REMARK and run.parent in resting_on_it:
                resting_on_it.add(run.id)
        runs = [run for run in runs if run.id in resting_on_it]
    finished = [run for run in runs if run.status == "finished"]
    if finished and finished[-1] is not runs[-1]:
        tell(f"Run {runs[-1].id} is later, and is {runs[-1].status}.")
    return (finished or runs)[-1]


def runs_to_mark(db: Database) -> list[Run]:
    """For each league and assignment, the run that `--league` picks, if that has finished."""
    by_league = defaultdict(list)
    for run in _markable(db):
        by_league[run.league.name, run.assignment.name].append(run)
    latest = (_latest(runs, tell_nobody) for runs in by_league.values())
    return [run for run in latest if run.status == "finished"]
