"""Tells an entrant whether each new version is better than the one before.

They play among the league's own bots and never a rival's, so the answer says nothing of the standings.
"""

from sqlite_utils import Database

from arena.authoring.compare import Budget, Comparison, Matchup
from arena.authoring.fitness import SEE_CHECK, Unfit
from arena.authoring.opponents import at_most
from arena.contest.contest import Contest
from arena.contest.store import comparisons
from arena.contest.store.comparisons import Compared
from arena.errors import InputError, tell_nobody
from arena.league.seeds import fresh_seed
from arena.store import submissions
from arena.workers.jobs import Workers

BUDGET = Budget(minutes=0.5, matches=54_000)


class _OthersAreWaiting(Exception):
    pass


def compare_next(db: Database, contest: Contest, workers: Workers) -> bool:
    """Gives whether any was waiting. One that ran out of time is played in full, when no other waits."""
    wanted = comparisons.next_wanted(db, contest.id)
    if wanted is None:
        return False
    new, old = (submissions.with_id(db, number) for number in (wanted.new, wanted.old))
    if not (new and old):  # one has just been taken back
        return True
    a, b = (
        submissions.code_of(db, version)._replace(name=f"version {version.version}") for version in (new, old)
    )
    seed = wanted.seed or fresh_seed()

    def give_way(_: Comparison) -> None:
        if wanted.is_retry and (first := comparisons.next_wanted(db, contest.id)) and not first.is_retry:
            raise _OthersAreWaiting

    budget = BUDGET._replace(minutes=None) if wanted.is_retry else BUDGET
    matchup = Matchup(a, b, at_most(contest.practice_opponents, seed), False, contest.league, False, seed)
    try:
        matchup, found = matchup.compare(workers, tell_nobody, budget, give_way)
        compared = Compared(old.version, matchup.record(found), None)
    except (Unfit, InputError) as error:
        compared = Compared(old.version, None, str(error).removesuffix(SEE_CHECK))
    except _OthersAreWaiting:
        return True
    comparisons.save(db, new.id, compared, seed)
    return True
