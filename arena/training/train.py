"""Trains a bot by learning what each move is worth, with NumPy alone. Copy it to make your own changes."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from arena.training import VectorEnv
from arena.training.exporting import write_bot

Array = NDArray[Any]
TABLES, BATCH, HIDDEN = 3000, 2000, 64
LEARNING_RATE = 0.003
EDGE = 0.05  # a move's worth, in chance of winning, for each unit of liking
WHIM = 0.1  # it tries moves that it likes about this much less than the best


class Network:
    """Gives a liking for each action, and then the chance of winning. A layer's last row is its bias."""

    def __init__(self, sizes: list[int], chance: np.random.Generator) -> None:
        shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(sizes)]
        self.layers = [chance.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
        self.layers[-1] *= 0.1
        self.means = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.zeros_like(layer) for layer in self.layers]
        self.steps = 0

    def forward(self, values: Array) -> Array:
        self.inputs: list[Array] = []
        for layer in self.layers:
            self.inputs.append(np.maximum(values, 0) if self.inputs else values)
            values = self.inputs[-1] @ layer[:-1] + layer[-1]
        return values

    def climb(self, slope: Array, rate: float) -> None:
        """One step of Adam, given the slope of the goal against the latest outputs."""
        self.steps += 1
        for place in reversed(range(len(self.layers))):
            layer = self.layers[place]
            inputs = self.inputs[place]
            gradient = np.vstack([inputs.T @ slope, slope.sum(axis=0)])
            if place:
                slope = slope @ layer[:-1].T * (inputs > 0)
            self.means[place] += 0.1 * (gradient - self.means[place])
            self.squares[place] += max(0.005, 1 / self.steps) * (gradient**2 - self.squares[place])
            layer += rate * self.means[place] / (np.sqrt(self.squares[place]) + 1e-8)


def policy(outputs: Array, masks: Array, left: float) -> Array:
    likings = np.where(masks, outputs[:, :-1], -1e9)
    odds = np.exp((likings - likings.max(axis=1, keepdims=True)) / (WHIM * (0.3 + left))) + 0.01 * masks
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def play(
    env: VectorEnv, network: Network, chance: np.random.Generator, left: float
) -> tuple[list[Array], float]:
    """A match at each table. Gives each decision's view, how its move was unusual, and what followed."""
    observations, _ = env.reset()
    steps = []
    while not env.ended:
        masks = env.action_masks()
        outputs = network.forward(observations)
        chances = policy(outputs, masks, left)
        below = chances.cumsum(axis=1)
        actions = (below < chance.random((TABLES, 1)) * below[:, -1:]).sum(axis=1)
        steps.append((observations, np.eye(masks.shape[1], dtype=bool)[actions] - chances, outputs[:, -1]))
        observations, won, *_ = env.step(actions)
    # The next decision's forecast stands in for the result, which is nearly all luck.
    decisions = []
    later = won
    for observations, unusual, forecast in reversed(steps):
        real = unusual.any(axis=1)
        decisions.append([array[real] for array in (observations, unusual, later)])
        later = np.where(real, forecast, later)
    return [np.concatenate(column) for column in zip(*decisions)], float(won.mean())


def learn(network: Network, decisions: list[Array], chance: np.random.Generator, left: float) -> None:
    count = len(decisions[0])
    for some in np.array_split(chance.permutation(count), count // BATCH + 1):
        observations, unusual, target = (column[some] for column in decisions)
        weights = np.hstack([EDGE * unusual, np.ones((len(some), 1))], dtype=np.float32)
        surprise = target - (network.forward(observations) * weights).sum(axis=1)
        weights[:, :-1] /= EDGE  # or the forecast would take up all of the network's attention
        network.climb(weights * surprise[:, None].astype(np.float32), LEARNING_RATE * left)


@click.command()
@click.argument("rounds", type=click.IntRange(1), default=250)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="learned.py")
def main(rounds: int, file: Path) -> None:
    """Train for ROUNDS of 3,000 six-seat classic matches, and write the bot to FILE."""
    threadpool_limits(1)  # for arrays this small, more threads only wait for each other
    env = VectorEnv(TABLES)
    chance = np.random.default_rng(1)
    observations, _ = env.reset(seed=1)
    network = Network([observations.shape[1], HIDDEN, HIDDEN, env.action_masks().shape[1] + 1], chance)
    shares = []
    for number in range(rounds):
        left = 1 - number / rounds
        decisions, share = play(env, network, chance, left)
        learn(network, decisions, chance, left)
        shares.append(share)
        if (number + 1) % 10 == 0:
            click.echo(f"{(number + 1) * TABLES:>9,} matches: wins {np.mean(shares[-10:]):.1%}")
    write_bot([*network.layers[:-1], network.layers[-1][:, :-1]], "ReLU", file)
    click.echo(f"Wrote {file}.")


if __name__ == "__main__":
    main()
