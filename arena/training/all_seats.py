"""A PettingZoo environment, in which every seat learns."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Space
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from arena.game.codes import Ints
from arena.game.presets import DEFAULT, RulesLike
from arena.game.rules import RankBy
from arena.league.keys import USUAL_SEATS
from arena.strategy.layout import Game
from arena.training.episode import (
    RENDER_MODES,
    Episode,
    Reward,
    Start,
    check_options,
    game_of,
    rendered,
    spaces,
)


def aec_env(
    seats: int = USUAL_SEATS,
    rules: RulesLike = DEFAULT,
    rank_by: RankBy = "wins",
    reward: Reward = "plain",
    render_mode: str | None = None,
) -> Any:
    """Seats that decide at once are asked in turn, and none sees what the others chose."""
    check_options(reward, render_mode)
    return OrderEnforcingWrapper(AllSeats(game_of(seats, rules, rank_by), reward, render_mode))


class AllSeats(AECEnv):  # type: ignore[misc]
    metadata = {"name": "pok_deng_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, game: Game, reward: Reward, render_mode: str | None) -> None:
        super().__init__()
        self._game = game
        self._chance = np.random.default_rng()
        self._reward = reward
        self.render_mode = render_mode
        self.possible_agents = [f"seat_{seat}" for seat in range(game.seats)]
        self._spaces = {}
        for agent in self.possible_agents:
            observation, action = spaces(game)
            mask = Box(0, 1, (int(action.n),), np.int8)
            self._spaces[agent] = Dict({"observation": observation, "action_mask": mask}), action

    def observation_space(self, agent: str) -> Space[Any]:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Space[Any]:
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._chance = np.random.default_rng(seed)
        lineups = np.arange(self._game.seats)[:, None]
        self._episode = Episode(
            Start(self._game, int(self._chance.integers(2**63)), lineups, {}, self._reward)
        )
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._take_stock()

    def step(self, action: int | None) -> None:
        if self._episode.over:
            self._was_dead_step(action)
            return
        self._episode.act(self.possible_agents.index(self.agent_selection), np.array([action]))
        self._take_stock()

    def _take_stock(self) -> None:
        self.agent_selection: str = self.agents[self._episode.asked[:, 0].argmax()]
        self.rewards = dict(zip(self.agents, self._episode.rewards()[:, 0].tolist()))
        self.terminations = dict.fromkeys(self.agents, self._episode.over)
        self._accumulate_rewards()
        _, masks, views = self._episode.observe(self.possible_agents.index(self.agent_selection))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.infos[self.agent_selection] = {"action_mask": masks[0], "view": views and views[0]}
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        observations, masks, _ = self._episode.observe(self.possible_agents.index(agent))
        return {"observation": observations[0], "action_mask": masks[0]}

    def action_masks(self) -> Ints:
        """For the agent whose turn it is."""
        return np.asarray(self.observe(self.agent_selection)["action_mask"])

    def render(self) -> str | None:
        return rendered(self._episode, self.render_mode)

    def close(self) -> None:
        pass
