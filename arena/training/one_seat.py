"""Gymnasium environments, in which one seat learns among bots."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from arena.game.codes import Floats, Ints, Mask
from arena.game.presets import DEFAULT, RulesLike
from arena.game.rules import RankBy
from arena.league.file import USUAL_SEATS
from arena.league.schedule import among_the_house
from arena.strategy.instances import OwnGenerators
from arena.strategy.local import LocalAgent
from arena.strategy.seating import tables_of
from arena.training.episode import Episode, Observations, game_of, spaces
from arena.training.opponents import Opponents, classes_of

Info = dict[str, Any]
MOST_AT_ONCE = 65_535  # a question numbers its match in 16 bits


class VectorEnv(gymnasium.vector.VectorEnv[Observations, Ints, Any]):
    """All its matches start and end together, with the learner in the same seat.

    One that has no question while others do gets an observation with no decision, and action 0 to pass.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 - as Gymnasium declares it

    def __init__(
        self,
        count: int,
        opponents: Opponents = None,
        seats: int = USUAL_SEATS,
        rules: RulesLike = DEFAULT,
        rank_by: RankBy = "wins",
    ) -> None:
        if not 1 <= count <= MOST_AT_ONCE:
            raise ValueError(f"count is 1 to {MOST_AT_ONCE:,}")
        self.num_envs = count
        self._game = game_of(seats, rules, rank_by)
        self._opponents = classes_of(opponents)
        self.single_observation_space, self.single_action_space = spaces(self._game)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._episode: Episode | None = None
        self.ended = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        rules, seats, rank_by = self._game
        number = int(self.np_random.integers(2**63))
        self._seat = int(self.np_random.integers(seats))
        lineups = among_the_house(str(number), 0, range(len(self._opponents)), seats, range(self.num_envs))
        slots = lineups.seated(self._seat)
        self._generators = OwnGenerators(number)
        self.ended = False
        with self._generators:
            agents = {
                slot: LocalAgent(self._opponents[lineups.bot_in_slot[slot]], rules, seats, len(own), rank_by)
                for slot, own in tables_of(slots).items()
                if slot
            }
            self._episode = Episode(self._game, str(number), slots, agents)
        return self._observe(self._episode)

    def step(self, actions: Ints) -> tuple[Observations, Floats, Mask, Mask, Info]:
        episode = self._started()
        nothing = np.zeros(self.num_envs)
        if self.ended:
            observations, info = self.reset()
            return observations, nothing, nothing > 0, nothing > 0, info
        if not episode.over:
            with self._generators:
                episode.act(self._seat, actions)
        self.ended = episode.over
        observations, info = self._observe(episode)
        rewards = episode.rewards()[self._seat] if self.ended else nothing
        return observations, rewards, np.full(self.num_envs, self.ended), nothing > 0, info

    def _started(self) -> Episode:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._episode

    def _observe(self, episode: Episode) -> tuple[Observations, Info]:
        observations, self._masks = episode.observe(self._seat)
        return observations, {}

    def action_masks(self) -> Mask:
        self._started()
        return self._masks


class Env(gymnasium.Env[Observations, Any]):
    """An episode is a match, from a seat drawn at random."""

    def __init__(
        self,
        opponents: Opponents = None,
        seats: int = USUAL_SEATS,
        rules: RulesLike = DEFAULT,
        rank_by: RankBy = "wins",
    ) -> None:
        self._one = VectorEnv(1, opponents, seats, rules, rank_by)
        self.observation_space, self.action_space = (
            self._one.single_observation_space,
            self._one.single_action_space,
        )

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._one.np_random = self.np_random
        return self._one.reset()[0][0], {}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        if self._one.ended:
            raise gymnasium.error.ResetNeeded("the match is over; call reset")
        observations, rewards, ended, *_ = self._one.step(np.reshape(action, 1))
        return observations[0], float(rewards[0]), bool(ended[0]), False, {}

    def action_masks(self) -> Mask:
        return np.asarray(self._one.action_masks()[0])
