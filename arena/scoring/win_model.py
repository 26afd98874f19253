"""Each seat's chance of winning its match, from the scores and from how much can still happen.

A seat's chance falls with how far it is behind the leader, measured in the swing that is left to the two of
them. Swing is judged from the hands to come and from the bets made so far in the same match.
The constants were fitted once, to matches of the bundled bots at 2 to 8 seats under both rule sets.

Only arithmetic that every machine rounds alike is used, so that a seed gives the same standings anywhere.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.tables import Tables

Reals = NDArray[np.float32]

USUAL_BET_WEIGHT = 0.064  # of the table's middle bet, as against one that the seat has made
BANK_SWING, LEADER_SWING, HAND_SWING = 1.86, 1.32, 0.9
LINEAR, SQUARE, BOLDNESS = 0.356, 0.082, 0.215
CERTAIN = 1e-12  # in place of a swing of 0


class WinModel(NamedTuple):
    """What is known before a hand's cards are dealt, for judging the scores after it. [..., seat, table]"""

    steepness: Reals  # how fast a seat's chance falls for each chip that it is behind
    weight: Reals

    def chances(self, scores: Reals) -> Reals:
        """`scores` may have further axes in front. It is used up."""
        behind = np.subtract(scores.max(axis=-2, keepdims=True), scores, out=scores)
        behind *= self.steepness
        np.minimum(behind, 1000, out=behind)
        odds: Reals = behind * np.float32(SQUARE)
        odds += np.float32(LINEAR)
        odds *= behind
        odds += 1
        odds *= odds
        odds *= odds
        np.divide(self.weight, odds, out=odds)
        odds /= over_seats(odds)
        return odds


class Trajectory(NamedTuple):
    """Of some matches, hand by hand. Arrays are [turn, seat, table], in chips."""

    before: Reals  # each seat's gain so far
    after: Reals
    bets: Reals
    model: WinModel


def trajectory_of(tables: Tables) -> Trajectory:
    turns = tables.record
    gains = np.array([turn.chips_after - turn.chips_before for turn in turns], np.float32)
    after = gains.cumsum(axis=0)
    bets = np.array([turn.bets for turn in turns], np.float32)
    before = after - gains
    sizes = tables.rules.bet_sizes

    # Swing is a variance, in squared chips.
    usual = np.float32(USUAL_BET_WEIGHT * ((sizes[0] + sizes[-1]) / 2) ** 2)
    as_player = ((bets * bets).cumsum(axis=0) + usual) / (
        (bets > 0).cumsum(axis=0, dtype=np.float32) + np.float32(USUAL_BET_WEIGHT)
    )
    as_player *= np.array([turn.hands >= 0 for turn in turns]) | (over_seats(bets) == 0)
    banks = np.array([tables.rules.banks_to_come(tables, turn) for turn in range(len(turns))], np.float32)
    as_banker = np.float32(BANK_SWING) * (over_seats(as_player) - as_player)
    swing = (over_seats(banks) - banks) * as_player + banks * as_banker + np.float32(CERTAIN)

    mean = over_seats(swing) / np.float32(tables.seats)
    weight = 1 + np.float32(BOLDNESS) * np.sqrt(swing / mean)
    rough = WinModel(1 / np.sqrt(swing + mean + np.float32(HAND_SWING) * over_seats(bets * bets)), weight)
    of_the_leader = over_seats(rough.chances(before.copy()) * swing)
    return Trajectory(
        before, after, bets, WinModel(1 / np.sqrt(swing + np.float32(LEADER_SWING) * of_the_leader), weight)
    )


def win_chances(tables: Tables) -> Reals:
    """[turn, seat, table], after each hand. Once no more is played, it is the win itself."""
    trajectory = trajectory_of(tables)
    final = trajectory.after[-1] == trajectory.after[-1].max(axis=0)
    played = np.array([turn.banker >= 0 for turn in tables.record])
    over = played[::-1].cumsum(axis=0)[::-1] == played
    return np.where(
        over[:, None],
        final / final.sum(axis=0),
        trajectory.model.chances(trajectory.after).clip(1e-4, 1 - 1e-4),
    ).astype(np.float32)


def over_seats(values: Reals) -> Reals:
    """Added in order, which NumPy's own sum does not promise when there is only one table."""
    total = values[..., :1, :].copy()
    for seat in range(1, values.shape[-2]):
        total += values[..., seat : seat + 1, :]
    return total
