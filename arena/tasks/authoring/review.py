"""What a bot's bets and its draws each cost it, found by having the reference make them in its place."""

from typing import NamedTuple

import numpy as np

from arena.entries.code import BotCode
from arena.errors import Tell
from arena.game.codes import Floats
from arena.game.replay import replay
from arena.league.batch import Outcome
from arena.league.file import USUAL_SEATS, usual_league
from arena.league.resource_use import ResourceUse
from arena.scoring.estimates import Figure, estimate
from arena.scoring.habits import bets_by_standing
from arena.scoring.measures import WINS
from arena.scoring.scores import Scores
from arena.tasks.authoring.draws import Draws, review_draws
from arena.tasks.authoring.evaluation import Candidate, Evaluation
from arena.tasks.authoring.fitness import measured, mention_faults
from arena.tasks.bots import bundled_bots
from arena.workers.jobs import Workers

REFERENCE = "solved"
SEED = "\0review"  # always the same, so that two reviews differ only as the bots do
MOST_DEALS, FEWEST_DEALS = 1200, 100
DEAL_DECISIONS = 3 * 6 * 20
SECONDS = 15  # for a deal's matches in all three ways; for the bot to think in


class Review(NamedTuple):
    cost_of_bets: Figure  # in points of win share
    cost_of_draws: Figure
    matches: int
    bets: Floats  # [the bot's or the reference's, standing, hands left]: the mean, or NaN
    draws: Draws


def review(code: BotCode, trusted: bool, workers: Workers, tell: Tell) -> Review:
    settings = usual_league().play_settings(trusted)
    opponents = bundled_bots()
    reference = next(opponent for opponent in opponents if opponent.name == REFERENCE)
    [needs] = measured([code], settings, [USUAL_SEATS], workers)
    candidates = [
        Candidate(code, needs, advice) for advice in (None, ("bet", reference), ("draw", reference))
    ]
    evaluation = Evaluation(
        candidates, [Candidate(opponent, ResourceUse()) for opponent in opponents], settings, SEED
    )
    deals = int(
        np.clip(SECONDS / (DEAL_DECISIONS * needs.decision_seconds or 1e-9), FEWEST_DEALS, MOST_DEALS)
    )
    tallies: list[list[Floats]] = [[], []]

    def count_bets(outcome: Outcome) -> None:
        if (candidate := outcome.block.entrant or 0) < len(tallies):
            tables = replay(
                settings.rules,
                SEED,
                USUAL_SEATS,
                outcome.block.deals,
                [match[-1] for match in outcome.matches],
            )
            tallies[candidate].append(bets_by_standing(tables, outcome.rotation))

    own, *advised = evaluation.play(USUAL_SEATS, range(1, deals + 1), workers, count_bets)
    mention_faults(code.name, evaluation.stats[0], tell)
    for_bets, for_draws = (_in_points(scores.minus(own)._replace(bots=own.bots)) for scores in advised)
    counts, totals = np.sum(tallies, axis=1).swapaxes(0, 1)
    means = np.where(counts > 0, totals / counts.clip(1), np.nan)
    return Review(for_bets, for_draws, deals * USUAL_SEATS, means, review_draws(code, trusted, workers))


def _in_points(gap: Scores) -> Figure:
    [figure] = estimate(lambda: [gap.samples(WINS)], 1, paired=False).figures()
    mean, low, high = (WINS.points * (value or 0.0) for value in figure)
    return mean, low, high
