"""A change is one answer to a decision, in one kind of situation. This plays a bot with some."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, cast

import numpy as np

from arena.game.codes import Floats, Ints, Mask
from arena.game.decisions import DECISIONS, Decision
from arena.game.rules import Rules
from arena.game.situations import Code, Situation
from arena.league.batch import Played
from arena.strategy.fields import VIEW, Rows
from arena.strategy.history import Histories
from arena.strategy.layout import Game
from arena.strategy.seating import Agent, PastTurns
from arena.strategy.views import Views

TRIED = 0.45  # the share of a decision's questions at which some answer is tried
LEAVES = 0.5  # about how often in a match leaving is tried, as nothing more is learnt after it


class Answer(NamedTuple):
    option: int  # its place among the decision's
    words: str
    code: Code


class Change(NamedTuple):
    decision: str
    situation: Situation
    answer: Answer

    @property
    def condition(self) -> Code:
        parts = [code for condition in self.situation for code in condition.code] or [Code.anywhere("True")]
        python, js, arrays = zip(*parts)
        return Code(
            python=" and ".join(python),
            js=" && ".join(js),
            arrays=" & ".join(f"({each})" for each in arrays) if len(parts) > 1 else arrays[0],
        )


class Snippet(NamedTuple):
    """One way to write a change into a bot."""

    where: str  # to put it
    code: str
    source: str  # of the bot's main file, once that is done


def in_words(decision: str, value: int) -> str:
    does = DECISIONS[decision].does
    return does.format(f"{value:,}") if isinstance(does, str) else does[value]


@cache
def answers_to(decision: Decision) -> list[Answer]:
    """Of the many bets, only the least, the most and the middle one."""
    answers = [
        Answer(option, in_words(decision.name, value), Code.anywhere(str(value)))
        for option, value in enumerate(decision.options)
    ]
    if decision.name != "bet" or len(answers) == 1:
        return answers
    least = Code("view.legal_bets[0]", "view.legal_bets[0]", "views.legal_bets[:, 0]")
    most = Code("view.legal_bets[-1]", "view.legal_bets.at(-1)", "views.legal_bets[:, -1]")
    middle = [answers[(len(answers) - 1) // 2]] if len(answers) > 2 else []
    return [Answer(0, "bet the least", least), *middle, Answer(len(answers) - 1, "bet the most", most)]


@cache
def situations_of(decision: str, rules: Rules) -> list[Situation]:
    return list(dict.fromkeys(DECISIONS[decision].situations(rules)))


def ends_its_match(decision: Decision, answer: Answer) -> bool:
    return decision.options[answer.option] == DECISIONS[decision.name].leaves


class Questions:
    """Some of one decision. Each condition is worked out by the very code that a batched bot is shown."""

    def __init__(self, decision: str, rows: Rows, game: Game) -> None:
        self._decision = decision
        self._rows = rows
        self._rules = game.rules
        names = {"views": Views(decision, rows, game, Histories.given(game, 0, [])), "np": np}
        self._true_of = cache(lambda code: eval(code, names))

    def within(self, situation: Situation) -> Mask:
        found = np.ones(len(self._rows), bool)
        for code in (code for condition in situation for code in condition.code):
            found &= self._true_of(code.arrays)
        return found

    def as_played(self, options: Ints | int) -> Ints:
        """A bet that the seat cannot afford becomes its largest."""
        if self._decision != "bet":
            return np.broadcast_to(options, len(self._rows))
        return np.minimum(options, VIEW["legal_bets"].values(self._rows, self._decision, self._rules) - 1)


class Asked(NamedTuple):
    """Arrays by question. Answers are places among the options."""

    rows: Rows
    own: Ints  # the bot's answer, or the default move where it made none
    changed: Ints  # with the changes
    given: Ints  # which may have been tried in place of that


def chances_of_trying(decision: Decision, game: Game) -> Floats:
    """By answer."""
    answers = answers_to(decision)
    usual = TRIED / len(answers)
    rare = min(LEAVES / game.rules.turns(game.seats), usual)
    return np.array([rare if ends_its_match(decision, answer) else usual for answer in answers])


class ChangedBot:
    """The bot is asked even where it is not heeded, as it may keep notes."""

    def __init__(self, game: Game, bot: Agent, changes: Sequence[Change], tries_others: bool) -> None:
        self.bot = bot
        self.game = game
        self._changes = changes
        self._tries_others = tries_others
        self.methods = [decision.name for decision in game.rules.decisions]
        self.asked: dict[str, list[Asked]] = defaultdict(list)

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        asked = self.game.rules.decisions[decision]
        own = np.zeros(len(questions), int)
        if asked.name in self.bot.methods:
            answers = self.bot.ask(decision, questions, past)
            own = np.where(answers < len(asked.options), answers, own)
        changed = own
        if changes := [change for change in self._changes if change.decision == asked.name]:
            known = Questions(asked.name, questions, self.game)
            for change in changes:
                changed = np.where(known.within(change.situation), change.answer.option, changed)
        given = self._at_times_another(asked, changed) if self._tries_others else changed
        self.asked[asked.name].append(Asked(questions.copy(), own, changed, given))
        return given.astype(np.uint16)

    def _at_times_another(self, decision: Decision, usual: Ints) -> Ints:
        """A batch seeds NumPy's generator."""
        others = [answer.option for answer in answers_to(decision)]
        picks = chances_of_trying(decision, self.game).cumsum().searchsorted(np.random.random(len(usual)))
        return np.where(picks < len(others), np.take(others, picks, mode="clip"), usual)


def changed_bots(played: Played) -> Sequence[tuple[Ints, ChangedBot]]:
    """For each wave of a batch, with its tables."""
    return cast(Sequence[tuple[Ints, ChangedBot]], played.overruled)


def all_asked(played: Played, decision: str) -> tuple[Asked, Ints] | None:
    """With each question's table. A table's questions are together, and in order."""
    steps = [(step, wave) for wave, bot in changed_bots(played) for step in bot.asked[decision]]
    if not steps:
        return None
    tables = np.concatenate([wave.take(step.rows["match"]) for step, wave in steps])
    order = tables.argsort(kind="stable")
    columns = zip(*(step for step, _ in steps))
    return Asked._make(np.concatenate(column).take(order) for column in columns), tables.take(order)
