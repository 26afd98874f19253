"""A change as a sentence."""

from typing import NamedTuple

import numpy as np

from arena.authoring.advice.changes import Change, in_words
from arena.game.codes import Ints
from arena.game.decisions import Decision


class Habit(NamedTuple):
    """What the bot does in a change's situation. Each array counts its answers, by option."""

    own: Ints
    changed: Ints  # with the changes before this one
    has_method: bool
    batched: bool

    def plus(self, other: "Habit") -> "Habit":
        return self._replace(own=self.own + other.own, changed=self.changed + other.changed)


def sentence(change: Change, decision: Decision, habit: Habit) -> str:
    verb = change.answer.words
    said_after = [condition for condition in change.situation if condition.points and "{on}" in verb]
    clauses = " and ".join(condition.words for condition in change.situation if condition not in said_after)
    order = verb.format(on="".join(f" on {condition.points}" for condition in said_after))
    order = f"when {clauses}, {order}" if clauses else order if said_after else f"{order}, every time"
    now = f"you {_what_it_does(change, decision, habit.changed)}"
    if (habit.own != habit.changed).any():
        now = f"after the changes above, {now}"
    return f"{_capital(order)}. {_capital(now)}."


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _what_it_does(change: Change, decision: Decision, counts: Ints) -> str:
    there = "there" if change.situation else "now"
    others = counts * (np.arange(len(counts)) != change.answer.option)
    commonest = int(others.argmax())
    percent = 100 * others[commonest] / max(counts.sum(), 1)
    does = in_words(decision.name, decision.options[commonest]).format(on="")
    if percent > 99:
        return f"{does} {there}"
    if decision.name == "bet" and 2 * others[commonest] < others.sum():
        return f"bet {np.average(decision.options, weights=counts):,.0f} {there} on average"
    return f"{does} {there} {max(percent, 1):.0f}% of the time"
