"""`arena.compare`: many bots at the same deals, for trying settings in a script or a notebook."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from arena.authoring.classes import code_at, named_bots
from arena.authoring.evaluation import Candidate, Evaluation, estimate_of, own_scores
from arena.authoring.forking import ForkingWorkers
from arena.authoring.opponents import as_players, at_most, fit_opponents, league_bots, with_changes
from arena.entries.bundled import bundled_bots, unedited_bots
from arena.entries.code import BotCode
from arena.game.presets import RulesLike, rules_from
from arena.game.rules import RankBy
from arena.league.batch import Player
from arena.league.file import read_league_file, usual_league
from arena.league.in_process import Maker
from arena.league.league import League
from arena.sandbox import confinement
from arena.scoring.measures import MEASURES
from arena.workers.jobs import Workers

Given = Callable[[], Any] | str | os.PathLike[str]


class Compared(NamedTuple):
    """`score` and `difference` are shares of 1 for wins, or chips a match. Bounds are None under 30 deals."""

    name: str
    score: float
    score_low: float | None
    score_high: float | None
    difference: float  # from the first bot
    low: float | None
    high: float | None
    matches: int
    rank_by: RankBy

    def __repr__(self) -> str:
        measure = MEASURES[self.rank_by]
        margin = "" if self.high is None else f" ±{(self.high - self.difference) * measure.points:.2f}"
        gap = f"{self.difference * measure.points:+z.2f}{margin}"
        return f"<{self.name}: {measure.pattern.format(self.score)} {measure.words}, {gap} from the first>"


def compare(
    bots: Sequence[Given] | Mapping[str, Given],
    field: Sequence[Given] | None = None,
    league: str | os.PathLike[str] | None = None,
    *,
    matches: int = 6000,
    rules: RulesLike | None = None,
    seed: str | int = 0,
    rank_by: RankBy | None = None,
    seats: int | None = None,
    trusted: bool = False,
    workers: int | None = None,
) -> list[Compared]:
    """Play each of `bots` for at least `matches` matches, on the same deals and among the same `field`.

    A class or a function that makes a bot runs unconfined, and its faults are raised. A path is confined
    unless `trusted`. The field is the league file's bots, or else the bundled ones.
    """
    file = read_league_file(Path(league)) if league else None
    settings = file.league if file else usual_league()
    settings = with_changes(settings.changed(rules=rules_from(rules or settings.rules)), seats, rank_by)
    names, given = named_bots(bots)
    ours = list(map(_read, given))
    if field is None:
        found = (file and league_bots(file, None, warnings.warn)) or bundled_bots()
        rivals: list[BotCode | Maker] = [*at_most(found, str(seed))]
    else:
        rivals = list(map(_read, named_bots(field)[1]))
    if matches < 1:
        raise ValueError("matches is 1 or more")
    with ForkingWorkers(workers) as pool:
        players = _players(ours, rivals, settings, trusted, pool)
        candidates = [Candidate(bot, range(len(ours), len(players))) for bot in range(len(ours))]
        evaluation = Evaluation(players, candidates, settings.play_settings(trusted), str(seed))
        deals = {size: ceil(matches / len(settings.seats) / size) for size in settings.seats}
        parts = [list(map(own_scores, part.scores)) for part in evaluation.play(deals, pool)]
    results = []
    for bot, name in enumerate(names):
        [(score, score_low, score_high)] = estimate_of([part[bot] for part in parts], settings).figures()
        [(gap, low, high)] = estimate_of([part[bot].minus(part[0]) for part in parts], settings).figures()
        results.append(
            Compared(
                name=name,
                score=score or 0.0,
                score_low=score_low,
                score_high=score_high,
                difference=gap or 0.0,
                low=low,
                high=high,
                matches=evaluation.matches // len(names),
                rank_by=settings.rank_by,
            )
        )
    return results


def _read(given: Any) -> BotCode | Maker:
    if callable(given):
        make: Maker = given
        return make
    return code_at(Path(given))


def _players(
    ours: list[BotCode | Maker],
    rivals: list[BotCode | Maker],
    league: League,
    trusted: bool,
    workers: Workers,
) -> list[Player]:
    unedited = unedited_bots()
    if not trusted and any(isinstance(bot, BotCode) and bot not in unedited for bot in ours + rivals):
        confinement.require()
    rival_classes = [bot for bot in rivals if not isinstance(bot, BotCode)]
    rival_files = [bot for bot in rivals if isinstance(bot, BotCode)]
    players = as_players(ours + rival_classes, league, trusted, workers)
    return players + fit_opponents(rival_files, league, trusted, workers, warnings.warn)
