"""Is one bot better than another? Plays until that is settled, looking each time the matches have tripled."""

import time
from collections.abc import Callable
from math import ceil, inf
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from arena.authoring.evaluation import Candidate, Evaluation, estimate_of, needs_of, own_scores
from arena.authoring.fitness import measured, mention_faults
from arena.authoring.opponents import at_most, fit_opponents, league_bots, with_changes
from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.errors import Tell
from arena.game.rules import RankBy
from arena.league.batch import Confined, Player
from arena.league.file import LeagueFile, usual_league
from arena.league.league import MOST_MATCHES, League
from arena.league.seeds import fresh_seed
from arena.scoring.estimates import LEAST_DEALS, Estimate, student_t
from arena.scoring.scores import Scores
from arena.workers.jobs import Workers

LOOKS = (3000, 9000, 27_000, 81_000, 243_000)  # matches for each bot
RISK = 0.04  # of a false verdict, which leaves room under 5% for samples that are not normal
LEAST_DIFFERING = 100  # deals
NEGLIGIBLE = 0.1  # of a point
PART_DEALS, PART_SECONDS = 1500, 3  # the most between two updates of the running interval


class Comparison(NamedTuple):
    verdict: Literal["a", "b", "undecided"]
    difference: float | None = None  # A less B; None if too little was played to say anything
    low: float | None = None
    high: float | None = None
    matches: int = 0  # in all
    stopped: str | None = None  # by what, if not by the answer


class Budget(NamedTuple):
    minutes: float | None = None
    matches: int | None = None  # in all


class _OutOfTime(Exception):
    pass


def look_at(found: Estimate, differing: int) -> Comparison:
    """`differing` counts the deals at which there was any difference."""
    if found.deals[0] < LEAST_DEALS:
        return Comparison("undecided")
    mean = float(found.mean[0])
    margin = float((student_t(RISK / len(LOOKS), found.deals) * np.sqrt(found.variance))[0])
    # Bots that differ only in a rare spot give a few lopsided samples at first, or none.
    if abs(mean) > margin and differing >= LEAST_DIFFERING:
        return Comparison("a" if mean > 0 else "b", mean, mean - margin, mean + margin)
    return Comparison("undecided", mean, min(mean - margin, 0.0), max(mean + margin, 0.0))


def settle(play_up_to: Callable[[int], Comparison], negligible: float) -> Comparison:
    """`play_up_to` takes the matches for each bot, and gives what is then known."""
    for look, matches in enumerate(LOOKS):
        found = play_up_to(matches)
        widest = max(abs(found.low or 0), abs(found.high or 0))
        if found.verdict != "undecided" or found.stopped or (look and widest < negligible):
            break
    return found


class Matchup(NamedTuple):
    """A and B each play the same deals among the same opponents."""

    a: BotCode
    b: BotCode
    opponents: list[BotCode]
    meet: bool  # whether each is also among the other's opponents, as in a league that has them both
    league: League
    trusted: bool
    seed: str

    @property
    def heads_up(self) -> bool:
        """Whether they play only each other, so that every match counts for both."""
        return not self.opponents

    def matches_each(self, found: Comparison) -> int:
        return found.matches if self.heads_up else found.matches // 2

    def record(self, found: Comparison) -> dict[str, Any]:
        names = [code.name for code in self.opponents]
        return found._asdict() | {
            "matches_each": self.matches_each(found),
            "filler": ", ".join(names) or None,
            "field": names,
            "meet": self.meet,
            "seats": self.league.seats,
            "by": self.league.rank_by,
        }

    def compare(
        self,
        workers: Workers,
        tell: Tell,
        budget: Budget = Budget(),  # noqa: B008 - a tuple
        progress: Callable[[Comparison], None] = lambda _: None,
    ) -> tuple["Matchup", Comparison]:
        """Gives itself too, without any opponents that could not play. Ctrl-C gives what is known."""
        deadline = time.monotonic() + 60 * (budget.minutes or inf)
        progress(Comparison("undecided"))
        compared = [self.a, self.b]
        needs = measured(compared, self.league, self.trusted, workers)
        players: list[Player] = [*map(Confined, compared, needs)]
        players += fit_opponents(self.opponents, self.league, self.trusted, workers, tell)
        duel = _Duel(self, players, workers, budget.matches, deadline, progress)
        try:
            found = settle(duel.play_up_to, NEGLIGIBLE * self.league.measure.point(self.league.rules))
        except KeyboardInterrupt:
            found = duel.known()._replace(stopped="interrupted")
        except _OutOfTime:
            found = duel.known()._replace(stopped="minutes")
        for bot, code in enumerate(compared):
            mention_faults(code.name, duel.evaluation.stats[bot], tell)
        fit = [player.code for player in players[2:] if isinstance(player.code, BotCode)]
        return self._replace(opponents=fit), found


