import copy
import pickle
import random
import sys
import warnings

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from support import ROOT, bot_source

from arena import play
from arena.authoring.classes import class_of, read_opponents
from arena.game.dealing import SeededDeals
from arena.game.presets import PRESETS
from arena.game.tables import Tables
from arena.scoring.measures import WHOLE_WIN, results_of
from arena.strategy.features import NAMES
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Seating
from arena.training import Env, VectorEnv, aec_env

GAMES = (
    [("classic", seats) for seats in range(2, 9)]
    + [("casino", seats) for seats in range(2, 8)]
    + [("thai", 2), ("thai", 5)]
)
POLICY = np.random.default_rng(0).normal(size=(len(NAMES), 12))


def choose(observations, masks):
    return np.where(masks, observations @ POLICY[:, : masks.shape[-1]], -np.inf).argmax(axis=-1)


@pytest.mark.parametrize(("rules", "seats"), GAMES)
def test_the_libraries_own_checks(rules, seats):
    with warnings.catch_warnings(action="ignore"):
        check_env(Env(seats=seats, rules=rules), skip_render_check=True)
        api_test(aec_env(seats, rules), num_cycles=30)
        seed_test(lambda: aec_env(seats, rules), num_cycles=20)


def episode(env, seed):
    observations, _ = env.reset(seed=seed)
    seen, total, ended = [], 0, [False]
    while not all(ended):
        assert env.observation_space.contains(observations)
        seen.append(observations)
        observations, rewards, ended, *_ = env.step(choose(observations, env.action_masks()))
        total += rewards
    return np.array(seen), total


def test_a_seed_repeats_and_leaves_the_callers_random_numbers_alone():
    random.seed(1)
    env, before = VectorEnv(50), random.getstate()
    first, again, other = (episode(env, seed)[0] for seed in (1, 1, 2))
    assert (np.array_equal(first, again), np.array_equal(first[:5], other[:5]), random.getstate()) == (
        True,
        False,
        before,
    )
    observations, rewards, ended, *_ = env.step(np.zeros(50, int))
    assert (rewards.any(), ended.any(), observations[:, NAMES.index("gain 0")].any()) == (False, False, False)


@pytest.mark.parametrize(("rules", "rank_by"), [("classic", "wins"), ("casino", "chips")])
def test_a_policy_sees_and_scores_the_same_as_a_batched_bot(rules, rank_by):
    """The bot is played by the league's own seating, at the environment's deal."""
    shown = []

    def act(_, views):
        shown.append(views.features[0])
        return views.answers_for(choose(views.features, views.action_masks()))

    bot = type("Bot", (), dict.fromkeys(("bet", "draw", "bid", "rebuy", "stay"), act) | {"batched": True})
    env, observed, rewards = aec_env(3, rules, rank_by), [], {}
    env.reset(seed=5)
    for agent in env.agent_iter():
        observation, reward, ended, *_ = env.last()
        rewards[agent] = rewards.get(agent, 0) + reward
        observed += [observation["observation"]] * (not ended)
        for other in set(env.agents) - {agent}:
            assert not env.observe(other)["observation"][
                NAMES.index("points 0") : NAMES.index("by chips")
            ].any()
        env.step(None if ended else choose(observation["observation"], env.action_masks()))

    game = env.unwrapped._game
    deals = SeededDeals(str(np.random.default_rng(5).integers(2**63)), range(1), game.rules.turns(3), 3)
    agents = {seat: LocalAgent(bot, game.rules, 3, 1, rank_by) for seat in range(3)}
    wins, chips = results_of(Tables(game.rules, deals).play(Seating(np.arange(3)[:, None], agents).answer))[
        ..., 0
    ]
    assert np.array_equal(observed, shown)
    assert [rewards[agent] for agent in env.possible_agents] == list(
        wins / WHOLE_WIN if rank_by == "wins" else chips / 5000
    )


def test_the_first_legal_action_is_the_default_move_and_opponents_may_be_paths(desk):
    for name in ("a", "b"):
        desk.write(f"{name}/bot.py", bot_source("return helper.DRAW", top="import helper"))
        desk.write(f"{name}/helper.py", "DRAW = False")
    env = VectorEnv(4000, [desk / "a", desk / "b"], seats=3, rank_by="chips")
    env.reset(seed=1)
    ended = [False]
    while not ended[0]:
        _, rewards, ended, *_ = env.step(env.action_masks().argmax(axis=1))
    assert abs(rewards.mean()) < 4 * rewards.std() / 4000**0.5 > 0
    assert "helper" not in sys.modules


