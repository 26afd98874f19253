"""Matches in lockstep, in which some seats are played from outside."""

from collections.abc import Mapping

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from numpy.typing import ArrayLike, NDArray

from arena.game.codes import Floats, Ints, Mask
from arena.game.dealing import SeededDeals
from arena.game.presets import RulesLike, rules_from
from arena.game.rules import RankBy
from arena.game.tables import Question, Tables
from arena.scoring.measures import MEASURES, WHOLE_WIN, results_of
from arena.strategy.features import (
    BETS_IN_A_UNIT,
    BOUND,
    NAMES,
    action_count,
    action_masks,
    features,
    options_for,
)
from arena.strategy.layout import Game
from arena.strategy.seating import Agent, Seating

Observations = NDArray[np.float32]


def game_of(seats: int, rules: RulesLike, rank_by: RankBy) -> Game:
    chosen = rules_from(rules)
    if seats not in range(2, chosen.most_seats + 1):
        raise ValueError(f"seats is 2 to {chosen.most_seats}, not {seats!r}")
    if rank_by not in MEASURES:
        raise ValueError(f"rank_by is {' or '.join(map(repr, MEASURES))}, not {rank_by!r}")
    return Game(chosen.at(seats), seats, rank_by)


def spaces(game: Game) -> tuple[Box, "Discrete[np.int64]"]:
    return Box(-BOUND, BOUND, (len(NAMES),), np.float32), Discrete(action_count(game.rules))


class Episode:
    def __init__(self, game: Game, seed: str, lineups: Ints, agents: Mapping[int, Agent]) -> None:
        """`lineups` is [seat, table]. Those of its slots that have no agent are the learners."""
        rules, seats, _ = self._game = game
        self._tables = Tables(rules, SeededDeals(seed, range(lineups.shape[1]), rules.turns(seats), seats))
        self._seating = Seating(lineups, agents)
        self._learners = ~np.isin(lineups, list(agents))
        self._questions = self._tables.questions()
        self.over = False
        self._reach(next(self._questions))

    def _reach(self, question: Question | None) -> None:
        """Plays on until a learner is asked. `asked` [seat, table] is then who, or nobody if all is over."""
        while question:
            self._question, self._answers = question, self._seating.answer(self._tables, *question)
            self.asked: Mask = question.who & self._learners
            if self.asked.any():
                return
            question = self._send()
        self.asked = np.zeros_like(self._learners)
        self.over = True

    def _send(self) -> Question | None:
        try:
            return self._questions.send(self._answers)
        except StopIteration:
            return None

    def observe(self, seat: int) -> tuple[Observations, Mask]:
        """[table, feature] and [table, action]. Where the seat is not asked, only action 0 is legal."""
        rows = self._seating.questions(
            self._tables, seat * self._tables.count + np.arange(self._tables.count)
        )
        asked = self.asked[seat]
        name = self._question.decision.name
        rules = self._game.rules
        observations = np.empty((len(rows), len(NAMES)), np.float32)
        masks = np.zeros((len(rows), action_count(rules)), bool)
        for decision, where in ((name, asked), (None, ~asked)):
            if where.any():
                observations[where] = features(decision, rows[where], self._game)
        masks[asked] = action_masks(name, rows[asked], rules)
        masks[~asked, 0] = True
        return observations, masks

    def act(self, seat: int, actions: ArrayLike) -> None:
        if not self.asked.any():
            raise ResetNeeded("an opponent failed in this match; call reset")
        chosen = options_for(actions, self._tables.count, self._question.decision.name, self._game.rules)
        self._answers[seat] = chosen * self.asked[seat]
        self.asked[seat] = False
        if not self.asked.any():
            self._reach(self._send())

    def rewards(self) -> Floats:
        """[seat, table]: nothing until the end."""
        wins, chips = results_of(self._tables) * self.over
        unit = BETS_IN_A_UNIT * self._game.rules.bet_sizes[-1]
        return np.asarray(wins / WHOLE_WIN if self._game.rank_by == "wins" else chips / unit)
