"""Gymnasium environments, in which one seat learns among bots."""

from numbers import Integral
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import MultiDiscrete
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from arena.authoring.classes import Opponents, read_opponents
from arena.entries.code import BotCode
from arena.game.codes import Floats, Ints, Mask
from arena.game.presets import DEFAULT, RulesLike
from arena.game.rules import RankBy
from arena.league.in_process import Maker
from arena.league.keys import USUAL_SEATS
from arena.league.schedule import among_the_house
from arena.strategy.layout import Game
from arena.strategy.seating import tables_of
from arena.training.episode import (
    RENDER_MODES,
    Episode,
    Observations,
    Reward,
    Start,
    check_options,
    game_of,
    rendered,
    spaces,
)

Info = dict[str, Any]
MOST_AT_ONCE = 65_535  # a question numbers its match in 16 bits


class _Actions(MultiDiscrete):
    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        """It also takes the masks as one array, which is how the environment gives them."""
        return super().sample(tuple(mask) if isinstance(mask, np.ndarray) else mask, probability)


class VectorEnv(gymnasium.vector.VectorEnv[Observations, Ints, Any]):
    """All its matches start and end together, with the learner in the same seat.

    One that has no question while others do gets an observation with no decision, and action 0 to pass.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    ended: bool
    _game: Game
    _opponents: list[BotCode | Maker]
    _reward: Reward

    def __init__(
        self,
        count: int,
        opponents: Opponents = None,
        seats: int = USUAL_SEATS,
        rules: RulesLike = DEFAULT,
        rank_by: RankBy = "wins",
        reward: Reward = "plain",
        render_mode: str | None = None,
    ) -> None:
        if not (isinstance(count, Integral) and 1 <= count <= MOST_AT_ONCE):
            raise ValueError(f"count is 1 to {MOST_AT_ONCE:,}")
        check_options(reward, render_mode)
        self.num_envs = count
        self.render_mode = render_mode
        self._reward = reward
        self._game = game_of(seats, rules, rank_by)
        self._opponents = read_opponents(opponents)
        observations, actions = spaces(self._game)
        self.single_observation_space = observations
        self.single_action_space = actions
        self.observation_space = batch_space(observations, count)
        self.action_space = _Actions(np.full(count, actions.n))
        self._episode: Episode | None = None
        self.ended = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        seats = self._game.seats
        number = int(self.np_random.integers(2**63))
        self._seat = int(self.np_random.integers(seats))
        lineups = among_the_house(str(number), 0, range(len(self._opponents)), seats, range(self.num_envs))
        slots = lineups.seated(self._seat)
        opponents = {slot: self._opponents[lineups.bot_in_slot[slot]] for slot in tables_of(slots) if slot}
        self.ended = False
        self._episode = Episode(Start(self._game, number, slots, opponents, self._reward))
        return self._observe(self._episode)

    def step(self, actions: Ints) -> tuple[Observations, Floats, Mask, Mask, Info]:
        episode = self._started()
        nothing = np.zeros(self.num_envs)
        if self.ended:
            observations, info = self.reset()
            return observations, nothing, nothing > 0, nothing > 0, info
        if not episode.over:
            episode.act(self._seat, actions)
        self.ended = episode.over
        observations, info = self._observe(episode)
        return (
            observations,
            episode.rewards()[self._seat],
            np.full(self.num_envs, self.ended),
            nothing > 0,
            info,
        )

    def _started(self) -> Episode:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._episode

    def _observe(self, episode: Episode) -> tuple[Observations, Info]:
        observations, self._masks, views = episode.observe(self._seat)
        if self.render_mode == "human":
            self.render()
        return observations, {"action_mask": self._masks, "view": views}

    def action_masks(self) -> Ints:
        self._started()
        return self._masks

    def render(self) -> Any:
        return rendered(self._started(), self.render_mode)


class Env(gymnasium.Env[Observations, Any]):
    """An episode is a match, from a seat drawn at random."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012 - as Gymnasium declares it

    def __init__(
        self,
        opponents: Opponents = None,
        seats: int = USUAL_SEATS,
        rules: RulesLike = DEFAULT,
        rank_by: RankBy = "wins",
        reward: Reward = "plain",
        render_mode: str | None = None,
    ) -> None:
        self._one = VectorEnv(1, opponents, seats, rules, rank_by, reward, render_mode)
        self.render_mode = render_mode
        self.observation_space = self._one.single_observation_space
        self.action_space = self._one.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._one.np_random = self.np_random
        observations, info = self._one.reset()
        return observations[0], _of_the_one(info)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        if self._one.ended:
            raise gymnasium.error.ResetNeeded("the match is over; call reset")
        observations, rewards, ended, _, info = self._one.step(np.reshape(action, 1))
        return observations[0], float(rewards[0]), bool(ended[0]), False, _of_the_one(info)

    def action_masks(self) -> Ints:
        return np.asarray(self._one.action_masks()[0])

    def render(self) -> Any:
        return self._one.render()


def _of_the_one(info: Info) -> Info:
    return {key: None if value is None else value[0] for key, value in info.items()}
