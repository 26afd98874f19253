"""Matches as lines of JSON. They are built a column at a time, as there may be millions of hands."""

import gc
from functools import cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from arena.game.cards import DECK
from arena.game.tables import NOBODY, Tables
from arena.store.matches import Replayed


def as_json_lines(some: Replayed) -> bytes:
    gc.disable()  # nothing here makes a cycle, and looking for one takes half of the time
    try:
        return msgspec.json.Encoder().encode_lines(_lines(some)).rstrip()
    finally:
        gc.enable()


def _lines(some: Replayed) -> list[dict[str, Any]]:
    by_turn = [_hands(some.tables, number) for number in range(len(some.tables.record))]
    lines = []
    for table, hands in enumerate(zip(*by_turn)):
        line = {
            "match": some.numbers[table],
            "deal": some.deals[table],
            "bots": some.bots[table],
            "scores": some.scores[table],
            "hands": [hand for hand in hands if hand.banker != NOBODY],
        }
        if some.void[table]:
            line["void"] = True
        lines.append(line)
    return lines


def _hands(tables: Tables, number: int) -> list[Any]:
    """One turn, at each table."""
    turn = tables.record[number]
    columns = {
        "banker": turn.banker.tolist(),
        "bets": turn.bets.T.tolist(),
        "cards": _cards_by_code().take(turn.hands.T).tolist(),
        "chips_before": turn.chips_before.T.tolist(),
        "chips_after": turn.chips_after.T.tolist(),
    }
    if tables.rules.asks("catch"):
        columns["caught"] = [[seat for seat, was in enumerate(row) if was] for row in turn.caught.T.tolist()]
    notes = tables.notes[number]
    by_table = zip(*(values.T.tolist() for values in notes.values()))
    if added := [tables.rules.export(dict(zip(notes, noted))) for noted in by_table]:
        columns |= {name: [each[name] for each in added] for name in added[0]}
    return list(map(_record_of(*columns), *columns.values()))


@cache
def _record_of(*names: str) -> Any:
    return msgspec.defstruct("Hand", names)


@cache
def _cards_by_code() -> NDArray[np.object_]:
    """Each hand as JSON. NO_HAND finds the last."""
    names = [f'"{card}"' for card in DECK]
    thirds = ["", *(f",{name}" for name in names)]
    hands = [f"[{first},{second}{third}]" for third in thirds for second in names for first in names]
    return np.fromiter((msgspec.Raw(hand.encode()) for hand in [*hands, "[]"]), object)
