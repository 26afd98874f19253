"""What each of a bot's decisions costs it, found by having a yardstick make that one in its place."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from arena.authoring.bets import bets_by_standing
from arena.authoring.evaluation import Gain, Part, gain_of
from arena.authoring.sparring import YARDSTICK, Sparring
from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.errors import ArenaError
from arena.game.codes import Floats, Ints
from arena.game.rules import Rules
from arena.league.batch import Overruling
from arena.strategy.fields import Rows
from arena.strategy.layout import Game
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Agent, PastTurns


class Costs(NamedTuple):
    against: str
    by_decision: dict[str, Gain]  # from making it as the yardstick does
    bets: Floats | None  # [the bot's or the yardstick's, standing, hands left]: the mean, or NaN


def usual_yardstick(rules: Rules) -> BotCode:
    for code in bundled_bots():
        if code.name == rules.yardstick:
            return code
    raise ArenaError(f"the bundled bot {rules.yardstick} is missing; put it back")


def costs_of(sparring: Sparring, against: str, deals: Mapping[int, int]) -> Costs:
    league = sparring.league
    decisions = [decision.name for decision in league.rules.decisions]
    candidates = [sparring.bot._replace(watch=bets_by_standing)]
    for name in decisions:
        overruling = Overruling(partial(Advised, decision=name), YARDSTICK)
        candidates.append(
            sparring.bot._replace(overruling=overruling, watch=bets_by_standing if name == "bet" else None)
        )
    parts = sparring.play(candidates, deals, "costs")
    return Costs(
        against=against,
        by_decision={name: gain_of(parts, number, 0, league) for number, name in enumerate(decisions, 1)},
        bets=_mean_bets(parts, 1 + decisions.index("bet")) if "bet" in decisions else None,
    )


def _mean_bets(parts: list[Part], advised: int) -> Floats:
    tallies = [np.sum([part.seen[0], part.seen[advised]], axis=1) for part in parts]
    counts, totals = np.sum(tallies, axis=0).swapaxes(0, 1)
    return np.where(counts > 0, totals / counts.clip(1), np.nan)


class Advised:
    """A bot with one of its decisions made by another."""

    def __init__(self, game: Game, bot: Agent, adviser: Agent, decision: str) -> None:
        self._bot = bot
        self._adviser = adviser
        self._names = [known.name for known in game.rules.decisions]
        self._decision = decision
        self.methods = {*bot.methods, decision}

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        name = self._names[decision]
        overruled = name == self._decision
        # Each is asked even where it is not heeded, as it may keep notes. A bundled adviser keeps none.
        own: Ints = np.zeros(len(questions), np.uint16)
        advice = own
        if name in self._bot.methods:
            own = self._bot.ask(decision, questions, past)
        if name in self._adviser.methods and (overruled or not isinstance(self._adviser, LocalAgent)):
            advice = self._adviser.ask(decision, questions, past)
        return advice if overruled else own
