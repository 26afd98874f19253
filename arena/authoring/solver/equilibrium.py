"""Perfect play, by a linear program, and what any other play gives up."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from arena.authoring.solver.payoffs import KIND, KINDS, forced_draws, payoffs
from arena.game.codes import Floats
from arena.game.rules import Rules

SITUATIONS = ("player", "banker against a stand", "banker against a draw")


class Solution(NamedTuple):
    draws: Floats  # [situation, hand]: the chance of drawing
    value: float  # the player's mean gain, as a share of the bet


def _mix(draws: Floats) -> Floats:
    """With a first axis for standing and drawing."""
    return np.array([1 - draws, draws])


def player_gains(draws: Floats, rules: Rules) -> Floats:
    """[player draws, hand]: against a banker who plays `draws` [situation, hand]."""
    gains = np.einsum("xypb,yxb->xp", payoffs(rules), _mix(draws[1:]))
    return np.asarray(np.where(forced_draws(rules), gains[1], gains))  # the banker sees a forced draw too


def banker_gains(draws: Floats, rules: Rules) -> Floats:
    """[player drew, banker draws, hand]: against a player who plays `draws` [situation, hand]."""
    return np.asarray(-np.einsum("xypb,xp->xyb", payoffs(rules), _mix(draws[0])))


def losses(draws: Floats, rules: Rules) -> tuple[float, float]:
    """As player and as banker: what `draws` gives up to the best answer to it, against perfect play."""
    value = solve(rules).value
    as_player = value + banker_gains(draws, rules).max(axis=1).sum()
    as_banker = player_gains(draws, rules).max(axis=0).sum() - value
    return float(as_player), float(as_banker)


@cache
def solve(rules: Rules) -> Solution:
    """Suits are alike, so the 169 kinds of hand are enough.

    The player picks chances of drawing to maximise the sum of what each of the banker's kinds concedes after
    a stand and after a draw. That is at most what either reply concedes, and the duals are the banker's play.
    """
    member = np.eye(KINDS)[KIND]
    scale = 1e6  # lifts the entries clear of the solver's tolerances
    stands, draws = (member.T @ payoffs(rules) @ member * scale).swapaxes(
        2, 3
    )  # [banker draws, banker, player]
    one = np.eye(KINDS)
    none = np.zeros((KINDS, KINDS))
    found = linprog(
        np.repeat([0, -1, -1], KINDS),
        A_ub=np.block([[reply, one, none] for reply in stands] + [[-reply, none, one] for reply in draws]),
        b_ub=np.append(stands.sum(axis=2), np.zeros(2 * KINDS)),
        bounds=[(int(forced), 1) for forced in forced_draws(rules) @ member > 0] + [(None, None)] * 2 * KINDS,
    )
    banker = -found.ineqlin.marginals.reshape(2, 2, KINDS)[:, 1]
    return Solution(np.vstack([found.x[:KINDS], banker]).clip(0, 1)[:, KIND], -found.fun / scale)
