"""Chooses up to three changes in turn, and then measures each on deals that had no part in that."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np

from arena.authoring.advice.changes import Change, ChangedBot, Questions, all_asked, changed_bots
from arena.authoring.advice.pasting import snippets_for
from arena.authoring.advice.search import Sums, most_promising, sums_of
from arena.authoring.advice.wording import Habit, sentence
from arena.authoring.evaluation import Candidate, Gain, Part, Watch, gain_of
from arena.authoring.sparring import Sparring
from arena.entries.faults import TOLERANCE
from arena.league.batch import Confined, Overruling, Played

MOST_CHANGES = 3


class Advice(NamedTuple):
    decision: str
    when: str
    answer: str
    words: str
    gain: float
    low: float
    high: float
    code: str | None  # in the bot's own language
    where: str | None  # to put that


class Measured(NamedTuple):
    change: Change
    gain: Gain
    habit: Habit
    adds_faults: bool  # as when the bot's notes of its own answers no longer fit the game

    @property
    def helps(self) -> bool:
        return self.gain.low > 0 and not self.adds_faults


class Adviser:
    def __init__(self, sparring: Sparring) -> None:
        self._sparring = sparring
        self._league = sparring.league
        self._bot = sparring.bot
        self._play = sparring.play

    def advice(
        self, bot: Confined, to_search: Mapping[int, int], to_measure: Mapping[int, int]
    ) -> list[Advice]:
        """The deals are for each step of the search, and for each change that is measured."""
        decisions = {decision.name: decision for decision in self._league.rules.decisions}
        proven = self._proven(self._chosen(to_search), to_measure)
        snippets = snippets_for(
            bot,
            [(each.change, each.habit) for each in proven],
            self._sparring.settings,
            max(self._league.seats),
            self._sparring.workers,
        )
        found = []
        for (change, gain, habit, _), snippet in zip(proven, snippets):
            decision = decisions[change.decision]
            advice = Advice(
                decision=decision.name,
                when=change.condition.python,
                answer=change.answer.code.python,
                words=sentence(change, decision, habit),
                **gain._asdict(),
                code=snippet.code if snippet else None,
                where=snippet.where if snippet else None,
            )
            found.append(advice)
        return found

    def _with(self, changes: Sequence[Change], watch: Watch | None, tries_others: bool = False) -> Candidate:
        combine = partial(ChangedBot, changes=tuple(changes), tries_others=tries_others)
        return self._bot._replace(overruling=Overruling(combine), watch=watch)

    def _chosen(self, deals: Mapping[int, int]) -> list[Change]:
        """What has been learnt of a decision is kept until that decision is changed."""
        chosen: list[Change] = []
        known: dict[str, Sums] = {}
        for step in range(MOST_CHANGES):
            trying = self._with(chosen, partial(sums_of, self._league.measure), tries_others=True)
            for seen in _seen(self._play([trying], deals, f"search {step}"), 0):
                known |= {
                    name: sums.plus(known[name]) if name in known else sums for name, sums in seen.items()
                }
            if change := most_promising(known, self._league.rules):
                chosen.append(change)
                del known[change.decision]
        return chosen

    def _proven(self, waiting: list[Change], deals: Mapping[int, int]) -> list[Measured]:
        """If one fails, any after it that passed is measured again, on top of only those that are shown."""
        proven: list[Measured] = []
        for attempt in count():
            if not waiting:
                break
            measured = self._measured([each.change for each in proven], waiting, deals, f"measure {attempt}")
            passed = list(takewhile(lambda each: each.helps, measured))
            proven += passed
            waiting = [each.change for each in measured[len(passed) :] if each.helps]
        return proven

    def _measured(
        self, made: list[Change], changes: list[Change], deals: Mapping[int, int], purpose: str
    ) -> list[Measured]:
        candidates = [
            self._with(made + changes[:place], partial(_habit, change))
            for place, change in enumerate(changes)
        ]
        parts = self._play([*candidates, self._with(made + changes, None)], deals, purpose)
        faults = [_share_of_faults(parts, place) for place in range(len(changes) + 1)]
        return [
            Measured(
                change=change,
                gain=gain_of(parts, place + 1, place, self._league),
                habit=reduce(Habit.plus, _seen(parts, place)),
                adds_faults=faults[place + 1] > min(2 * faults[place], max(faults[place], TOLERANCE)),
            )
            for place, change in enumerate(changes)
        ]


def _share_of_faults(parts: list[Part], candidate: int) -> float:
    stats = [part.stats[candidate] for part in parts]
    return sum(each.faults for each in stats) / max(sum(each.decisions for each in stats), 1)


def _seen(parts: list[Part], candidate: int) -> list[Any]:
    return [seen for part in parts for seen in part.seen[candidate]]


def _habit(change: Change, played: Played) -> Habit:
    bot = changed_bots(played)[0][1]
    options = len(dict(bot.game.rules.decisions)[change.decision])
    counts = np.zeros((2, options), int)
    if logged := all_asked(played, change.decision):
        asked, _ = logged
        questions = Questions(change.decision, asked.rows, bot.game)
        within = questions.within(change.situation)
        counts += [np.bincount(each[within], minlength=options) for each in (asked.own, asked.changed)]
    return Habit(
        own=counts[0],
        changed=counts[1],
        has_method=change.decision in bot.bot.methods,
        batched=getattr(bot.bot, "batched", False),
    )