class _Duel:
    def __init__(
        self,
        matchup: Matchup,
        players: list[Player],
        workers: Workers,
        most_matches: int | None,
        deadline: float,
        progress: Callable[[Comparison], None],
    ) -> None:
        self._league = league = matchup.league
        self._workers = workers
        self._deadline = deadline
        self._progress = progress
        others = list(range(2, len(players)))
        candidates = [Candidate(bot, others + ([1 - bot] if matchup.meet else [])) for bot in (0, 1)]
        self._sides = 1 if matchup.heads_up else 2
        settings = league.play_settings(matchup.trusted)
        self.evaluation = Evaluation(players, candidates[: self._sides], settings, matchup.seed)
        self._most_each = (most_matches or MOST_MATCHES) // self._sides
        self._gaps: list[Scores] = []
        thinking = sum(needs.decision_seconds for needs in needs_of(players[:2]))
        deal_seconds = thinking * 2 * max(league.seats) * league.rules.turns(max(league.seats))
        self._part_deals = int(np.clip(PART_SECONDS / (deal_seconds or 1e-9), LEAST_DEALS, PART_DEALS))

    def play_up_to(self, matches: int) -> Comparison:
        sizes = self._league.seats
        deals = {}
        for seats in sizes:
            wanted = min(ceil(matches / len(sizes) / seats), self._most_each // (len(sizes) * seats))
            deals[seats] = wanted - sum(gap.totals.shape[2] for gap in self._gaps if gap.seats == seats)
        for part in self.evaluation.play(deals, self._workers, self._part_deals, self._check_the_time):
            first, *second = part.scores
            self._gaps.append(
                own_scores(first).minus(own_scores(second[0]) if second else own_scores(first, 1))
            )
            self._progress(self.known())
        found = self.known()
        spent = matches >= self._most_each and found.verdict == "undecided"
        return found._replace(stopped="matches") if spent else found

    def _check_the_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTime

    def known(self) -> Comparison:
        totals = [gap.samples(self._league.measure).totals for gap in self._gaps]
        found = look_at(estimate_of(self._gaps, self._league), sum(map(np.count_nonzero, totals)))
        return found._replace(
            matches=self._sides * sum(gap.seats * gap.totals.shape[2] for gap in self._gaps)
        )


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
    field = file and league_bots(file, database, tell)
    meet = False
    if file and field and not league.gauntlet:
        field, in_league = _without(field, [a, b])
        meet = in_league == 2
        if "seats" not in file.given and field:
            league = league.for_field_of(len(field) + 1 + meet)
    if meet and not field and not seats:
        league = league.for_field_of(2)
    league = with_changes(league, seats, rank_by)
    if not field:
        meet = league.seats == (2,)
        field = [] if meet else bundled_bots()
    return Matchup(a, b, at_most(field, seed), meet, league, trusted, seed)


def _without(field: list[BotCode], compared: list[BotCode]) -> tuple[list[BotCode], int]:
    """Less one entry for each that is in it, by its code or else its name. Gives how many that is too."""
    left = list(field)
    for code in compared:
        same = [other for other in left if other.files == code.files]
        named = [other for other in same or left if other.name == code.name]
        for other in (named or same)[:1]:
            left.remove(other)
    return left, len(field) - len(left)
