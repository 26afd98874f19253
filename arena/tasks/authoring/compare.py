"""Is one bot better than another? Plays until that is settled, looking each time the matches have tripled."""

import random
from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from arena.entries.code import BotCode
from arena.errors import InputError, Tell
from arena.game.rules import RankBy
from arena.league.file import LeagueFile, usual_league
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.scoring.estimates import Estimate, student_t
from arena.scoring.measures import WINS
from arena.scoring.scores import Scores
from arena.scoring.standings import Estimates
from arena.tasks.authoring.evaluation import Candidate, Evaluation
from arena.tasks.authoring.fitness import measured, mention_faults, tried
from arena.tasks.bots import bundled_bots
from arena.tasks.running.run import field_of, fresh_seed
from arena.workers.jobs import Workers

LOOKS = (3000, 9000, 27_000, 81_000, 243_000)  # matches for each bot
RISK = 0.04  # of a false verdict, which leaves room under 5% for samples that are not normal
LEAST_DIFFERING = 100  # deals
NEGLIGIBLE_WINS = 0.001
NEGLIGIBLE_CHIPS = 0.0025  # of the largest bet, over a match
MOST_OPPONENTS = 30


class Comparison(NamedTuple):
    verdict: Literal["a", "b", "undecided"]
    difference: float  # A less B
    low: float
    high: float
    matches: int = 0


def settle(play_up_to: Callable[[int], tuple[Estimate, int]], negligible: float) -> Comparison:
    """`play_up_to` gives the difference so far, and the deals at which there was any."""
    for look, matches in enumerate(LOOKS):
        found, differing = play_up_to(matches)
        mean = float(found.mean[0])
        margin = float((student_t(RISK / len(LOOKS), found.deals) * np.sqrt(found.variance))[0])
        # Bots that differ only in a rare spot give a few lopsided samples at first, or none.
        if abs(mean) > margin and differing >= LEAST_DIFFERING:
            return Comparison("a" if mean > 0 else "b", mean, mean - margin, mean + margin)
        if look and abs(mean) + margin < negligible:
            break
    return Comparison("undecided", mean, min(mean - margin, 0.0), max(mean + margin, 0.0))


class Matchup(NamedTuple):
    """A and B each play the same deals among the same opponents. With none, they play each other."""

    a: BotCode
    b: BotCode
    opponents: list[BotCode]
    league: League
    trusted: bool
    seed: str

    def compare(
        self, workers: Workers, progress: Callable[[int], None], tell: Tell
    ) -> tuple["Matchup", Comparison]:
        """Gives itself too, without any opponents that could not play."""
        league = self.league
        settings = self.league.play_settings(self.trusted)
        a, b = map(Candidate, (self.a, self.b), measured((self.a, self.b), settings, league.seats, workers))
        opponents = self._fit_opponents(workers, tell)
        evaluation = Evaluation([a, b], opponents, settings, self.seed)
        gaps: dict[int, list[Scores]] = {seats: [] for seats in league.seats}
        next_deal = 1

        def play_up_to(matches: int) -> tuple[Estimate, int]:
            nonlocal next_deal
            for seats, parts in gaps.items():
                more = ceil(matches / len(gaps) / seats) - sum(part.totals.shape[2] for part in parts)
                deals = range(next_deal, next_deal + more)
                next_deal = next_deal + more
                first, second = evaluation.play(seats, deals, workers, lambda _: progress(evaluation.matches))
                parts.append(first.minus(second))
            differing = sum(
                np.count_nonzero(part.samples(league.measure).totals)
                for parts in gaps.values()
                for part in parts
            )
            return Estimates(gaps.__getitem__, league.seats, 1, league.measure).over(league.measure), int(
                differing
            )

        negligible = (
            NEGLIGIBLE_WINS if league.measure == WINS else NEGLIGIBLE_CHIPS * league.rules.bet_sizes[-1]
        )
        found = settle(play_up_to, negligible)._replace(matches=evaluation.matches)
        for code, stats in zip((self.a, self.b), evaluation.stats):
            mention_faults(code.name, stats, tell)
        return self._replace(opponents=[opponent.code for opponent in opponents]), found

    def _fit_opponents(self, workers: Workers, tell: Tell) -> list[Candidate]:
        ours = bundled_bots()
        fit = []
        strangers = [code for code in self.opponents if code not in ours]
        for code, result in zip(
            strangers, tried(strangers, self.league.play_settings(self.trusted), self.league.seats, workers)
        ):
            if reason := result.stats.objection(self.league.limits):
                tell(f"Left out {code.name}: {reason}.")
            else:
                fit.append(Candidate(code, result.resource_use))
        if self.opponents and not fit and len(strangers) == len(self.opponents):
            raise InputError("none of the league's other bots can play")
        return [Candidate(code, ResourceUse()) for code in self.opponents if code in ours] + fit


def matchup_of(
    a: BotCode,
    b: BotCode,
    file: LeagueFile | None,
    database: Path,
    *,
    seats: int | None,
    rank_by: RankBy | None,
    seed: str | None,
    trusted: bool,
    tell: Tell,
) -> Matchup:
    """As the league would play them, apart from any of `seats` and `rank_by` that is given."""
    league = file.league if file else usual_league()
    seed = seed or fresh_seed()
    opponents = _rivals_in(file, database, {a.sha256, b.sha256}, tell) if file else None
    if opponents is not None and not (file and "seats" in file.given):
        league = league.for_field_of(len(opponents) + 2)
    league = league._replace(seats=(seats,) if seats else league.seats, rank_by=rank_by or league.rank_by)
    if max(league.seats) > league.rules.most_seats:
        raise InputError(f"a {league.rules.preset} table has at most {league.rules.most_seats} seats")
    if not opponents and league.seats != (2,):
        opponents = bundled_bots()
    if opponents and len(opponents) > MOST_OPPONENTS:
        opponents = random.Random(seed).sample(opponents, MOST_OPPONENTS)
    return Matchup(a, b, opponents or [], league, trusted, seed)


def _rivals_in(file: LeagueFile, database: Path, own: set[str], tell: Tell) -> list[BotCode] | None:
    """None if its field is not to be had here, as when an author has only the league file."""
    if not (file.bots or file.house or file.submissions):
        return None
    try:
        field = field_of(
            file._replace(bots=[], submissions=False) if file.house else file, database, tell, whole=False
        )
    except InputError as error:
        tell(f"The league's own bots cannot be used: {error}")
        return None
    return (
        [entry.code for entry in field if entry.code and (entry.house or entry.code.sha256 not in own)]
        if field
        else None
    )
