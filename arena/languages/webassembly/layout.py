"""How a view lies in a WebAssembly bot's memory.

Compiled bots depend on it. The view and the rules may grow at the end; all else needs a new VERSION.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, get_args

import numpy as np
from msgspec import inspect, structs
from numpy.typing import NDArray

from arena.game.cards import SUITS
from arena.game.codes import card_indexes
from arena.game.hands import Kind
from arena.game.judge import Judge
from arena.game.presets import PRESETS
from arena.game.rules import Rules
from arena.strategy.features import MOST_SEATS
from arena.strategy.fields import PAST_HAND, VIEW, ViewField

VERSION = 1
KINDS = get_args(Kind)
CARD = np.dtype([("rank", "i1"), ("suit", "i1")])
HAND = np.dtype([("points", "i1"), ("deng", "i1"), ("kind", "i1"), ("card_count", "i1"), ("cards", CARD, 3)])
# The settings that compiled bots already know, in their order. Any other comes after them.
RELEASED_ORDER = """preset aces ties chips min_bet max_bet bet_step bank_turns must_draw_below catching
    catch_min balance buy_in hands min_stake max_stake rake_percent"""
TEXT_BYTES = 12
TYPES = {"number": "<i4", "seat": "<i4", "flag": "?", "hand": HAND}


def _members(fields: Mapping[str, ViewField[Any]]) -> Iterator[Any]:
    for name, field in fields.items():
        if field.kind == "bets":
            yield from [(name, "<u4"), ("legal_bet_count", "<i4")]
        else:
            yield (name, TYPES[field.kind], MOST_SEATS) if field.by_seat else (name, TYPES[field.kind])


def _type_of(name: str, setting: inspect.Type) -> str:
    match setting:
        case inspect.IntType() | inspect.BoolType():
            return "<i4"
        case inspect.FloatType():
            return "<f4"
        case inspect.LiteralType(values) if all(isinstance(each, int) for each in values):
            return "<i4"
        case inspect.LiteralType(values) if all(len(str(each).encode()) < TEXT_BYTES for each in values):
            return f"S{TEXT_BYTES}"
        case inspect.Metadata(inner) | inspect.UnionType((inner, inspect.NoneType())):
            return _type_of(name, inner)
    raise TypeError(f"the setting {name} cannot be given to a compiled bot; make it a number or a short word")


def rules_layout(rule_sets: Iterable[type[Rules]]) -> np.dtype[np.void]:
    """It has every setting of every rule set. One that is not in force is 0."""
    types = {"preset": f"S{TEXT_BYTES}"}
    for rules in rule_sets:
        for setting in structs.fields(rules):
            types[setting.name] = _type_of(setting.name, inspect.type_info(setting.type))
    return np.dtype([(name, types[name]) for name in dict.fromkeys([*RELEASED_ORDER.split(), *types])])


RULES = rules_layout(PRESETS.values())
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
    cards = card_indexes(codes)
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
        record[name] = value
    return record.tobytes()
