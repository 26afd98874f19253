"""Writes a trained network as a bot of one file, which needs only NumPy."""

import base64
import os
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.decisions import DECISIONS

ACTIVATIONS = {"Tanh": "np.tanh(values)", "ReLU": "np.maximum(values, 0)"}  # by torch's names for them
BOT = '''\
"""A trained network. It makes the legal move that it likes best, under the rules that it was trained for."""

import base64

import numpy as np

SHAPES = {shapes}  # a layer's last row is its bias
WEIGHTS = """
{weights}
"""


def layers():
    numbers = np.frombuffer(base64.b64decode(WEIGHTS), "<f4")
    for rows, columns in SHAPES:
        layer, numbers = np.split(numbers, [rows * columns])
        yield layer.reshape(rows, columns)


LAYERS = list(layers())


class Bot:
    batched = True

    def bet(self, views):
        values = views.features[:, : len(LAYERS[0]) - 1]
        for layer in LAYERS[:-1]:
            values = values @ layer[:-1] + layer[-1]
            values = {activation}
        liking = values @ LAYERS[-1][:-1] + LAYERS[-1][-1]
        legal = views.action_masks()
        liking = np.pad(liking, [(0, 0), (0, legal.shape[1])])[:, : legal.shape[1]]  # under other rules too
        return views.answers_for(np.where(legal, liking, -np.inf).argmax(axis=1))

    {others} = bet
'''


def write_bot(layers: Sequence[NDArray[Any]], activation: str, file: str | os.PathLike[str]) -> None:
    """Each layer is [input and then the bias, output]."""
    weights = base64.b64encode(b"".join(layer.astype("<f4").tobytes() for layer in layers)).decode()
    source = BOT.format(
        shapes=[layer.shape for layer in layers],
        weights=textwrap.fill(weights, 108),
        activation=ACTIVATIONS[activation],
        others=" = ".join(name for name in DECISIONS if name != "bet"),
    )
    Path(file).write_text(source, "utf-8")


def export(model: Any, file: str | os.PathLike[str]) -> None:
    """Write a Stable-Baselines3 PPO, MaskablePPO or A2C model with an MlpPolicy as a bot.

    The bot plays as `model.predict(..., deterministic=True)` does.
    """
    policy = model.policy
    if type(policy.features_extractor).__name__ != "FlattenExtractor" or not hasattr(policy, "mlp_extractor"):
        raise ValueError("only an MlpPolicy of PPO, MaskablePPO or A2C can be exported")
    if model.get_vec_normalize_env():
        raise ValueError("a model that was trained with VecNormalize cannot be exported; train it without")
    activation = policy.activation_fn.__name__
    if activation not in ACTIVATIONS:
        raise ValueError(f"the activation is {activation}; use {' or '.join(ACTIVATIONS)}")
    linear = [
        part for part in (*policy.mlp_extractor.policy_net, policy.action_net) if hasattr(part, "weight")
    ]
    layers = [np.vstack([np.transpose(part.weight.tolist()), part.bias.tolist()]) for part in linear]
    write_bot(layers, activation, file)
