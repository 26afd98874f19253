"""Tells an entrant whether each new version is better than the one before.

They play among the league's own bots and never a rival's, so the answer says nothing of the standings.
"""

from sqlite_utils import Database

from arena.authoring.compare import Budget, Matchup
from arena.authoring.fitness import Unfit
from arena.authoring.opponents import at_most
from arena.contest.contest import Contest
from arena.contest.store import comparisons
from arena.contest.store.comparisons import Compared
from arena.entries.bundled import bundled_bots
from arena.errors import InputError
from arena.league.seeds import fresh_seed
from arena.store import submissions
from arena.workers.jobs import Workers

BUDGET = Budget(minutes=0.5, matches=54_000)


def compare_next(db: Database, contest: Contest, workers: Workers) -> bool:
    """Gives whether any was waiting."""
    wanted = comparisons.next_wanted(db, contest.id)
    if wanted is None:
        return False
    new, old = (submissions.with_id(db, number) for number in wanted)
    if not (new and old):  # one has just been taken back
        return True
    a, b = (
        submissions.code_of(db, version)._replace(name=f"version {version.version}") for version in (new, old)
    )
    league = contest.league
    own = [entry.code for entry in contest.own if entry.code and entry.house == league.gauntlet]
    opponents = own if league.gauntlet or len(own) >= max(league.seats) else bundled_bots()
    seed = fresh_seed()
    try:
        matchup, found = Matchup(a, b, at_most(opponents, seed), False, league, False, seed).compare(
            workers, lambda _: None, BUDGET
        )
        compared = Compared(old.version, matchup.record(found), None)
    except (Unfit, InputError) as error:
        compared = Compared(old.version, None, str(error))
    comparisons.save(db, new.id, compared)
    return True
