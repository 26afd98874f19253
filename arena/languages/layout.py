"""How a view lies in a WebAssembly bot's memory, and the declarations that say so in C and in Rust.

Compiled bots depend on it. A field may be added at the end of a record; any other change needs a new VERSION.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from arena.game.cards import SUITS
from arena.game.codes import TWO_CARD_CODES
from arena.game.hands import Kind
from arena.game.judge import Judge
from arena.game.rules import Rules
from arena.strategy.features import MOST_SEATS
from arena.strategy.fields import PAST_HAND, VIEW, ViewField

VERSION = 1
KINDS = get_args(Kind)
CARD = np.dtype([("rank", "i1"), ("suit", "i1")])
HAND = np.dtype([("points", "i1"), ("deng", "i1"), ("kind", "i1"), ("card_count", "i1"), ("cards", CARD, 3)])
SETTINGS = (
    "chips min_bet max_bet bet_step bank_turns must_draw_below catching catch_min balance buy_in hands "
    "min_stake max_stake"
)
RULES = np.dtype(
    [
        *((name, "S12") for name in ("preset", "aces", "ties")),
        *((name, "<i4") for name in SETTINGS.split()),
        ("rake_percent", "<f4"),
    ]
)
TYPES = {"number": "<i4", "seat": "<i4", "flag": "?", "hand": HAND}


def _members(fields: Mapping[str, ViewField]) -> Iterator[Any]:
    for name, field in fields.items():
        if field.kind == "bets":
            yield from [(name, "<u4"), ("legal_bet_count", "<i4")]
        else:
            yield (name, TYPES[field.kind], MOST_SEATS) if field.by_seat else (name, TYPES[field.kind])


PAST = np.dtype(list(_members(PAST_HAND)), align=True)
_START = [
    ("match_index", "<i4"),
    ("seats", "<i4"),
    ("rules", "<u4"),
    ("history", "<u4"),
    ("history_length", "<i4"),
    ("rank_by_chips", "?"),
]
ROW = np.dtype([*_START, *_members(VIEW)], align=True)


@cache
def hands_by_code(judge: Judge) -> NDArray[np.void]:
    """NO_HAND finds a blank one."""
    codes = np.arange(len(judge.kind))
    table = np.zeros(len(codes) + 1, HAND)
    cards = np.stack([codes % 52, codes // 52 % 52, codes // TWO_CARD_CODES - 1], axis=1)
    table["points"] = np.append(judge.points, -1)
    table["deng"][:-1] = judge.deng
    table["kind"] = np.append(np.array([KINDS.index(kind) for kind in judge.kinds]).take(judge.kind), -1)
    table["card_count"][:-1] = (cards >= 0).sum(axis=1)
    table["cards"]["rank"][:-1] = cards // 4 + 1
    table["cards"]["suit"][:-1] = np.frombuffer(SUITS.encode(), "i1").take(cards % 4) * (cards >= 0)
    return table.view(f"V{HAND.itemsize}")


def rules_record(rules: Rules) -> bytes:
    record = np.zeros(1, RULES)
    for name, value in ({"aces": rules.judge.aces, "ties": rules.judge.ties} | rules.settings()).items():
        if name in (RULES.names or ()):
            record[name] = value
    return record.tobytes()
