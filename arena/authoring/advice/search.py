"""Estimates what every change would gain, all from the same matches.

In those, the bot's answer is now and then replaced by another at random. A change's gain is how much better
the matches went where its answer was tried than where it was not, summed over its situation's questions.
That is rough, and luck flatters the best of hundreds, so it only chooses what is to be measured.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.authoring.advice.changes import (
    Asked,
    Change,
    Questions,
    all_asked,
    answers_to,
    chances_of_trying,
    changed_bots,
    ends_its_match,
    situations_of,
)
from arena.game.codes import Floats, Ints, Mask
from arena.game.decisions import Decision
from arena.game.rules import Rules
from arena.league.batch import Played
from arena.scoring.estimates import MOST_SLOPE
from arena.scoring.measures import Measure

LEAST_ERRORS = 2.5  # standard errors, by which a change must seem to gain
DOUBT = 0.75  # standard errors, that are taken off each before they are compared
FOR_EACH_WORD = 0.98  # so that a longer rule must be clearly better than a shorter


class Sums(NamedTuple):
    """Of one decision, over some matches. Arrays are [situation, answer]."""

    matches: int
    gains: Floats
    squares: Floats
    questions: Floats

    def plus(self, other: "Sums") -> "Sums":
        return Sums._make(own + its for own, its in zip(self, other))  # type: ignore[operator]


def sums_of(measure: Measure, played: Played) -> dict[str, Sums]:
    """By decision."""
    game = changed_bots(played)[0][1].game
    results = _surprises(measure, played)
    found = {}
    for decision in game.rules.decisions:
        kinds = situations_of(decision.name, game.rules)
        sums = np.zeros((len(kinds), len(answers_to(decision)), 3))
        if logged := all_asked(played, decision.name):
            asked, tables = logged
            questions = Questions(decision.name, asked.rows, game)
            gains = _weights(decision, chances_of_trying(decision, game), asked, questions) * results[tables]
            situations = map(questions.within, kinds)
            sums = np.array([list(_summed(decision, gains, tables, within)) for within in situations])
        found[decision.name] = Sums(len(results), *sums.transpose(2, 0, 1))
    return found


def _surprises(measure: Measure, played: Played) -> Floats:
    """[table]: how much better than usual the bot did, with the luck of the cards taken out."""
    samples = played.scores.samples(measure)
    assert samples.luck is not None
    results = samples.totals[0] - samples.totals[0].mean()
    luck = samples.luck[0] - samples.luck[0].mean()
    slope = np.clip((results * luck).sum() / ((luck**2).sum() or 1), 0, MOST_SLOPE)
    return np.asarray((results - slope * luck) / measure.whole)


def _weights(decision: Decision, chances: Floats, asked: Asked, questions: Questions) -> Floats:
    """[answer, question]. Each averages to 0, whatever led to its question."""
    usual, given = questions.as_played(asked.changed), questions.as_played(asked.given)
    others = np.array([questions.as_played(answer.option) for answer in answers_to(decision)])
    differs = others != usual
    chance_of_each = ((others[:, None] == others) * chances[:, None]).sum(axis=1)
    chance_of_usual = 1 - (differs * chances[:, None]).sum(axis=0)
    return np.asarray(differs * ((given == others) / chance_of_each - (given == usual) / chance_of_usual))


def _summed(decision: Decision, gains: Floats, tables: Ints, within: Mask) -> Iterator[tuple[float, ...]]:
    """For each answer, the parts of its `Sums`."""
    places = np.flatnonzero(within)
    for answer, by_question in zip(answers_to(decision), gains):
        counted = places
        if ends_its_match(decision, answer):  # so it is given only once
            counted = places[np.diff(tables.take(places), prepend=-1) > 0]
        own = by_question.take(counted)
        yield own.sum(), (own * own).sum(), len(places)


def most_promising(sums: dict[str, Sums], rules: Rules) -> Change | None:
    """Of equals, the narrowest, which says most exactly where the bot goes wrong."""
    found = []
    for decision in (decision for decision in rules.decisions if decision.name in sums):
        matches, gains, squares, questions = sums[decision.name]
        situations = situations_of(decision.name, rules)
        errors = np.sqrt(squares)
        for place, number in np.argwhere(gains > LEAST_ERRORS * errors):
            situation = situations[place]
            words = sum(len(condition.words.split()) for condition in situation)
            worth = (gains - DOUBT * errors)[place, number] / matches * FOR_EACH_WORD**words
            change = Change(decision.name, situation, answers_to(decision)[number])
            rounded = float(f"{worth:.9g}")  # so that sums of the same numbers are equal
            is_constant = change.answer.code.python.isdigit()  # such a bet may be more than the seat ever has
            found.append(((rounded, -questions[place, number], not is_constant), change))
    return max(found, key=lambda pair: pair[0])[1] if found else None
