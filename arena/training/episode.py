"""Matches in lockstep, in which some seats are played from outside."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from numpy.typing import ArrayLike, NDArray

from arena.authoring.classes import class_of
from arena.entries.code import BotCode
from arena.game.codes import NO_HAND, Floats, Ints, Mask
from arena.game.dealing import SeededDeals
from arena.game.presets import RulesLike, rules_from
from arena.game.rules import RankBy
from arena.game.tables import Question, Tables
from arena.league.in_process import Maker
from arena.scoring.luck import luck_of
from arena.scoring.measures import FINE, MEASURES, WHOLE_WIN, results_of
from arena.strategy.features import (
    BETS_IN_A_UNIT,
    BOUND,
    action_count,
    action_masks,
    features,
    names_of,
    options_for,
)
from arena.strategy.instances import OwnGenerators
from arena.strategy.layout import Game
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Seating, tables_of
from arena.strategy.views import Views

Observations = NDArray[np.float32]


Reward = Literal["plain", "corrected"]
RENDER_MODES = ["ansi", "human"]


class Observed(NamedTuple):
    """What one seat has before it, at every table."""

    observations: Observations  # [table, feature]
    masks: Ints  # [table, action]
    views: Views | None  # None where it is not asked at any


def check_options(reward: str, render_mode: str | None) -> None:
    if reward not in get_args(Reward):
        raise ValueError(f"reward is 'plain' or 'corrected', not {reward!r}")
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode is None, 'ansi' or 'human', not {render_mode!r}")


def rendered(episode: "Episode", render_mode: str | None) -> str | None:
    if render_mode == "human":
        print(episode.as_text())
    return episode.as_text() if render_mode == "ansi" else None


def game_of(seats: int, rules: RulesLike, rank_by: RankBy) -> Game:
    chosen = rules_from(rules)
    if seats not in range(2, chosen.most_seats + 1):
        raise ValueError(f"seats is 2 to {chosen.most_seats}, not {seats!r}")
    if rank_by not in MEASURES:
        raise ValueError(f"rank_by is {' or '.join(map(repr, MEASURES))}, not {rank_by!r}")
    return Game(chosen.at(seats), seats, rank_by)


def spaces(game: Game) -> tuple[Box, "Discrete[np.int64]"]:
    return Box(-BOUND, BOUND, (len(names_of(game.rules)),), np.float32), Discrete(action_count(game.rules))


class Start(NamedTuple):
    """With the moves so far, this is all that a copy needs."""

    game: Game
    seed: int
    lineups: Ints  # [seat, table]; those of its slots that have no opponent are the learners
    opponents: Mapping[int, BotCode | Maker]  # by slot
    reward: Reward


class Episode:
    def __init__(self, start: Start, answered: Sequence[Ints] = ()) -> None:
        self._start = start
        rules, seats, rank_by = self._game = start.game
        self._deals = SeededDeals(str(start.seed), range(start.lineups.shape[1]), rules.turns(seats), seats)
        self._tables = Tables(rules, self._deals)
        self._generators = OwnGenerators(start.seed)
        matches = tables_of(start.lineups)
        with self._generators:
            agents = {
                slot: LocalAgent(class_of(bot), rules, seats, len(matches[slot]), rank_by)
                for slot, bot in start.opponents.items()
            }
        self._seating = Seating(start.lineups, agents)
        self._histories = {slot: self._seating.histories(self._tables, slot, start.game) for slot in matches}
        self._learners = ~np.isin(start.lineups, list(agents))
        self._questions = self._tables.questions()
        self._answered: list[Ints] = []
        self.over = False
        question: Question | None = next(self._questions)
        with self._generators:
            for answers in answered:
                assert question
                self._seating.answer(self._tables, *question)  # so that the opponents remember it
                self._question = question
                question = self._send(answers)
            self._reach(question)

    def __reduce__(self) -> tuple[Any, ...]:
        """The engine is a generator, which cannot be copied, so a copy plays the same moves again."""
        return Episode, (self._start, self._answered), {"_answers": self._answers, "asked": self.asked}

    def _reach(self, question: Question | None) -> None:
        """Plays on until a learner is asked. `asked` [seat, table] is then who, or nobody if all is over."""
        while question:
            self._question = question
            self._answers = self._seating.answer(self._tables, *question)
            self.asked: Mask = question.who & self._learners
            if self.asked.any():
                return
            question = self._send(self._answers)
        self._answers = np.zeros(self._learners.shape, np.uint16)
        self.asked = np.zeros_like(self._learners)
        self.over = True

    def _send(self, answers: Ints) -> Question | None:
        self._answered.append(answers)
        try:
            return self._questions.send(answers)
        except StopIteration:
            return None

    def observe(self, seat: int) -> Observed:
        """Where the seat is not asked, only action 0 is legal."""
        rows = self._seating.questions(
            self._tables, seat * self._tables.count + np.arange(self._tables.count)
        )
        asked = self.asked[seat]
        name = self._question.decision.name
        rules = self._game.rules
        observations = np.empty((len(rows), len(names_of(rules))), np.float32)
        masks = np.zeros((len(rows), action_count(rules)), np.int8)
        for decision, where in ((name, asked), (None, ~asked)):
            if where.any():
                observations[where] = features(decision, rows[where], self._game)
        masks[asked] = action_masks(name, rows[asked], rules)
        masks[~asked, 0] = 1
        rows["hand"][~asked] = NO_HAND
        views = Views(name, rows, self._game, self._histories[int(self._start.lineups[seat, 0])])
        return Observed(observations, masks, views if asked.any() else None)

    def act(self, seat: int, actions: ArrayLike) -> None:
        if not self.asked.any():
            raise ResetNeeded("an opponent failed in this match; call reset")
        chosen = options_for(actions, self._tables.count, self._question.decision.name, self._game.rules)
        self._answers[seat] = chosen * self.asked[seat]
        self.asked[seat] = False
        if not self.asked.any():
            with self._generators:
                self._reach(self._send(self._answers))

    def rewards(self) -> Floats:
        """[seat, table]: nothing until the end."""
        if not self.over:
            return np.zeros(self.asked.shape)
        luck = luck_of(self._tables, self._deals) / FINE if self._start.reward == "corrected" else 0
        wins, chips = results_of(self._tables) - luck
        unit = BETS_IN_A_UNIT * self._game.rules.bet_sizes[-1]
        return np.asarray(wins / WHOLE_WIN if self._game.rank_by == "wins" else chips / unit)

    def as_text(self) -> str:
        """The first table, as everyone there sees it."""
        tables = self._tables
        lines = [
            "The match is over."
            if self.over
            else f"Hand {tables.hand_number[0]}: {self._question.decision.name}"
        ]
        for seat in range(tables.seats):
            stake = "bank" if seat == tables.banker[0] else f"bet {tables.bets[seat, 0]}"
            lines.append(
                f"seat {seat}: score {tables.scores[seat, 0]}, {stake}, {tables.card_counts[seat, 0]} cards"
            )
        return "\n".join(lines)
