"""What the report shows of how a batch was played, gathered while its arrays are still at hand."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from arena.game.codes import TWO_CARD_CODES, Ints, Mask
from arena.game.decisions import DRAW
from arena.game.tables import Tables

ROLES = ("player", "banker")
MOST_BINS = 10


class Habit(NamedTuple):
    """A total to add up over batches.

    `habit` is "matches"; "hands", with the index of a role as `key`; "bets made" or "bets total",
    with 1 if behind; "stood as ROLE" or "drew as ROLE", with the points held; or another decision's name,
    with the lowest answer of a bin.
    """

    bot: int
    habit: str
    key: int
    total: int


class Highlight(NamedTuple):
    kind: str
    match: int
    seat: int
    chips: int


def bin_width(options: Sequence[int]) -> int:
    return ceil(len(options) / MOST_BINS)


def habits(tables: Tables, bots: Ints) -> list[Habit]:
    """`bots` is [seat, table]."""
    present, owner = np.unique(bots.ravel(), return_inverse=True)
    turns = len(tables.record)
    banking = (np.array([turn.banker for turn in tables.record])[:, None] == tables.seat).reshape(turns, -1)
    hands = np.array([turn.hands for turn in tables.record]).reshape(turns, -1)
    found: list[Habit] = []

    def tally(
        labels: list[tuple[str, int]], who: Ints, label: Ints | int, weights: Ints | None = None
    ) -> None:
        totals = np.bincount(who * len(labels) + label, weights, len(present) * len(labels))
        for bot, row in zip(present.tolist(), totals.reshape(len(present), -1).astype(np.int64).tolist()):
            found.extend(Habit(bot, *label, total) for label, total in zip(labels, row) if total)

    tally([("matches", 0)], owner, 0)
    if "bet" in tables.asked:
        chips = np.array([turn.chips_before for turn in tables.record])
        behind = (chips < chips.max(axis=1, keepdims=True)).reshape(turns, -1)
        bets = np.array([turn.bets for turn in tables.record]).reshape(turns, -1)
        for key, own in enumerate((bets * ~behind, bets * behind)):
            tally([("bets made", key)], owner, 0, (own > 0).sum(axis=0))
            tally([("bets total", key)], owner, 0, own.sum(axis=0))
    for role, held in enumerate((~banking & (hands >= 0), banking)):
        tally([("hands", role)], owner, 0, held.sum(axis=0))

    owners = np.tile(owner.astype(np.int32), turns)
    for decision in tables.rules.decisions:
        asked = np.flatnonzero(tables.asked[decision.name])
        options = len(decision.options)
        chosen = tables.moves.digits(tables.moves.packed.take(asked), decision).astype(np.int32)
        chosen *= chosen < options  # a fault is the default move
        if decision == DRAW:
            points = tables.judge.points.take(hands.take(asked) % TWO_CARD_CODES)
            names = [f"{move} as {role}" for role in ROLES for move in ("stood", "drew")]
            labels = [(name, total) for name in names for total in range(10)]
            tally(labels, owners.take(asked), (banking.take(asked) * 2 + chosen) * 10 + points)
        else:
            width = bin_width(decision.options)
            labels = [(decision.name, int(lowest)) for lowest in decision.options[::width]]
            tally(labels, owners.take(asked), chosen // width)
    return found


def highlights(tables: Tables, numbers: range, entrants: Mask) -> list[Highlight]:
    """The batch's most notable match of each kind, and the seat among `entrants` that makes it so."""
    ahead = lowest = unpaid = caught = np.zeros_like(tables.chips)
    for turn, gain in zip(tables.record, _gains(tables)):
        ahead = ahead + gain
        lowest = np.minimum(lowest, ahead)
        owed = np.maximum(turn.payments.due - turn.payments.paid, 0).sum(axis=0, dtype=np.int32)
        unpaid = np.maximum(unpaid, owed * (tables.seat == turn.banker))
        if turn.caught.any():
            taken = -(turn.payments.paid * turn.caught).sum(axis=0, dtype=np.int32)
            caught = np.maximum(caught, taken * (tables.seat == turn.banker))
    won = (ahead == ahead.max(axis=0)) & (ahead > 0)

    found = []
    kinds = {"biggest win": ahead, "broken bank": unpaid, "catch": caught, "comeback": -lowest * won}
    for kind, chips in kinds.items():
        chips = chips * entrants
        table, seat = divmod(int(chips.T.argmax()), tables.seats)
        if chips[seat, table] > 0:
            found.append(Highlight(kind, numbers[table], seat, int(chips[seat, table])))
    return found


def _gains(tables: Tables) -> Ints:
    """[turn, seat, table]"""
    return np.array([turn.chips_after - turn.chips_before for turn in tables.record])
