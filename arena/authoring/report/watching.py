"""A watched match in words, with each value as the bot's own language writes it."""

from typing import NamedTuple

from arena.authoring.watching import Step, Watched
from arena.entries.code import MAIN, BotCode
from arena.entries.faults import Cause, Fault
from arena.entries.limits import Limits
from arena.entries.tracebacks import place_in, with_its_message
from arena.game.hands import Hand
from arena.report.text import counted
from arena.strategy.view import FIELDS

IN_JAVASCRIPT = {"True": "true", "False": "false", "None": "null"}


class ToldStep(NamedTuple):
    hand: int  # from 1
    decision: str
    view: dict[str, str]
    answer: str
    fault: str | None
    printed: str


class Told(NamedTuple):
    result: str
    problem: str | None
    line: int | None  # of the first fault
    faults: list[Fault]
    printed_first: str
    steps: list[ToldStep]
    first_hand: int  # to show, from 0: that of the first fault


def tell(watched: Watched, code: BotCode, limits: Limits) -> Told:
    faults = watched.stats.examples
    has_loaded = not faults or faults[0].cause != Cause.LOAD
    steps = [_told(step, in_python=MAIN in code.files) for step in watched.steps if has_loaded]
    place = place_in(faults[0].detail) if faults else None
    return Told(
        result=_result(watched),
        problem=_problem(watched, limits),
        line=place.line if place and place.file in code.files else None,
        faults=faults,
        printed_first=watched.printed_first if has_loaded else faults[0].output,
        steps=steps,
        first_hand=next((step.hand - 1 for step in steps if step.fault), 0),
    )


def _result(watched: Watched) -> str:
    scores = watched.match.scores
    own = scores[watched.seat]
    if own < max(scores):
        return f"Your bot finished with {own:,}, and the winner with {max(scores):,}."
    return f"Your bot {'won' if scores.count(own) == 1 else 'shared the win'}, with {own:,}."


def _problem(watched: Watched, limits: Limits) -> str | None:
    faults = sum(step.fault is not None for step in watched.steps)
    if watched.stats.examples:
        first = watched.stats.examples[0]
        words = f"It {with_its_message(first.summary, first.detail)}."
        count = f"{counted(faults, 'fault')} in {counted(len(watched.steps), 'decision')}."
        return f"{count} {words}" if faults > 1 else words
    objection = watched.stats.objection(limits)
    return objection and f"It would be refused, as {objection}."


def _told(step: Step, in_python: bool) -> ToldStep:
    return ToldStep(
        hand=step.view.hand_number,
        decision=step.decision,
        view={name: _written(getattr(step.view, name), in_python) for name in FIELDS},
        answer=_written(step.answer, in_python),
        fault=step.fault,
        printed=step.printed,
    )


def _written(value: object, in_python: bool) -> str:
    if isinstance(value, Hand):
        return f"{value} (points {value.points}, deng {value.deng}, kind {value.kind})"
    if isinstance(value, tuple):
        items = ", ".join(_written(item, in_python) for item in value)
        return f"({items})" if in_python else f"[{items}]"
    return str(value) if in_python else IN_JAVASCRIPT.get(str(value), str(value))
