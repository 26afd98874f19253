"""Trains a bot by learning what each move is worth, with NumPy alone: python train.py [ROUNDS] [FILE]"""

import base64
import os
import sys
import textwrap
from itertools import pairwise
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for arrays this small, more threads only wait for each other

import numpy as np

from arena.training import VectorEnv

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 250
FILE = Path(sys.argv[2] if sys.argv[2:] else "learned.py")
TABLES, BATCH, HIDDEN = 3000, 2000, 64
LEARNING_RATE = 0.003
EDGE = 0.05  # a move's worth, in chance of winning, for each unit of liking
WHIM = 0.1  # it tries moves that it likes about this much less than the best

BOT = '''\
"""A small network, trained at six-seat classic tables to win matches. It answers in batches."""

import base64

import numpy as np

SHAPES = {shapes}
WEIGHTS = """
{weights}
"""


def layers():
    numbers = np.frombuffer(base64.b64decode(WEIGHTS), "<f2").astype(float)
    for rows, columns in SHAPES:
        layer, numbers = np.split(numbers, [rows * columns])
        yield layer.reshape(rows, columns)


LAYERS = list(layers())


def liking(views):
    """[question, action]: for ten sizes of bet, for standing and for drawing."""
    values = views.features
    for layer in LAYERS[:-1]:
        values = np.maximum(values @ layer[:-1] + layer[-1], 0)
    return values @ LAYERS[-1][:-1] + LAYERS[-1][-1]


class Bot:
    batched = True

    def bet(self, views):
        bets = views.legal_bets
        return bets[np.arange(len(views)), liking(views)[:, :10].argmax(axis=1) * (bets.shape[1] - 1) // 9]

    def draw(self, views):
        stand, draw = liking(views)[:, 10:12].T
        return draw > stand
'''


class Network:
    """Gives a liking for each action, and then the chance of winning. A layer's last row is its bias."""

    def __init__(self, sizes, chance):
        shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(sizes)]
        self.layers = [chance.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
        self.layers[-1] *= 0.1
        self.means, self.squares = ([np.zeros_like(layer) for layer in self.layers] for _ in range(2))
        self.steps = 0

    def forward(self, values):
        self.inputs = []
        for layer in self.layers:
            self.inputs.append(np.maximum(values, 0) if self.inputs else values)
            values = self.inputs[-1] @ layer[:-1] + layer[-1]
        return values

    def climb(self, slope, rate):
        """One step of Adam, given the slope of the goal against the latest outputs."""
        self.steps += 1
        for place in reversed(range(len(self.layers))):
            layer, inputs = self.layers[place], self.inputs[place]
            gradient = np.vstack([inputs.T @ slope, slope.sum(axis=0)])
            slope = slope @ layer[:-1].T * (inputs > 0) if place else None
            self.means[place] += 0.1 * (gradient - self.means[place])
            self.squares[place] += max(0.005, 1 / self.steps) * (gradient**2 - self.squares[place])
            layer += rate * self.means[place] / (np.sqrt(self.squares[place]) + 1e-8)


def policy(outputs, masks, left):
    likings = np.where(masks, outputs[:, :-1], -1e9)
    odds = np.exp((likings - likings.max(axis=1, keepdims=True)) / (WHIM * (0.3 + left))) + 0.01 * masks
    return odds / odds.sum(axis=1, keepdims=True)


def play(env, network, chance, left):
    """A match at each table. Gives each decision's view, how its move was unusual, and what followed."""
    observations, _ = env.reset()
    steps, ended = [], [False]
    while not ended[0]:
        masks, outputs = env.action_masks(), network.forward(observations)
        chances = policy(outputs, masks, left)
        below = chances.cumsum(axis=1)
        actions = (below < chance.random((TABLES, 1)) * below[:, -1:]).sum(axis=1)
        steps.append((observations, np.eye(masks.shape[1], dtype=bool)[actions] - chances, outputs[:, -1]))
        observations, won, ended, *_ = env.step(actions)

    # The next decision's forecast stands in for the result, which is nearly all luck.
    decisions, later = [], won
    for observations, unusual, forecast in reversed(steps):
        real = unusual.any(axis=1)
        decisions.append([array[real] for array in (observations, unusual, later)])
        later = np.where(real, forecast, later)
    return [np.concatenate(column) for column in zip(*decisions)], won.mean()


def learn(network, decisions, chance, left):
    count = len(decisions[0])
    for some in np.array_split(chance.permutation(count), count // BATCH + 1):
        observations, unusual, target = (column[some] for column in decisions)
        weights = np.hstack([EDGE * unusual, np.ones((len(some), 1))], dtype=np.float32)
        surprise = target - (network.forward(observations) * weights).sum(axis=1)
        weights[:, :-1] /= EDGE  # or the forecast would take up all of the network's attention
        slope = weights * surprise[:, None].astype(np.float32)
        network.climb(slope, LEARNING_RATE * left)


def main():
    env, chance = VectorEnv(TABLES), np.random.default_rng(1)
    env.reset(seed=1)
    network = Network(
        [*env.single_observation_space.shape, HIDDEN, HIDDEN, env.single_action_space.n + 1], chance
    )
    shares = []
    for number in range(ROUNDS):
        left = 1 - number / ROUNDS
        decisions, share = play(env, network, chance, left)
        learn(network, decisions, chance, left)
        shares.append(share)
        if (number + 1) % 50 == 0:
            print(f"{(number + 1) * TABLES:>9,} matches: wins {np.mean(shares[-50:]):.1%}", flush=True)

    weights = base64.b64encode(b"".join(layer.astype("<f2").tobytes() for layer in network.layers)).decode()
    shapes = [layer.shape for layer in network.layers]
    FILE.write_text(BOT.format(shapes=shapes, weights=textwrap.fill(weights, 108)))
    print(f"Wrote {FILE}.")


main()