@pytest.mark.slow
def test_the_guides_script_learns_and_writes_a_bot_that_is_accepted(desk):
    desk.arena("-m", "arena.training.train", 12, "mine.py", command=[sys.executable])
    assert desk.json("compare", "mine.py", ROOT / "bots/coin_flip.py", "--seed", 1)["verdict"] == "a"
    desk.arena("submit", "mine.py")


def test_misuse_is_explained():
    env = Env()
    with pytest.raises(ResetNeeded):
        env.action_masks()
    env.reset(seed=1)
    for action in (99, -1, 1.5, None):
        with pytest.raises(ValueError, match="0 to 11"):
            env.step(action)
    with pytest.raises(ResetNeeded, match="over"):
        [env.step(0) for _ in range(99)]
    many = VectorEnv(3)
    many.reset()
    for actions in (0, [0, 0], np.zeros((3, 1))):
        with pytest.raises(ValueError, match=r"shape \(3,\)"):
            many.step(actions)
    for opponents in (3, dict, {}, [3], ROOT / "bots/solved.py"):
        with pytest.raises(ValueError, match="a list of"):
            Env(opponents)


def test_every_feature_is_documented():
    guide = (ROOT / "docs/training.md").read_text()
    assert [name for name in {name.rstrip(" 01234567") for name in NAMES} if f"`{name}" not in guide] == []
    assert f"{len(NAMES)} numbers" in guide


def test_opponents_keep_their_own_modules_from_folders_of_one_name(desk):
    for bet in (10, 100):
        desk.write(f"{bet}/bot.py", "from lib import tune\nclass Bot:\n  BET = tune.BET")
        desk.write(f"{bet}/lib/tune.py", f"BET = {bet}")
    assert [class_of(bot).BET for bot in read_opponents([desk / "10", desk / "100"])] == [10, 100]


@pytest.mark.parametrize("rules", ["classic", "casino"])
def test_an_action_of_another_decision_is_the_default_move_for_a_batched_bot_too(rules):
    def scores(choose):
        def answer(self, views):
            return views.answers_for(choose(views.action_masks()))

        methods = dict.fromkeys(("bet", "draw", "bid", "rebuy", "stay"), answer)
        bot = type("Bot", (), {"batched": True, **methods})
        return play([bot, class_of(read_opponents(None)[0])], matches=200, seed=1, rules=rules)

    assert scores(lambda masks: [0] * len(masks)) == scores(lambda masks: masks.argmax(axis=1))


def test_a_match_in_which_an_opponent_raised_is_never_reported_as_finished():
    class Broken:
        def bet(self, view):
            return 10

        def draw(self, view):
            return 1 / (view.hand_number < 3) > 0

    env = Env([Broken], seats=3)
    env.reset(seed=1)
    with pytest.raises(ZeroDivisionError):
        [env.step(0) for _ in range(20)]
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("rules", PRESETS)
def test_a_copy_made_in_mid_match_goes_on_as_the_original_does(duplicate, rules):
    def to_the_end(env):
        steps = [env.step(env.action_masks().argmax())]
        while not steps[-1][2]:
            steps.append(env.step(env.action_masks().argmax()))
        return [(observation.tolist(), reward, info["view"]) for observation, reward, *_, info in steps]

    env = Env(rules=rules, render_mode="ansi")
    _, info = env.reset(seed=3)
    for _ in range(2):
        *_, info = env.step(
            env.action_space.sample(mask=info["action_mask"]) * 0 + info["action_mask"].argmax()
        )
    twin = duplicate(env)
    assert (twin.render(), to_the_end(twin)) == (env.render(), to_the_end(env))
    table = aec_env(3, rules)
    table.reset(seed=1)
    table.step(table.action_masks().argmax())
    other = duplicate(table)
    assert other.infos[other.agent_selection]["view"] == table.infos[table.agent_selection]["view"]
    other.step(other.action_masks().argmax())


def test_the_corrected_reward_has_the_same_mean_and_less_noise():
    def rewards(kind):
        env = VectorEnv(3000, reward=kind)
        _, info = env.reset(seed=1)
        assert info["action_mask"][np.arange(3000), env.action_space.sample(mask=info["action_mask"])].all()
        while not env.ended:
            _, found, *_, info = env.step(info["action_mask"].argmax(axis=1))
        return found

    plain, corrected = rewards("plain"), rewards("corrected")
    assert corrected.var() < plain.var() / 3
    assert abs((plain - corrected).mean()) < 4 * (plain - corrected).std() / 3000**0.5
